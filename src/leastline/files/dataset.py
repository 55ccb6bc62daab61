"""The chosen columns of several files as one stream, as if they were one table."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from leastline.errors import InputError, NoDataError
from leastline.files.choice import MEASURED, Note, Wanted
from leastline.files.date_cells import Clocks
from leastline.files.fills import Fills
from leastline.files.forms import Form, Precedent, in_common_type
from leastline.files.grid import Batch, Places, Words
from leastline.files.keys import decimal_keys, key_form, read_keys
from leastline.files.number_cells import as_typed
from leastline.files.opening import open_grid
from leastline.files.origins import Origin, Stamp
from leastline.files.settings import EXACT_ROWS, KEPT_ROWS, Settings, silence
from leastline.files.table import Table
from leastline.files.timeline import Days, Timeline
from leastline.inputs.column import Locate
from leastline.inputs.kept import Kept, joined_kept
from leastline.inputs.request import Request
from leastline.inputs.streams import Sifted, Stream
from leastline.messages import Lang, Phrase, many
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import quoted
lazy from leastline.files.picking import picked

Progress = Callable[[float | None, int], None]  # Takes the share read, if known, and the rows.


@dataclass(frozen=True)
class Plan:
    """Which files to read, how, and which columns. It can be sent to another process."""

    origins: tuple[Origin, ...]
    settings: Settings
    lang: Lang
    wanted: tuple[Wanted, ...] = ()
    as_typed: bool = True  # Whether the numbers of small files stay the decimals that were typed.
    key_forms: Mapping[str, Form | None] | None = None  # By label, if other files settled them.
    precedents: Mapping[str, Precedent] = field(default_factory=dict)  # Likewise.
    asked: Mapping[str, str | None] = field(default_factory=dict)  # By the argument of a fit.
    unsifted: bool = False  # Whether the rows that `where` leaves out are wanted too.


class Dataset(Stream):
    """Rows that make one batch stay in memory. Others are read again, if they have not changed.

    The same bytes always give the same batches. The attributes are known from the first on.
    """

    def __init__(self, plan: Plan, note: Note = silence, progress: Progress = silence) -> None:
        self.plan, self.note, self.progress = plan, note, progress
        self._settle(plan.wanted)
        self.places = Places(KEPT_ROWS)
        self.sheets: dict[str, str] = {}  # By path, for the workbooks opened so far.
        self.x_form: Form | None = None
        self._whole: Sifted | None = None  # The first batch, if it is all that there is.
        self._stamps: list[Stamp] = []
        self._title: Words = ""
        self._share: float | None = None
        self.types: dict[str, pl.DataType] = {}
        self._precedents = deepcopy(dict(plan.precedents))
        self._key_forms = dict(plan.key_forms or {})
        self._timelines: dict[str, Timeline] = {}
        self._by_hand = True
        self._lacking_am_pm: set[str] = set()
        self._last_sure_years: dict[str, int] = {}  # Of x, if any file has assumed a century.

    @property
    def repeatable(self) -> bool:  # type: ignore[override]
        again = self._whole is not None or all(each.repeatable for each in self.plan.origins)
        return again and self.workers is None

    @cached_property
    def request(self) -> Request:
        """The columns and formulas that were asked for."""
        given: dict[str, Any] = {"x": None, "y": None, **self.plan.asked, **self.labels}
        keys = [given.pop(name) for name in list(given) if name.startswith("by")]
        request = Request(**given, by=keys or None)
        request.find_formulas(dict.fromkeys(self.names))
        return request

    def batches(self, names: Sequence[str] = ()) -> Generator[Sifted]:
        if self._whole is not None:
            yield self._whole
        elif self._stamps:
            yield from self._again()
        else:
            self._stamps = [origin.stamp() for origin in self.plan.origins]
            yield from self._first_pass()

    def locate(self, index: int) -> Phrase:
        return self.places.locate(index)

    @property
    def _small(self) -> bool:
        """Whether the rows so far are few enough to be taken exactly."""
        return self.plan.as_typed and self.places.rows <= EXACT_ROWS

    def parts(self) -> list[Plan]:
        """One plan for each file, such that their rows together are these."""
        each = replace(
            self.plan,
            wanted=self.columns,
            as_typed=self._small,
            key_forms=self._key_forms,
            precedents=self._precedents,
        )
        return [replace(each, origins=(origin,)) for origin in each.origins]

    def _settle(self, columns: tuple[Wanted, ...]) -> None:
        self.columns = columns
        self.names = list(dict.fromkeys(str(column.label) for column in columns))
        self.labels = {c.argument: str(c.label) for c in columns if c.argument and not c.use}
        self._x, self._y = (str(column.label) for column in columns[:2])
        self._keys = list(dict.fromkeys(str(column.label) for column in columns if column.groups))

    def _again(self) -> Generator[Sifted]:
        self._check_unchanged()
        again = Dataset(self.plan, silence, self.progress)
        self.places = again.places
        try:
            yield from again._first_pass()
        except InputError:
            self._check_unchanged()  # That would be the cause.
            raise
        self._check_unchanged()

    def _check_unchanged(self) -> None:
        for origin, stamp in zip(self.plan.origins, self._stamps, strict=True):
            if origin.stamp() != stamp:
                raise InputError(say_cells.FILE_CHANGED(file=origin.title))

    def _first_pass(self) -> Generator[Sifted]:
        with closing(self._read()) as batches:
            head, is_whole = self._head(batches)
            if not is_whole:
                self._check_on(head)
                yield head
                head = Sifted()
                for batch, kept in batches:
                    yield self._finished(Sifted(batch.values), self.places.start, kept)
        for name in self._keys if self.plan.key_forms is None else ():
            if name not in self.types:
                raise InputError(say_cells.NO_KEYS(file=self._title, column=quoted(name)))
        for timeline in self._timelines.values():
            timeline.finish()
        if is_whole:
            self._check_on(head)
            self._whole = head
            yield head

    def _check_on(self, columns: Sifted) -> None:
        """Numbers in a file may be dates such as 1.2020, whose order would be misread."""
        on = self.labels.get("on")
        if on and (isinstance(columns[on], list) or not columns[on].dtype.is_temporal()):
            raise InputError(many.ON_IS_TEXT(column=quoted(on)))

    def _head(self, rest: Iterator[tuple[Batch, Kept | None]]) -> tuple[Sifted, bool]:
        """As one batch, enough rows to know if the input is small; and whether they are all."""
        batches, parts, is_whole = [], [], True
        for batch, kept in rest:
            batches.append(batch)
            parts += [kept] if kept else []
            if self.places.rows > KEPT_ROWS and any(len(each.lines) for each in batches):
                is_whole = False
                break
        if not batches:
            raise NoDataError(say.NO_DATA(file=self._title))
        joined = {name: self._joined(batches, name) for name in self.names}
        measured = {str(column.label) for column in self.columns if not column.key}
        for name in self._keys if self.plan.key_forms is None else ():
            if name not in measured:
                self._key_forms[name] = key_form(name, joined[name], self.plan.settings, self.note)
        columns = Sifted(joined)
        small = columns.exact = self._small
        columns.typed = measured if small and self._by_hand else ()
        for name in measured if small else ():
            if joined[name].dtype.is_float() and any(name in b.digits for b in batches):
                typed = [v for b in batches for v in as_typed(b.values[name], b.digits.get(name))]
                if fractions := self.plan.origins[0].fractions:
                    typed = [fractions.get(value, value) for value in typed]
                columns[name] = decimal_keys(typed, joined[name]) if name in self._keys else typed
        return self._finished(columns, 0, joined_kept(parts) if parts else None), is_whole

    def _finished(self, columns: Sifted, start: int, kept: Kept | None) -> Sifted:
        """A batch with its keys read, and its times in their zone."""
        locate = kept.locate if kept else partial(self.places.locate, after=start)
        for name in self._keys:
            columns[name] = read_keys(name, columns[name], self._key_forms.get(name), locate)
        groups = [columns[name] for name in self._keys if columns[name].dtype != pl.Datetime]
        fitted = {c.label for c in self.columns if c.argument != "where"}
        for name, times in columns.items():
            dtype = times.dtype if name in fitted and isinstance(times, pl.Series) else None
            if isinstance(dtype, pl.Datetime) and dtype.time_zone is None and len(times):
                line = self._timelines.setdefault(name, Timeline(name, self.plan.settings))
                form = self._key_forms.get(name)
                year = form.last_sure_year if form else self._last_sure_years.get(name)
                if form.lacks_am_pm if form else name in self._lacking_am_pm:
                    line.watch_noon(times, groups, locate)
                columns[name] = line.follow(times, groups, columns[self._y], locate, year)
        columns.kept = kept
        return columns

    def _joined(self, batches: list[Batch], name: str) -> pl.Series:
        frames = [self._common(name, batch.values[name]).to_frame() for batch in batches]
        return pl.concat(frames, how="vertical_relaxed", rechunk=True).to_series()

    def _common(self, name: str, values: pl.Series) -> pl.Series:
        # Polars would take a name such as * for a pattern, so no Series has one.
        values = in_common_type(values.alias(""), self.types.get(name), name, self._title)
        if values.count():
            self.types.setdefault(name, values.dtype)
        return values

    def _report(self, index: int, share: float) -> None:
        self._share = (index + share) / len(self.plan.origins)

    @cached_property
    def _picks(self) -> bool:
        """Whether rows are numbered and chosen before the bad ones are dealt with."""
        formulas = self.request.formulas
        return "where" in formulas or any(formula.counts_rows for formula in formulas.values())

    def _tables(self) -> Generator[tuple[Table, Batch]]:
        plan, sums = self.plan, np.zeros(3)
        for index, origin in enumerate(plan.origins):
            with open_grid(origin, plan.settings, partial(self._report, index)) as grid:
                self._title = grid.title
                if grid.sheet is not None:
                    self.sheets[origin.path] = grid.sheet
                table = Table(
                    grid, plan.settings, self.columns, plan.lang, self.note, self._precedents
                )
                if not index:
                    self._settle(table.columns)
                self._by_hand &= grid.typed_by_hand
                with closing(table.batches(sums, defer=self._picks or plan.unsifted)) as batches:
                    yield from ((table, batch) for batch in batches if len(batch.lines))

    def _read(self) -> Generator[tuple[Batch, Kept | None]]:
        """The batches of all the files, in common types, watched for fill values and midnight."""
        settings, places = self.plan.settings, self.places
        days = Days(settings.midnight)
        fills: dict[str, Fills] = {}
        with closing(self._tables()) as tables:
            for table, batch in tables:
                x, y = self._x, self._y
                values = {name: self._common(name, v) for name, v in batch.values.items()}
                places.add(table.grid, batch.lines)
                locate: Locate = partial(places.locate, after=places.start)
                self.x_form = self.x_form or table.x_form
                self._lacking_am_pm |= table.lacking_am_pm
                if table.x_form.last_sure_year:
                    self._last_sure_years[x] = table.x_form.last_sure_year
                if isinstance(table.x_form, Clocks) or batch.values[x].dtype == pl.Time:
                    values[x] = days.counted(values[x], values[y], locate)
                digits = batch.digits if table.grid.typed_by_hand else {}
                rows, kept = Batch(values, digits, batch.lines), None
                if self._picks and not self.plan.unsifted:
                    small = self._by_hand and self._small
                    rows = rows._replace(verdicts=batch.verdicts)
                    rows, kept = picked(self.request, table, rows, places, small=small)
                    values, locate = rows.values, kept.locate
                partners = {str(c.label): y for c in self.columns if c.argument in MEASURED}
                partners |= {x: y, y: x}
                groups = [values[name] for name in self._keys if name != self.labels.get("on")]
                for name, partner in () if settings.keep_fill_values else partners.items():
                    column = fills.setdefault(name, Fills(name))
                    column.add(values[name], values[partner], groups, locate)
                self.progress(self._share, places.rows)
                yield rows, kept
        self.progress(1.0, places.rows)
        for column in fills.values():
            column.check()
