"""Small ordinary files that are easy to misread, each with the line that its author meant."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "faults"
CASES = json.loads((FOLDER / "faults.json").read_text("utf-8"))

# What a stop must say, where the case has no option that settles it.
CAUSES = {
    "row-cut-off.csv": ["line 8", "cut short"],
    "row-short.csv": ["line 4", "cut short"],
    "percent-and-plain.csv": ["line 5", "0.4"],
    "currencies.csv": ["line 4", "¥4500"],
    "units-a.csv": ["units-b.csv", "mA"],
    "format-zone-name.tsv": ["line 2", "--timezone"],
    "clock-goes-back.csv": ["line 6", "--timezone"],
}


def run(*arguments):
    command = [sys.executable, "-m", "leastline", "fit", "--format", "json", *arguments]
    return subprocess.run(command, cwd=FOLDER, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["arguments"][0])
def test_a_file_gives_its_line_or_a_stop_that_leads_to_it(case):
    arguments, settle = case["arguments"], case.get("settle")
    result = run(*arguments)
    if case["verdict"] == "ask" or (result.returncode and case["verdict"] == "either"):
        assert (result.returncode, result.stdout) == (1, "")
        for phrase in CAUSES.get(arguments[0]) or [settle[0] if settle else "--date-format"]:
            assert phrase in result.stderr
        if not settle:
            return
        result = run(*arguments, *settle)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert [found[name] for name in ("n", "slope", "intercept")] == [
        case[name] for name in ("n", "slope", "intercept")
    ]
