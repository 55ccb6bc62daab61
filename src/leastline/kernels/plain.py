"""Functions that Python can run as they stand, with no Numba, and that kernels can call too.

In a kernel, the operations here are single instructions, and take vectors as well. Python's vectors
have one lane.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

awaiting_numba: list[Callable[..., Any]] = []


def either_way[F: Callable[..., Any]](function: F) -> F:
    """Like `jit.inline`, but Python can call the function too."""
    awaiting_numba.append(function)
    return function


def fma(a: Any, b: Any, c: Any) -> Any:
    """a * b + c with one rounding."""
    try:
        return np.float64(math.fma(a, b, c))
    except OverflowError, ValueError:  # The result is infinite or undefined.
        return a * b + c


def select(mask: Any, a: Any, b: Any) -> Any:
    """`a if mask else b`, without a branch."""
    return a if mask else b


def sqrt(a: Any) -> Any:
    return np.sqrt(a)


def lane_count() -> int:
    return 1


def lanes_at(array: np.ndarray, index: int) -> Any:
    return array[index]


def put_lanes(array: np.ndarray, index: int, values: Any) -> None:
    array[index] = values
