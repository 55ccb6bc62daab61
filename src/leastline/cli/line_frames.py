"""Lines as rows of a table, for JSON and CSV."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from leastline.cli.output import write, write_csv

if TYPE_CHECKING:
    import polars as pl

Records = dict[str, list[dict[str, list[object]]]]  # Those of each kind of question.
Tables = Sequence[tuple["pl.DataFrame", Records]]  # The lines and the answers of each y.

_PIECE_ROWS = 100_000
_PREFIXES = {"predictions": "predict"}


def print_json(tables: Tables) -> None:
    """A list with an object for each row, one to a line."""
    import polars as pl

    def answered(frame: pl.DataFrame, answers: Records) -> pl.DataFrame:
        nested = {
            kind: _listed([pl.DataFrame(fields, strict=False) for fields in each])
            for kind, each in answers.items()
        }
        return frame.with_columns(**nested).with_columns(_times_as_text())

    frame = pl.concat([answered(*table) for table in tables], how="diagonal_relaxed")
    write([b"[\n"])
    for start in range(0, len(frame), _PIECE_ROWS):
        text = frame.slice(start, _PIECE_ROWS).write_ndjson().replace("\n", ",\n")
        write([(text if start + _PIECE_ROWS < len(frame) else text[:-2] + "\n").encode()])
    write([b"]\n"])


def print_csv(tables: Tables) -> None:
    """A row for each line, repeated beside each of its answers."""
    import polars as pl

    blocks: list[pl.DataFrame] = []
    for frame, answers in tables:
        blocks += [
            frame.hstack(pl.DataFrame(_prefixed(fields, _PREFIXES.get(kind, kind)), strict=False))
            for kind, each in answers.items()
            for fields in each
        ] or [frame]
    write_csv(_flat(pl.concat(blocks, how="diagonal_relaxed")))


def _listed(answers: list["pl.DataFrame"]) -> "pl.Expr":
    """For each line, a list of its answers, in which a field may be null for only some."""
    import polars as pl

    alike = pl.concat(answers, how="vertical_relaxed").iter_slices(len(answers[0]))
    return pl.concat_list([answer.to_struct() for answer in alike])


def _prefixed(fields: dict[str, list[object]], prefix: str) -> dict[str, list[object]]:
    return {
        name if name.endswith("_interval") else f"{prefix}_{name}": v for name, v in fields.items()
    }


def _flat(frame: "pl.DataFrame") -> Iterator["pl.DataFrame"]:
    """In pieces, with each interval as its two ends, and the covariance as its one new number."""
    import polars as pl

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
    return (piece.select(columns) for piece in frame.iter_slices(_PIECE_ROWS))


def _times_as_text() -> list["pl.Expr"]:
    """Times are in UTC, with no fraction unless they have one: the form that jq reads."""
    import polars.selectors as cs

    times = cs.datetime().dt.convert_time_zone("UTC").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    return [times, (cs.temporal() - cs.datetime()).dt.to_string("iso:strict")]
