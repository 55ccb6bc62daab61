"""Lines as rows of a table, for JSON and CSV."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.cli.output import write, write_csv
from leastline.inputs.frames import as_frame
from leastline.kernels.pool import spans
from leastline.results.fit import SETTINGS, VALUES
from leastline.results.fits import Fits

if TYPE_CHECKING:
    import polars as pl

Records = dict[str, list[dict[str, list[Any]]]]  # As `Answers.records` gives them.

_PIECE_ROWS = 100_000
_PREFIXES = {"predictions": "predict", "inverse": "inverse"}


def fits_frame(fits: Fits, first: dict[str, Any], level: float) -> "pl.DataFrame":
    """A row for each line, with the fields of `Fit.to_dict` after the columns `first`."""
    import polars as pl

    def pairs(low: Any, high: Any) -> Any:
        return pl.Series(np.stack([low, high], axis=1))

    counts = {
        name: pl.Series(getattr(fits, name), nan_to_null=True).cast(pl.Int64)
        for name in ("n", "dof")
    }
    intervals = {
        f"{name}_interval": pairs(*ends) for name, ends in fits.conf_int(level)._asdict().items()
    }
    values = {name: getattr(fits, name) for name in VALUES} | counts
    constants = {"x": fits.x_name, "y": fits.y_name} | {
        name: getattr(fits, name) for name in SETTINGS
    }
    lags = constants.pop("lags")
    columns = (
        values
        | {"covariance": pl.Series(fits.covariance), "level": np.full(len(fits), level)}
        | intervals
    )
    taken = {*columns, *constants, "lags", "no_line", *_PREFIXES}
    first = {f"{name}_key" if name in taken else name: column for name, column in first.items()}
    frame = as_frame(first | columns, "polars").with_columns(
        **{k: pl.lit(v) for k, v in constants.items()}
    )
    return frame.with_columns(lags=pl.lit(None) if lags is None else pl.Series(lags))  # type: ignore[no-any-return]


def print_json(frame: "pl.DataFrame", answers: Records) -> None:
    """A list with an object for each row, one to a line."""
    import polars as pl

    nested = {
        kind: pl.concat_list([pl.DataFrame(fields, strict=False).to_struct() for fields in each])
        for kind, each in answers.items()
    }
    frame = frame.with_columns(**nested).with_columns(_times_as_text())
    write([b"[\n"])
    for rows in spans(len(frame), _PIECE_ROWS):
        text = frame[rows].write_ndjson().replace("\n", ",\n")
        write([(text if rows.stop < len(frame) else text[:-2] + "\n").encode()])
    write([b"]\n"])


def print_csv(frame: "pl.DataFrame", answers: Records) -> None:
    """A row for each line, repeated beside each of its answers."""
    import polars as pl

    blocks = [
        frame.hstack(pl.DataFrame(_prefixed(fields, _PREFIXES[kind]), strict=False))
        for kind, each in answers.items()
        for fields in each
    ]
    write_csv(_flat(pl.concat(blocks or [frame], how="diagonal_relaxed")))


def _prefixed(fields: dict[str, Any], prefix: str) -> dict[str, Any]:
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
    return (frame[rows].select(columns) for rows in spans(len(frame), _PIECE_ROWS))


def _times_as_text() -> Any:
    import polars.selectors as cs

    return cs.temporal().dt.to_string("iso:strict")
