"""From the files and columns named on the command line to a request, or a fit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

import typer

from leastline.cli.options import Display, Model
from leastline.fitting.single import fit_request
from leastline.inputs.request import Request
from leastline.inputs.streams import Stream
from leastline.results.fit import Fit


@dataclass(frozen=True)
class Source:
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The data, as CSV.")]
    x: Annotated[str | None, typer.Option("-x", metavar="COL", help="The column of x.")] = None
    y: Annotated[str | None, typer.Option("-y", metavar="COL", help="The column of y.")] = None


class _CleanCsv(Stream):
    repeatable = True

    def __init__(self, path: str) -> None:
        import polars as pl

        self._frame = pl.read_csv(path, infer_schema=False)
        self.names = self._frame.columns

    def batches(self, names: Sequence[str]) -> Iterator[Any]:
        yield {name: [cell and Decimal(cell) for cell in self._frame[name]] for name in names}


@contextmanager
def fitted(
    source: Source, model: Model, display: Display, *, needs_rows: bool = False
) -> Iterator[Fit]:
    """The fit that the options ask for. Its rows can be read for as long as the block lasts."""
    table = _CleanCsv(source.files[0])
    x, y = source.x or table.names[0], source.y or table.names[1]
    request = Request(x, y, table, model.weights, model.sigma, model.missing, model.log)
    yield fit_request(request, model.through_origin, model.per, model.method)
