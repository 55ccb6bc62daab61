"""One name means one thing, and a result completes only to what the manual explains."""

import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

import leastline as ll

SOURCE = Path(ll.__file__).parent
MODULES = list(SOURCE.rglob("[!_]*.py"))


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_modules_share_a_name():
    assert repeated(path.name for path in MODULES) == []


def test_no_two_classes_share_a_name():
    source = "\n".join(path.read_text("utf-8") for path in MODULES)
    assert repeated(re.findall(r"(?m)^class ([A-Z]\w*)", source)) == []


@pytest.mark.parametrize("fit", [ll.fit, ll.fit_along])
def test_a_result_completes_only_to_documented_names(fit):
    api = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
    documented = re.findall(r"`(\w+)[`(]", api[api.index("## Fit\n") : api.index("## Sums")])
    result = fit([1, 2, 3], [2, 3, 5])
    result.to_dict()
    assert {name for name in dir(result) if name[0] != "_"} - set(documented) == set()


@pytest.mark.parametrize("made", [ll.Sums.of([1, 2], [2, 3]), ll.read("data.csv")])
def test_sums_and_a_reader_complete_only_to_documented_names(made):
    docs = "".join(p.read_text("utf-8") for p in (Path(__file__).parents[1] / "docs").rglob("*.md"))
    documented = re.findall(r"[`.](\w+)[`(]", docs)
    assert {name for name in dir(made) if name[0] != "_"} - set(documented) == set()


def test_the_package_completes_only_to_documented_names():
    api = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
    documented = re.findall(r"`(?:ll\.)?(\w+)[`(]", api)
    assert {name for name in dir(ll) if name[0] != "_"} - set(documented) == set()


def test_every_public_function_has_a_signature_to_show():
    # An annotation is evaluated when it is asked for, and may name what is not imported.
    owners = ll, ll.Fit, ll.Fits, ll.Sums, ll.Reader, ll.Output, ll.Tabulation
    named = (getattr(owner, name) for owner in owners for name in dir(owner) if name[0] != "_")
    signatures = [inspect.signature(each) for each in named if inspect.isfunction(each)]
    assert len(signatures) > 40
