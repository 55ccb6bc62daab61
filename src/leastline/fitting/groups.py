"""`fit_groups`: a line for each group of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from leastline.errors import InputError
from leastline.fitting.group_sums import EachGroup, GroupSums
from leastline.fitting.second_pass import pass_lines, second_pass, with_robust_errors
from leastline.fitting.single import fit_points
from leastline.inputs.column import Floats
from leastline.inputs.group_keys import Key
from leastline.inputs.keywords import Log, Missing, Stderr
from leastline.inputs.numbering import codes_among, sorted_codes
from leastline.inputs.points import Points
from leastline.inputs.request import Names, Request
from leastline.inputs.source import Rows, RowSource, joined_rows, source_of
from leastline.inputs.ticks import Per
from leastline.messages import fitting, many
from leastline.results.arrangement import Arrangement
from leastline.results.fit import Fit
from leastline.results.fit_settings import ErrorMethod, FitSettings, settings_for
from leastline.results.fits import Fits
from leastline.results.line_table import OF_ROWS, OF_X, LineRules, LineTable, rules_for
from leastline.results.solved import RowsOfLines, SolvedLines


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
    request = Request(x, y, data, weights, sigma, missing, log, by, None, where, labels)
    method, summing = ErrorMethod(stderr, lags), EachGroup(bool(through_origin))
    if by is None:
        raise InputError(many.NO_KEYS())
    source = source_of(request)
    method.check_rows(source)
    sums, sample = summing.over(source)
    settings = settings_for(
        request, sample.x, sample.y.name, sample.units, per, method, through_origin=through_origin
    )
    rules = rules_for(settings, sample.x)
    arrangement = Arrangement((len(sums),), request.library, tuple(sums.keys))
    lines = SolvedLines(settings, rules, arrangement, sums.finished(rules))
    rows = _GroupRows(source, summing, settings, rules, sums.keys, lines.table)
    lines.rows = rows if source.repeatable else None
    if method.stderr != "classical":
        series, same = pass_lines(lines.table, len(sums), rules), partial(rows.same, OF_ROWS)
        scores = second_pass(source, summing, same, sample.x, settings, series, sums.keys)
        lines = with_robust_errors(lines, scores, series)
    return Fits(lines)


@dataclass
class _GroupRows(RowsOfLines):
    """The rows are checked and copied once, when something first needs them."""

    source: RowSource
    summing: EachGroup
    settings: FitSettings
    rules: LineRules
    keys: list[Key]
    table: LineTable

    def refit(self, line: int) -> Fit:
        order, edges = self._in_groups
        rows = order[edges[line] : edges[line + 1]]
        return fit_points(self._kept[0].picked(rows), self.settings)

    def numbered(self) -> tuple[Points, np.ndarray]:
        return self._kept

    def extents(self) -> tuple[Floats, Floats] | None:
        if self.source.in_memory:
            try:
                self._checked(OF_X)
            except InputError:
                return None
        low, high = np.full((2, len(self.keys[0])), np.nan)
        for rows in self.source.batches():
            codes, x = codes_among(self.keys, rows.keys), rows.points.used_x(self.settings.per)
            if codes is None:
                return None
            np.fmin.at(low, codes, x)
            np.fmax.at(high, codes, x)
        return low, high

    def _checked(self, values: Sequence[int]) -> list[Rows]:
        """The rows again, provided that they still give these values of the table."""
        return list(self.summing.again(self.source, partial(self.same, values)))

    def same(self, values: Sequence[int], now: GroupSums) -> bool:
        return self.table.agrees(now.finished(self.rules), values)

    @cached_property
    def _kept(self) -> tuple[Points, np.ndarray]:
        try:
            rows = joined_rows(self._checked(OF_ROWS))
        except InputError:
            if self.source.in_memory:
                raise InputError(fitting.ROWS_CHANGED()) from None
            raise
        points = rows.points.picked(np.arange(len(rows.points)))
        return replace(points, kept=rows.points.kept), sorted_codes(rows.keys)[0]

    @cached_property
    def _in_groups(self) -> tuple[np.ndarray, np.ndarray]:
        codes = self._kept[1]
        return np.argsort(codes, kind="stable"), np.append(0, np.cumsum(np.bincount(codes)))
