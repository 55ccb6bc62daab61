"""`fit_groups`: a line for each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from leastline.errors import InputError
from leastline.fitting.group_sums import EachGroup, GroupSums
from leastline.fitting.second_pass import second_pass
from leastline.fitting.single import fit_points
from leastline.inputs.column import Floats
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.numbering import codes_among, sorted_codes
from leastline.inputs.points import Points
from leastline.inputs.request import Names, Request
from leastline.inputs.source import RowSource, source_of
from leastline.inputs.ticks import Per
from leastline.messages import fitting, many
from leastline.results.arrangement import Arrangement
from leastline.results.fit import Fit
from leastline.results.fit_settings import settings_for
from leastline.results.fits import Fits
from leastline.results.line_table import OF_ROWS, OF_X
from leastline.results.solved import SolvedLines


def fit_groups(
    x: object,
    y: object,
    by: object,
    *,
    data: object = None,
    through_origin: bool = False,
    weights: object = None,
    sigma: object = None,
    per: Per | None = None,
    missing: Missing = "drop",
    stderr: Stderr = "classical",
    lags: int | None = None,
    log: Log | None = None,
    where: str | None = None,
    labels: Names | None = None,
) -> Fits:
    """Fit a line to each group of rows, in whatever order the rows come.

    `by` is a column of keys or several, as values or as names in `data`. The result's `keys` are
    sorted, and rows whose key is missing form the last group. The rest is as for `fit`.

    >>> fits = fit_groups([1, 2, 1, 2], [1, 3, 5, 4], by=["a", "a", "b", "b"])
    >>> fits.keys.tolist(), fits.slope.tolist()
    (['a', 'b'], [2.0, -1.0])
    """
    request = Request(
        x, y, data, weights, sigma, missing, log, where, labels, per, through_origin, stderr, lags,
        by,
    )  # fmt: skip
    if by is None:
        raise InputError(many.NO_KEYS())
    source, summing = source_of(request), EachGroup(bool(through_origin))
    source.check_second_pass(stderr)
    sums, sample = summing.over(source)
    settings = settings_for(request, sample.x, sample.y.name, sample.units)
    arrangement = Arrangement((len(sums),), request.library, tuple(sums.keys))
    parts = settings, arrangement, sums.finished(settings)
    lines = _Groups(*parts, source) if source.repeatable else SolvedLines(*parts)
    if stderr != "classical":
        lines.robust = second_pass(lines, source, summing, partial(_same, lines, OF_ROWS))
    return Fits(lines)


def _same(lines: SolvedLines, values: Sequence[int], now: GroupSums) -> bool:
    return lines.table.agrees(now.finished(lines.settings), values)


@dataclass(eq=False, repr=False)
class _Groups(SolvedLines):
    """The rows are checked and copied once, when something first needs them."""

    source: RowSource
    has_rows = True

    def refit(self, line: int) -> Fit:
        order, edges = self._in_groups
        rows = order[edges[line] : edges[line + 1]]
        return fit_points(self._kept[0].picked(rows), self.settings)

    def numbered(self) -> tuple[Points, np.ndarray]:
        return self._kept

    def extents(self) -> tuple[Floats, Floats] | None:
        if self.source.in_memory and not self._unchanged(self.source.whole(), OF_X):
            return None
        keys = self.arrangement.keys
        low, high = np.full((2, len(keys[0])), np.nan)
        for rows in self.source.batches():
            codes, x = codes_among(keys, rows.keys), rows.used_x(self.settings.per)
            if codes is None:
                return None
            np.fmin.at(low, codes, x)
            np.fmax.at(high, codes, x)
        return low, high

    def _unchanged(self, rows: Points, values: Sequence[int]) -> bool:
        """Whether the rows still give these values of the table."""
        summing = EachGroup(self.settings.through_origin)
        return summing.unchanged(rows, partial(_same, self, values))

    @cached_property
    def _kept(self) -> tuple[Points, np.ndarray]:
        if not self._unchanged(rows := self.source.whole(), OF_ROWS):
            raise InputError(fitting.ROWS_CHANGED())
        points = rows.picked(np.arange(len(rows)))
        return replace(points, kept=rows.kept), sorted_codes(rows.keys)[0]

    @cached_property
    def _in_groups(self) -> tuple[np.ndarray, np.ndarray]:
        codes = self._kept[1]
        return np.argsort(codes, kind="stable"), np.append(0, np.cumsum(np.bincount(codes)))
