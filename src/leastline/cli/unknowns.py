"""`--save-unknowns`: each row that has a y, with the x that the line gives for it."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
lazy import polars as pl

import leastline as ll
from leastline.cli.questions import Questions
from leastline.errors import NoLineError


def unknowns(
    lines: ll.Fit | ll.Fits,
    data: ll.Reader,
    rule: str | None,
    questions: Questions,
    level: float,
) -> pl.DataFrame:
    """The rows' own cells, then `x_found`, `low`, `high`, `extrapolated` and `recovery`."""
    (cells, used), timed = data.whole_rows(), lines.x_kind != "number"
    y = used["y"].to_numpy()
    keys = [column for argument, column in used.items() if argument.startswith("by")]
    weight: np.ndarray | str | None = rule
    if lines.weighting in used:  # Each row's own or, failing that, the new point's.
        given = used[lines.weighting].to_numpy()
        spare = questions.new_sigma if lines.weighting == "sigma" else questions.new_weight
        weight = np.where(given > 0, given, np.nan if spare is None else spare)

    dtype = {"number": "f8", "date": "M8[us]", "duration": "m8[us]"}[lines.x_kind]
    found, outside = np.full((3, len(y)), "NaT" if timed else "nan", dtype), np.zeros(len(y), bool)
    for fit, rows in _each_line(lines, pl.DataFrame(keys)):
        own = weight[rows] if isinstance(weight, np.ndarray) else weight
        weights, sigma = (None, own) if lines.weighting == "sigma" else (own, None)
        answer = fit.inverse(y[rows], level, questions.replicates, weights=weights, sigma=sigma)
        found[:, rows], outside[rows] = answer, answer.extrapolated

    added = [pl.Series(n, v) for n, v in zip(("x_found", "low", "high"), found, strict=True)]
    if lines.zone:
        added = [
            column.dt.replace_time_zone("UTC").dt.convert_time_zone(lines.zone) for column in added
        ]
    added.append(pl.Series("extrapolated", outside).set(pl.Series(np.isnan(found[0])), None))
    if not timed:
        known = used["x"].replace(0, None)
        added.append((100 * (added[0] / known)).fill_nan(None).alias("recovery"))
    for column in added:
        while column.name in cells.columns:
            column = column.alias(column.name + "_")
        cells = cells.hstack([column])
    return cells.filter(~np.isnan(y))


def _each_line(
    lines: ll.Fit | ll.Fits, keys: pl.DataFrame
) -> Iterator[tuple[ll.Fit, np.ndarray | slice]]:
    if isinstance(lines, ll.Fit):
        yield lines, slice(None)
        return
    for *key, rows in keys.with_row_index().group_by(keys.columns).agg("index").iter_rows():
        with suppress(NoLineError, KeyError):  # Unknowns alone, which --where may have left out.
            yield lines[key[0] if len(key) == 1 else tuple(key)], np.array(rows)
