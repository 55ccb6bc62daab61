"""The working, plots and the report: whole processes on 20 points, and calls on ten million."""

import tempfile
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from matplotlib.figure import Figure

import leastline as ll
from benchmarks.harness import LEASTLINE, at_most, compare, process, python, timed, wanted
from leastline.inputs.keywords import PlotKind
from leastline.present.plot import save_plot

SCRIPT = """
import numpy as np, matplotlib.pyplot as plt
x, y = np.loadtxt({data!r}, delimiter=",", skiprows=1, unpack=True)
plt.plot(x, y, "o", x, np.polyval(np.polyfit(x, y, 1), x))
plt.savefig({plot!r})
"""


def run():
    with tempfile.TemporaryDirectory() as folder:
        _small(Path(folder))
        _large(Path(folder))


def _line(count):
    rng = np.random.default_rng(0)
    x = rng.normal(5, 2, count)
    return x, 1 + 2 * x + rng.normal(0, 2, count)


def _seconds(title, function, limit, rounds=3):
    if wanted(title):
        at_most(title, timed([function], rounds)[0], limit, "s")


def _small(folder):
    data = folder / "points.csv"
    np.savetxt(data, np.column_stack(_line(20)), "%.2f", ",", header="x,y", comments="")
    _seconds("explain, 20 points, whole process", process(LEASTLINE, "explain", data), 1)
    report = process(LEASTLINE, "report", data, "-o", folder / "small.html")
    _seconds("report, 20 points, whole process", report, 3)
    ours = process(LEASTLINE, "fit", data, "--plot", plot := folder / "small.png")
    script = python(SCRIPT.format(data=str(data), plot=str(plot)))
    compare("plot, 20 points, whole process", ours, {"Matplotlib": (script, 1)}, rounds=3)


def _with_matplotlib(x, y, path):
    figure = Figure()
    figure.subplots().plot(x, y, ",")
    figure.savefig(path)


def _large(folder):
    x, y = _line(10**7)
    fit, path = ll.fit(x, y), folder / "plot.png"
    peer = {"Matplotlib, the points alone": (partial(_with_matplotlib, x, y, path), 1)}
    compare("plot, 1e7 points", partial(save_plot, fit, path, "fit"), peer, rounds=1)
    for kind in get_args(PlotKind):
        plot = partial(save_plot, fit, path, kind)
        _seconds(f"plot {kind} as PNG, 1e7 points", plot, 3, rounds=1)
    if wanted(title := "report size, 1e7 points"):
        at_most(title, ll.report(fit, folder / "large.html").stat().st_size / 1e6, 2, "MB")
