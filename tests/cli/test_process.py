"""The command as its own process: its output is whole, or its exit status says that it is not."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from base64 import b64decode
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import PIPE
from xml.etree import ElementTree

import matplotlib.font_manager  # noqa: F401  Its cache is written now, while there is room.
import pytest

import leastline as ll

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")

LEASTLINE = [sys.executable, "-m", "leastline"]
INPUTS = {"data.csv", "sums.json"}
# Under this limit, Python would cut its own bytecode files short.
LITTLE_ROOM = "export PYTHONDONTWRITEBYTECODE=1; ulimit -f 1"
COMMANDS = [
    "fit data.csv -x x -y y",
    "fit data.csv -x x -y y --by k",
    "explain data.csv -x x -y y",
    "report data.csv -x x -y y -o -",
    "rolling data.csv -x x -y y --window 3",
    "merge sums.json",
]
LONG_OUTPUTS = [
    "fit data.csv -x x -y y --residuals -",
    "fit data.csv -x x -y y --by k --format csv",
    "explain data.csv -x x -y y --format latex",
    "report data.csv -x x -y y -o -",
    "rolling data.csv -x x -y y --window 3 --format json",
]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows("data.csv", 90)
    Path("sums.json").write_text(ll.Sums.of([1, 2, 3], [2, 3, 5]).to_json())


def write_rows(path, count):
    rows = (f"g{i % 9},{i},{2 * i + i % 7}\n" for i in range(count))
    Path(path).write_text("k,x,y\n" + "".join(rows))


def files():
    return {path.name for path in Path().iterdir()}


def only_message(result, status=1):
    assert result.returncode == status, result.stderr
    assert re.fullmatch("leastline: .*\n", result.stderr), result.stderr
    return result.stderr


@pytest.mark.parametrize("line", [*COMMANDS, f"{COMMANDS[0]} --save-sums new.json"])
def test_per_day_is_refused_for_numbers_as_other_units_are(shell, cli, line):
    result = shell(f"leastline {line} --per day")
    assert only_message(result) == cli(*line.split(), "--per", "year").stderr.replace(
        "--per year", "--per day"
    )
    assert (result.stdout, files()) == ("", INPUTS)


def test_per_day_is_taken_for_dates(shell):
    rows = r"t,y\n2024-01-01,1\n2024-01-03,5\n"
    result = shell(f"printf '{rows}' | leastline fit - --per day --format json")
    assert json.loads(result.stdout)["slope"] == 2


@pytest.mark.parametrize("line", LONG_OUTPUTS)
def test_output_that_is_cut_short_is_an_error(shell, line):
    result = shell(f"{LITTLE_ROOM}; PYTHONUNBUFFERED=1 leastline {line} > out")
    assert "Cannot write standard output: File too large" in only_message(result)


@pytest.mark.parametrize("option", ["--residuals old.csv", "--plot old.png", "--plot old.pdf"])
def test_a_file_that_is_cut_short_replaces_nothing(shell, option):
    old = Path(option.split()[1])
    old.write_text("kept")
    assert old.name in only_message(shell(f"{LITTLE_ROOM}; leastline {COMMANDS[0]} {option}"))
    assert (old.read_text(), files()) == ("kept", {*INPUTS, old.name})


def test_no_room_for_the_compiled_kernels_loses_nothing(shell):
    write_rows("data.csv", 20_000)
    line = "leastline fit data.csv -x x -y y --format json"
    result = shell(f"{LITTLE_ROOM}; NUMBA_CACHE_DIR=cache LEASTLINE_KERNELS=always {line} | cat")
    assert (result.returncode, result.stdout) == (0, shell(line).stdout)
    assert not list(Path("cache/leastline").iterdir())


@pytest.mark.parametrize(
    "line",
    [
        *(f"{line} > /dev/full" for line in [*COMMANDS, "--help", "--version", "fit -h", ""]),
        *(f"{line} >&-" for line in [COMMANDS[0], LONG_OUTPUTS[0], "--help", "--version"]),
        "merge sums.json --save-sums - > /dev/full",
        "explain - > /dev/full <<< $'x,y\\n1,2\\n1,3'",
    ],
)
def test_a_full_or_closed_output_gives_one_message(shell, line):
    assert "Cannot write standard output" in only_message(shell(f"leastline {line}"))


def test_a_failure_to_print_is_told_in_the_language_asked_for(shell):
    assert "標準出力" in only_message(shell("leastline merge sums.json --lang ja > /dev/full"))


@pytest.mark.parametrize("line", ["fit -", "merge -", "fit - --residuals data.csv"])
def test_a_closed_input_gives_one_message(shell, line):
    assert "Bad file descriptor" in only_message(shell(f"leastline {line} <&-"))


def test_closed_streams_that_are_not_needed_do_no_harm(shell):
    assert shell("leastline report data.csv -x x -y y -o page.html <&- >&- 2>&-").returncode == 0
    assert Path("page.html").read_text("utf-8").rstrip().endswith("</html>")
    result = shell("leastline fit absent.csv 2>&-")
    assert (result.returncode, result.stdout) == (1, "")


def test_a_pipe_that_does_not_block_gets_every_row():
    write_rows("data.csv", 20_000)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*LEASTLINE, *LONG_OUTPUTS[0].split()], stdout=writer) as child:
        os.close(writer)
        with os.fdopen(reader) as pipe:
            assert len(pipe.readlines()) == 20_001
    assert child.returncode == 0


def test_standard_output_by_another_name_is_not_replaced(shell):
    Path("log").write_text("kept\n")
    assert shell(f"leastline {COMMANDS[0]} --residuals /dev/stdout >> log").returncode == 0
    log = Path("log").read_text("utf-8")
    assert log.startswith("kept\nx,y,fitted,residual\n")
    assert "rows used" in log


def signalled_while_writing(number, disposition):
    write_rows("data.csv", 900_000)
    Path("old.csv").write_text("kept")
    command = [*LEASTLINE, *COMMANDS[0].split(), "--residuals", "old.csv"]
    inherit = partial(signal.signal, number, disposition)
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, preexec_fn=inherit) as child:
        while not list(Path().glob(".*.part")):
            assert child.poll() is None
            time.sleep(0.001)
        child.send_signal(number)
        child.send_signal(number)
        return child.wait(60), child.stderr.read()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_while_writing_leaves_no_draft(name):
    number = getattr(signal, name)
    assert signalled_while_writing(number, signal.SIG_DFL) == (-number, b"")
    assert (Path("old.csv").read_text(), files()) == ("kept", {*INPUTS, "old.csv"})


def test_a_hangup_is_still_ignored_under_nohup():
    assert signalled_while_writing(signal.SIGHUP, signal.SIG_IGN) == (0, b"")
    assert Path("old.csv").read_text().count("\n") == 900_001


@pytest.mark.parametrize(
    "line",
    [
        "report absent.csv -o page.pdf",
        "report absent.csv -o page.DOCX",
        "fit absent.csv --residuals rows.xlsx",
        "fit absent.csv --residuals rows.csv.gz",
        "fit absent.csv --save-sums sums.csv",
        "merge absent.json --save-sums sums.parquet",
    ],
)
def test_a_name_of_another_format_is_refused_before_any_reading(shell, line):
    assert "not what its name says" in only_message(shell(f"leastline {line}"))
    assert files() == INPUTS


def test_python_refuses_such_a_name_too_but_takes_one_that_promises_nothing():
    fit = ll.fit([1, 2, 3], [2, 3, 5])
    with pytest.raises(ll.InputError, match=r"End the name in \.html"):
        ll.report(fit, "page.pdf")
    assert ll.report(fit, "tmp.x8Kq2").exists()


def test_a_report_to_a_dash_is_printed(shell):
    page = shell("leastline report data.csv -x x -y y -o -").stdout
    assert page.lower().startswith("<!doctype html>")
    assert page.rstrip().endswith("</html>")
    assert files() == INPUTS


ODD = "名\x1b[2J\x9b\x07\x7f\u202e\ufffe\uffff"


@pytest.fixture
def odd_names():
    rows = (f"{ODD}{i % 12},{ODD}{i % 2},{i},{i * i % 11}\n" for i in range(36))
    Path("odd.csv").write_text(f"k{ODD},j{ODD},x{ODD},y{ODD}\n" + "".join(rows), "utf-8")


def in_a_terminal(line):
    screen, terminal = os.openpty()
    shown = b""
    with subprocess.Popen([*LEASTLINE, *line.split()], stdout=terminal) as child:
        os.close(terminal)
        with suppress(OSError):  # Linux's end of file, for a terminal.
            while piece := os.read(screen, 65536):
                shown += piece
    os.close(screen)
    assert child.returncode == 0
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    "line",
    [
        "fit --format csv",
        "fit --format json",
        "fit --residuals -",
        "fit --by 1",
        "fit --by 1 --format csv",
        "rolling --window 3 --by 1 --format json",
        "explain --format markdown",
        "report -o -",
    ],
)
def test_a_terminal_shows_names_and_obeys_none(odd_names, line):
    shown = in_a_terminal(f"{line} odd.csv -x 3 -y 4")
    assert "y名\\" in shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
    if "json" in line:
        values = json.loads(shown)
        assert (values[0] if "--by" in line else values)["y"] == f"y{ODD}"


def test_a_pipe_gets_names_unchanged(shell, odd_names):
    printed = shell("leastline fit odd.csv -x 3 -y 4 --residuals -").stdout
    assert next(csv.reader(printed.split("\n")))[:2] == [f"x{ODD}", f"y{ODD}"]


@pytest.mark.parametrize("line", ["fit", "fit --by 1", "fit --by 2", "rolling --window 3 --by 2"])
def test_a_plot_is_well_formed_whatever_its_labels(shell, odd_names, line):
    assert shell(f"leastline {line} odd.csv -x 3 -y 4 --plot plot.svg").returncode == 0
    assert ElementTree.parse("plot.svg").getroot().tag.endswith("svg")


def test_the_plots_in_a_report_are_well_formed_too(shell, odd_names):
    page = shell("leastline report odd.csv -x 3 -y 4 -o -").stdout
    pictures = re.findall(r"svg\+xml;base64,([\w+/=]+)", page)
    assert {ElementTree.fromstring(b64decode(p)).tag[-3:] for p in pictures} == {"svg"}


def test_parts_of_numpy_are_imported_only_when_used():
    code = (
        "import sys; from leastline.cli.process import tune_process; tune_process();"
        "import numpy, scipy.special; print({'numpy.f2py', 'numpy.testing'} & set(sys.modules));"
        "from numpy import ma; print(ma.masked_less([1, 2], 2).sum(), numpy.fft.fft([3]).real)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert printed.splitlines() == [b"set()", b"2 [3.]"]
