"""Where the text of a Polars Series lies in memory, by Arrow's C interface."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_int64, c_void_p
from typing import Any

_Fill = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)
_Release = ctypes.CFUNCTYPE(None, c_void_p)
_opened = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Stream(ctypes.Structure):
    _fields_ = ("get_schema", _Fill), ("get_next", _Fill)


class _Schema(ctypes.Structure):
    _fields_ = ("format", c_char_p), ("_", c_int64 * 6), ("release", _Release), ("own", c_void_p)


class _Array(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("length", "nulls", "offset", "n_buffers", "n_children")),
        *((name, c_void_p) for name in ("buffers", "children", "dictionary")),
        ("release", _Release),
        ("own", c_void_p),
    )


@contextmanager
def string_views(series: Any) -> Iterator[tuple[int, int] | None]:
    """The address of a string-view array's buffers, and its first row; or None if it is not one."""
    capsule = series.rechunk().__arrow_c_stream__()  # It releases the stream when it goes.
    address, schema, array = _opened(capsule, b"arrow_array_stream"), _Schema(), _Array()
    stream = _Stream.from_address(address)
    try:
        failed = stream.get_schema(address, ctypes.byref(schema))
        failed = failed or stream.get_next(address, ctypes.byref(array))
        whole = not failed and schema.format == b"vu" and array.length == len(series)
        yield (array.buffers, array.offset) if whole else None
    finally:
        for each in schema, array:
            if each.release:
                each.release(ctypes.byref(each))
