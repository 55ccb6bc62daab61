"""How kernels are compiled: without the GIL, without fast-math, and cached where possible."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_OPTIONS, "no_cpython_wrapper": True, "_nrt": False}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # Numba's cache notices a change to this function's file, but not to a callee's. It names
    # its files after the function, so a checksum in the name covers the callees too.
    function.__qualname__ += f"_{_checksum(function.__module__.rpartition('.')[2]):08x}"
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Nowhere is writable: compile in each process instead.
        compiled.enable_caching()
    return cast(F, compiled)


def subroutine(function: F) -> F:
    """Compile a function that only kernels call."""
    # Left unsaid, `forceinline` is inherited from the caller, which makes compiling much slower.
    return cast(F, numba.njit(**_INNER, forceinline=False)(function))


def inline(function: F) -> F:
    """Compile a small function that LLVM must merge into the loop that calls it."""
    return cast(F, numba.njit(**_INNER, forceinline=True)(function))


def unless_none(function: F) -> F:
    """Like `inline`, but None gives None, settled at compile time rather than as an Optional."""
    compiled = inline(function)

    @overload(function, jit_options={**_OPTIONS, "forceinline": True})
    def choose(first, *rest):  # type: ignore[no-untyped-def]
        if isinstance(first, numba.types.NoneType):
            return lambda first, *rest: None
        return lambda first, *rest: compiled(first, *rest)

    return function


@cache
def _checksum(module: str) -> int:
    """A checksum of one module of this package, and of those that it imports from."""
    source = Path(__file__).with_name(f"{module}.py").read_bytes()
    imported = re.findall(rb"^from leastline\.kernels\.(\w+) import", source, re.MULTILINE)
    return zlib.crc32(source + repr([_checksum(name.decode()) for name in imported]).encode())
