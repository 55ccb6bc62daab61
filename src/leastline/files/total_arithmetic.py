"""Rows that are sums or statistics of other rows, known by their arithmetic alone.

Two sums can agree by chance, most easily among small whole numbers and in proportional data. So a
total must also stand out from its rows, and either close a stretch that starts at an end of the
table or at another total, or agree in so many digits that chance is ruled out.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

LEAST_ROWS = 4  # That a total sums.
EDGE_ROWS = 12  # At either end of a table, which may be its statistics.
_SHARE = 1e-4  # By which a total may be off, whatever its rounding.
_PLAIN_FIGURES = 5  # The first of `_figures`, which a row of data may well equal.
_SUM_AND_MEAN = [1, 5]  # Among `_figures`.
_PIECE = 20_000
_GROUP_ROWS = 1_000  # The most over which a mean without a label is looked for.
_NEAR = np.arange(-3, 3)


class Tally(NamedTuple):
    """Rows in order. A stretch of a long table may stand as one entry, which holds its sums."""

    values: Floats  # Two by entries: x and y, NaN where missing.
    rows: Indexes  # That each entry stands for.
    lines: Indexes
    labels: Indexes  # As `Label` has them.

    def without(self, entries: list[int]) -> Tally:
        return Tally._make(np.delete(part, entries, axis=-1) for part in self)


def last_digit(values: Floats) -> float:
    """The place of the last digit that was written for these numbers, 1 at most."""
    first = set(values[np.isfinite(values)][:200].tolist())
    exponents = (Decimal(f"{value:.15g}").as_tuple().exponent for value in first)
    return float(10.0 ** min([0, *map(int, exponents)]))


def agree(found: Floats, sums: Floats, digit: Floats | float, rows: Indexes | int) -> Flags:
    """Whether these are equal but for rounding errors, which add up as a random walk."""
    slack = digit * np.minimum((rows + 1) / 2, np.sqrt(rows + 1))
    share = np.where(rows, _SHARE, 1e-12)
    return np.asarray(abs(found - sums) <= np.maximum(slack, share * abs(sums)))


def summaries_in(tally: Tally, starts: set[int], *, grouped: bool) -> list[int]:
    """The entries that sum up others. Tables begin at `starts`."""
    entries, start = np.arange(len(tally.rows)), max(starts)
    found = _group_means(tally, start)
    if not found:
        found = _unlabelled_means(tally, start, grouped=grouped)
        found += np.delete(entries, found)[_statistics(tally.without(found), start)].tolist()
    tally, entries = tally.without(found), np.delete(entries, found)
    while totals := _totals(tally, starts):  # Without its subtotals, a grand total is plain.
        found += entries[totals].tolist()
        tally, entries = tally.without(totals), np.delete(entries, totals)
    return sorted(found) or _lone_sum(tally, max(starts))


def _lone_sum(tally: Tally, start: int) -> list[int]:
    """The last row, if one of its cells is the sum of its column beyond all chance."""
    last, above, rows = tally.values[:, -1], tally.values[:, start:-1], tally.rows[start:-1]
    if rows.sum() < LEAST_ROWS or not np.isfinite(last).all():
        return []
    exact = agree(last, np.nansum(above, axis=1), 0, 0)
    far = abs(last) > 3 * np.nan_to_num(abs(above[:, rows == 1])).max(axis=1, initial=0)
    precise = [len(f"{abs(value):.11e}"[:13].rstrip("0")) > len("1.2") for value in last]
    # Where both are sums, the row has been judged already.
    return [len(tally.rows) - 1] if (exact & far & precise).any() and not exact.all() else []


def _group_means(tally: Tally, start: int) -> list[int]:
    """The labelled rows, if most of their blocks have the mean of the group just above."""
    labelled = tally.labels != 0
    edges = np.flatnonzero(np.diff(labelled, prepend=False, append=False))
    blocks, borne_out = edges.reshape(-1, 2)[:_PIECE].tolist(), 0
    for first, stop in blocks:
        count = tally.rows[start:first].sum()
        if count > 1:
            means = np.nansum(tally.values[:, start:first], axis=1) / count
            borne_out += any(
                agree(row, means, np.array([last_digit(value[None]) for value in row]), 0).all()
                for row in tally.values[:, first:stop].T[:EDGE_ROWS]
            )
        start = stop
    return np.flatnonzero(labelled).tolist() if borne_out > max(1, len(blocks) / 2) else []


def _unlabelled_means(tally: Tally, start: int, *, grouped: bool) -> list[int]:
    """The means, if the table is groups that each end in theirs, and chance is ruled out."""
    single = int(np.append(tally.rows[start:] > 1, values=True).argmax())
    values = tally.values[:, start : start + single]
    if single < 6 or (np.diff(values[0]) > 0).all():
        return []
    digits = np.array([[last_digit(own)] for own in values])
    found, scatters, first = [], [], 0
    while (run := values[:, first : first + _GROUP_ROWS]).shape[1] > 2:
        means = np.nancumsum(run, axis=1) / np.isfinite(run).cumsum(axis=1)
        equal = agree(run[:, 2:], means[:, 1:-1], 1.01 * digits, 0).all(axis=0)
        if not equal.any():
            break
        size = int(equal.argmax()) + 2
        found.append(start + first + size)
        scatters.append(_scatter(run[:, :size]))
        first += size + 1
    # A grand total may follow; and in a long table, the rows that stand singly end within a group.
    if len(found) < 2 or single - first > (1 if start + single == len(tally.rows) else first):
        return []
    chances = np.minimum(digits.T / (2.5 * np.array(scatters)), 1).prod(axis=0)
    own_group = grouped and chances[0] == 1  # As "mid" is, after "low" and "high" at each x.
    return found if chances[1] < 1e-2 and chances.prod() < 1e-4 and not own_group else []


def _scatter(group: Floats) -> Floats:
    """Of x, and of y about the group's own line: given that x agrees, y is bound to as closely."""
    x, y = (own - own.sum() / len(own) for own in group[:, np.isfinite(group).all(axis=0)])
    rest = y - x * (x @ y / (x @ x or 1))
    return np.asarray(np.sqrt(np.array([x @ x, rest @ rest]) / len(x)))


class _Match(NamedTuple):
    """An entry that equals the sum of the others from `start` up to `stop`."""

    start: int
    stop: int
    entry: int


def _totals(tally: Tally, starts: set[int]) -> list[int]:
    count = len(tally.rows)
    digits = np.array([last_digit(own[tally.rows == 1]) for own in tally.values])
    matches = sorted(set(_matches(tally, digits, starts)))
    edges = {*starts, count}
    joints = {match.start for match in matches} & {match.stop for match in matches}
    found: dict[int, None] = {}
    for entry, span in ((match.entry, match[:2]) for match in [*matches, *matches[::-1]]):
        run = np.delete(np.arange(*span), entry - span[0])
        placed = not edges.isdisjoint(span)
        # Small groups count where they follow each other.
        chained = placed and (bool(found) or not joints.isdisjoint(span))
        if entry not in found and (chained or tally.rows[run].sum() >= LEAST_ROWS):
            at_end = entry in (max(starts), count - 1)
            if _is_total(tally, entry, run, digits, placed=placed, at_end=at_end):
                found[entry] = None
                edges.update(span)
    return list(found)


def _matches(tally: Tally, digits: Floats, starts: set[int]) -> Iterator[_Match]:
    """Each row that is the sum of a run just above it, just below it, or of all the others."""
    count = len(tally.rows)
    sums = np.pad(np.nan_to_num(tally.values, posinf=0, neginf=0).cumsum(axis=1), ((0, 0), (1, 0)))
    rows = np.pad(tally.rows.cumsum(), (1, 0))
    order = sums[0].argsort(kind="stable")
    ordered = sums[0, order]

    def near(targets: Floats) -> Indexes:
        """The places at which the running sum of x is closest to these."""
        places = np.searchsorted(ordered, targets) + _NEAR[:, None]
        return np.take(order, places, mode="clip")

    candidates = np.flatnonzero(_could_be_totals(tally, sums, digits))
    for at in (candidates[i : i + _PIECE] for i in range(0, len(candidates), _PIECE)):
        own = tally.values[:, at]
        spans: list[tuple[Indexes | int, Indexes | int]]
        spans = [(start, at + 1) for start in [*starts, *near(sums[0, at] - own[0])]]
        spans += [(at, stop) for stop in [count, *near(sums[0, at + 1] + own[0])]]
        spans += [(start, count) for start in starts]
        start, stop = (np.array([span[end] + 0 * at for span in spans]) for end in (0, 1))
        others = rows[stop] - rows[start] - 1
        span, row = np.nonzero((start <= at) & (at < stop) & (others > 1))
        start, stop, own = start[span, row], stop[span, row], own[:, row]
        totals = sums[:, stop] - sums[:, start] - own
        close = agree(own, totals, digits[:, None], others[span, row])
        equal = close.all(axis=0) | (own == totals.round()).all(axis=0)
        yield from map(
            _Match, *(each[equal].tolist() for each in (start, stop, at[row])), strict=True
        )


def _could_be_totals(tally: Tally, sums: Floats, digits: Floats) -> Flags:
    """Where a column has no negative values, a total is at least the two rows on one side of it."""
    padded = np.pad(sums, ((0, 0), (2, 2)), constant_values=np.nan)
    above, below = padded[:, 2:-3] - padded[:, :-5], padded[:, 5:] - padded[:, 3:-2]
    reach = (1 + 2 * _SHARE) * tally.values + 2 * digits[:, None]
    large = (reach >= np.fmin(above, below)) | (tally.values < 0).any(axis=1, keepdims=True)
    return np.asarray((tally.rows == 1) & (large & np.isfinite(tally.values)).all(axis=0))


def _is_total(
    tally: Tally, entry: int, run: Indexes, digits: Floats, *, placed: bool, at_end: bool
) -> bool:
    """Whether it is more than chance that this entry equals the sum of the run."""
    own, parts = tally.values[:, entry], np.nan_to_num(tally.values[:, run])
    miss = abs(own - parts.sum(axis=1))
    exact = (miss <= 1e-9 * abs(own)).all()
    width = np.maximum(digits, 2 * miss)  # Of the values that would have agreed as well.
    single = parts[:, tally.rows[run] == 1]
    outside = ((own > single.max(1, initial=0)) | (own < single.min(1, initial=0))).any()
    if not (outside or (at_end and (abs(own) > 10 * width).all())):
        return False
    if single.shape != parts.shape:
        return placed and bool((abs(own) > 100 * miss).all())
    (x, y), (second, largest) = parts, np.sort(abs(parts[0]))[-2:]
    doubles = np.allclose([abs(own[0]), largest], [2 * largest, 2 * second], rtol=0.02, atol=0)
    if doubles or not own[0] or np.maximum(abs(own) / digits, 1).prod() < 30:
        return False
    # Given that x agrees, y is bound to agree as closely as the rows keep to one ratio.
    scatter = 2.5 * np.hypot.reduce(y - x * (own[1] / own[0]))
    in_ratio = _proportional(x, y, digits[1]) if exact else 20 * scatter < abs(own[1])
    if in_ratio and abs(own[0]) <= 5 * largest:
        return False
    if placed:
        return bool(exact or (10 * width[1] <= scatter and 5 * width[0] <= abs(own[0])))
    return bool(100 * len(tally.rows) * width.prod() < abs(x).mean() * scatter)


def _proportional(x: Floats, y: Floats, digit: float) -> bool:
    """Whether one ratio gives every y, to its last digit. A total would be on their line."""
    slack = np.maximum(digit / 2, 1e-12 * abs(y))
    if (abs(y) > slack)[x == 0].any():
        return False
    ratios, slack = y[x != 0] / x[x != 0], slack[x != 0] / abs(x[x != 0])
    return bool((ratios - slack).max(initial=-np.inf) <= (ratios + slack).min(initial=np.inf))


def _statistics(tally: Tally, start: int) -> list[int]:
    """The block of rows at either end that are statistics of the rest."""
    entries, labelled = np.arange(start, len(tally.rows)), tally.labels > 0
    steps = np.diff(tally.values[0, start:])
    if (tally.rows[start:] > 1).any() or ((steps > 0).all() and not labelled.any()):
        return []
    for order in entries, entries[::-1]:
        for size in range(min(EDGE_ROWS, len(order) - LEAST_ROWS + 1), 0, -1):
            block = order[-size:]
            if _sums_up(tally.values[:, block], tally.values[:, order[:-size]], labelled[block]):
                return list(map(int, block))
    return []


def _sums_up(block: Floats, body: Floats, labelled: Flags) -> bool:
    """Whether the first row of the block is a statistic of the body, and most of the others."""
    figures = []
    for row, values in zip(block[:, 0], body, strict=True):
        values = values[np.isfinite(values)]
        if len(values) < 2:
            return False
        figures.append(_figures(values))
        if not agree(row, figures[-1], last_digit(row[None]), 0).any():
            return False
    statistics, body_digits = np.array(figures), np.array([last_digit(own) for own in body])
    matched, evident, shown = [], False, np.zeros(statistics.shape[1], bool)
    rising = (np.diff(body[0]) > 0).all()
    for row, has_label in zip(block.T, labelled, strict=True):
        digits = np.array([last_digit(value[None]) for value in row])
        slack = np.minimum(digits, np.maximum(body_digits, 0.1 * abs(row)))[:, None]
        equal = np.logical_and(*agree(row[:, None], statistics, slack, 0))
        matched.append(equal.any())
        # Without a label, it takes digits that a mere reading in the middle would not have.
        finer = ((abs(row) >= 100 * digits) & ((digits < body_digits) | rising)).any()
        precise = finer or (np.nanstd(body, axis=1) >= 1000 * digits).all()
        telling = precise and equal[_PLAIN_FIGURES:].any() and row[0] not in body[0]
        shown |= equal
        evident |= bool(telling or (has_label and equal.any()) or shown[_SUM_AND_MEAN].all())
    return bool(evident and matched[0] and 2 * sum(matched) > len(matched) - labelled.sum())


def _figures(values: Floats) -> Floats:
    """What people put under a column, from its count to its standard error."""
    count, ordered = len(values), np.sort(values)
    mean, median = values.sum() / count, (ordered[count // 2] + ordered[~(count // 2)]) / 2
    variances = ((values - mean) ** 2).sum() / np.array([count - 1, count, count * (count - 1)])
    extremes = ordered[0], ordered[-1], ordered[-1] - ordered[0]
    return np.array([count, count * mean, *extremes, mean, median, *variances, *variances**0.5])
