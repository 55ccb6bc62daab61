"""The options that name files and columns, and say how to read them."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Annotated, Literal

import leastline as ll
from leastline.cli.arguments import Option, UsageError
from leastline.cli.options import Display, Model, check_per
from leastline.cli.progress import Bar
from leastline.messages import Phrase, cli, files
from leastline.messages.text import quoted


@dataclass(frozen=True)
class Source:
    """Each field from `points` on is the keyword of `ll.read` that has its name."""

    files: list[str]
    x: str | None = None
    y: str | None = None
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

    @contextmanager
    def opened(
        self, display: Display, *, keep_pipe: bool = True, scheduler: str | None = None
    ) -> Iterator["ll.Reader"]:
        """The files, of which nothing is read yet. A long read in the block shows its progress."""
        options = {k: v for k, v in vars(self).items() if k not in ("files", "x", "y")}
        with closing(Bar(display.language)) as bar:
            yield ll.read(
                *self.files,
                **options,
                lang=display.language,
                notes=display.note,
                progress=bar.update,
                keep_pipe=keep_pipe,
                scheduler=scheduler,
            )


def sheets_read(sheets: Mapping[str, str]) -> list[Phrase]:
    return [
        files.SHEET(file=files.title_of(path), sheet=quoted(name)) for path, name in sheets.items()
    ]


def after_fitting(
    fit: "ll.Fit | ll.Fits", data: "ll.Reader", model: Model, display: Display
) -> None:
    """What can be checked and said only once the files have been read."""
    check_per(model.per, fit.x_kind)
    for sheet in sheets_read(data.sheets):
        display.note(sheet)
