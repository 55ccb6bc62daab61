"""Fitting files from the shell, as whole processes."""

import compileall
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

import leastline
from benchmarks.harness import LEASTLINE, at_most, compare, process, python, wanted

ROWS = 30_000_000
_PIECE = 1_000_000

PANDAS = """
import pandas, scipy.stats
table = pandas.read_csv({path!r})
print(scipy.stats.linregress(table.x, table.y))
"""
POLARS = "import polars; print(polars.read_csv({path!r}, columns=['x', 'y']).height)"
DUCKDB = """
import duckdb
print(duckdb.sql("select regr_slope(y, x), regr_intercept(y, x) from '{path}'").fetchall())
"""


def run():
    compileall.compile_dir(Path(leastline.__file__).parent, quiet=1)  # As installing it would.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _small(folder)
        _large(folder)
        _memory(folder)


def _small(folder):
    if wanted(title := "A 50-row CSV"):
        path = _csv(folder, 50)
        peers = {"pandas + linregress": (python(PANDAS.format(path=path)), 2)}
        compare(title, process(LEASTLINE, "fit", path), peers, rounds=9)


def _large(folder):
    if wanted(title := f"A CSV of {ROWS:,} rows"):
        path = _csv(folder, ROWS)
        peers = {"pandas + linregress": (python(PANDAS.format(path=path)), 2)}
        if shutil.which("datamash"):
            sums = "mean 1 mean 2 pvar 1 pcov 1:2"
            peers["GNU datamash"] = process("sh", "-c", f'datamash -t, -H {sums} < "$0"', path), 4
        peers["DuckDB"] = python(DUCKDB.format(path=path)), None
        compare(title, process(LEASTLINE, "fit", path), peers, rounds=3)
    if wanted(title := "Beside a bare read"):
        path = _csv(folder, ROWS)
        peers = {"Polars": (python(POLARS.format(path=path)), None)}
        seconds = compare(title, process(LEASTLINE, "fit", path), peers)
        at_most(
            "  against 1.2× Polars + 1 s", seconds["leastline"], 1.2 * seconds["Polars"] + 1, "s"
        )
    if wanted(title := "With a title, semicolons and decimal commas"):
        peers = {"the clean file": (process(LEASTLINE, "fit", _csv(folder, ROWS)), 0.5)}
        compare(title, process(LEASTLINE, "fit", _csv(folder, ROWS, european=True)), peers)


def _memory(folder):
    if not Path("/proc/self/status").exists():
        print("Memory is measured on Linux only.")
        return
    by, robust = ("--by", "k"), ("--stderr", "hc3")
    for title, piped, options in (
        ("Memory from a file", False, ()),
        ("Memory from a pipe", True, ()),
        ("Memory for robust errors", False, robust),
        ("Memory for robust errors of groups", False, (*robust, *by)),
    ):
        if wanted(title):
            paths = (_csv(folder, rows, keyed="--by" in options) for rows in (ROWS // 10, ROWS))
            peaks = [_peak(path, options, piped=piped) for path in paths]
            for rows, peak in zip((ROWS // 10, ROWS), peaks, strict=True):
                at_most(f"{title}, {rows:,} rows", peak, 500, "MB")
            at_most(f"{title}, growth for 10× the rows", peaks[1] / peaks[0], 1.25, "×")


def _peak(path, options, *, piped):
    """The most megabytes of resident memory that are the process's own, not mapped files."""
    feeder = subprocess.Popen(["cat", path], stdout=subprocess.PIPE) if piped else None
    command = [LEASTLINE, "fit", "-" if piped else path, "-x", "x", "-y", "y", *options]
    peak = 0
    with subprocess.Popen(
        command, stdin=feeder and feeder.stdout, stdout=subprocess.DEVNULL
    ) as fit:
        while fit.poll() is None:
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{fit.pid}/status").read_text()
                peak = max(peak, int(status.split("RssAnon:")[1].split()[0]))
            time.sleep(0.005)
    if feeder is not None:
        feeder.stdout.close()
        feeder.wait()
    if fit.returncode:
        raise subprocess.CalledProcessError(fit.returncode, command)
    return peak * 1024 / 1e6


def _csv(folder, rows, *, european=False, keyed=False):
    """The path of a file with about 33 bytes a row, and if asked a column of 100 keys."""
    path = folder / f"{'european' if european else 'keyed' if keyed else 'clean'}-{rows}.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        style = {"separator": ";", "decimal_comma": True} if european else {}
        with path.open("wb") as file:
            file.write(b"Messreihe 7\n" if european else b"")
            for start in range(0, rows, _PIECE):
                x = random.uniform(0, 1000, min(_PIECE, rows - start))
                frame = pl.DataFrame({"x": x, "y": 2 * x + random.normal(0, 5, len(x))})
                frame = frame.with_columns(k=random.integers(0, 100, len(x))) if keyed else frame
                frame.write_csv(file, include_header=not start, float_precision=12, **style)
            file.flush()
            os.fsync(file.fileno())
    return str(path)
