"""Settings that make the whole process quicker, and that a library therefore may not touch."""

import atexit
import gc
import os
from importlib import import_module
from types import ModuleType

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
