"""The options that name files and columns, and say how to read them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Annotated, Literal

import leastline as ll
from leastline.cli.arguments import Option, UsageError
from leastline.cli.options import Display, Model, check_per
from leastline.cli.progress import Bar
from leastline.errors import InputError, LeastlineError, NoLineError
from leastline.messages import Phrase, cli, files, formulas
from leastline.messages.text import quoted, split_unit


@dataclass(frozen=True)
class Source:
    """Each field from `points` on is the keyword of `ll.read` that has its name."""

    files: list[str]
    x: str | None = None
    y: list[str] | None = None
    points: str | None = None
    sheet: str | None = None
    table: Annotated[int | None, Option(min=1)] = None
    transpose: bool = False
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Annotated[int | None, Option(min=0)] = None
    date_format: str | None = None
    midnight: Literal["next-day", "same-day"] | None = None
    timezone: str | None = None
    first_year: Annotated[int | None, Option(min=1000, max=9900)] = None
    encoding: str | None = None
    na: list[str] | None = None
    skip_bad_rows: bool = False
    keep_totals: bool = False
    drop_totals: bool = False
    keep_fill_values: bool = False

    def __post_init__(self) -> None:
        if bool(self.files) == (self.points is not None):
            raise UsageError(files.POINTS_AND_FILES() if self.files else cli.DATA_NEEDED())

    @property
    def ys(self) -> list[str]:
        return list(dict.fromkeys(self.y or ()))

    def only_y(self, command: str) -> str | None:
        if len(self.ys) > 1:
            raise UsageError(cli.FOR_ONE_Y(option=f"leastline {command}"))
        return next(iter(self.ys), None)

    def x_in(self, data: ll.Reader, model: Model, keys: Sequence[str | None]) -> str | None:
        """Beside several y, an x that is not given is the one column that no option names."""
        if len(self.ys) > 1 and model.y_label is not None:
            raise UsageError(cli.FOR_ONE_Y(option="--y-label"))
        if self.x is not None or len(self.ys) < 2:
            return self.x
        named = {*self.ys, model.weights, model.sigma, *keys}
        columns = enumerate(data.columns, 1)
        left = [name for at, name in columns if not named & {str(at), name, split_unit(name)[0]}]
        if len(left) != 1:
            raise InputError(cli.SEVERAL_Y_NEED_X())
        return left[0]

    def for_each_y[T](self, work: Callable[[str | None], T]) -> list[T]:
        """Each is read and fitted as it would be alone, so that it gives the same bits."""
        if len(self.ys) < 2:
            return [work(next(iter(self.ys), None))]
        results = []
        for y in self.ys:
            try:
                results.append(work(y))
            except LeastlineError as error:
                raise InputError(cli.FOR_THIS_Y(y=quoted(y), problem=error.phrase)) from None
        return results

    @contextmanager
    def opened(
        self, display: Display, *, keep_pipe: bool = True, scheduler: str | None = None
    ) -> Iterator[ll.Reader]:
        """The files, of which nothing is read yet. A long read in the block shows its progress."""
        options = {k: v for k, v in vars(self).items() if k not in ("files", "x", "y")}
        with closing(Bar(display.language)) as bar:
            yield ll.read(
                *self.files,
                **options,
                lang=display.language,
                notes=display.note,
                progress=bar.update,
                keep_pipe=keep_pipe or len(self.ys) > 1,
                scheduler=scheduler,
            )


def sheets_read(sheets: Mapping[str, str]) -> list[Phrase]:
    return [
        files.SHEET(file=files.title_of(path), sheet=quoted(name)) for path, name in sheets.items()
    ]


def after_fitting(fit: ll.Fit | ll.Fits, data: ll.Reader, model: Model, display: Display) -> None:
    """What can be checked and said only once the files have been read."""
    check_per(model.per, fit.x_kind)
    if model.where is not None and not isinstance(fit, ll.Fit) and not len(fit):
        raise NoLineError(formulas.NONE_KEPT(where=quoted(model.where)))
    for sheet in sheets_read(data.sheets):
        display.note(sheet)
