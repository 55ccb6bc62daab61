"""One line's sums in vector registers: adding them, and moving the origin. See `slots`."""

from leastline.kernels.double_double import Double, add, tidy, times, two_sum
from leastline.kernels.jit import inline
from leastline.kernels.lanes import Pointer, Vector, lane, load, repeat, shuffle, store
from leastline.kernels.slots import COUNTS, FIRST, ORIGIN, RECORD, SECOND

Sums = tuple[Double, Double]  # FIRST and SECOND.
Four = tuple[Vector, Vector, Vector, Vector]


@inline
def no_sums() -> Sums:
    zero = repeat(0.0, 4)
    return (zero, zero), (zero, zero)


@inline
def load_sums(memory: Pointer, at: int, size: int) -> Sums:
    """FIRST and SECOND from 16 floats or, if `size` is 8, FIRST alone."""
    first = load(memory, at, 4), load(memory, at + 4, 4)
    if size == 8:
        return first, no_sums()[1]
    return first, (load(memory, at + 8, 4), load(memory, at + 12, 4))


@inline
def store_sums(memory: Pointer, at: int, size: int, sums: Sums) -> None:
    store(memory, at, sums[0][0])
    store(memory, at + 4, sums[0][1])
    if size > 8:
        store(memory, at + 8, sums[1][0])
        store(memory, at + 12, sums[1][1])


@inline
def origin_of(record: Pointer) -> Double:
    counts = load(record, COUNTS, 4)
    return load(record, ORIGIN, 4), shuffle(counts, counts, 0, 1, 1, 0)


@inline
def set_origin(record: Pointer, origin: Double) -> None:
    store(record, ORIGIN, origin[0])
    record[COUNTS], record[COUNTS + 1] = lane(origin[1], 0), lane(origin[1], 1)


@inline
def weight_of(sums: Sums) -> Double:
    return lane(sums[1][0], 1), lane(sums[1][1], 1)


@inline
def plus(a: Sums, b: Sums) -> Sums:
    return add(a[0], b[0]), add(a[1], b[1])


@inline
def tidied(sums: Sums) -> Sums:
    return tidy(sums[0]), tidy(sums[1])


@inline
def toward_mean(origin: Double, first: Double, weight: float) -> Double:
    """The origin moved to the mean, as nearly as its high part can come."""
    return origin[0] + shuffle(first[0], first[0], 3, 1, 1, 3) / weight, origin[1]


@inline
def moved(sums: Sums, weight: Double, old: Double, new: Double) -> Sums:
    """The same rows' sums about another origin.

    With δ = old − new: Σd′ = Σd + δΣw, and Σd′e′ = Σde + δΣe′ + εΣd for a second column's e and ε.
    """
    first, second = sums
    step = tidy(add(two_sum(old[0], -new[0]), two_sum(old[1], -new[1])))
    before = shuffle(first[0], first[0], 3, 1, 1, 3), shuffle(first[1], first[1], 3, 1, 1, 3)
    gain = times(step, (repeat(weight[0], 4), repeat(weight[1], 4)))
    after = tidy(add(before, gain))
    cross = add(times(step, _partners(after)), times(_partners(step), before))
    square = times(step, tidy(add(before, after)))
    first = add(
        first, (shuffle(cross[0], gain[0], 0, 5, 2, 7), shuffle(cross[1], gain[1], 0, 5, 2, 7))
    )
    distance = shuffle(shuffle(square[0], 0.0, 0, 5, 2, 3), abs(step[0]), 0, 1, 6, 7)
    return tidied((first, add(second, (distance, shuffle(square[1], 0.0, 0, 5, 6, 7)))))


@inline
def _partners(d: Double) -> Double:
    """The x lane throughout."""
    return shuffle(d[0], d[0], 1, 1, 1, 1), shuffle(d[1], d[1], 1, 1, 1, 1)


@inline
def load_four(memory: Pointer, at: int, step: int) -> Four:
    """Four vectors `step` apart, as each of their lanes across the four."""
    a, b = load(memory, at, 4), load(memory, at + step, 4)
    return _transposed(a, b, load(memory, at + 2 * step, 4), load(memory, at + 3 * step, 4))


@inline
def store_four(
    memory: Pointer, at: int, step: int, a: Vector, b: Vector, c: Vector, d: Vector
) -> None:
    """The reverse of `load_four`."""
    a, b, c, d = _transposed(a, b, c, d)
    store(memory, at, a)
    store(memory, at + step, b)
    store(memory, at + 2 * step, c)
    store(memory, at + 3 * step, d)


@inline
def paired(high: Four, low: Four) -> tuple[Double, Double, Double, Double]:
    return (high[0], low[0]), (high[1], low[1]), (high[2], low[2]), (high[3], low[3])


@inline
def four_doubles(records: Pointer, at: int) -> tuple[Double, Double, Double, Double]:
    return paired(load_four(records, at, RECORD), load_four(records, at + 4, RECORD))


@inline
def store_four_sums(
    records: Pointer, first: tuple[Double, ...], yy: Double, w: Double, dx: Vector, dy: Vector
) -> None:
    """Write FIRST, tidied, and SECOND of four records."""
    a, b, c, d, zero = (
        tidy(first[0]),
        tidy(first[1]),
        tidy(first[2]),
        tidy(first[3]),
        repeat(0.0, 4),
    )
    store_four(records, FIRST, RECORD, a[0], b[0], c[0], d[0])
    store_four(records, FIRST + 4, RECORD, a[1], b[1], c[1], d[1])
    store_four(records, SECOND, RECORD, yy[0], w[0], dx, dy)
    store_four(records, SECOND + 4, RECORD, yy[1], w[1], zero, zero)


@inline
def _transposed(a: Vector, b: Vector, c: Vector, d: Vector) -> Four:
    e, f = shuffle(a, c, 0, 1, 4, 5), shuffle(b, d, 0, 1, 4, 5)
    g, h = shuffle(a, c, 2, 3, 6, 7), shuffle(b, d, 2, 3, 6, 7)
    a, b = shuffle(e, f, 0, 4, 2, 6), shuffle(e, f, 1, 5, 3, 7)
    return a, b, shuffle(g, h, 0, 4, 2, 6), shuffle(g, h, 1, 5, 3, 7)
