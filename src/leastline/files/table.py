"""The chosen columns of one open file, in batches."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, islice
lazy from concurrent.futures import ThreadPoolExecutor

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Heading, Note, Wanted, choose
from leastline.files.date_format import given_form
from leastline.files.forms import Form, Precedent
from leastline.files.grid import Batch, Block, Cells, Grid, Row
from leastline.files.layout import Layout, find_layout
from leastline.files.number_cells import Numbers, Years, are_years
from leastline.files.recognition import EXAMPLES, disguised_date, examples, form_of
from leastline.files.rows import Shape, Sifter
from leastline.files.settings import EXACT_ROWS, SERIAL, Settings
from leastline.files.spelling import plain_cells
from leastline.files.spool import Spool
from leastline.files.stacked import check_tables_above, narrow_to
from leastline.files.total_arithmetic import Flags, Floats
from leastline.files.totals import TotalRemover
from leastline.files.transposed import may_lie_sideways
from leastline.files.units import (
    Unit,
    standard,
    stated_unit,
    unlike_beside,
    usual_unit,
    with_units_judged,
)
from leastline.kernels.pool import thread_count
from leastline.messages import Lang, Phrase
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import listed, quoted

_MOST_THREADS = 4  # Each holds a block in memory, and Polars spreads a block over all cores.
_MOST_SEARCHED = 50_000  # Rows of a typed column, for digits that spell dates.
_Plan = tuple[dict[int, pl.DataType], str]  # Types by position, and the decimal mark.


class Table:
    def __init__(
        self,
        grid: Grid,
        settings: Settings,
        wanted: Sequence[Wanted],
        lang: Lang,
        note: Note,
        precedents: dict[str, Precedent],
    ) -> None:
        self.grid, self._settings, self._note = grid, settings, note
        try:
            shape, self._heading = _find_shape(grid, settings, wanted, lang, note)
        except InputError as error:
            if not grid.other_sheets:
                raise
            others = listed(grid.other_sheets)
            raise InputError(say.OTHER_SHEETS(problem=error.phrase, names=others)) from None
        self._units = _sampled_units(shape, settings)
        if wanted[0].label is None:
            shape = replace(shape, chosen=_with_unit_labels(shape.chosen, self._units))
        self._shape = shape
        self.columns = tuple(column for _, column in self._shape.chosen)
        self._measured = {at: column for at, column in self._shape.chosen if not column.key}
        self._x = self._shape.chosen[0][0]
        self._forms: dict[int, Form] = {}
        self._plan: _Plan | None = None
        self._kept_sample: list[Row] = []
        self._precedents = {
            at: precedents.setdefault(str(column.label), Precedent())
            for at, column in self._measured.items()
        }
        self._asked: dict[int, tuple[Phrase, Phrase]] = {}  # A question, and it with its place.

    @property
    def x_form(self) -> Form:
        return self._forms[self._x]

    @property
    def lacking_am_pm(self) -> set[str]:
        """The labels of the columns whose forms do."""
        forms = self._forms.items()
        return {str(self._measured[at].label) for at, form in forms if form.lacks_am_pm}

    def batches(self, earlier: Floats, *, defer: bool = False) -> Generator[Batch]:
        """The rows of data, once. `earlier` is as `TotalRemover` takes it.

        With `defer`, nothing is held against a row until its batch is given to `settle`.
        """
        if not self._shape.sample:
            return
        if not defer:
            self._check_units_beside(self._shape.sample)
        self._sifter = Sifter(self._shape, self._forms, self._settings, defer=defer)
        batches = self._sifted()
        if not self._settings.keep_totals:
            leave_out = partial(self._sifter.leave_out, say.TOTALS)
            drop = self._settings.drop_totals
            totals = TotalRemover(self.grid, self.columns, earlier, leave_out, drop=drop)
            batches = totals.removed_from(batches)
        yield from batches
        self._sifter.report(self._note)

    def settle(
        self, batch: Batch, kept: Flags, used: Sequence[str], unwanted: Callable[[], Flags]
    ) -> Flags:
        """As `Sifter.settle`, and with the units of the kept rows checked."""
        if batch.verdicts is not None:
            kept = self._sifter.settle(batch.verdicts, kept, used, unwanted)
        lines, sample = batch.lines, self._shape.sample
        if lines[0] <= sample[-1].line:
            chosen = set(compress(lines[: sample[-1].line], kept))
            self._kept_sample += [row for row in sample if row.line in chosen]
            self._check_units_beside(self._kept_sample)
        return kept

    def _check_units_beside(self, sample: Sequence[Row]) -> None:
        if any(column.groups or column.argument == "by" for column in self.columns):
            return  # Each group may have its own unit.
        for at in (at for at, c in self._shape.chosen if not c.key and c.argument != "where"):
            if pair := unlike_beside(sample, at):
                first, cell = (quoted(f"{row.cell(at)} {row.cell(at + 1)}") for row in pair)
                place = self.grid.place(pair[1].line)
                raise InputError(say_cells.UNITS_BESIDE(place=place, cell=cell, example=first))

    def _sifted(self) -> Iterator[Batch]:
        sifter, seen = self._sifter, 0
        copies = any(column.verbatim for column in self.columns)
        for block, cells, glanced in self._settled():
            parsed = sifter.parse(cells)
            plain = sifter.all_data(cells, parsed)
            if glanced and not plain:
                cells = block.whole()
                parsed = sifter.parse(cells)
            yield from sifter.take(cells, parsed)
            seen += len(cells.lines) if plain else 0
            self._plan = self._planned() if plain and seen > EXACT_ROWS and not copies else None
        yield from sifter.finish()

    def _planned(self) -> _Plan:
        """How Polars can parse the coming blocks by itself, if they are like the last."""
        dtypes: dict[int, pl.DataType] = {at: pl.String() for at, _ in self._shape.chosen}
        dtypes |= {at: form.dtype for at, form in self._forms.items()}
        marks = {
            at: form.mark or "."
            for at, form in self._forms.items()
            if isinstance(form, Numbers) and form.dtype.is_float()
        }
        mark = max(marks.values(), default=".")
        return dtypes | {at: pl.String() for at, own in marks.items() if own != mark}, mark

    def _settled(self) -> Iterator[tuple[Block, Cells, bool]]:
        """The blocks, each held back until the cells so far leave one way to read it."""
        question = None
        held: Spool[Block] | None = None
        for block, cells, glanced in self._split():
            question = self._study(cells)
            if question is None and len(self._forms) == len(self._measured):
                yield from ((earlier, earlier.whole(), False) for earlier in held or ())
                held = None
                yield block, cells, glanced
            else:
                held = held or Spool[Block]()
                held.add(block)
        if question is not None:
            raise InputError(question)
        for at in self._measured:  # A column may have had nothing in it.
            self._forms.setdefault(at, Numbers(self._settings))
        yield from ((earlier, earlier.whole(), False) for earlier in held or ())

    def _study(self, cells: Cells) -> Phrase | None:
        questions = []
        for at, precedent in self._precedents.items():
            is_new = at not in self._forms
            if (form := self._form(at, cells) if is_new else self._forms[at]) is None:
                continue
            self._forms[at], form.precedent = form, precedent
            if is_new and isinstance(form, Numbers):
                form.unit = self._units.get(at)
            if problem := form.study(cells.columns[at]):
                questions.append(self._about(at, problem, cells))
            if form.assumed and form.assumed[0] not in precedent.assumed:
                precedent.assumed[form.assumed[0]] = self._about(at, form.assumed[1], cells)
            if doubt := precedent.doubt():
                raise InputError(doubt)
            if is_new and isinstance(form, Numbers) and not cells.columns[at].dtype.is_temporal():
                self._check_unit(at, form.unit, cells)
        return questions[0] if questions else None

    def _check_unit(self, at: int, carried: Unit | None, cells: Cells) -> None:
        """Hold this file to the unit of the others. A header may leave it out, but cells not."""
        precedent, heading = self._precedents[at], self._heading
        in_cells = bool(carried and carried.text)
        others = [names[at] for names in heading.other_names]
        unit = carried.text if carried and in_cells else stated_unit(heading.names[at], others)
        if unit and precedent.unit is None:
            precedent.unit = unit, in_cells, self.grid.title
        if not unit and (carried or cells.columns[at].dtype != pl.String):
            precedent.unitless = self.grid.title
        if precedent.unit is None:
            return
        first, first_in_cells, file = precedent.unit
        if unit and standard(unit) != standard(first):
            other: object = quoted(first)
        elif precedent.unitless and (in_cells or (first_in_cells and not unit)):
            other, file = (say_cells.NO_UNIT, precedent.unitless) if unit else (quoted(first), file)
        else:
            return
        own = quoted(unit) if unit else say_cells.NO_UNIT
        raise InputError(
            self._about(at, say_cells.UNLIKE_UNITS(own=own, other=other, file=file), cells)
        )

    def _form(self, at: int, block: Cells) -> Form | None:
        settings, cells = self._settings, block.columns[at]
        is_text = cells.dtype == pl.String
        # The columns that hold what --date-format is for.
        dated = {k for k, c in self._shape.chosen if c.use == "date"}
        is_x = at == self._x and self.columns[0].use != "number"
        sure = settings.date_format == SERIAL or (settings.date_format and dated == {at})
        if sure and at in dated and not (is_x or cells.dtype.is_temporal()):
            return given_form(settings)
        if not is_text and (at != self._x or not cells.dtype.is_numeric()):
            return Numbers(settings)
        cells = cells if is_text else cells.drop_nulls().head(_MOST_SEARCHED)
        if (shown := examples(cells if is_text else cells[:EXAMPLES].cast(pl.String))).is_empty():
            return None if is_text else Numbers(settings)
        if not is_x:
            under_x = any(k == at and c.argument == "x" for k, c in self._shape.chosen)
            settings = settings if under_x or at in dated else replace(settings, date_format=None)
        elif settings.date_format:  # It may be meant for a key, or for a column in a formula.
            others = dated - {at} or any(column.groups for column in self.columns)
            if settings.date_format == SERIAL or not others:
                return given_form(settings)
        else:
            # A table sorted by x may repeat its first value for hundreds of rows.
            varied = examples(cells.unique(maintain_order=True).cast(pl.String))
            if are_years(varied):
                self._note(self._about(at, say_cells.FIRST_YEAR(cell=quoted(shown[0])), block))
                return Years(settings)
            known = str(self._measured[at].label), settings.na, self._shape.sample
            if not settings.decimal and (problem := disguised_date(varied, *known)):
                raise InputError(self._about(at, problem, block))
        return form_of(shown, settings, self.grid.separator, self._shape.sample)

    def _about(self, at: int, problem: Phrase, cells: Cells) -> Phrase:
        """The problem with its column, and the first row that has the cell which it quotes."""
        if at not in self._asked or self._asked[at][0] != problem:
            texts = plain_cells(cells.columns[at].cast(pl.String))
            found = texts.str.contains(str(problem.fields.get("cell", "")).strip('"'), literal=True)
            place = self.grid.place(cells.lines[found.arg_max() or 0])
            column = quoted(self._measured[at].label)
            self._asked[at] = (
                problem,
                say_cells.IN_COLUMN(place=place, column=column, problem=problem),
            )
        return self._asked[at][1]

    def _split(self) -> Iterator[tuple[Block, Cells, bool]]:
        """Each block with its cells, and whether those are of the chosen columns only."""
        shape = self._shape
        start = 1 if self.grid.names is not None else shape.sample[0].line
        blocks = self.grid.blocks(start, shape.width, sorted({at for at, _ in shape.chosen}))
        for block in blocks:
            yield _split(block, self._plan)
            if self._plan is not None:
                break
        else:
            return
        threads = min(thread_count(), _MOST_THREADS)
        with ThreadPoolExecutor(threads) as pool:
            ahead = deque(pool.submit(_split, b, self._plan) for b in islice(blocks, threads))
            for block in blocks:
                ahead.append(pool.submit(_split, block, self._plan))
                yield ahead.popleft().result()
            yield from (future.result() for future in ahead)


def _split(block: Block, plan: _Plan | None) -> tuple[Block, Cells, bool]:
    cells = None if plan is None else block.glance(*plan)
    return (block, block.whole(), False) if cells is None else (block, cells, True)


def _sampled_units(shape: Shape, settings: Settings) -> dict[int, Unit]:
    """By position, for the columns of numbers whose first rows show one."""
    units = {}
    for at in (at for at, column in shape.chosen if not column.key):
        rows = (row for row in shape.sample if row.among([at]) <= {"n", "t"} and not row.commented)
        cells = [row.cell(at) for row in rows if row.cell(at) not in settings.na]
        if unit := usual_unit(pl.Series(cells, dtype=pl.String)):
            units[at] = unit
    return units


def _with_unit_labels(
    chosen: Sequence[tuple[int, Wanted]], units: Mapping[int, Unit]
) -> list[tuple[int, Wanted]]:
    """Results take a unit from the column's name, so the cells' unit is put there."""
    labels = {at: str(column.label) for at, column in chosen if not column.verbatim}
    for at, (unit, _, _) in units.items():
        label = f"{labels[at]} ({unit})"
        is_new = unit and standard(stated_unit(labels[at]) or "") != standard(unit)
        if is_new and label not in labels.values():
            labels[at] = label
    return [(at, c if c.verbatim else replace(c, label=labels[at])) for at, c in chosen]


def layout_of(grid: Grid, settings: Settings, asked: Sequence[str]) -> tuple[Layout, int | None]:
    """The table that the settings pick out of the grid, and the header row that holds for it."""
    header_row = settings.header_row
    if settings.table:
        narrow_to(grid, settings.table)
        header_row = None if header_row and settings.table > 1 else header_row
    if grid.turned and grid.sample:  # A position is not to name a row by a value.
        asked = [name for name in asked if not name.isdecimal() or name in grid.sample[0].cells]
    grid.sample = with_units_judged(grid.sample)
    return find_layout(grid, header_row, asked), header_row


def _find_shape(
    grid: Grid, settings: Settings, wanted: Sequence[Wanted], lang: Lang, note: Note
) -> tuple[Shape, Heading]:
    asked = [name for column in wanted if (name := column.name or column.asked)]
    layout, header_row = layout_of(grid, settings, asked)
    try:
        chosen = choose(layout.heading, wanted, grid.title, lang, note)
        sample = layout.data(chosen[0][0], chosen[1][0], grid, note)
    except InputError as error:
        if not (grid.turned or may_lie_sideways(grid, layout, asked)):
            raise
        hint = say.WAS_TRANSPOSED if grid.turned else say.TRY_TRANSPOSE
        gap = "\n" if "\n" in str(error) else " "  # A mistake in a formula ends with a pointer.
        raise type(error)(hint(problem=error.phrase, gap=gap)) from None
    if sample and grid.names is None and not (settings.table or header_row):
        check_tables_above(grid, sample[0].line, chosen[0][1].name if layout.settled else None)
    if layout.header is None and not layout.settled and sample and not grid.turned:
        words = say.NO_HEADER(file=grid.title, line=sample[0].line)
        sideways = may_lie_sideways(grid, layout, asked)
        note(say.TRY_TRANSPOSE(problem=words, gap=" ") if sideways else words)
    return Shape(grid, chosen, layout.width, sample, layout.comments), layout.heading
