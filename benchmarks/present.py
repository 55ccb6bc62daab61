"""The working, plots and the report: whole processes on 20 points, and calls on ten million."""

import tempfile
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np

import leastline as ll
from benchmarks.harness import LEASTLINE, at_most, process, timed, wanted
from leastline.present.choices import PlotKind
from leastline.present.plot import save_plot


def run():
    with tempfile.TemporaryDirectory() as folder:
        _small(Path(folder))
        _large(Path(folder))


def _line(count):
    rng = np.random.default_rng(0)
    x = rng.normal(5, 2, count)
    return x, 1 + 2 * x + rng.normal(0, 2, count)


def _seconds(title, function, limit, rounds=5):
    if wanted(title):
        at_most(title, timed([function], rounds)[0], limit, "s")


def _small(folder):
    data = folder / "points.csv"
    np.savetxt(data, np.column_stack(_line(20)), "%.2f", ",", header="x,y", comments="")
    _seconds("explain, 20 points, whole process", process(LEASTLINE, "explain", data), 1)
    report = process(LEASTLINE, "report", data, "-o", folder / "small.html")
    _seconds("report, 20 points, whole process", report, 3)


def _large(folder):
    fit = ll.fit(*_line(10**7))
    for kind in get_args(PlotKind):
        plot = partial(save_plot, fit, folder / "plot.png", kind)
        _seconds(f"plot {kind} as PNG, 1e7 points", plot, 3, rounds=3)
    if wanted(title := "report size, 1e7 points"):
        at_most(title, ll.report(fit, folder / "large.html").stat().st_size / 1e6, 2, "MB")
