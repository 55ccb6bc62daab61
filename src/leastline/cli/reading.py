"""From the files and columns named on the command line to a request, or a fit."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from leastline.cli.options import Display, Model
from leastline.cli.progress import Bar
from leastline.errors import InputError
from leastline.files.paths import STDIN, expanded, title_of
from leastline.files.settings import SERIAL, SPACES, Settings
from leastline.fitting.single import fit_request
from leastline.inputs.points import WEIGHT_RULES
from leastline.inputs.request import Request
from leastline.messages import Phrase, files
from leastline.messages import cli as say
from leastline.messages.text import quoted
from leastline.results.fit import Fit

if TYPE_CHECKING:
    from leastline.files.dataset import Dataset

_reading = partial(typer.Option, rich_help_panel="Reading (found from the file unless given)")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": SPACES, "spaces": SPACES}


@dataclass(frozen=True)
class Source:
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

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(expanded(self.files))

    @cached_property
    def settings(self) -> Settings:
        separator = self.separator and _SEPARATORS.get(self.separator.lower(), self.separator)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise InputError(say.BAD_SEPARATOR(value=quoted(separator)))
        if self.date_format not in (None, SERIAL) and "%" not in str(self.date_format):
            raise InputError(say.BAD_DATE_FORMAT(value=quoted(self.date_format)))
        if self.keep_totals and self.drop_totals:
            raise InputError(files.KEEP_OR_DROP())
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(say.BAD_ENCODING(value=quoted(self.encoding))) from None
        return Settings(
            sheet=self.sheet,
            table=self.table,
            separator=separator,
            decimal=self.decimal,
            header_row=self.header_row,
            date_format=self.date_format,
            midnight=self.midnight,
            timezone=self.timezone,
            first_year=self.first_year,
            encoding=self.encoding,
            na=tuple(self.na or ()),
            skip_bad_rows=self.skip_bad_rows,
            keep_totals=self.keep_totals,
            drop_totals=self.drop_totals,
            keep_fill_values=self.keep_fill_values,
        )

    def check_output(self, path: str | os.PathLike[str]) -> None:
        """Refuse an output that is one of the inputs, under whatever name."""
        for source in self.paths if os.path.isfile(path) else ():  # noqa: PTH113
            with suppress(OSError):
                status = os.stat(sys.stdin.fileno() if source == STDIN else source)  # noqa: PTH116
                if os.path.samestat(status, os.stat(path)):  # noqa: PTH116
                    raise InputError(say.OUTPUT_IS_INPUT(path=quoted(path, 200)))


@dataclass(frozen=True)
class Opened:
    data: "Dataset"
    request: Request  # Its `data` is the same, and its columns are as `data` names them.
    keys: list[str]

    @property
    def sheets(self) -> list[Phrase]:
        """Which sheet of each workbook has been read."""
        sheets = self.data.sheets.items()
        return [files.SHEET(file=title_of(path), sheet=quoted(name)) for path, name in sheets]

    def read_x(self, text: str) -> Any:
        return self.data.read_x(text, "--predict")

    def fit(self, model: Model) -> Fit:
        return fit_request(self.request, model.through_origin, model.per, model.method)


@contextmanager
def opened(
    source: Source,
    model: Model,
    display: Display,
    *,
    keys: Sequence[str] = (),
    needs_rows: bool = False,
) -> Iterator[Opened]:
    """The chosen columns, and `keys` beside them. With `needs_rows` they can always be reread."""
    from leastline.files.choice import Wanted
    from leastline.files.dataset import Files

    if hasattr(signal, "siginterrupt"):  # Importing Polars makes a waiting read ignore Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    named = {"-x": source.x, "-y": source.y}
    if model.weights is not None and model.weights not in WEIGHT_RULES:
        named["--weights"] = model.weights
    if model.sigma is not None:
        named["--sigma"] = model.sigma
    wanted = [Wanted(*pair) for pair in named.items()] + [Wanted(None, k, key=True) for k in keys]
    description = Files(source.paths, source.settings, tuple(wanted), display.language)
    needs_rows = needs_rows or model.stderr != "classical"
    with (
        closing(Bar(display.language)) as bar,
        description.open(display.note, bar.update, needs_rows=needs_rows) as data,
    ):
        labels = [str(column.label) for column in data.columns]
        found = dict(zip(named, labels, strict=False))
        weights, sigma = found.get("--weights", model.weights), found.get("--sigma")
        request = Request(found["-x"], found["-y"], data, weights, sigma, model.missing, model.log)
        yield Opened(data, request, labels[len(named) :])


@contextmanager
def fitted(
    source: Source, model: Model, display: Display, *, needs_rows: bool = False
) -> Iterator[Fit]:
    """The fit that the options ask for. Its rows can be read for as long as the block lasts."""
    with opened(source, model, display, needs_rows=needs_rows) as table:
        result = table.fit(model)
        for sheet in table.sheets:
            display.note(sheet)
        yield result
