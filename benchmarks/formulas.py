"""Formulas and `where`, beside doing that step in Polars and then fitting."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import leastline as ll
from benchmarks.harness import compare, wanted

N = 10_000_000
TARGET = 1 / 1.3

a, b, t = pl.col("a"), pl.col("b"), pl.col("t")
STEPS = {  # x, y and where; and the same for Polars.
    "a formula": (("a", "(b/10)^2", None), (a, (b / 10) ** 2, None)),
    "two formulas": (("1/(a + 273.15)", "ln(b)", None), (1 / (a + 273.15), b.log(), None)),
    "where, half at random": (("a", "b", "a > 0.5"), (a, b, a > 0.5)),
    "where, a range": (("t", "b", "1e6 < t < 8e6"), (t, b, (t > 1e6) & (t < 8e6))),
    "where, by text": (("a", "b", "flag == 'ok'"), (a, b, pl.col("flag") == "ok")),
    "where and a formula": (("a", "(b/10)^2", "a > 0.5"), (a, (b / 10) ** 2, a > 0.5)),
}


def in_polars(frame, x, y, where):
    query = frame.lazy() if where is None else frame.lazy().filter(where)
    return ll.fit("x", "y", data=query.select(x=x, y=y).collect())


def beside_polars(title, data, frame, ours, theirs):
    x, y, where = ours
    peer = {"Polars, then fit": (lambda: in_polars(frame, *theirs), TARGET)}
    compare(title, lambda: ll.fit(x, y, data=data, where=where), peer)


def run():
    rng = np.random.default_rng(5)
    flags = pl.Series(["ok", "ok", "ok", "bad"]).gather(rng.integers(0, 4, N))
    columns = {"a": rng.random(N), "b": 1 + rng.random(N), "t": np.arange(N, dtype=float)}
    frame = pl.DataFrame(columns | {"flag": flags})
    for name, step in STEPS.items():
        beside_polars(f"{name}, 1e7 rows", frame, frame, *step)
    if wanted(title := "where and a formula, a CSV of 1e7 rows"):
        with tempfile.TemporaryDirectory() as folder:
            frame.select(a, b).write_csv(path := Path(folder, "rows.csv"), float_precision=6)
            beside_polars(title, ll.read(path), pl.scan_csv(path), *STEPS["where and a formula"])
