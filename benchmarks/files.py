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
from benchmarks import harness
from benchmarks.harness import LEASTLINE, at_most, compare, process, python, wanted

ROWS = 30_000_000
_PIECE = 1_000_000

PANDAS = """
import pandas, scipy.stats
t = pandas.read_csv({path!r})
print(scipy.stats.linregress(t.x, t.y))
"""
POLARS = "import polars; print(polars.read_csv({path!r}, columns=['x', 'y']).height)"
DUCKDB = """
import duckdb
print(duckdb.sql("select regr_slope(y, x), regr_intercept(y, x) from '{path}'").fetchall())
"""
# For each command, what a user would write once `t` is the table.
_FIT = "from scipy import stats; f = stats.linregress(t.x, t.y); "
MANY = {
    "fit --by k": "m = t.assign(xx=t.x * t.x, xy=t.x * t.y).groupby('k').mean();"
    "a = (m.xy - m.x * m.y) / (m.xx - m.x * m.x); print(a, m.y - a * m.x)",
    "rolling --window 20": "x = t.x.rolling(20); a = x.cov(t.y) / x.var();"
    "print(a, t.y.rolling(20).mean() - a * x.mean())",
}
FEATURES = {
    "fit -y y --where k<50": "t = t[t.k < 50];" + _FIT + "print(f)",
    "fit -y y^2": "t['y'] = t.y**2;" + _FIT + "print(f)",
    "fit -y y -y k": _FIT + "print(f, stats.linregress(t.x, t.k))",
    "fit -y y --derive 1/a": _FIT + "print(1 / f.slope, f.stderr / f.slope**2)",
    "fit -y y --crossing 500": _FIT + "print((500 - f.intercept) / f.slope)",
    "fit -y y --by k --compare": "from scipy import stats;"
    "m = t.assign(xx=t.x * t.x, xy=t.x * t.y, yy=t.y * t.y, n=1).groupby('k').sum();"
    "xx, xy, yy = m.xx - m.x**2 / m.n, m.xy - m.x * m.y / m.n, m.yy - m.y**2 / m.n;"
    "own, shared = (yy - xy**2 / xx).sum(), yy.sum() - xy.sum()**2 / xx.sum();"
    "a, b = len(m) - 1, len(t) - 2 * len(m); print(stats.f.sf((shared / own - 1) * b / a, a, b))",
}


def run():
    compileall.compile_dir(Path(leastline.__file__).parent, quiet=1)  # As installing it would.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _small(folder)
        _options(folder)
        _large(folder)
        _memory(folder)


def _small(folder):
    if wanted(title := "A 50-row CSV"):
        path = _csv(folder, 50)
        peers = {"pandas + linregress": (python(PANDAS.format(path=path)), 3)}
        compare(title, process(LEASTLINE, "fit", path), peers)
    script = "from scipy import stats; print(stats.linregress([1, 2, 4], [2, 4, 5]))"
    ours = process(LEASTLINE, "explain", "--points", "(1,2) (2,4) (4,5)")
    compare("explain --points", ours, {"linregress": (python(script), 1)}, rounds=3)


def _options(folder):
    sizes = (100, 10**4, 10**6, 10**7)
    cases = [(f"{words} -y y", script, rows) for words, script in MANY.items() for rows in sizes]
    cases += [(words, script, 10**5) for words, script in FEATURES.items()]
    for words, script, rows in cases:
        if wanted(title := f"{words.removesuffix(' -y y')}, {rows:,} rows"):
            path = _csv(folder, rows, keyed=True)
            ours = process(LEASTLINE, *words.split(), "-x", "x", path)
            theirs = python(f"import pandas; t = pandas.read_csv({path!r}); {script}")
            compare(title, ours, {"pandas": (theirs, 1)}, rounds=3 if rows in sizes[:3] else 1)
    if wanted(title := "JSON Lines, 1,000,000 rows"):
        pl.read_csv(_csv(folder, 10**6)).write_ndjson(path := str(folder / "lines.jsonl"))
        script = PANDAS.format(path=path).replace("csv(", "json(lines=True, path_or_buf=")
        compare(title, process(LEASTLINE, "fit", path), {"pandas": (python(script), 1)}, rounds=1)


def _large(folder):
    if wanted(title := f"A CSV of {ROWS:,} rows"):
        path = _csv(folder, ROWS)
        peers = {
            "pandas + linregress": (python(PANDAS.format(path=path)), 2.5),
            "DuckDB": (python(DUCKDB.format(path=path)), 1),
        }
        peers["Polars' bare read"] = python(POLARS.format(path=path)), None
        if harness.long and shutil.which("datamash"):
            sums = "mean 1 mean 2 pvar 1 pcov 1:2"
            peers["GNU datamash"] = process("sh", "-c", f'datamash -t, -H {sums} < "$0"', path), 4
        seconds = compare(title, process(LEASTLINE, "fit", path), peers, rounds=3)
        limit = 1.2 * seconds["Polars' bare read"] + 1
        at_most("  against 1.2× that read + 1 s", seconds["leastline"], limit, "s")
    if wanted(title := "With a title, semicolons and decimal commas"):
        peers = {"the clean file": (process(LEASTLINE, "fit", _csv(folder, ROWS // 10)), 0.5)}
        ours = process(LEASTLINE, "fit", _csv(folder, ROWS // 10, european=True))
        compare(title, ours, peers, rounds=1)


def _memory(folder):
    if not Path("/proc/self/status").exists():
        print("Memory is measured on Linux only.")
        return
    for title, piped, options in (
        ("Memory from a file", False, ()),
        ("Memory from a pipe", True, ()),
        ("Memory for robust errors", False, ("--stderr", "hc3")),
        ("Memory for robust errors of groups", False, ("--by", "k", "--stderr", "hc3")),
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
