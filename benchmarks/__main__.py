"""Usage: python -m benchmarks [SUITE ...] [-k TEXT]"""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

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
PACKAGES = ["leastline", "numba", "numpy", "scipy", "polars", "pandas", "duckdb"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time leastline beside its peers.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("-k", default="", metavar="TEXT", help="only rows whose title has this")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    harness.only = arguments.k
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in PACKAGES))
    for suite in arguments.suites or SUITES:
        print(f"\n## {suite}\n")
        importlib.import_module(f"benchmarks.{suite}").run()
    print(f"\n{len(harness.missed)} targets missed", *harness.missed, sep="\n  ")
