"""How the functions of a kernel are compiled: never with fast-math."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.extending import register_jitable

from leastline.kernels.plain import awaiting_numba

_OPTIONS = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,  # Numba's runtime, which allocates, is absent where a cached kernel runs.
}


def subroutine[F: Callable[..., Any]](function: F) -> F:
    """Compile a kernel, or a large function that kernels call."""
    # Left unsaid, `forceinline` is inherited from the caller, which makes compiling much slower.
    return cast(F, numba.njit(**_OPTIONS, forceinline=False)(function))


def inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small function that LLVM must merge into the loop that calls it."""
    return cast(F, numba.njit(**_OPTIONS, forceinline=True)(function))


def introduce_plain_functions() -> None:
    """Tell Numba of those that have been marked `either_way` since the last call."""
    while awaiting_numba:
        register_jitable(**_OPTIONS, forceinline=True)(awaiting_numba.pop())
