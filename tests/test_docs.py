"""The examples in the docs run, and the docs keep up with the product."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import typer
import xarray as xr

import leastline as ll
from leastline.cli import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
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
    # The pages leave these two to the reader.
    days = pd.date_range("2025-01-01", periods=100)
    prices = pd.DataFrame(rng.normal(size=(200, 3)), columns=["price", "market", "ret"])
    prices = prices.assign(day=days.repeat(2), ticker=["A", "B"] * 100)
    years = {"time": pd.date_range("1990", periods=30, freq="YS")}
    temperature = xr.DataArray(rng.normal(size=(30, 2, 3)), years, ("time", "lat", "lon"))
    names = {"prices": prices, "temperature": temperature}
    for block in blocks(page, "python"):
        exec(block, names)
    assert {"ll", "linregress"} & set(names)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_commands_run_and_print_what_the_page_shows(in_a_clone, cli, page):
    commands = re.findall(
        r"(?:^|&& |`)leastline ((?:fit|explain|report|rolling|merge) (?:examples/|spring)[^`\n]*)",
        page.read_text("utf-8"),
        re.MULTILINE,
    )
    printed = ""
    for command in commands:
        result = cli(*shlex.split(command))
        assert result.exit_code == 0, (command, result.stderr)
        printed += result.stdout
    for block in blocks(page, "text") if page.name.startswith("README") else ():
        assert block in printed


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
    commands = typer.main.get_command(app).commands.values()
    options = {name for c in commands for p in c.params for name in p.opts if name[0] == "-"}
    assert [option for option in options if option not in manual] == []
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in ll.__all__ if name not in api] == []


def test_docstring_examples():
    found = pkgutil.walk_packages(ll.__path__, "leastline.")
    modules = [ll, *(importlib.import_module(m.name) for m in found if "__main__" not in m.name)]
    failed, tried = np.sum([doctest.testmod(module)[:2] for module in modules], axis=0)
    assert failed == 0
    assert tried > 15
