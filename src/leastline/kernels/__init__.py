"""Compiled loops over plain arrays, and the thread pool. Only this package imports Numba.

Numba is imported only to compile. So Python does not import a kernel's module: it calls the kernel
by name, as in `kernel("summation.sums")(x, y, ...)`.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

Argument = NDArray[Any] | int | None
Job = tuple[str, tuple[bool, ...]]  # Its name, and which variant of its kernels it needs.

FAILED = -(2**63)  # What a kernel returns if it raised an exception, or refused an array.

_EMPTY = np.empty(0)
_EMPTY.setflags(write=False)

_LOADING_SECONDS = 0.04
_COMPILING_SECONDS = {
    "keys": 1,
    "values": 1.5,
    "scores": 1.5,
    "line": 3,
    "groups": 3,
    "series": 3,
    "windows": 3,
}
_POLICY = os.environ.get("LEASTLINE_KERNELS")
if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
    _POLICY = "never"

_in_use: set[Job] = set()
# Seconds without kernels, since the disk was last asked.
_unrecorded: defaultdict[Job, float] = defaultdict(float)
_recorded: dict[Job, float] = {}  # And before, in case the disk keeps nothing.


def worth_loading(job: str, seconds_without: float, variant: tuple[bool, ...] = ()) -> bool:
    """Whether to use kernels for a job that would take this long in plain Python.

    Yes once doing without has cost as much as getting them would. So a short script never waits,
    and a long loop loses at most that wait again. Each process pays for loading. Compiling is paid
    for once, so the time that counts towards it is kept on disk, beside the kernels.
    """
    kind = job, variant
    if kind in _in_use or _POLICY in ("always", "never"):
        return _POLICY != "never"
    first_sight = kind not in _unrecorded
    _unrecorded[kind] += seconds_without
    # Once LLVM is in use, loading more costs next to nothing.
    if _unrecorded[kind] > _LOADING_SECONDS or (first_sight and _in_use):
        from leastline.kernels import loading  # A small job would notice the import.

        with loading.lock:
            seconds, _unrecorded[kind] = _unrecorded[kind], 0.0
            if _paid_for(kind, seconds):
                _in_use.add(kind)
    return kind in _in_use


def _paid_for(kind: Job, seconds: float) -> bool:
    """Whether the kernels have been compiled or, with these seconds more, should be now."""
    from leastline.kernels import loading

    if not _importable("llvmlite.binding") or not find_spec("numba"):
        return False
    before, price = float(loading.read(kind) or 0), _COMPILING_SECONDS[kind[0]]
    if before >= price:
        return True
    seconds = _recorded[kind] = max(before, _recorded.get(kind, 0.0)) + seconds
    if seconds >= price and not _importable("numba"):
        return False
    loading.write(kind, str(seconds).encode())
    return seconds >= price


@cache
def kernel(name: str) -> Callable[..., int]:
    """The kernel "module.function". It takes arrays, integers and None, and returns an integer.

    Each dtype, number of dimensions and None among the arguments is compiled on its own. Finding
    those takes longer than a small job does, so the code that last served such types is tried
    first. It refuses arrays of another kind before it touches them.
    """
    latest: dict[tuple[type, ...], Callable[..., int]] = {}

    def call(*given: Argument) -> int:
        types = (*map(type, given),)
        if (code := latest.get(types)) is None or (result := code(*given)) == FAILED:
            from leastline.kernels import loading

            kinds = [(a.dtype, a.ndim) if isinstance(a, np.ndarray) else a is None for a in given]
            with loading.lock:
                latest[types] = right = loading.machine_code(name, tuple(kinds))
            result = FAILED if right is code else right(*given)
            assert result != FAILED, name
        return result

    return call


@cache
def _importable(module: str) -> bool:
    try:
        import_module(module)
    except ImportError, OSError:
        return False
    return True


def or_empty(array: NDArray[np.float64] | None) -> NDArray[np.float64]:
    """An optional column as kernels take it. None would be compiled on its own."""
    return _EMPTY if array is None else array
