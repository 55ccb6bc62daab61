"""The six exact sums of columns of float64, weighted or not.

Each block of rows gets its own grid per column, a power of two set by its largest magnitude.
Rows that lie on the grids are summed in vectors (see `slices`). A row that does not, because a
value has bits more than 68 places below the block's largest, is added alone by integer
multiplication. Both ways are exact, so the blocks and their grids leave no trace in the result.

A column is a pair (high, low). `low` is None, except for integers beyond 2**53: then `high` holds
multiples of 2048 and `low` the remainders. NaN in `high` marks a missing value.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import (
    NATIVE,
    Pointer,
    as_integers,
    flags,
    floor,
    just_below,
    larger,
    largest,
    load,
    on_cache_line,
    pointer,
    repeat,
    smaller,
    smallest,
    store,
    total,
)
from leastline.kernels.limbs import LIMBS, deposit, pack
from leastline.kernels.one_line import DIGITS, ROOM
from leastline.kernels.plain import select
from leastline.kernels.slices import BITS, BLOCK, GRID_BITS, STEP, Block, cut, dot, multiply, power

Floats = NDArray[np.float64]

# Offsets of the accumulators. `_SPARE` takes what `cut` sums along the way and nobody needs.
_W, _X, _Y, _XX, _XY, _YY, _SPARE = range(0, 7 * LIMBS, LIMBS)
_MISSING, _WEIGHTLESS, _INVALID = range(7 * LIMBS, 7 * LIMBS + 3)
_INTEGERS = _INVALID + 1

# Offsets of the working rows: three screened pairs, and five sliced blocks.
_KEPT_X, _KEPT_Y, _KEPT_W = range(0, 6 * BLOCK, 2 * BLOCK)
_CUT_X, _CUT_Y, _CUT_W, _UPPER, _LOWER, _END = range(6 * BLOCK, 22 * BLOCK, 3 * BLOCK)


assert _END + 8 + _INTEGERS <= ROOM
assert 3 + 6 * LIMBS <= DIGITS


@subroutine
def sums(
    x: Floats,
    y: Floats,
    w: Floats | None,
    x_low: Floats,
    y_low: Floats,
    w_low: Floats,
    room: Floats,
    digits: NDArray[np.int32],
) -> int:
    """Write the sums as `one_line` reads them. Returns the rows used, or −1 for a bad value."""
    rows, limbs = on_cache_line(room), as_integers(pointer(room, _END + 8))
    for i in range(_INTEGERS):
        limbs[i] = 0

    for start in range(0, len(x), BLOCK):
        count = min(BLOCK, len(x) - start)
        xs, ys = _block(x, x_low, start), _block(y, y_low, start)
        if w is None:
            _add_block(xs, ys, None, count, rows, limbs)
        else:
            _add_block(xs, ys, _block(w, w_low, start), count, rows, limbs)

    used = len(x) - limbs[_MISSING] - limbs[_WEIGHTLESS]
    if w is None:
        deposit(limbs, False, 0, (np.uint64(used),))
    digits[0] = limbs[_MISSING]
    digits[1], digits[2] = pack(limbs, 6, pointer(digits, 3))
    return -1 if limbs[_INVALID] else used


@inline
def _block(high: Floats, low: Floats, start: int) -> Block:
    return pointer(high, start), pointer(low, start), len(low) > 0


@inline
def _add_block(
    x: Block, y: Block, w: Block | None, length: int, rows: Pointer, limbs: Pointer
) -> None:
    count = length & -STEP
    for i in range(count, length):
        _add_row(x, y, w, i, limbs)
    ex, x_on_grid = _grid(x, count, limbs)
    ey, y_on_grid = _grid(y, count, limbs)
    ew = 0 if w is None else _grid(w, count, limbs)[0]
    if limbs[_INVALID] or not count:
        return

    xs, ys, spare = pointer(rows, _CUT_X), pointer(rows, _CUT_Y), pointer(limbs, _SPARE)
    if w is not None or not (x_on_grid and y_on_grid):
        _screen(x, y, w, ex, ey, ew, count, rows, limbs)
        x, y = _kept(x, rows, _KEPT_X), _kept(y, rows, _KEPT_Y)
    if w is None:
        cut(x, count, ex, xs, pointer(limbs, _X), pointer(limbs, _XX))
        cut(y, count, ey, ys, pointer(limbs, _Y), pointer(limbs, _YY))
        dot(xs, ys, count, ex + ey, pointer(limbs, _XY))
        return

    ws, upper, lower = pointer(rows, _CUT_W), pointer(rows, _UPPER), pointer(rows, _LOWER)
    kept = _kept(w, rows, _KEPT_W)
    cut(x, count, ex, xs, spare, spare)
    cut(y, count, ey, ys, spare, spare)
    cut(kept, count, ew, ws, pointer(limbs, _W), spare)
    dot(ws, xs, count, ew + ex, pointer(limbs, _X))
    dot(ws, ys, count, ew + ey, pointer(limbs, _Y))
    multiply(ws, xs, count, upper, lower)
    _dot_product(upper, lower, xs, count, ew + ex + ex, pointer(limbs, _XX))
    _dot_product(upper, lower, ys, count, ew + ex + ey, pointer(limbs, _XY))
    multiply(ws, ys, count, upper, lower)
    _dot_product(upper, lower, ys, count, ew + ey + ey, pointer(limbs, _YY))


@inline
def _dot_product(
    upper: Pointer, lower: Pointer, other: Pointer, count: int, exponent: int, sums: Pointer
) -> None:
    dot(upper, other, count, exponent + 3 * BITS, sums)
    dot(lower, other, count, exponent, sums)


@subroutine
def _grid(column: Block, count: int, limbs: Pointer) -> tuple[int, bool]:
    """The exponent of a block's grid, and whether all its values are sure to lie on it."""
    most, least, probe = repeat(0.0, STEP), repeat(np.inf, STEP), repeat(0.0, STEP)
    for i in range(0, count, STEP):
        size = abs(load(column[0], i, STEP))
        most, least, probe = larger(most, size), smaller(least, just_below(size)), probe + size
    top = largest(most)
    limbs[_INVALID] |= top == np.inf
    complete = flags(probe != probe) == 0
    if column[2]:
        return 0, complete
    exponent = max((_bits(top) >> 52) - 1022 - GRID_BITS, -1022)
    return exponent, complete and smallest(least) >= power(exponent + 52)


@subroutine
def _screen(
    x: Block,
    y: Block,
    w: Block | None,
    ex: int,
    ey: int,
    ew: int,
    count: int,
    rows: Pointer,
    limbs: Pointer,
) -> None:
    """Copy a block with zeros for the rows that are missing, or that it adds one by one."""
    missing = repeat(0.0, NATIVE)
    for i in range(0, count, NATIVE):
        xs, ys = load(x[0], i, NATIVE), load(y[0], i, NATIVE)
        ws = repeat(1.0, NATIVE) if w is None else load(w[0], i, NATIVE)
        gap = ((xs != xs) | (ys != ys) | (ws != ws)) & ~(ws < 0)
        keep = _on_grid(xs, ex) & _on_grid(ys, ey) & _on_grid(ws, 0 if w is None else ew) & (ws > 0)
        if w is not None:
            _copy(w, i, keep, pointer(rows, _KEPT_W))
        _copy(x, i, keep, pointer(rows, _KEPT_X))
        _copy(y, i, keep, pointer(rows, _KEPT_Y))
        missing += select(gap, 1.0, 0.0)
        alone = flags(~(keep | gap))
        if alone:
            for k in range(NATIVE):
                if alone >> k & 1:
                    _add_row(x, y, w, i + k, limbs)
    limbs[_MISSING] += np.int64(total(missing))


@inline
def _on_grid(values: Any, exponent: int) -> Any:
    return floor(values * power(-exponent)) * power(exponent) == values


@inline
def _copy(column: Block, i: int, keep: Any, kept: Pointer) -> None:
    store(kept, i, select(keep, load(column[0], i, NATIVE), 0.0))
    if column[2]:
        store(kept, BLOCK + i, select(keep, load(column[1], i, NATIVE), 0.0))


@inline
def _kept(column: Block, rows: Pointer, at: int) -> Block:
    return pointer(rows, at), pointer(rows, at + BLOCK), column[2]


@subroutine
def _add_row(x: Block, y: Block, w: Block | None, i: int, limbs: Pointer) -> None:
    """Add, drop or refuse any one row."""
    weight = 1.0 if w is None else w[0][i] + (w[1][i] if w[2] else 0.0)
    if np.isinf(x[0][i]) or np.isinf(y[0][i]) or weight == np.inf or weight < 0:
        limbs[_INVALID] = 1
    elif np.isnan(x[0][i]) or np.isnan(y[0][i]) or np.isnan(weight):
        limbs[_MISSING] += 1
    elif weight == 0:
        limbs[_WEIGHTLESS] += 1
    else:
        x_negative, mx, ex = _decode(x, i)
        y_negative, my, ey = _decode(y, i)
        mw, ew = np.uint64(1), 0
        if w is not None:
            _, mw, ew = _decode(w, i)
            deposit(limbs, False, ew, (mw,))
        deposit(pointer(limbs, _X), x_negative, ew + ex, (mw, mx))
        deposit(pointer(limbs, _Y), y_negative, ew + ey, (mw, my))
        deposit(pointer(limbs, _XX), False, ew + ex + ex, (mw, mx, mx))
        deposit(pointer(limbs, _XY), x_negative != y_negative, ew + ex + ey, (mw, mx, my))
        deposit(pointer(limbs, _YY), False, ew + ey + ey, (mw, my, my))


@inline
def _decode(column: Block, i: int) -> tuple[bool, np.uint64, int]:
    """A value's sign, and its magnitude as a whole number and a power of two."""
    high = column[0][i]
    if column[2]:
        size, low = np.uint64(abs(high)), np.uint64(column[1][i])
        return high < 0, size - low if high < 0 else size + low, 0
    bits = _bits(abs(high))
    biased = max(bits >> 52, 1)
    return high < 0, np.uint64(bits - ((biased - 1) << 52)), biased - 1075


@inline
def _bits(value: float) -> int:
    return np.float64(value).view(np.int64)  # type: ignore[return-value]
