"""UTF-8 CSV in which no text is a formula to a spreadsheet, and an undefined number is empty."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

lazy import polars as pl

import leastline as ll
from leastline.cli.options import STDOUT
from leastline.cli.questions import Outcome

PIECE_ROWS = 100_000

_FORMULA = r"^(?:\s*[-+=@－＋＝＠]|[\t\r\n])"
_NUMBER = r"^[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?$"


def print_csv(outcomes: Sequence[Outcome], level: float, sheet: Mapping[str, str]) -> None:
    """A row for each line, repeated beside each of its answers."""
    blocks: list[pl.DataFrame] = []
    for outcome in outcomes:
        if isinstance(outcome.lines, ll.Fit):
            frame = pl.DataFrame([{**outcome.lines.to_dict(level), **sheet}], strict=False)
        else:
            frame = outcome.lines.records(level)
        frame = with_tests(frame, _unnested(outcome.tests))
        blocks += [
            frame.hstack(pl.DataFrame(_prefixed(fields, kind), strict=False))
            for kind, table in outcome.answers.items()
            for fields in table.records()
        ] or [frame]
    write_csv(_flat(pl.concat(blocks, how="diagonal_relaxed")), ll.Output(STDOUT, "CSV"))


def write_csv(frames: Iterable[pl.DataFrame], output: ll.Output) -> None:
    """Frames of the same columns as one table."""
    output.write(csv_bytes(frame, header=not index) for index, frame in enumerate(frames))


def with_tests(lines: pl.DataFrame, tests: Mapping[str, object]) -> pl.DataFrame:
    """Each row, followed by what holds for them all."""
    if not tests:
        return lines
    shared = pl.DataFrame([tests], strict=False)
    return lines.join(shared, how="cross", maintain_order="left", suffix="_")


def _unnested(values: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= _unnested(value, f"{prefix}{name}_")
        elif name == "findings":
            flat[prefix + name] = " ".join(finding["kind"] for finding in value)
        else:
            flat[prefix + name] = value
    return flat


def _prefixed(fields: dict[str, list[object]], kind: str) -> dict[str, list[object]]:
    prefix = "predict" if kind == "predictions" else kind
    return {n if n.endswith("_interval") else f"{prefix}_{n}": v for n, v in fields.items()}


def _flat(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """In pieces, with each interval as its two ends, and the covariance as its one new number."""
    columns = []
    for name, dtype in frame.schema.items():
        column = pl.nth(frame.get_column_index(name))
        if name == "covariance":
            columns.append(column.cast(pl.Array(pl.Float64, (2, 2))).arr.get(0).arr.get(1))
        elif dtype.is_nested():
            ends, stem = column.cast(pl.Array(pl.Float64, 2)).arr, name.removesuffix("_interval")
            columns += [ends.get(0).alias(f"{stem}_low"), ends.get(1).alias(f"{stem}_high")]
        else:
            columns.append(column)
    return (piece.select(columns) for piece in frame.iter_slices(PIECE_ROWS))


def csv_bytes(frame: pl.DataFrame, *, header: bool = True) -> bytes:
    columns = [_for_csv(column.alias(str(at))).alias(str(at)) for at, column in enumerate(frame)]
    names = _for_csv(pl.Series(frame.columns, dtype=pl.String))
    text = io.BytesIO()
    if header:  # As a row, since guarding may make two names the same.
        pl.DataFrame([names.to_list()], orient="row").write_csv(text, include_header=False)
    pl.DataFrame(columns).write_csv(text, include_header=False)
    return text.getvalue()


def _for_csv(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_float():
        return column.fill_nan(None)
    if isinstance(dtype, pl.Datetime):
        text = column.dt.strftime("%Y-%m-%d %H:%M:%S%.f" + ("%:z" if dtype.time_zone else ""))
        return text.str.strip_suffix(" 00:00:00")
    if dtype == pl.Duration:
        size = column.abs()
        hours = size.dt.total_hours()
        within = (
            size - pl.select(pl.duration(hours=pl.lit(hours))).to_series()
        ).dt.total_nanoseconds()
        clock = hours.cast(pl.String) + within.cast(pl.Time).dt.strftime(":%M:%S%.f")
        return _for_csv(("-" + clock).zip_with(column != size, clock))
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        text = column.cast(pl.String)
        formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
        return ("'" + text).zip_with(formula.fill_null(value=False), text)
    return column
