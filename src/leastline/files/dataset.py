"""One pass over the chosen columns of several files, as if they were one table."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import polars as pl

from leastline.errors import InputError, NoDataError
from leastline.files.choice import Note, Wanted
from leastline.files.columns import as_typed, one_more
from leastline.files.dates import Clocks, Dates
from leastline.files.fills import Fills
from leastline.files.forms import Form, Precedent
from leastline.files.grid import Batch, Words
from leastline.files.keys import KeyReading, decimal_keys
from leastline.files.numbers import Numbers
from leastline.files.opening import open_grid
from leastline.files.origins import Origin
from leastline.files.places import Places
from leastline.files.settings import EXACT_ROWS, KEPT_ROWS, Settings
from leastline.files.table import Table
from leastline.files.timeline import Beside, Timeline
from leastline.files.times import Days, in_common_type
from leastline.inputs.kept import Kept, joined_kept
from leastline.inputs.request import Request
from leastline.inputs.streams import Sifted
from leastline.messages import Lang
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import quoted

Values = pl.Series | list[Decimal | float | None]  # A list keeps the decimals that were typed.
Columns = Sifted  # Of `Values`.
Progress = Callable[[float | None, int], None]  # Takes the share read, if known, and the rows.


@dataclass(frozen=True)
class Plan:
    """Which files to read, how, and which columns. It can be sent to another process."""

    origins: tuple[Origin, ...]
    settings: Settings
    wanted: tuple[Wanted, ...]
    lang: Lang = "en"
    exact_rows: int = EXACT_ROWS
    key_forms: Mapping[str, Form] | None = None  # By label, if other files have settled them.
    precedents: Mapping[str, Precedent] = field(default_factory=dict)  # Likewise.
    asked: Mapping[str, str | None] = field(default_factory=dict)  # By the argument of a fit.
    unsifted: bool = False  # Whether the rows that `where` leaves out are wanted too.


class Dataset:
    """The same bytes always give the same batches. Its attributes are known from the first on."""

    def __init__(self, plan: Plan, note: Note, progress: Progress) -> None:
        self._plan, self._note, self._progress = plan, note, progress
        self.columns = plan.wanted
        self.places = Places(KEPT_ROWS)
        self.whole = False  # Whether the first batch is all that there is.
        self.sheets: dict[str, str] = {}  # By path, for the workbooks opened so far.
        self._title: Words = ""
        self._share: float | None = None
        self._types: dict[str, pl.DataType] = {}
        self._precedents = deepcopy(dict(plan.precedents))
        self._timelines: dict[str, Timeline] = {}
        self._by_hand = True
        self._x_form: Form | None = None
        self._short_years: Form | None = None  # A form of x that has assumed a century.

    @property
    def labels(self) -> list[str]:
        """The name of each wanted column: x, y and the rest."""
        return [str(column.label) for column in self.columns]

    @property
    def arguments(self) -> dict[str, str]:
        """The name of the column for each argument that is no formula."""
        return {c.argument: str(c.label) for c in self.columns if c.argument and not c.use}

    @cached_property
    def request(self) -> Request:
        """The columns and formulas that were asked for."""
        given: dict[str, Any] = {"x": None, "y": None, **self._plan.asked, **self.arguments}
        keys = [given.pop(name) for name in list(given) if name.startswith("by")]
        request = Request(**given, by=keys or None)
        request.find_formulas(dict.fromkeys(self.labels))
        return request

    def batches(self) -> Generator[Columns, None, None]:
        with closing(self._read()) as batches:
            head = self._head(batches)
            if not self.whole:
                yield head
                head = Sifted()
                for batch, kept in batches:
                    yield self._finished(Sifted(batch.values), self.places.start, kept)
        for name in () if self._keys.settled else self._keys.names:
            if name not in self._types:
                raise InputError(say_cells.NO_KEYS(file=self._title, column=quoted(name)))
        for timeline in self._timelines.values():
            timeline.finish()
        if self.whole:
            yield head

    def parts(self) -> list[Plan]:
        """One plan for each file, such that their rows together are these."""
        plan = self._plan
        each = replace(
            plan,
            wanted=self.columns,
            exact_rows=plan.exact_rows if self.places.rows <= plan.exact_rows else 0,
            key_forms=self._keys.forms,
            precedents=self._precedents,
        )
        return [replace(each, origins=(origin,)) for origin in plan.origins]

    def read_x(self, text: str, name: str) -> Values:
        """A column of one value, read as the cells of x were."""
        assert self._x_form is not None
        form, dtype = self._x_form, self._types[self.labels[0]]
        if "x" in self.request.formulas:
            form, dtype = Numbers(self._plan.settings), self._formula_type()
        if isinstance(dtype, pl.Datetime) and dtype.time_zone is None:
            dtype = pl.Datetime(dtype.time_unit, self._plan.settings.timezone)
        return cast(Values, one_more(text, name, form, dtype))

    def _formula_type(self) -> pl.DataType:
        from leastline.inputs.formulas.applied import Application

        empty = {name: pl.Series(dtype=self._types.get(name, pl.Float64)) for name in self.labels}
        x = Application(self.request, empty, 0, self.places.locate).column("x")
        times = {"date": pl.Datetime("us", x.zone), "duration": pl.Duration("us")}
        return times.get(x.kind, pl.Float64())

    def _head(self, rest: Iterator[tuple[Batch, Kept | None]]) -> Columns:
        """The first rows as one batch: enough to know whether the input is small."""
        batches, parts = [], []
        for batch, kept in rest:
            batches.append(batch)
            parts += [kept] if kept else []
            if self.places.rows > KEPT_ROWS and any(len(each.lines) for each in batches):
                break
        else:
            self.whole = True
        if not batches:
            raise NoDataError(say.NO_DATA(file=self._title))
        joined = {name: self._joined(batches, name) for name in dict.fromkeys(self.labels)}
        keys = list(dict.fromkeys(str(column.label) for column in self.columns if column.groups))
        measured = {str(column.label) for column in self.columns if not column.key}
        self._keys = KeyReading(keys, self._plan.key_forms)
        for name in keys:
            if name not in measured and not self._keys.settled:
                self._keys.study(name, joined[name], self._plan.settings, self._note)
        columns, small = Sifted(joined), self.places.rows <= self._plan.exact_rows
        columns.typed = measured if small and self._by_hand else ()
        for name in measured if small else ():
            if joined[name].dtype.is_float() and any(name in b.digits for b in batches):
                typed = [v for b in batches for v in as_typed(b.values[name], b.digits.get(name))]
                if fractions := self._plan.origins[0].fractions:
                    typed = [fractions.get(value, value) for value in typed]
                columns[name] = decimal_keys(typed, joined[name]) if name in keys else typed
        return self._finished(columns, 0, joined_kept(parts) if parts else None)

    def _finished(self, columns: Columns, start: int, kept: Kept | None) -> Columns:
        """A batch with its keys read, and its times in their zone."""
        (x, y, *_), locate = self.labels, kept.locate if kept else self.places.after(start)
        series = {name: values for name, values in columns.items() if isinstance(values, pl.Series)}
        keys = {name: self._keys.read(name, series[name], locate) for name in self._keys.names}
        series |= keys
        groups = [key for key in keys.values() if key.dtype != pl.Datetime]
        rest = Beside(groups, series.get(y, columns[y]), locate)
        fitted = {c.label for c in self.columns if c.argument != "where"}
        for name, times in series.items():
            is_time = name in fitted and len(times)
            if is_time and isinstance(times.dtype, pl.Datetime) and times.dtype.time_zone is None:
                zone = self._plan.settings.timezone
                line = self._timelines.setdefault(name, Timeline(name, zone))
                form = self._short_years if name == x else self._keys.forms.get(name)
                series[name] = line.follow(times, rest, form)
        columns.update(series)
        columns.kept = kept
        return columns

    def _joined(self, batches: list[Batch], name: str) -> pl.Series:
        frames = [self._common(name, batch.values[name]).to_frame() for batch in batches]
        return pl.concat(frames, how="vertical_relaxed", rechunk=True).to_series()

    def _common(self, name: str, values: pl.Series) -> pl.Series:
        # Polars would take a name such as * for a pattern, so no Series has one.
        values = in_common_type(values.alias(""), self._types.get(name), name, self._title)
        if values.count():
            self._types.setdefault(name, values.dtype)
        return values

    def _report(self, index: int, share: float) -> None:
        self._share = (index + share) / len(self._plan.origins)

    @cached_property
    def _picks(self) -> bool:
        """Whether rows are numbered and chosen before the bad ones are dealt with."""
        formulas = self.request.formulas
        return "where" in formulas or any(formula.counts_rows for formula in formulas.values())

    def _tables(self) -> Generator[tuple[Table, Batch], None, None]:
        plan, sums = self._plan, np.zeros(3)
        for index, origin in enumerate(plan.origins):
            with open_grid(origin, plan.settings, partial(self._report, index)) as grid:
                self._title = grid.title
                if grid.sheet is not None:
                    self.sheets[origin.path] = grid.sheet
                table = Table(
                    grid, plan.settings, self.columns, plan.lang, self._note, self._precedents
                )
                self.columns = self.columns if index else table.columns
                self._by_hand &= grid.typed_by_hand
                with closing(table.batches(sums, defer=self._picks or plan.unsifted)) as batches:
                    yield from ((table, batch) for batch in batches if len(batch.lines))

    def _read(self) -> Generator[tuple[Batch, Kept | None], None, None]:
        """The batches of all the files, in common types, watched for fill values and midnight."""
        settings, places = self._plan.settings, self.places
        days = Days(settings.midnight)
        fills: dict[str, Fills] = {}
        with closing(self._tables()) as tables:
            for table, batch in tables:
                x, y, *_ = self.labels
                values = {name: self._common(name, v) for name, v in batch.values.items()}
                places.add(table.grid, batch.lines)
                locate = places.after(places.start)
                self._x_form = self._x_form or table.x_form
                if isinstance(table.x_form, Dates) and table.x_form.short_years:
                    self._short_years = table.x_form
                if isinstance(table.x_form, Clocks) or batch.values[x].dtype == pl.Time:
                    values[x] = days.counted(values[x], values[y], locate)
                digits = batch.digits if table.grid.typed_by_hand else {}
                rows, kept = Batch(values, digits, batch.lines), None
                if self._picks and not self._plan.unsifted:
                    from leastline.files.picking import picked

                    small = self._by_hand and places.rows <= self._plan.exact_rows
                    rows, kept = picked(
                        self.request, table, rows, places.start, locate, small=small
                    )
                    values, locate = rows.values, kept.locate
                partners = {str(c.label): y for c in self.columns if c.argument in ("x", "y")}
                partners |= {x: y, y: x}
                for name, partner in () if settings.keep_fill_values else partners.items():
                    fills.setdefault(name, Fills(name)).add(values[name], values[partner], locate)
                self._progress(self._share, places.rows)
                yield rows, kept
        self._progress(1.0, places.rows)
        for column in fills.values():
            column.check()
