"""Several files as one stream of rows, which can be read again."""

import os
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note, Wanted
from leastline.files.columns import as_typed, one_more
from leastline.files.dates import Clocks, Dates
from leastline.files.fills import Fills
from leastline.files.forms import Form, Precedent
from leastline.files.grid import Batch, Words
from leastline.files.keys import composed, key_form, lookalikes, read_keys
from leastline.files.opening import open_grid
from leastline.files.paths import is_pipe, title_of
from leastline.files.settings import EXACT_ROWS, KEPT_ROWS, Settings
from leastline.files.shelf import Shelf
from leastline.files.table import Table
from leastline.files.timeline import Beside, Timeline, check_zone
from leastline.files.times import Days, in_common_type
from leastline.inputs.streams import Stream
from leastline.messages import Lang, Message, Phrase
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import quoted

Columns = dict[str, Any]
Progress = Callable[[float | None, int], None]  # Takes the share read, if known, and the rows.

_DECIMAL_DIGITS = 38  # What Polars' Decimal holds.


def _silence(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Files:
    """Which files to read, how, and which columns. It can be sent to another process."""

    paths: tuple[str, ...]
    settings: Settings
    wanted: tuple[Wanted, ...]
    lang: Lang = "en"
    exact_rows: int = EXACT_ROWS
    key_forms: Mapping[str, Form] | None = None  # By label, if other files have settled them.
    precedents: Mapping[str, Precedent] = field(default_factory=dict)  # Likewise.

    @contextmanager
    def open(
        self, note: Note = _silence, progress: Progress = _silence, *, needs_rows: bool = False
    ) -> Iterator["Dataset"]:
        """The rows as a stream. With `needs_rows`, even a long pipe can be read twice."""
        with ExitStack() as stack:
            yield Dataset(self, stack, note, progress, needs_rows)


class _Span(NamedTuple):
    """Where the rows of a batch came from."""

    start: int
    word: Message
    file: Words
    lines: range | pl.Series | None


class Dataset(Stream):
    def __init__(
        self, files: Files, stack: ExitStack, note: Note, progress: Progress, needs_rows: bool
    ) -> None:
        self._files, self._stack, self._progress = files, stack, progress
        self._note = note
        self._piped = any(map(is_pipe, files.paths))
        self._needs_rows = needs_rows
        self._share: float | None = None
        self._spans: list[_Span] = []
        self._types: dict[str, pl.DataType] = {}
        self._key_forms = dict(files.key_forms or {})
        self._x_form: Form | None = None
        self._shelf: Shelf[Columns] | None = None
        self._whole = False  # Whether `_head` is all that there is.
        self._unread = True
        self.sheets: dict[str, str] = {}  # By path, for the workbooks opened so far.
        self._stamps: dict[str, tuple[int, ...] | None] = {}  # Of each file when first opened.
        self._precedents = deepcopy(dict(files.precedents))
        self._timelines: dict[str, Timeline] = {}
        self._short_years: Form | None = None  # A form of x that has assumed a century.
        if files.settings.timezone is not None:
            check_zone(files.settings.timezone)

        first = stack.enter_context(ExitStack())
        table = first.enter_context(self._table(0, files.wanted, note))
        self.columns = table.columns
        self.names = list(dict.fromkeys(str(column.label) for column in self.columns))
        self._keys = list(dict.fromkeys(str(c.label) for c in self.columns if c.key))
        self._first_pass = stack.enter_context(closing(self._read(note, (table, first))))

    @property
    def repeatable(self) -> bool:  # type: ignore[override]
        return not self._piped or self._needs_rows or self._whole

    def parts(self) -> list[Files]:
        """One description for each file, such that their rows together are this stream's."""
        rows = len(self._head[self.names[0]])
        exact_rows = self._files.exact_rows if rows <= self._files.exact_rows else 0
        each = replace(
            self._files,
            wanted=self.columns,
            exact_rows=exact_rows,
            key_forms=self._key_forms,
            precedents=self._precedents,
        )
        return [replace(each, paths=(path,)) for path in self._files.paths]

    def batches(self, names: Sequence[str]) -> Iterator[Columns]:
        head = self._head
        if self._whole:
            yield head
        elif self._unread:
            self._unread = False
            yield head
            if self._piped and self._needs_rows:
                self._shelf = self._stack.enter_context(closing(Shelf[Columns]()))
            for batch in self._first_pass:
                columns = self._finished(batch.values, self._spans[-1].start)
                if self._shelf is not None:
                    self._shelf.add(columns)
                yield columns
            self._check_whole()
        elif self._shelf is not None:
            yield from chain([head], self._shelf)
        else:
            yield from self._reread()

    def _reread(self) -> Iterator[Columns]:
        self._precedents = deepcopy(dict(self._files.precedents))
        zone = self._files.settings.timezone
        self._timelines = {n: Timeline(n, zone, line) for n, line in self._timelines.items()}
        self._check_unchanged(self._files.paths)
        try:
            for batch in self._read(_silence):
                self._check_unchanged([self._path])
                yield self._finished(batch.values, self._spans[-1].start)
        except InputError:
            self._check_unchanged(self._files.paths)  # That would be the cause.
            raise
        self._check_unchanged(self._files.paths)

    def _check_unchanged(self, paths: Sequence[str]) -> None:
        for path in paths:
            if path in self._stamps and self._stamps[path] != _stamp(path):
                raise InputError(say_cells.FILE_CHANGED(file=title_of(path)))

    def locate(self, index: int) -> Phrase:
        span = self._spans[bisect_right(self._spans, index, key=lambda span: span.start) - 1]
        if span.lines is None:
            return super().locate(index)
        return span.word(file=span.file, line=span.lines[index - span.start])

    def read_x(self, text: str, option: str) -> Any:
        """A column of one value, read as the cells of x were. Call it after the first pass."""
        assert self._x_form is not None
        dtype = self._types[self.names[0]]
        if isinstance(dtype, pl.Datetime) and dtype.time_zone is None:
            dtype = pl.Datetime(dtype.time_unit, self._files.settings.timezone)
        return one_more(text, option, self._x_form, dtype)

    @cached_property
    def _head(self) -> Columns:
        """The first rows as one batch: enough to know whether the input is small."""
        batches, rows = [], 0
        for batch in self._first_pass:
            batches.append(batch)
            if (rows := rows + len(batch.lines)) > KEPT_ROWS:
                break
        else:
            self._whole = True
        if not rows:
            raise InputError(say.NO_DATA(file=self._title))
        columns: Columns = {name: self._joined(batches, name) for name in self.names}
        keys = set(self._keys)
        measured = {str(column.label) for column in self.columns if not column.key}
        for name in keys - measured if self._files.key_forms is None else ():
            self._study_key(name, composed(columns[name]))
        for name in measured if rows <= self._files.exact_rows else ():
            if columns[name].dtype.is_float() and any(name in b.digits for b in batches):
                typed = [v for b in batches for v in as_typed(b.values[name], b.digits.get(name))]
                columns[name] = _as_key(typed, columns[name]) if name in keys else typed
        columns = self._finished(columns, 0)
        if self._whole:
            self._check_whole()
        return columns

    def _study_key(self, name: str, keys: pl.Series) -> None:
        settings, is_text = self._files.settings, keys.dtype == pl.String
        if is_text or (settings.date_format and keys.dtype.is_numeric()):
            distinct = keys.drop_nulls().unique(maintain_order=True)
            if form := key_form(distinct, settings):
                self._key_forms[name] = form
            elif is_text and (pair := lookalikes(distinct)):
                first, second = map(quoted, pair)
                self._note(say_cells.LIKE_KEYS(column=quoted(name), first=first, second=second))

    def _check_whole(self) -> None:
        """Stop for what shows only once every row has been seen."""
        for name in self._keys if self._files.key_forms is None else ():
            if name not in self._types:
                raise InputError(say_cells.NO_KEYS(file=self._title, column=quoted(name)))
        for timeline in self._timelines.values():
            timeline.finish()

    def _finished(self, columns: Columns, start: int) -> Columns:
        """A batch with its keys read, and its times in their zone."""
        columns = self._with_keys(columns, start)
        types = {name: getattr(values, "dtype", None) for name, values in columns.items()}
        groups = [columns[n] for n in self._keys if types[n] not in (None, pl.Datetime)]
        rest = Beside(
            groups, columns[str(self.columns[1].label)], partial(self._locate_after, start)
        )
        for name, dtype in types.items():
            if isinstance(dtype, pl.Datetime) and dtype.time_zone is None:
                line = self._timelines.setdefault(
                    name, Timeline(name, self._files.settings.timezone)
                )
                form = self._short_years if name == self.names[0] else self._key_forms.get(name)
                columns[name] = line.follow(columns[name], rest, form)
        return columns

    def _joined(self, batches: list[Batch], name: str) -> pl.Series:
        parts = [self._common(name, batch.values[name], self._title) for batch in batches]
        frames = [part.to_frame() for part in parts]
        return pl.concat(frames, how="vertical_relaxed", rechunk=True).to_series()

    def _with_keys(self, columns: Columns, start: int) -> Columns:
        texts = (name for name in self._keys if isinstance(columns[name], pl.Series))
        columns = columns | {name: composed(columns[name]) for name in texts}
        for name, form in self._key_forms.items():
            values, bad, _ = read_keys(columns[name], form)
            if bad is not None:
                index = bad.arg_true()[0]
                where = {"place": self.locate(start + index), "column": quoted(name)}
                raise InputError(say_cells.KEY_CHANGES(cell=quoted(columns[name][index]), **where))
            columns = columns | {name: values}
        return columns

    def _common(self, name: str, values: pl.Series, file: Words) -> pl.Series:
        # Polars would take a name such as * for a pattern, so no Series has one.
        values = in_common_type(values.alias(""), self._types.get(name), name, file)
        if values.count():
            self._types.setdefault(name, values.dtype)
        return values

    @contextmanager
    def _table(self, index: int, wanted: Sequence[Wanted], note: Note) -> Iterator[Table]:
        path, settings = self._files.paths[index], self._files.settings
        self._path = path
        if not is_pipe(path):
            self._stamps.setdefault(path, _stamp(path))
        with open_grid(path, settings, partial(self._report, index)) as grid:
            self._title = grid.title
            if grid.sheet is not None:
                self.sheets[path] = grid.sheet
            yield Table(grid, settings, wanted, self._files.lang, note, self._precedents)

    def _report(self, index: int, share: float) -> None:
        self._share = (index + share) / len(self._files.paths)

    def _read(
        self, note: Note, opened: tuple[Table, ExitStack] | None = None
    ) -> Generator[Batch, None, None]:
        """One pass over the files, of which the first may be open already."""
        self._spans, rows, days = [], 0, Days(self._files.settings.midnight)
        x, y = (str(column.label) for column in self.columns[:2])
        watched = {} if self._files.settings.keep_fill_values else {x: y, y: x}
        fills, sums = {name: Fills(name) for name in watched}, np.zeros(3)
        for index in range(len(self._files.paths)):
            with opened[1] if opened and not index else ExitStack() as stack:
                if opened and not index:
                    table = opened[0]
                else:
                    table = stack.enter_context(self._table(index, self.columns, note))
                grid = table.grid
                for batch in stack.enter_context(closing(table.batches(sums))):
                    if not len(batch.lines):
                        continue
                    values = {n: self._common(n, v, grid.title) for n, v in batch.values.items()}
                    self._x_form = self._x_form or table.x_form
                    self._remember(_Span(rows, grid.row_word, grid.title, batch.lines))
                    if isinstance(table.x_form, Dates) and table.x_form.short_years:
                        self._short_years = table.x_form
                    locate = partial(self._locate_after, rows)
                    for name, partner in watched.items():
                        fills[name].add(values[name], values[partner], locate)
                    if isinstance(table.x_form, Clocks) or batch.values[x].dtype == pl.Time:
                        values[x] = days.counted(values[x], values[y], locate)
                    rows += len(batch.lines)
                    self._progress(self._share, rows)
                    yield Batch(values, batch.digits if grid.typed_by_hand else {}, batch.lines)
        self._progress(1.0, rows)
        for column in fills.values():
            column.check()

    def _locate_after(self, start: int, index: int) -> Phrase:
        return self.locate(start + index)

    def _remember(self, span: _Span) -> None:
        """Line numbers with gaps take memory, so past the kept rows only the latest stay."""
        last = self._spans[-1] if self._spans else None
        if last and last.start > KEPT_ROWS and not isinstance(last.lines, range):
            self._spans[-1] = last._replace(lines=None)
        self._spans.append(span)


def _stamp(path: str) -> tuple[int, ...] | None:
    """What differs once a file has been written to or replaced."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _as_key(typed: list[Any], floats: pl.Series) -> pl.Series:
    """Typed decimals as a Series, where Polars can hold all their digits."""
    numbers = [None if value is None else Decimal(value) for value in typed]
    present = [number for number in numbers if number is not None]
    if not all(number.is_finite() for number in present):
        return floats
    scale = max([0, *(-int(number.as_tuple().exponent) for number in present)])
    if scale + max([0, *(number.adjusted() for number in present)]) >= _DECIMAL_DIGITS:
        return floats
    return pl.Series(floats.name, numbers, pl.Decimal(_DECIMAL_DIGITS, scale))
