"""The chosen columns of one open file, in batches."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import polars as pl

from leastline.errors import InputError
from leastline.files.choice import Note, Wanted, choose
from leastline.files.columns import EXAMPLES, examples, form_of
from leastline.files.dates import Years, are_years, disguised_date, given_form
from leastline.files.forms import Form
from leastline.files.grid import Block, Cells, Grid
from leastline.files.layout import find_layout
from leastline.files.numbers import Numbers
from leastline.files.rows import Batch, Shape, Sifter
from leastline.files.settings import EXACT_ROWS, SERIAL, Settings
from leastline.files.shelf import Shelf
from leastline.kernels.pool import thread_count
from leastline.messages import Lang, Phrase
from leastline.messages import cells as say_cells
from leastline.messages import files as say
from leastline.messages.text import listed, quoted

_MOST_THREADS = 4  # Each holds a block in memory, and Polars spreads a block over all cores.
_Plan = tuple[dict[int, pl.DataType], str]  # Types by position, and the decimal mark.


class Table:
    def __init__(
        self, grid: Grid, settings: Settings, wanted: Sequence[Wanted], lang: Lang, note: Note
    ) -> None:
        self.grid, self._settings, self._note = grid, settings, note
        try:
            self._shape = _find_shape(grid, settings, wanted, lang, note)
        except InputError as error:
            if not grid.other_sheets:
                raise
            others = listed(grid.other_sheets)
            raise InputError(say.OTHER_SHEETS(problem=error.phrase, names=others)) from None
        self.columns = tuple(column for _, column in self._shape.chosen)
        self._measured = {at: column for at, column in self._shape.chosen if not column.key}
        self._x = self._shape.chosen[0][0]
        self._forms: dict[int, Form] = {}
        self._plan: _Plan | None = None

    @property
    def x_form(self) -> Form:
        return self._forms[self._x]

    def batches(self) -> Generator[Batch, None, None]:
        """The rows of data, once."""
        if not self._shape.sample:
            return
        sifter = Sifter(self._shape, self._forms, self._settings)
        seen = 0
        for block, cells, glanced in self._settled():
            parsed = sifter.parse(cells)
            plain = sifter.all_data(cells, parsed)
            if glanced and not plain:
                cells = block.whole()
                parsed = sifter.parse(cells)
            for batch in sifter.take(cells, parsed):
                seen += len(batch.lines)
                yield batch
            self._plan = self._planned() if plain and seen > EXACT_ROWS else None
        yield from sifter.finish(self._note)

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
        with closing(Shelf[Block]()) as held:
            for block, cells, glanced in self._split():
                question = self._study(cells)
                if question is None and len(self._forms) == len(self._measured):
                    yield from ((earlier, earlier.whole(), False) for earlier in held)
                    held.clear()
                    yield block, cells, glanced
                else:
                    held.add(block)
            if question is not None:
                raise InputError(question)
            for at in self._measured:  # A column may have had nothing in it.
                self._forms.setdefault(at, Numbers(self._settings))
            yield from ((earlier, earlier.whole(), False) for earlier in held)

    def _study(self, cells: Cells) -> Phrase | None:
        questions = []
        for at, column in self._measured.items():
            if at not in self._forms and (form := self._form(at, cells.columns[at])):
                self._forms[at] = form
            if at in self._forms and (problem := self._forms[at].study(cells.columns[at])):
                questions.append(self._about(column, problem))
        return questions[0] if questions else None

    def _form(self, at: int, cells: pl.Series) -> Form | None:
        settings = self._settings
        if cells.dtype != pl.String:
            return Numbers(settings)
        if (shown := examples(cells)).is_empty():
            return None
        column = self._measured[at]
        if at != self._x:
            settings = replace(settings, date_format=None)
        elif settings.date_format:  # With keys, the format may be meant for one of them.
            if settings.date_format == SERIAL or not any(c.key for c in self.columns):
                return given_form(settings)
        else:
            # A table sorted by x may repeat its first value for hundreds of rows.
            varied = examples(cells.unique(maintain_order=True)) if len(cells) > EXAMPLES else shown
            if are_years(varied):
                self._note(self._about(column, say_cells.FIRST_YEAR(cell=quoted(shown[0]))))
                return Years(settings)
            for some in () if settings.decimal else (shown, varied):
                if problem := disguised_date(some, str(column.label)):
                    raise InputError(self._about(column, problem))
        return form_of(shown, settings, self.grid.separator, self._shape.sample)

    def _about(self, column: Wanted, problem: Phrase) -> Phrase:
        return say_cells.IN_COLUMN(
            file=self.grid.title, column=quoted(column.label), problem=problem
        )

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
        from concurrent.futures import ThreadPoolExecutor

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


def _find_shape(
    grid: Grid, settings: Settings, wanted: Sequence[Wanted], lang: Lang, note: Note
) -> Shape:
    asked = [name for column in wanted if (name := column.name or column.asked)]
    layout = find_layout(grid, settings.header_row, asked)
    chosen = choose(layout.heading, wanted, grid.title, lang, note)
    sample = layout.data(chosen[0][0], chosen[1][0], grid, note)
    if layout.header is None and not layout.settled and sample:
        note(say.NO_HEADER(file=grid.title, line=sample[0].line))
    return Shape(grid, chosen, layout.width, sample, layout.comments)
