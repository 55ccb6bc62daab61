"""Usage: python -m benchmarks [SUITE ...] [-k TEXT] [--long]"""

import argparse
import importlib
import os
import platform
import time
from importlib.metadata import version

import numpy as np

import leastline as ll
from benchmarks import harness

SUITES = [
    "core",
    "accuracy",
    "present",
    "files",
    "many",
    "wide",
    "formulas",
    "analysis",
    "cluster",
    "width",
    "app",
]
PACKAGES = [
    "leastline", "numba", "numpy", "scipy", "polars", "polars-ds", "polars-ols", "pandas", "duckdb",
    "numbagg", "statsmodels", "xarray", "dask",
]  # fmt: skip


def warm_up():
    """Jobs large enough to be worth compiling for, so that what follows finds kernels cached."""
    x = np.arange(4e6)
    ll.fit(x, x, stderr="hc3").predict(x)
    ll.fit(x, x, weights=x)
    ll.fit_groups(x, x, np.arange(len(x)) % 100)
    ll.fit_rolling(x, x, 60)
    ll.fit_along(None, x.reshape(100, -1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time leastline beside its peers.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("-k", default="", metavar="TEXT", help="only rows whose title has this")
    parser.add_argument("--long", action="store_true", help="add the largest and slowest rows")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    harness.only, harness.long = arguments.k, arguments.long
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in PACKAGES))
    warm_up()
    for suite in arguments.suites or SUITES:
        print(f"\n## {suite}\n")
        start = time.monotonic()
        importlib.import_module(f"benchmarks.{suite}").run()
        print(f"\n({time.monotonic() - start:.0f} s)")
    print(f"\n{len(harness.missed)} targets missed", *harness.missed, sep="\n  ")
