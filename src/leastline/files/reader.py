"""`read`: files and pipes as a table that every fit function takes."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from leastline.errors import InputError, ReadingWarning
from leastline.files.origins import Origin, expanded, is_pipe, origin_of
from leastline.files.settings import Settings
from leastline.inputs.keywords import language
from leastline.inputs.streams import Chooser, Stream, loose_name
from leastline.messages import Lang, Phrase, cluster, flag
from leastline.messages import reading as say
from leastline.messages.text import quoted

if TYPE_CHECKING:
    import polars as pl
    from distributed import Client

    from leastline.files.choice import Heading, Note, Wanted
    from leastline.files.dataset import Dataset, Plan, Progress, Values
    from leastline.files.grid import Words

Name = str | int | None


def read(
    *paths: str | os.PathLike[str],
    points: str | None = None,
    sheet: str | int | None = None,
    table: int | None = None,
    transpose: bool = False,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header_row: int | None = None,
    date_format: str | None = None,
    midnight: Literal["next-day", "same-day"] | None = None,
    timezone: str | None = None,
    first_year: int | None = None,
    encoding: str | None = None,
    na: str | float | Iterable[str | float] | None = None,
    skip_bad_rows: bool = False,
    keep_totals: bool = False,
    drop_totals: bool = False,
    keep_fill_values: bool = False,
    lang: Lang | None = None,
    notes: Callable[[Phrase], None] | None = None,
    progress: Callable[[float | None, int], None] | None = None,
    keep_pipe: bool = True,
    scheduler: "str | Client | None" = None,
) -> "Reader":
    """Files as `data=` for a fit, read as the command reads them, and only when they are used.

    The keywords from `sheet` to `keep_fill_values` are the command's options of the same names.

    Args:
        paths: Files, patterns such as "logs/*.csv", or "-" for standard input.
        points: In place of files, pairs as people type them: "(1, 2) (2, 4) (4, 5)".
        lang: The language of warnings and of unnamed columns; by default, the locale's.
        notes: Takes each note once, as a phrase with `say(lang)`. By default they are warnings.
        progress: Takes the share that is read (None if unknown; 1 as a pass ends) and the rows.
        keep_pipe: Whether a long pipe is kept in a temporary file, so that it can be read again.
        scheduler: A Dask scheduler's address, or a `Client`. Its workers each sum whole files.
    """
    for path in paths or [None] * (points is None):
        if not isinstance(path, str | os.PathLike):
            raise InputError(say.NOT_A_PATH(found=type(path).__name__))
    marks = [na] if isinstance(na, str) or not isinstance(na, Iterable) else list(na)
    settings = Settings(
        sheet=None if sheet is None else str(sheet),
        table=table,
        transpose=transpose,
        separator=separator,
        decimal=decimal,
        header_row=header_row,
        date_format=date_format,
        midnight=midnight,
        timezone=timezone,
        first_year=first_year,
        encoding=encoding,
        na=tuple(_mark(mark) for mark in marks if mark is not None),
        skip_bad_rows=skip_bad_rows,
        keep_totals=keep_totals,
        drop_totals=drop_totals,
        keep_fill_values=keep_fill_values,
    ).checked()
    if points is not None:
        from leastline.files.given_points import in_place_of_files

        typed, settings = in_place_of_files(points, settings, paths, scheduler)
        return Reader((typed,), settings, _Notes(notes, language(lang)), progress, None)
    found = expanded([os.fsdecode(path) for path in paths])
    if scheduler is not None:
        for pipe in filter(is_pipe, found):
            raise InputError(cluster.NO_PIPES(path=quoted(pipe, 200)))
        if midnight == "next-day":
            raise InputError(cluster.NOT_ON_A_CLUSTER(option=flag("midnight")))
    origins = tuple(origin_of(path, keep_pipe=keep_pipe) for path in found)
    return Reader(origins, settings, _Notes(notes, language(lang)), progress, scheduler)


class Reader(Chooser):
    """What `read` gives. A column is a name, matched loosely, or a position from 1."""

    def __init__(
        self,
        origins: tuple[Origin, ...],
        settings: Settings,
        notes: "_Notes",
        progress: "Progress | None",
        scheduler: "str | Client | None",
    ) -> None:
        self._origins, self._settings, self._note = origins, settings, notes
        self._progress, self._scheduler = progress, scheduler
        self._fitted: Dataset | None = None

    def __repr__(self) -> str:
        return f"leastline.read({', '.join(map(repr, self.paths))})"

    @property
    def paths(self) -> tuple[str, ...]:
        """The files, with patterns expanded."""
        return tuple(origin.path for origin in self._origins if origin.path)

    @property
    def columns(self) -> list[str]:
        """The names of the first file's columns."""
        return self._heading(())[0].labels(self._note.lang)

    @property
    def sheets(self) -> dict[str, str]:
        """The sheet that the latest fit read from each workbook, by path."""
        return dict(self._fitted.sheets) if self._fitted else {}

    def frame(self, *columns: Name, keys: Sequence[str | int] = ()) -> "pl.DataFrame":
        """These columns, or all, in memory. `keys` are further ones, read as `by` would be.

        Two are read as x and y, and decide which rows are data: the first of dates or else of
        numbers, and the next.
        """
        import polars as pl

        from leastline.files.choice import Wanted, choose
        from leastline.files.selection import Selection, silence

        asked = [loose_name("columns", name) for name in (*columns, *keys)]
        heading, title = self._heading([name for name in asked if name])
        labels, lang = heading.labels(self._note.lang), self._note.lang
        asked = asked if columns else [*labels, *asked]
        wanted = [Wanted(None, name, i >= len(asked) - len(keys)) for i, name in enumerate(asked)]
        at = [position for position, _ in choose(heading, wanted, title, lang, silence)]
        text = set(heading.filled) - set(heading.usable)
        wanted = [replace(c, key=c.key or k in text) for c, k in zip(wanted, at, strict=True)]
        order = sorted(range(len(at)), key=lambda i: at[i] not in heading.dated)
        # With fewer than two such columns, others of the table stand in, as they would in a fit.
        own = [i for i in order if not wanted[i].key and at[i] in heading.usable][:2]
        spare = [k for k in (*heading.usable, *at, *at) if k not in [at[i] for i in own]] + at
        pair = [Wanted(None, wanted[i].asked or labels[at[i]]) for i in own]
        pair += [Wanted(None, labels[k]) for k in spare[: 2 - len(pair)]]
        if self._settings.date_format and heading.dated and not set(heading.dated) & set(at):
            pair = [Wanted(None, labels[heading.dated[0]]), pair[0]]  # The format is for x.
        rest = [replace(c, asked=c.asked or labels[k]) for c, k in zip(wanted, at, strict=True)]
        plan = replace(self._plan((*pair, *rest)), exact_rows=0)
        stream = Selection(plan, self._note, self._progress or silence)
        frames = [
            pl.DataFrame({labels[k]: batch[n] for k, n in zip(at, names, strict=True)})
            for batch in stream.batches()
            for names in [stream.first.labels[2:]]
        ]
        return pl.concat(frames, how="vertical_relaxed")

    def whole_rows(self) -> tuple["pl.DataFrame", dict[str, "pl.Series"]]:
        """The latest fit's rows with every column, `where` or not; and each argument's values.

        The cells are as they stand in the file. A value that cannot be read is NaN. Weights that
        follow from x or y, and an x of times, have no values here.
        """
        import polars as pl

        from leastline.files.choice import Wanted
        from leastline.files.selection import Selection, silence
        from leastline.inputs.formulas.applied import Application

        if self._fitted is None or not self._fitted.places.rows:
            raise InputError(say.NOT_FITTED_YET())
        used = [replace(column, label=None) for column in self._fitted.columns]
        names = {f"\0{name}": name for name in self.columns}  # Labels that no other column has.
        copies = [Wanted(None, n, key=True, label=own, copied=True) for own, n in names.items()]
        plan = replace(self._plan((*used, *copies)), asked=self._asked, unsifted=True, exact_rows=0)
        settings = replace(plan.settings, keep_fill_values=True)
        stream = Selection(replace(plan, settings=settings), silence)
        frames = [pl.DataFrame(dict(batch)) for batch in stream.batches()]
        table = {c.name: c for c in pl.concat(frames, how="vertical_relaxed").get_columns()}
        cells = pl.DataFrame({name: table.pop(own) for own, name in names.items()})
        if typed := self._origins[0].fractions:  # Their cells have hundreds of digits.
            cells = cells.select(pl.all().replace({v: str(float(v)) for v in map(str, typed)}))
        request = stream.first.request
        applied, values = Application(request, table, 0, stream.locate, lenient=True), {}
        for name in applied.given:
            formula = request.formulas.get(name)
            is_rule = formula and formula.fitted and not formula.uses
            if name.startswith("by"):
                values[name] = pl.Series(name, applied.key(name).plain())
            elif not is_rule and (column := applied.column(name)).kind == "number":
                values[name] = pl.Series(name, column.floats())
        return cells, values

    def read_x(self, text: str, name: str = "x") -> "Values":
        """One more x for `predict`, typed as the latest fit's cells of x are. Errors use `name`."""
        if self._fitted is None or not self._fitted.places.rows:
            raise InputError(say.NOT_FITTED_YET())
        return self._fitted.read_x(text, name)

    def choose(self, names: Mapping[str, str | None]) -> Stream:
        from leastline.files.choice import Wanted
        from leastline.files.selection import Selection, silence

        wanted = tuple(
            Wanted(flag(argument), name, argument=argument)
            if argument in ("x", "y", "weights", "sigma")
            else Wanted(None, name, key=True, argument=argument)
            for argument, name in names.items()
        )
        progress = self._progress or silence
        stream = Selection(replace(self._plan(wanted), asked=names), self._note, progress)
        self._fitted, self._asked = stream.first, names
        if self._scheduler is not None:
            from leastline.files.workers import Cluster

            stream.workers = Cluster(self._scheduler, stream.first, self._note, progress)
        return stream

    def _plan(self, wanted: tuple["Wanted", ...]) -> "Plan":
        from leastline.files.dataset import Plan

        return Plan(self._origins, self._settings, wanted, self._note.lang)

    def _heading(self, asked: Sequence[str]) -> tuple["Heading", "Words"]:
        from leastline.files.columns import with_given_dates
        from leastline.files.opening import open_grid
        from leastline.files.table import layout_of

        with open_grid(self._origins[0], self._settings, lambda _: None) as grid:
            layout = layout_of(grid, self._settings, asked)[0]
            return with_given_dates(layout.heading, layout.below, self._settings), grid.title


class _Notes:
    """Passes each note on once, however often the files are read."""

    def __init__(self, take: "Note | None", lang: Lang) -> None:
        self._take, self.lang = take, lang
        self._said: set[str] = set()

    def __call__(self, words: Phrase) -> None:
        if str(words) not in self._said:
            if self._take is None:
                warnings.warn(words.say(self.lang), ReadingWarning, stacklevel=1)
            else:
                self._take(words)
            self._said.add(str(words))


def _mark(value: object) -> str:
    """A number as a file would have it."""
    return value if isinstance(value, str) else str(value).removesuffix(".0")
