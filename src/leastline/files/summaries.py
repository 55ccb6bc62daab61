"""Rows that sum up other rows, known by their labels."""

import re
from collections.abc import Sequence

import polars as pl

from leastline.files.grid import Cells, Row
from leastline.files.spelling import whole

TOTAL = (
    r"(?i:(?:\S+ )?(?:sub-?)?totals?(?: \(.*\)| (?:of|for|all) .*| [0-9]+)?"
    r"|sum|summe|gesamt|gesamtsumme|insgesamt|totale|Σ|総数|計|.*[合小総集]\s*計)\s*[:：]?"
)
AVERAGE = r"(?i:mean|average|avg\.?|mittelwert|平均値?)\s*[:：]?"
# Labels that may also be names, and that mark a summary only in the last row, or under another.
LAST_TOTAL = r"(?i:total.*|all|overall|全体)"
STATISTIC = (
    r"(?i:median|s\.?d\.?|s\.?e\.?m?|st(?:d|andard)?\.? ?dev.*|std|var(?:iance)?|min(?:imum)?"
    r"|max(?:imum)?|count|n|r?sd ?%?|cv ?%?|標準偏差|標準誤差|分散|中央値|最[大小]値?)\s*[:：]?"
)
# Text without any of these has no summary.
SUMMARY_WORDS = r"(?i-u:total|sum|gesamt|mean|average|avg|mittelwert|all\b)|Σ|σ|計|総数|全体|平均"


class Summaries:
    """Which labels count in which columns, as judged from the table's first rows.

    "Total" on every row, or "mean" on several, is a category. Labels scattered to the right of x
    and y, or beyond an empty column, belong to notes beside the table, except in its last row.
    """

    def __init__(self, sample: Sequence[Row], width: int, x: int, y: int) -> None:
        rows = [row for row in sample if row.values]
        self._anywhere: dict[str, list[int]] = {}  # Columns, by pattern.
        self._last: dict[str, list[int]] = {}
        filled = [sum(bool(row.cell(at)) for row in rows) for at in range(width)]
        gap = max((at for at in range(min(x, y)) if not filled[at]), default=0)
        for at in range(width):
            words = [row.cells[at] for row in rows if row.kinds[at : at + 1] == "w"]
            cut_off = at < gap or (at > max(x, y) and filled[at] < 0.9 * len(rows))
            for pattern, most in (TOTAL, len(rows) - 1), (AVERAGE, 1), (LAST_TOTAL, 1):
                found = sum(re.fullmatch(pattern, word) is not None for word in words)
                if found <= max(most, 1) or at in (x, y):
                    places = self._last if cut_off or pattern == LAST_TOTAL else self._anywhere
                    places.setdefault(pattern, []).append(at)

    def among(self, cells: Cells, data: pl.Series) -> pl.Series:
        """Which of these rows are summaries, given which have a value of x or y."""
        found = _labelled(cells, self._anywhere)
        if len(last := (data & ~found).arg_true()[-1:]) and _labelled(cells, self._last)[last[0]]:
            found = found.scatter(last, True)
        if not found.any():
            return found
        statistic = cells.count(whole(STATISTIC)) > 0
        follows = pl.when(found).then(True).when(~statistic).then(False).forward_fill()
        return pl.select(follows.fill_null(False)).to_series()


def _labelled(cells: Cells, columns: dict[str, list[int]]) -> pl.Series:
    counts = [cells.count(whole(pattern), positions) for pattern, positions in columns.items()]
    return sum(counts[1:], counts[0]) > 0
