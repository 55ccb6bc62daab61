"""The cache of compiled kernels, each case in processes of its own."""

import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import leastline as ll
from leastline.kernels import kernel, one_line

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, or owners and modes")

PRELUDE = """
import os, sys, numpy as np, leastline as ll
x, y, w = np.array([[0.0, 1, 2], [0, 3, 0], [1, 1, 4]])
def report(*values):
    how = "loaded" if "llvmlite" in sys.modules else "plain"
    print(*values, "compiled" if "numba" in sys.modules else how)
"""
# With the smallest kernel alone: a fit to fractions needs none.
PREDICT = """
from fractions import Fraction as F
report(ll.fit([0, F(1, 3)], [1, F(5, 3)]).predict(np.arange(21.0))[-1])
"""


def start(code, cache, **environment):
    environment = {"NUMBA_CACHE_DIR": str(cache), "LEASTLINE_KERNELS": "always"} | environment
    command = [sys.executable, "-c", PRELUDE + code]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def output(process):
    try:
        printed = process.communicate(timeout=200)[0]
    finally:
        process.kill()
    assert process.returncode == 0
    return printed.strip()


def run(code, cache, **environment):
    return output(start(code, cache, **environment))


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    assert run(PREDICT, folder) == "41.0 compiled"
    return folder


@pytest.fixture
def cache(warm, tmp_path):
    return shutil.copytree(warm, tmp_path / "cache")


def test_a_cached_kernel_runs_without_numba(cache):
    assert run(PREDICT, cache) == "41.0 loaded"


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:4096] + bytes(4096) + b[8192:]],
    ids=["cut", "empty", "zeroed page"],
)
def test_a_damaged_file_is_replaced(cache, damage):
    (file,) = cache.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(PREDICT, cache), run(PREDICT, cache)] == ["41.0 compiled", "41.0 loaded"]


def test_a_cache_that_cannot_be_written_loses_nothing(tmp_path):
    (tmp_path / "file").touch()
    assert run(PREDICT, tmp_path / "file" / "below") == "41.0 compiled"


@posix
@pytest.mark.parametrize("what", ["*", "*/*"], ids=["folder", "file"])
def test_what_others_may_write_is_not_run(cache, what):
    (path,) = cache.glob(what)
    path.chmod(0o777)
    assert run(PREDICT, cache) == "41.0 compiled"


@posix
def test_what_another_user_owns_is_not_run(cache):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(cache / "leastline", 12345, -1)
    assert run(PREDICT, cache) == "41.0 compiled"


def test_another_processor_gets_its_own_code(cache):
    other = {"NUMBA_CPU_NAME": "generic"}
    answers = [run(PREDICT, cache, **other), run(PREDICT, cache, **other), run(PREDICT, cache)]
    assert answers == ["41.0 compiled", "41.0 loaded", "41.0 loaded"]


def test_a_change_to_a_callee_is_compiled(tmp_path):
    source = Path(ll.__file__).parent
    copy = shutil.copytree(source, tmp_path / "leastline", ignore=lambda *_: ["__pycache__"])
    here = {"cache": "", "PYTHONPATH": str(tmp_path)}
    assert [run(PREDICT, **here), run(PREDICT, **here)] == ["41.0 compiled", "41.0 loaded"]
    callee = copy / "kernels" / "double_double.py"
    callee.write_bytes(callee.read_bytes().replace(b"high = a[0] * b[0]", b"high = b[0] * a[0]"))
    assert run(PREDICT, **here) == "41.0 compiled"
    assert len(list(copy.glob("kernels/__pycache__/leastline/*"))) == 1


def test_two_cold_processes_keep_weighted_and_unweighted_apart(tmp_path):
    fits = "ll.fit(x, y).slope", "ll.fit(x, y, weights=w).slope"
    slopes = f"0.0 {-3 / 7}"
    both = [start(f"report({a}, {b})", tmp_path) for a, b in (fits, fits[::-1])]
    assert [sorted(output(each).split()[:2]) for each in both] == [sorted(slopes.split())] * 2
    assert run(f"report({', '.join(fits)})", tmp_path) == f"{slopes} loaded"

    files = list(tmp_path.glob("*/*"))
    assert len(files) == 2
    shutil.copy(*files)
    assert run(f"report({', '.join(fits)})", tmp_path) == f"{slopes} compiled"


@posix
@pytest.mark.parametrize("reached", ["numba", "leastline.kernels.line_values"])
def test_a_fork_during_the_first_compile(tmp_path, reached):
    code = f"""
import signal, threading, time
first = threading.Thread(target=exec, args=[{PREDICT!r}, globals()])
first.start()
while "{reached}" not in sys.modules:
    time.sleep(0.001)
if not os.fork():
    signal.alarm(150)
    os._exit(int(100 * ll.fit(x, 2 * x).slope))
first.join()
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert run(code, tmp_path).split() == ["41.0", "compiled", "200"]


def test_time_without_a_kernel_adds_up_over_processes_until_compiling_pays(tmp_path):
    code = "x = np.arange(1.5e6); print(ll.fit(x, 3 * x).slope, 'numba' in sys.modules)"
    answers = [run(code, tmp_path, LEASTLINE_KERNELS="") for _ in range(4)]
    assert answers == ["3.0 False", "3.0 False", "3.0 True", "3.0 False"]
    assert run("report(ll.fit(x, y).slope)", tmp_path, LEASTLINE_KERNELS="") == "0.0 plain"


def test_a_kernel_releases_the_gil():
    x, nothing = np.arange(2.0**23), np.empty(0)
    given = x, x, x, nothing, nothing, nothing, np.empty(one_line.ROOM)
    digits, seen = np.zeros(one_line.DIGITS, np.int32), []
    kernel("summation.sums")(*given, digits)
    given[-1][:] = digits[:] = 0
    worker = threading.Thread(target=kernel("summation.sums"), args=[*given, digits])
    worker.start()
    while worker.is_alive():
        seen.append(given[-1].any() and not digits.any())  # It has begun, and has not ended.
        time.sleep(1e-4)
    assert any(seen)


MANY = """
import polars as pl
x = np.arange(1000.0)
y, keys = 2 * x + x // 500, x // 500
slopes = [
    *ll.fit_groups(x, y, pl.Series(keys).cast(str)).slope,
    *ll.fit_along(x, np.tile(2 * x, (20, 1)), 1).slope,
    *ll.fit_rolling(x, y, 9, by=x % 2).slope[-5:],
    ll.fit(x, 2 * x, stderr="hc3").slope,
]
report(set(map(float, slopes)))
"""


def test_small_jobs_of_every_kind_never_compile(tmp_path):
    assert run(MANY, tmp_path, LEASTLINE_KERNELS="") in ("{2.0} plain", "{2.0} loaded")
    absent = "sys.modules.update(numba=None, llvmlite=None)\n" + MANY
    assert run(absent, tmp_path, LEASTLINE_KERNELS="").startswith("{2.0}")


def test_a_small_job_does_not_compile_what_a_large_one_did_not_need(tmp_path):
    code = "x = np.arange(1e5); report(ll.fit_rolling(x, x, 9).slope[-1])"
    assert run(code, tmp_path, LEASTLINE_KERNELS="") == "1.0 compiled"
    code = """
x = np.arange(2000)
fits, wide = ll.fit_rolling(x, x % 2 * 3, 3), ll.fit_rolling(x, 2**60 + x, 3)
str(ll.fit_rolling(np.arange(1e6), np.arange(1e6), 9))
report(fits.rss[-1], wide.slope[-1])
"""
    assert run(code, tmp_path, LEASTLINE_KERNELS="") == "6.0 1.0 loaded"


def test_numbas_own_switch_turns_the_kernels_off(tmp_path):
    assert run(PREDICT, tmp_path, NUMBA_DISABLE_JIT="1") == "41.0 plain"


def test_every_kind_of_kernel_can_be_loaded_without_numba():
    usual = os.environ.get("NUMBA_CACHE_DIR", "")
    assert run(MANY, usual).startswith("{2.0}")
    assert run(MANY, usual) == "{2.0} loaded"


def test_arrays_of_another_kind_get_their_own_code():
    sort = kernel("codes.sorted_places")
    for dtype in np.int32, np.int64, np.longlong, np.int32:
        ends, places = np.zeros(3, np.int64), np.empty(4, np.int64)
        sort(np.array([2, 0, 1, 0], dtype), ends, places)
        assert (places.tolist(), ends.tolist()) == ([3, 0, 2, 1], [2, 3, 4])
