"""The examples in the docs run, and the docs keep up with the product."""

import doctest
import gzip
import importlib
import pkgutil
import re
import shutil
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

import leastline as ll
from leastline.cli import COMMANDS, command_named
from leastline.cli.arguments import options_of

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*.md")])
SCHEDULER = "tcp://SCHEDULER:8786"
# This suite itself, and what the `scheduler` fixture starts, on the loopback interface.
RUN_ELSEWHERE = {"pytest", "dask scheduler", f"dask worker {SCHEDULER}"}
RUN_ELSEWHERE |= {"python app/build.py site --serve"}  # By .ci/run, for tests/app.
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    mpl.use("agg")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(in_a_clone, rng, page):
    # The pages leave these to the reader.
    days = pd.date_range("2025-01-01", periods=100)
    prices = pd.DataFrame(rng.normal(size=(200, 3)), columns=["price", "market", "ret"])
    prices = prices.assign(day=days.repeat(2), ticker=["A", "B"] * 100)
    years = {"time": pd.date_range("1990", periods=30, freq="YS")}
    temperature = xr.DataArray(rng.normal(size=(30, 2, 3)), years, ("time", "lat", "lon"))
    temperature.convert_calendar("noleap").to_dataset(name="tas").to_netcdf("model.nc")
    names = {"prices": prices, "temperature": temperature}
    for block in blocks(page, "python"):
        exec(block, names)
    assert {"ll", "linregress"} & set(names)


def commands(page):
    """Every line of the shell blocks, and each command in the prose that names a real file."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines = [re.sub(r"^pip install [^&]*(&& )?|(^| +)#.*", "", line) for line in lines]
    inline = re.findall(r"`(leastline \w+ [^`\n]*\w\.[a-z][^`\n]*)`", page.read_text("utf-8"))
    return [line for line in dict.fromkeys(lines + inline) if line and line not in RUN_ELSEWHERE]


@pytest.fixture
def readers_files(in_a_clone):
    """The files that the pages leave to the reader."""
    table = pl.DataFrame({"id": 7, "t": [1, 2, 4], "a": 0, "b": 0, "value": [2.5, 4.0, 8.25]})
    table.select(time="t", **{"voltage (V)": "value"}).write_excel("run.xlsx", "Data")
    for folder in "logs", "data":
        Path(folder).mkdir()
    for name in "ab":
        Path(f"logs/{name}.csv.gz").write_bytes(gzip.compress(table.write_csv().encode()))
        table.write_parquet(f"data/{name}.parquet")


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_commands_run_and_print_what_the_page_shows(readers_files, shell, request, page):
    printed = ""
    for command in commands(page):
        if SCHEDULER in command:
            command = command.replace(SCHEDULER, request.getfixturevalue("scheduler"))
        result = shell(f"producer() {{ cat examples/spring.csv; }}; {command}")
        assert result.returncode == 0, (command, result.stderr)
        printed += result.stdout
    for block in blocks(page, "text") if page.name.startswith("README") else ():
        assert block in printed


@each_page
def test_no_command_stands_in_a_block_that_is_not_run(page):
    text = page.read_text("utf-8")
    fences = re.findall(r"^( *(?:```|~~~).*)", text, re.MULTILINE)
    assert set(fences[::2]) <= {"```python", "```sh", "```text", "```math", "```json", "```csv"}
    rest = re.sub(r"^```sh\n.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
    typed = r"(?:^[ $]*|[|&;] |-m )(?:leastline (?:fit|explain|report|rolling|merge|-)|dask \w).*"
    assert re.findall(typed, rest, re.MULTILINE) == []


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_option_and_name_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    options = {flag for c in COMMANDS for o in options_of(command_named(c)) for flag in o.flags}
    assert [option for option in options if option not in manual] == []
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in ll.__all__ if name not in api] == []


def test_docstring_examples():
    found = pkgutil.walk_packages(ll.__path__, "leastline.")
    modules = [ll, *(importlib.import_module(m.name) for m in found if "__main__" not in m.name)]
    failed, tried = np.sum([doctest.testmod(module)[:2] for module in modules], axis=0)
    assert failed == 0
    assert tried > 15
