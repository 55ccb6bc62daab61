"""Functions that Python can run as they stand, with no Numba, and that kernels can call too.

In a kernel, the operations here are single instructions, and take vectors as well. Python's vectors
have one lane.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

awaiting_numba: list[Callable[..., Any]] = []


def either_way(function: F) -> F:
    """Like `jit.inline`, but Python can call the function too."""
    awaiting_numba.append(function)
    return function


def fma(a: Any, b: Any, c: Any) -> Any:
    """a * b + c with one rounding."""
    try:
        (p, q), (r, s), (t, u) = (float(value).as_integer_ratio() for value in (a, b, c))
        return np.float64((p * r * u + t * q * s) / (q * s * u))
    except (OverflowError, ValueError):  # An operand or the result is not finite.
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
