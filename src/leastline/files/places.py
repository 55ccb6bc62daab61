"""From a row's number among all the rows to its file and line, for messages."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from leastline.files.grid import Grid, Words
from leastline.inputs.column import row_index
from leastline.messages import Message, Phrase


class _Span(NamedTuple):
    start: int
    word: Message
    file: Words
    lines: range | pl.Series | None


class Places:
    """Line numbers with gaps take memory, so past `kept` rows only the latest of those stay."""

    def __init__(self, kept: int) -> None:
        self._kept = kept
        self._spans: list[_Span] = []
        self.start = self.rows = 0  # The first row of the latest batch, and the rows so far.

    def add(self, grid: Grid, lines: range | pl.Series) -> None:
        if self.start > self._kept and not isinstance(self._spans[-1].lines, range):
            self._spans[-1] = self._spans[-1]._replace(lines=None)
        self._spans.append(_Span(self.rows, grid.row_word, grid.title, lines))
        self.start, self.rows = self.rows, self.rows + len(lines)

    def locate(self, index: int) -> Phrase:
        span = self._spans[bisect_right(self._spans, index, key=lambda span: span.start) - 1]
        if span.lines is None:
            return row_index(index)
        return span.word(file=span.file, line=span.lines[index - span.start])

    def after(self, start: int) -> Callable[[int], Phrase]:
        """As `locate`, for rows that are counted from `start`."""
        return lambda index: self.locate(start + index)
