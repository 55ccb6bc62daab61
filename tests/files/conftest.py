import json
from dataclasses import dataclass

import pytest
from oracle import exact_line

from leastline.files import dataset, opening, table


@dataclass
class Outcome:
    status: int
    values: dict
    said: str

    def is_line_of(self, x, y):
        """Assert the exact line of these numbers, which may be given as text."""
        assert self.status == 0, self.said
        line = exact_line(x, y)
        expected = line["n"], float(line["slope"]), float(line["intercept"])
        assert (self.values["n"], self.values["slope"], self.values["intercept"]) == expected

    def is_refusal(self, *phrases):
        assert (self.status, self.values) == (1, {}), self.values
        for phrase in phrases:
            assert phrase in self.said


@pytest.fixture
def fit(cli, tmp_path, monkeypatch):
    """Fits a file of this text or these bytes, or a path, from the command line."""
    monkeypatch.chdir(tmp_path)

    def run(content, *options, input=None):
        if isinstance(content, str | bytes):
            path = tmp_path / "data.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path.name
        result = cli("fit", content, "--format", "json", *options, input=input)
        return Outcome(result.exit_code, json.loads(result.stdout or "{}"), result.stderr)

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a few hundred rows take the path of many millions."""
    monkeypatch.setattr(opening, "_FIRST_CHUNK", 256)
    monkeypatch.setattr(opening, "_LARGEST_CHUNK", 256)
    monkeypatch.setattr("leastline.files.delimited.SAMPLE_LINES", 10)
    monkeypatch.setattr(table, "EXACT_ROWS", 20)
    monkeypatch.setattr(dataset, "KEPT_ROWS", 50)
    monkeypatch.setattr("leastline.files.totals._SINGLE_ROWS", 30)
