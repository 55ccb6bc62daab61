"""Compiled loops over plain arrays, and the thread pool. Only this package imports Numba.

Loading Numba takes over half a second, so callers import a kernel's module when they need it.
"""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

_EMPTY = np.empty(0)
_EMPTY.setflags(write=False)

_LOADING_SECONDS = 0.5
_seconds_without = 0.0


def worth_loading(module: str, seconds_without: float) -> bool:
    """Whether to use a kernel for a job that would take this long in plain Python.

    Yes once it is loaded, or once doing without has cost as much as loading it would: a short
    script never waits for Numba, and a long loop loses at most that wait again.
    """
    global _seconds_without
    if module in sys.modules:
        return True
    _seconds_without += seconds_without
    return _seconds_without > _LOADING_SECONDS and _can_compile()


@cache
def _can_compile() -> bool:
    """False in a browser, say, where there is no Numba."""
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


@cache
def kernel_named(module: str, name: str) -> Callable[..., Any]:
    """A kernel, imported on first use. Quicker than an `import` at each call."""
    return cast(Callable[..., Any], getattr(import_module(f"{__name__}.{module}"), name))


def or_empty(array: NDArray[np.float64] | None) -> NDArray[np.float64]:
    """An optional column as kernels take it. Passing None would make them compile again."""
    return _EMPTY if array is None else array


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view as kernels take it. A writable array would make them compile again."""
    view = array.view()
    view.setflags(write=False)
    return view
