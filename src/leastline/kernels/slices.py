"""Exact sums of products over one block of values, in ordinary float64 arithmetic.

Scale a block by a power of two so that its values are whole numbers of at most 2**68, and cut
each into three slices: multiples of 2**46, 2**23 and 1, each at most 2**22 of its own unit.
(The low part of a wide integer adds under 2**11 to the last.) A product of two slices is then
under 1.001 * 2**44 of its unit, and a sum of 496 such products is under 2**53. So every partial
sum is a float64, and no addition rounds, in whatever order it is done.

A block's slices lie in three consecutive rows of `BLOCK` floats. `count` is a multiple of `STEP`.
"""

import numpy as np

from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import NATIVE, Pointer, Vector, load, prefetch, repeat, store, total
from leastline.kernels.limbs import deposit_integer
from leastline.kernels.plain import fma

Block = tuple[Pointer, Pointer, bool]  # high parts, low parts, and whether there are low parts

BLOCK = 496
BITS = 23
GRID_BITS = 3 * BITS - 1
STEP = 2 * NATIVE

_UNIT = 2.0**BITS
# A float64 near 1.5 * 2**52 has no bits below 1, so adding to it rounds to a whole number.
_ROUNDER = 1.5 * 2.0**52


@subroutine
def cut(
    block: Block, count: int, exponent: int, slices: Pointer, sums: Pointer, squares: Pointer
) -> None:
    """Slice a block whose grid is 2**exponent, and deposit its sum and its sum of squares."""
    high, low, wide = block
    scale = power(-exponent)
    uppers = bottoms = aa = ab = ac = bb = bc = cc = repeat(0.0, NATIVE)
    for i in range(0, count, NATIVE):
        prefetch(high, i + BLOCK)
        value = load(high, i, NATIVE)
        a = fma(value, scale, _ROUNDER * _UNIT**2) - _ROUNDER * _UNIT**2
        upper = fma(value, scale, _ROUNDER * _UNIT) - _ROUNDER * _UNIT
        b = upper - a
        c = fma(value, scale, -upper)
        if wide:
            c += load(low, i, NATIVE)
        _store(slices, i, a, b, c)
        uppers, bottoms = uppers + upper, bottoms + c
        aa, ab, ac = fma(a, a, aa), fma(a, b, ab), fma(a, c, ac)
        bb, bc, cc = fma(b, b, bb), fma(b, c, bc), fma(c, c, cc)
    tops, middles = _carry(
        uppers, _UNIT**2
    )  # One lane holds its sum exactly; all together may not.
    deposit_integer(sums, _whole(tops, 2), exponent + 2 * BITS)
    deposit_integer(sums, (_whole(middles, 1) << BITS) + _whole(bottoms, 0), exponent)
    third = 2 * _whole(ac, 2) + _whole(bb, 2)
    terms = _whole(cc, 0), 2 * _whole(bc, 1), third, 2 * _whole(ab, 3), _whole(aa, 4)
    _deposit_terms(squares, terms, 2 * exponent)


@subroutine
def dot(left: Pointer, right: Pointer, count: int, exponent: int, sums: Pointer) -> None:
    """Deposit 2**exponent times the sum of the products of two sliced blocks."""
    ap = aq = ar = bp = bq = br = cp = cq = cr = repeat(0.0, NATIVE)
    for i in range(0, count, NATIVE):
        a, b, c = _load(left, i)
        p, q, r = _load(right, i)
        ap, aq, ar = fma(a, p, ap), fma(a, q, aq), fma(a, r, ar)
        bp, bq, br = fma(b, p, bp), fma(b, q, bq), fma(b, r, br)
        cp, cq, cr = fma(c, p, cp), fma(c, q, cq), fma(c, r, cr)
    terms = (
        _whole(cr, 0),
        _whole(br, 1) + _whole(cq, 1),
        _whole(ar, 2) + _whole(bq, 2) + _whole(cp, 2),
        _whole(aq, 3) + _whole(bp, 3),
        _whole(ap, 4),
    )
    _deposit_terms(sums, terms, exponent)


@subroutine
def multiply(left: Pointer, right: Pointer, count: int, upper: Pointer, lower: Pointer) -> None:
    """Write each product of two sliced blocks as `upper * 2**(3 * BITS) + lower`, both sliced.

    This is long multiplication. A column holds three products and a carry, under 2**46 units.
    """
    for i in range(0, count, NATIVE):
        a, b, c = _load(left, i)
        p, q, r = _load(right, i)
        carry, first = _carry(c * r, _UNIT)
        carry, second = _carry(fma(b, r, fma(c, q, carry)), _UNIT**2)
        carry, third = _carry(fma(a, r, fma(b, q, fma(c, p, carry))), _UNIT**3)
        carry, fourth = _carry(fma(a, q, fma(b, p, carry)), _UNIT**4)
        sixth, fifth = _carry(fma(a, p, carry), _UNIT**5)
        _store(lower, i, third, second, first)
        _store(upper, i, sixth * _UNIT**-3, fifth * _UNIT**-3, fourth * _UNIT**-3)


@inline
def power(exponent: int) -> float:
    """2**exponent, from -1022 to 1023."""
    return np.int64((exponent + 1023) << 52).view(np.float64)


@inline
def _carry(column: Vector, unit: float) -> tuple[Vector, Vector]:
    """The nearest multiple of `unit`, and what is left."""
    nearest = column + _ROUNDER * unit - _ROUNDER * unit
    return nearest, column - nearest


@inline
def _load(slices: Pointer, i: int) -> tuple[Vector, Vector, Vector]:
    a, b = load(slices, i, NATIVE), load(slices, BLOCK + i, NATIVE)
    return a, b, load(slices, 2 * BLOCK + i, NATIVE)


@inline
def _store(slices: Pointer, i: int, a: Vector, b: Vector, c: Vector) -> None:
    store(slices, i, a)
    store(slices, BLOCK + i, b)
    store(slices, 2 * BLOCK + i, c)


@inline
def _whole(lanes: Vector, place: int) -> np.int64:
    """The total of the lanes, in units of 2**(place * BITS)."""
    return np.int64(total(lanes) * power(-place * BITS))


@inline
def _deposit_terms(sums: Pointer, terms: tuple[np.int64, ...], exponent: int) -> None:
    for place in range(5):
        deposit_integer(sums, terms[place], exponent + place * BITS)
