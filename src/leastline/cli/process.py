"""What a library may not touch: the process's speed settings, its streams and its signals."""

import atexit
import gc
import io
import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import BinaryIO

from leastline.errors import InputError
from leastline.messages import saving_words as say

_SECONDS_TO_CLEAN_UP = 5
# NumPy imports these on first use, and SciPy uses them all by listing NumPy's names.
_SELDOM_USED = "char", "ctypeslib", "f2py", "fft", "ma", "polynomial", "random", "rec", "testing"


def tune_process() -> None:
    # Most objects in a run are imported modules, and searching them for garbage finds none.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # NumPy's and SciPy's BLAS each start threads that spin, and no job here has work for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc returns freed memory at once, unless it has seen a larger block freed. Each block of a
    # file would then wait for fresh pages.
    bytes(30 << 20)
    import numpy as np

    for name in _SELDOM_USED:
        vars(np).setdefault(name, _Deferred(f"numpy.{name}"))


class _Deferred(ModuleType):
    """Stands in for a module until something in it is used."""

    def __getattr__(self, name: str) -> object:
        return getattr(import_module(self.__name__), name)


def prepare_streams() -> None:
    """Standard output becomes UTF-8, and takes all that it is given or raises an error."""
    # A closed stream is opened the wrong way round, so that only using it is an error.
    for name, flags, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, flags)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", closefd=False))
    # Only a buffered writer goes on after a short write, and PYTHONUNBUFFERED takes Python's away.
    raw = _StandardOutput(os.fdopen(sys.stdout.fileno(), "wb", 0, closefd=False))
    sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", line_buffering=raw.isatty())


class _StandardOutput(io.RawIOBase):
    """Reports its first failure by name. It drops the rest, which Python would retry on exit."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._failed = file, False

    def write(self, data: memoryview) -> int:  # type: ignore[override]
        if self._failed:
            return len(data)
        try:
            while (count := self._file.write(data)) is None:  # A full pipe that does not block.
                select.select([], [self._file], [])
        except OSError as error:
            self._failed = True
            if isinstance(error, BrokenPipeError):  # The reader has had enough: end quietly.
                raise
            reason = error.strerror or error
            raise InputError(say.CANNOT_WRITE(path=say.STANDARD_OUTPUT, reason=reason)) from None
        return count

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def isatty(self) -> bool:
        return self._file.isatty()


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the block, which removes its drafts, and then end the process."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        if not received:  # `timeout` sends its signal twice.
            received.append(number)
            signal.alarm(_SECONDS_TO_CLEAN_UP)  # Closing a stalled pipe would wait for ever.
            raise SystemExit(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP) if os.name == "posix" else ():
        if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` has its way.
            signal.signal(number, unwind)
    try:
        yield
    finally:
        if received:
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
