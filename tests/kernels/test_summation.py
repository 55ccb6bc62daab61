"""The worst case for each bound that the summation kernel relies on."""

import sys
from fractions import Fraction

import numpy as np
import pytest

import leastline as ll
from leastline.kernels import slices

LARGEST, TINIEST = sys.float_info.max, 5e-324


def assert_sums(x, y, w=None, times=1):
    """Check `times` copies of these rows against Fractions."""
    sums = ll.Sums.of(
        np.tile(x, times), np.tile(y, times), weights=w if w is None else np.tile(w, times)
    )
    rows = [[Fraction(v) for v in c.tolist()] for c in (x, y, np.ones(len(x)) if w is None else w)]
    powers = {"w": (0, 0), "x": (1, 0), "y": (0, 1), "xx": (2, 0), "xy": (1, 1), "yy": (0, 2)}
    for name, (i, j) in powers.items():
        wanted = times * sum(k * p**i * q**j for p, q, k in zip(*rows, strict=True))
        assert getattr(sums, f"sum_{name}") == wanted, name


def on_grid(a, b, c):
    return float((a << 46) + (b << 23) + c)


# Each makes one slice or more as large as it can be, and odd, so that a lost bit would show.
FULL = 2**22 - 1
WORST = {
    "top slice": on_grid(FULL, 0, 0),
    "top slice rounds up": 2.0**68 - 2.0**15,
    "top and middle": on_grid(FULL, FULL, 0),
    "top and negative middle": on_grid(FULL, -FULL, 0),
    "middle and bottom": on_grid(100, FULL, FULL),
    "middle and negative bottom": on_grid(100, FULL, -FULL),
    "ties": on_grid(101, 2**22, 2**22),
    "just off the grid": 2.0**52 - 0.5,
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("scale", [-1090, -1022, -68, 956])
@pytest.mark.parametrize("value", WORST.values(), ids=WORST)
def test_a_whole_block_of_the_largest_slices(compiled, value, scale, weighted):
    column = np.full(slices.BLOCK, value)
    column[0] = WORST["top slice"]  # Sets the grid.
    column = np.ldexp(column, scale)
    assert_sums(column, -column, column if weighted else None, times=2)


def test_the_block_is_short_enough_for_its_sums_to_be_exact():
    largest_slice = 2 ** (slices.BITS - 1) + 2047
    assert slices.BLOCK * largest_slice**2 <= 2**53
    assert slices.BLOCK % 16 == 0


@pytest.mark.parametrize(
    "value",
    [
        np.int64(2**63 - 1),
        np.int64(-(2**63)),
        np.int64(2**53 + 1),
        np.int64(2**62 + 2**45 + 2**22 + 2047),
        np.uint64(2**64 - 1),
    ],
)
def test_the_widest_integers(compiled, value):
    column = np.full(slices.BLOCK + 3, value)
    column[1] = 1
    assert_sums(column, column)
    assert_sums(column, np.linspace(0, 1, len(column)) ** 40, column if value > 0 else None)


@pytest.mark.parametrize("value", [LARGEST, -LARGEST, TINIEST, sys.float_info.min])
def test_the_accumulators_hold_the_cube_of_any_float(compiled, value):
    column = np.array([value, value, TINIEST, value, LARGEST])
    assert_sums(column, column[::-1], np.abs(column), times=110_000)


def test_error_terms_are_not_optimised_away():
    from numba import njit

    from leastline.kernels.compiler import introduce_plain_functions
    from leastline.kernels.double_double import times, two_sum

    introduce_plain_functions()

    def both(a, b):
        return two_sum(a, b), times((a + 2.0**-30, 0.0), (a + 2.0**-30, 0.0))

    assert njit(both)(1.0, 1e-20) == both(1.0, 1e-20) == ((1.0, 1e-20), (1 + 2.0**-29, 2.0**-60))
