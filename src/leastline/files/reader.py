"""`read`: files and pipes as a table that every fit function takes."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

lazy import polars as pl

from leastline.errors import InputError, ReadingWarning
from leastline.files.origins import Origin, expanded, is_pipe, origin_of
from leastline.files.settings import Settings, silence
from leastline.inputs.keywords import language
from leastline.inputs.streams import Chooser, Stream, loose_name
from leastline.messages import Lang, Phrase, cluster, flag
from leastline.messages import read_arguments as say
from leastline.messages.text import quoted
lazy from leastline.files.choice import MEASURED, Note, Wanted
lazy from leastline.files.dataset import Dataset, Plan, Progress
lazy from leastline.files.given_points import in_place_of_files
lazy from leastline.files.given_x import Values, read_x
lazy from leastline.files.whole_table import frame_of, heading_of, rows_of_fit
lazy from leastline.files.workers import Cluster

if TYPE_CHECKING:
    from distributed import Client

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
) -> Reader:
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
        notes: _Notes,
        progress: Progress | None,
        scheduler: "str | Client | None",
    ) -> None:
        self._origins, self._settings, self._note = origins, settings, notes
        self._progress: Progress = progress or silence
        self._scheduler = scheduler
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
        return heading_of(self._plan)[0].labels(self._note.lang)

    @property
    def sheets(self) -> dict[str, str]:
        """The sheet that the latest fit read from each workbook, by path."""
        return dict(self._fitted.sheets) if self._fitted else {}

    def frame(self, *columns: Name, keys: Sequence[str | int] = ()) -> pl.DataFrame:
        """These columns, or all, in memory. `keys` are further ones, read as `by` would be.

        Two are read as x and y, and decide which rows are data: the first of dates or else of
        numbers, and the next.
        """
        names, by = ([loose_name("columns", name) for name in each] for each in (columns, keys))
        return frame_of(self._plan, names, by, self._note, self._progress)

    def whole_rows(self) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
        """The latest fit's rows with every column, `where` or not; and each argument's values.

        The cells are as they stand in the file. A value that cannot be read is NaN. Weights that
        follow from x or y, and an x of times, have no values here.
        """
        return rows_of_fit(self._latest())

    def read_x(self, text: str, name: str = "x") -> Values:
        """One more x for `predict`, typed as the latest fit's cells of x are. Errors use `name`."""
        return read_x(self._latest(), text, name)

    def choose(self, names: Mapping[str, str | None]) -> Stream:
        wanted = tuple(
            Wanted(n, key=role not in MEASURED, argument=role) for role, n in names.items()
        )
        plan = replace(self._plan, wanted=wanted, asked=names)
        self._fitted = dataset = Dataset(plan, self._note, self._progress)
        if self._scheduler is not None:
            dataset.workers = Cluster(self._scheduler, dataset)
        return dataset

    @property
    def _plan(self) -> Plan:
        return Plan(self._origins, self._settings, self._note.lang)

    def _latest(self) -> Dataset:
        if self._fitted is None or self._fitted.x_form is None:
            raise InputError(say.NOT_FITTED_YET())
        return self._fitted


class _Notes:
    """Passes each note on once, however often the files are read."""

    def __init__(self, take: Note | None, lang: Lang) -> None:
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
