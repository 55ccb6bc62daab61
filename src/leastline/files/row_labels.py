"""The words with which people label a total, an average or another statistic."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

import polars as pl

from leastline.files.grid import Cells, Row
from leastline.files.spelling import whole

_TOTAL = (
    r"(?i:(?:\S+ )?(?:sub-?)?totals?(?: \(.*\)| (?:of|for|all) .*| [0-9]+)?"
    r"|sum|summe|gesamt|gesamtsumme|insgesamt|totale|Σ|総数|計|.*[合小総集]\s*計)\s*[:：]?"
)
_AVERAGE = r"(?i:mean|average|avg\.?|mittelwert|.*平均値?)\s*[:：]?"
_LIKELY = (
    r"(?i:total.*|all|overall|全体|median|st(?:d|andard)?\.? ?(?:dev|err).*|std|variance|count"
    r"|ave\.?|(?:\S+ )?(?:mean|average)(?: ?[±(].*| of .*)?"
    r"|m(?:in|ax)imum|標準偏差|標準誤差|分散|中央値|最[大小]値?)\s*[:：]?"
)
_NAME = r"(?i:s\.?d\.?|s\.?e\.?m?|var|min|max|range|r?sd ?%?|cv ?%?)\s*[:：]?"

_STATISTIC = f"{_AVERAGE}|{_LIKELY}|{_NAME}"
LABEL_WORDS = f"{_TOTAL}|{_STATISTIC}"

# Text without any of the first has no summary, unless its last lines have one of the second.
SUMMARY_WORDS = r"(?i-u:total|sum|gesamt|mean|average|avg|mittelwert|all\b)|Σ|σ|計|総数|全体|平均"
CLOSING_WORDS = rf'(?m)(?:^|[,;|\t])[ "]*(?:{_LIKELY}|{_NAME})[ "]*(?:$|[,;|\t])'


class Label(IntEnum):
    """How surely a row's label calls it a summary. No label is 0."""

    CATEGORY = -1  # On several rows, which may yet be the statistics of groups.
    NAME = 1  # Max may be a person, and SD a state.
    LIKELY = 2
    SUMMARY = 3


class RowLabels:
    """Which labels count in which columns, as judged from the table's first rows.

    "Total" on every row, or "mean" on several, is a category. Labels scattered to the right of x
    and y, or beyond an empty column, may belong to notes beside the table.
    """

    def __init__(
        self, sample: Sequence[Row], width: int, x: int, y: int, keys: Sequence[int]
    ) -> None:
        self._free = [at for at in range(width) if at not in keys]  # A key makes its own group.
        rows = [row for row in sample if row.values]
        self._columns: dict[tuple[str, Label], list[int]] = {}
        filled = [sum(bool(row.cell(at)) for row in rows) for at in range(width)]
        gap = max((at for at in range(min(x, y)) if not filled[at]), default=0)
        for at in range(width):
            words = Counter(row.cells[at] for row in rows if row.kinds[at : at + 1] == "w").items()
            aside = at < gap or (at > max(x, y) and filled[at] < 0.9 * len(rows))
            evident = Label.LIKELY if aside else Label.SUMMARY
            for pattern, most, label in [
                (_TOTAL, len(rows) - 1, evident),
                (_AVERAGE, 1, evident),
                (_LIKELY, 1, Label.LIKELY),
                (f"{_NAME}|[nN]", 1, Label.NAME),
            ]:
                found = max((n for word, n in words if re.fullmatch(pattern, word)), default=0)
                if found <= max(most, 1) or at in (x, y):
                    self._columns.setdefault((pattern, label), []).append(at)

    def of(self, cells: Cells) -> pl.Series:
        """The label of each row. Under a summary, any statistic is one too."""
        label = pl.max_horizontal(
            pl.lit(cells.count(whole(pattern), positions) > 0) * int(label)
            for (pattern, label), positions in self._columns.items()
        )
        statistic = pl.lit(cells.count(whole(f"{_LIKELY}|{_NAME}|[nN]")) > 0)
        under = (
            pl.when(label == Label.SUMMARY)
            .then(statement=True)
            .when(~statistic)
            .then(statement=False)
        )
        category = (label == 0) & pl.lit(cells.count(whole(_STATISTIC), self._free) > 0)
        label = pl.when(category).then(int(Label.CATEGORY)).otherwise(label)
        return pl.select(
            pl.when(under.forward_fill()).then(int(Label.SUMMARY)).otherwise(label)
        ).to_series()
