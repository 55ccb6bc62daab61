import json
from datetime import datetime

import pytest

import leastline as ll

X = [1, 1, 2, 2, 4, 4, 8, 8]
Y = [2.25, 1.75, 4.5, 4.0, 7.5, 8.25, 16.5, 15.25]
TABLE = "x,y,s\n" + "".join(f"{x},{y},0.5\n" for x, y in zip(X, Y, strict=True))
COLUMNS = "fit", "-", "-x", "x", "-y", "y"


def test_inverse_marks_extrapolation(cli):
    options = "--inverse", "5", "--inverse", "40", "--replicates", "3"
    found = json.loads(cli(*COLUMNS, *options, "--format", "json", input=TABLE).stdout)["inverse"]
    assert [each["extrapolated"] for each in found] == [False, True]
    assert (found[0]["x"], found[0]["low"], found[0]["high"]) == ll.fit(X, Y).inverse(
        5, replicates=3
    )
    assert cli(*COLUMNS, *options, input=TABLE).stdout.count("extrapolated") == 1


def test_a_weight_rule_gives_the_reading_its_weight(cli):
    options = "--inverse", "5", "--format", "json"
    (found,) = json.loads(cli(*COLUMNS, "--weights", "1/x^2", *options, input=TABLE).stdout)[
        "inverse"
    ]
    assert found["high"] == pytest.approx(
        ll.fit(X, Y, weights="1/x^2").inverse(5, weights=found["x"] ** -2).high
    )
    assert "--new-sigma" in cli(*COLUMNS, "--sigma", "s", *options, input=TABLE).stderr
    known = cli(*COLUMNS, "--sigma", "s", "--new-sigma", "2", *options, input=TABLE)
    assert (
        json.loads(known.stdout)["inverse"][0]["low"]
        == ll.fit(X, Y, sigma=0.5).inverse(5, sigma=2).low
    )


def test_the_date_on_which_a_disk_fills(cli):
    table = "day,used\n2026-01-01,10%\n2026-01-02,20%\n2026-01-03,30%\n"
    result = json.loads(
        cli("fit", "-", "--inverse", "100%", "--format", "json", input=table).stdout
    )
    assert result["inverse"][0]["x"] == "2026-01-10T00:00:00Z"


def test_an_unbounded_interval_says_so(cli):
    table = "x,y\n1,1\n2,3\n3,2\n4,2.5\n"
    assert "unbounded" in cli("fit", "-", "--inverse", "2", input=table).stdout
    (found,) = json.loads(
        cli("fit", "-", "--inverse", "2", "--format", "json", input=table).stdout
    )["inverse"]
    assert (found["low"], found["unbounded"]) == (None, True)


@pytest.mark.parametrize("format", ["text", "json", "csv"])
def test_checks_reach_every_format(cli, format):
    checks = "--diagnose", "--lack-of-fit", "--detection-limits", "--alpha", "0.05"
    text = cli(*COLUMNS, *checks, "--format", format, input=TABLE).stdout
    limit = ll.detection_limits(ll.fit(X, Y), alpha=0.05).detection_limit
    assert (f"{limit:.3g}" if format == "text" else repr(limit)) in text
    assert all(word in text.lower() for word in ("durbin", "pure", "din 32645", "ich q2"))


def test_findings_come_unasked_up_to_a_limit(cli, monkeypatch):
    curved = "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(12))
    assert "The data is curved" in cli("fit", "-", input=curved).stdout
    assert "系統的なずれ" in cli("fit", "-", "--lang", "ja", input=curved).stdout
    monkeypatch.setattr("leastline.analysis.diagnostics.MOST_ROWS_UNASKED", 11)
    assert "--diagnose checks them" in cli("fit", "-", input=curved).stdout
    assert "The data is curved" in cli("fit", "-", "--diagnose", input=curved).stdout


def test_plot_and_outputs_that_collide(cli, tmp_path):
    path = tmp_path / "fit.png"
    assert cli(*COLUMNS, "--plot", path, "--plot-kind", "qq", input=TABLE).exit_code == 0
    assert path.read_bytes().startswith(b"\x89PNG")
    assert "same name" in cli(*COLUMNS, "--plot", path, "--residuals", path, input=TABLE).stderr


@pytest.mark.parametrize("offset", ["+09:00", "-05:00"])
def test_answers_are_on_the_clock_of_the_file(cli, offset):
    table = "t,used\n" + "".join(f"2026-01-0{day}T03:00{offset},{day}0\n" for day in (1, 2, 3))
    options = "--inverse", "100", "--predict", "2026-01-05 03:00", "--format", "json"
    result = json.loads(cli("fit", "-", *options, input=table).stdout)
    local = f"2026-01-10T03:00:00{offset}"
    assert datetime.fromisoformat(result["inverse"][0]["x"]) == datetime.fromisoformat(local)
    assert local in cli("fit", "-", *options[:2], "--format", "csv", input=table).stdout
    assert result["predictions"][0]["y"] == 50


def test_a_duration_read_off_the_line_is_rounded_like_a_number(cli):
    clock = "x,y\n" + "".join(f"0:0{x}:00,{y}\n" for x, y in zip(X, Y, strict=True))
    timed = cli("fit", "-", "--inverse", "5", "--per", "minute", input=clock).stdout
    plain = cli(*COLUMNS, "--inverse", "5", input=TABLE).stdout
    assert timed.replace("minutes", "").split()[-5:] == plain.split()[-5:]
