"""The options that name files and columns, and say how to read them."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import typer

import leastline as ll
from leastline.cli.options import Display, Model, check_per
from leastline.cli.progress import Bar
from leastline.messages import Phrase, files
from leastline.messages.text import quoted

_reading = partial(typer.Option, rich_help_panel="Reading (found from the file unless given)")


@dataclass(frozen=True)
class Source:
    """Each field from `sheet` on is the keyword of `ll.read` that has its name."""

    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Delimited text, a workbook, Parquet, Arrow or JSON Lines; - for standard input.",
        ),
    ]
    x: Annotated[
        str | None, typer.Option("-x", metavar="COL", help="x: a name, or a position from 1.")
    ] = None
    y: Annotated[
        str | None, typer.Option("-y", metavar="COL", help="y: a name, or a position from 1.")
    ] = None
    sheet: Annotated[
        str | None, _reading(metavar="NAME", help="A sheet's name or position. Else the first.")
    ] = None
    table: Annotated[
        int | None, _reading(min=1, metavar="N", help="Which of several tables in a file, from 1.")
    ] = None
    separator: Annotated[
        str | None, _reading(metavar="CHAR", help="One character, tab or space.")
    ] = None
    decimal: Annotated[Literal[".", ","] | None, _reading(help="The decimal mark.")] = None
    header_row: Annotated[
        int | None, _reading(min=0, metavar="LINE", help="The line of the names; 0 for none.")
    ] = None
    date_format: Annotated[
        str | None, _reading(metavar="FORMAT", help="Such as %d/%m/%Y; or serial, as in Excel.")
    ] = None
    midnight: Annotated[
        Literal["next-day", "same-day"] | None,
        _reading(help="The day of a time that is earlier than the one above it."),
    ] = None
    timezone: Annotated[
        str | None, _reading(metavar="NAME", help="The zone of times that have none: Asia/Tokyo.")
    ] = None
    first_year: Annotated[
        int | None,
        _reading(
            min=1000, max=9900, metavar="YEAR", help="The earliest that a year of two digits is."
        ),
    ] = None
    encoding: Annotated[str | None, _reading(metavar="NAME", help="Such as euc-jp.")] = None
    na: Annotated[
        list[str] | None, _reading(metavar="TEXT", help="One more mark for missing. Repeatable.")
    ] = None
    skip_bad_rows: Annotated[
        bool, _reading("--skip-bad-rows", help="Drop and count rows that cannot be read.")
    ] = False
    keep_totals: Annotated[
        bool, _reading("--keep-totals", help="Take rows that look like totals for data.")
    ] = False
    drop_totals: Annotated[
        bool, _reading("--drop-totals", help="Leave out rows that look like totals or statistics.")
    ] = False
    keep_fill_values: Annotated[
        bool, _reading("--keep-fill-values", help="Take a far-off -999 or the like for a value.")
    ] = False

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
