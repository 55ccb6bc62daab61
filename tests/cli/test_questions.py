"""--crossing, --derive, --compare and --save-unknowns, each in a process of its own."""

import csv
import io
import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf

EXAMPLES = Path(__file__).parents[2] / "examples"
BATCHES = "leastline fit stability.csv -x months -y assay --by batch"


@pytest.fixture
def run(shell, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def printed(line, table=""):
        Path("t.csv").write_text(table, "utf-8")
        result = shell(line)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return printed


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_shelf_life_and_the_test_for_pooling(run):
    options = '--crossing 95 --level 0.9 --compare --derive "loss (%/yr) = -12*a" --derive "ln(a)"'
    groups = json.loads(run(f"{BATCHES} {options} --format json"))
    data = pd.read_csv("stability.csv").rename(columns={"assay (%)": "y"})
    for group in groups:
        model = smf.ols("y ~ months", data[data.batch == group["batch"]]).fit()
        onset = pd.DataFrame({"months": [group["crossing"][0]["onset"]]})
        band = model.get_prediction(onset).conf_int(alpha=0.1)
        loss, undefined = group["derived"]
        assert band[0, 0] == pytest.approx(95)
        assert (loss["unit"], undefined["value"]) == ("%/yr", None)
        assert loss["stderr"] == pytest.approx(12 * model.bse["months"])
    separate, parallel = (smf.ols(f"y ~ months {sign} batch", data).fit() for sign in "*+")
    wanted = pytest.approx(separate.compare_f_test(parallel)[1])
    assert groups[0]["comparison"]["slopes"]["pvalue"] == wanted
    rows = rows_of(run(f"{BATCHES} {options} --format csv"))
    assert float(rows[-1]["comparison_slopes_pvalue"]) == wanted
    assert "F(2, 12) = 0.2043 (p = 0.82)" in run(f"{BATCHES} {options} --lang ja")


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", ["behind the", "within the", "ahead of"]), ("ja", ["より前", "範囲内", "より先"])],
)
def test_the_text_says_where_a_crossing_lies(run, lang, words):
    asked = "--crossing 3 --crossing 50 --crossing 900"
    lines = run(f"cat spring.csv | leastline fit - {asked} --lang {lang}").splitlines()[-3:]
    assert all(word in line for word, line in zip(words, lines, strict=True))


def test_a_level_line_never_crosses(run):
    assert "never" in run("leastline fit t.csv --crossing 9", "x,y\n0,1\n1,-1\n2,-1\n3,1\n")


def test_saved_sums_are_asked_too(run):
    asked = "--crossing 3 --derive 1/a"
    direct = json.loads(run(f"leastline fit spring.csv --save-sums s.json {asked} --format json"))
    merged = json.loads(run(f"leastline merge s.json {asked} --format json"))
    assert merged["derived"] == direct["derived"]
    assert merged["crossing"] == [
        direct["crossing"][0] | dict.fromkeys(["ahead", "behind", "onset"])
    ]
    assert "behind the middle" in run(f"leastline merge s.json {asked}")


def test_a_quantity_is_in_the_result_the_working_and_the_report(run):
    for command in "fit", "explain", "report -o -":
        text = run(f'leastline {command} spring.csv --derive "k (N/m) = 1000/a"')
        assert "40.30 ± 0.34 N/m" in text


@pytest.mark.parametrize("offset", ["", "+09:00"])
def test_json_times_have_the_form_that_jq_reads(run, offset):
    table = "t,y,g\n" + "".join(f"2026-01-0{d}T09:00{offset},{d},1\n" for d in (1, 2, 3))
    options = "t.csv -x t -y y --format json"
    one = json.loads(run(f"leastline fit {options} --crossing 5", table))
    windows = json.loads(run(f"leastline rolling {options} --window 2", table))
    for text, day in (one["crossing"][0]["x"], 5), (windows[2]["at"], 3):
        moment = datetime.strptime(text, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=UTC)
        assert moment == datetime(2026, 1, day, 0 if offset else 9, tzinfo=UTC)


def test_a_season_is_named_with_the_command_that_removes_it(run):
    fit = "leastline fit reservoir.csv -x date -y level --per year"
    assert '\n  --by "month(date)" --compare\n' in run(fit)
    groups = json.loads(run(f"{fit} --by 'month(date)' --compare --format json"))
    comparison = groups[0]["comparison"]
    assert comparison["common_slope"] == pytest.approx(0.2, abs=0.03)


def test_unknowns_keep_their_cells_as_text(run):
    table = "id,^x$,y,note,low\n007,0,1%,,\n008,1,3%,Liver,\n009,2,5%,liver,\n=1+1,,4%,1.50,\n"
    table += "011,,9%,@a,\n012,,,none,\n"
    rows = rows_of(run("leastline fit t.csv -x 2 -y 3 --save-unknowns -", table))
    assert list(rows[0])[3:] == [
        "note",
        "low",
        "x_found",
        "low_",
        "high",
        "extrapolated",
        "recovery",
    ]
    assert [row["id"] for row in rows] == ["007", "008", "009", "'=1+1", "011"]
    assert [row["note"] for row in rows] == ["", "Liver", "liver", "1.50", "'@a"]
    assert [float(row["x_found"]) for row in rows] == [0, 1, 2, 1.5, 4]
    assert [row["recovery"] for row in rows] == ["", "100.0", "100.0", "", ""]
    assert [row["extrapolated"] for row in rows] == ["false"] * 4 + ["true"]


@pytest.mark.parametrize("weights", ["", "--weights 1/y", "--weights w --new-weight 2"])
def test_each_unknown_is_read_off_its_own_line(run, weights):
    table = "g,x,y,w\n1,1,2.1,1\n1,2,3.9,2\n1,3,6.1,3\n1,4,8,1\n1,,5,\n"
    table += ",1,9,1\n,2,7.1,2\n,3,4.9,1\n,4,3,1\n,,5,2\n3,,5,1\n"
    fit = f"leastline fit t.csv -x x -y y --by g {weights} --replicates 2"
    groups = json.loads(run(f"{fit} --inverse 5 --save-unknowns u.csv --format json", table))
    rows = rows_of(Path("u.csv").read_text("utf-8"))
    for row, group in (rows[4], groups[0]), (rows[9], groups[2]):
        wanted = [group["inverse"][0][name] for name in ("x", "low", "high")]
        assert [float(row[name]) for name in ("x_found", "low", "high")] == pytest.approx(wanted)
    assert (rows[10]["x_found"], rows[10]["extrapolated"]) == ("", "")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("leastline fit spring.csv --compare", "--by COL"),
        (f"{BATCHES} --compare --stderr ar1", "stderr"),
        ("leastline fit spring.csv --derive 'k = 1/slop'", "slop"),
        ("leastline fit spring.csv --crossing soon", "--crossing"),
        ("leastline fit plate.csv --save-unknowns plate.csv", "one of the inputs"),
    ],
)
def test_a_bad_question_gets_one_message(run, shell, line, words):
    result = shell(line)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_cells_of_x_and_y_are_copied_too_and_named_unknowns_are_no_footnotes(run, shell):
    Path("u.csv").write_text("c;y\n0;-1,00\n1;1,00\n2;3,00\nliver;2,0\nserum;-0,5\n")
    rows = rows_of(shell("leastline fit u.csv --save-unknowns -").stdout)
    assert [row["c"] for row in rows] == ["0", "1", "2", "liver", "serum"]
    assert [row["y"] for row in rows] == ["-1,00", "1,00", "3,00", "2,0", "-0,5"]
    assert [float(row["x_found"]) for row in rows] == [0, 1, 2, 1.5, 0.25]


def test_times_that_are_found_stay_on_their_own_clock(run):
    table = "day,y\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n"
    row = rows_of(run("leastline fit t.csv --timezone Asia/Tokyo --save-unknowns -", table))[1]
    assert (row["day"], row["x_found"]) == ("2024-01-02", "2024-01-02 00:00:00+09:00")


def test_predict_takes_a_fraction(run):
    result = json.loads(run('leastline fit --points "(0,0) (1,3)" --predict 1/3 --format json'))
    assert result["predictions"][0]["y"] == 1


@pytest.mark.parametrize(("typed", "x"), [("３/２", 1.5), ("−1.5/2", -0.75), ("10²", None)])
def test_an_option_takes_numbers_as_typed_points_do(cli, typed, x):
    points = "--points", "(0,0) (1,1) (2,2) (4,4)", "--format", "json"
    predicted, found = (cli("fit", *points, f"--{name}={typed}") for name in ("predict", "inverse"))
    if x is None:
        assert (predicted.exit_code, found.exit_code) == (1, 1)
    else:
        assert json.loads(predicted.stdout)["predictions"][0]["y"] == x
        assert json.loads(found.stdout)["inverse"][0]["x"] == x
