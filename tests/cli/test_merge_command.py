import json
import shlex
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from oracle import exact_line

import leastline as ll

JSON = "--format", "json"


def test_merged_sums_give_the_fit_of_the_union(cli, tmp_path):
    parts = ["2024-01-01,0.1\n2024-01-01,0.3\n", "2024-01-03,0.4\n2024-01-08,0.9\n"]
    for number, rows in enumerate(parts):
        result = cli("fit", "-", "--save-sums", tmp_path / f"{number}.json", input=f"t,y\n{rows}")
        assert result.exit_code == 0
        assert ("alone they give no line" in result.stderr) == (number == 0)
    options = "--per", "week", "--predict", "2024-02-01", *JSON
    merged = json.loads(cli("merge", tmp_path / "*.json", *options).stdout)
    whole = json.loads(cli("fit", "-", *options, input="t,y\n" + "".join(parts)).stdout)
    assert merged == whole | {"x": None, "y": None}
    tenths = [Fraction(k, 10) for k in (1, 3, 4, 9)]
    assert merged["slope"] == float(7 * exact_line([0, 0, 2, 7], tenths)["slope"])


def test_sums_of_durations_pass_through_a_pipe_and_predict(cli):
    sums = cli("fit", "-", "--save-sums", "-", input="t,y\n0:01:00,2\n0:02:00,4\n").stdout
    merged = json.loads(cli("merge", "-", "--predict", "0:30:00", *JSON, input=sums).stdout)
    assert merged["predictions"][0]["y"] == 60


def test_merge_names_the_file_at_fault(cli, tmp_path):
    plain, weighted, other = (tmp_path / name for name in "abc")
    cli("fit", "-", "--save-sums", plain, input="x,y\n1,2\n2,3\n")
    cli("fit", "-", "--save-sums", weighted, "--weights", "1/x", input="x,y\n1,2\n2,3\n")
    other.write_text("x,y\n")
    for path, words in (weighted, "cannot be combined"), (other, "damaged"), (tmp_path, "be read"):
        result = cli("merge", plain, path)
        assert result.exit_code == 1
        assert words in result.stderr
        assert path.name in result.stderr
    assert cli("merge", plain, "--save-sums", plain).exit_code == 1


@pytest.fixture
def files(tmp_path, rng):
    for number, n in enumerate([30_000, 0, 1, 5000]):
        columns = {
            "k": rng.choice(list("ab"), n),
            "x": rng.normal(1e9, size=n),
            "y": rng.normal(size=n),
        }
        pl.DataFrame(columns, {"k": pl.String, "x": float, "y": float}).write_parquet(
            tmp_path / f"{number}.parquet"
        )
    return tmp_path / "*.parquet", "-x", "x", "-y", "y"


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--by", "k"],
        ["--weights", "1/x", "--through-origin"],
        ["--where", "k == 'a' and y > 0", "--sigma", "sqrt(y)"],
        ["--by", "k", "--where", "y > 2"],
    ],
)
def test_a_cluster_gives_the_same_output(cli, shell, scheduler, files, options):
    arguments = shlex.join(map(str, [*files, *options, *JSON]))
    there = shell(f"leastline fit {arguments} --scheduler {scheduler}")
    assert (there.returncode, there.stderr) == (0, "")
    assert there.stdout == cli("fit", *files, *options, *JSON).stdout


@pytest.mark.parametrize("by", [[], ["--by", "k"]])
def test_a_cluster_gives_the_same_robust_errors(cli, shell, scheduler, files, by):
    arguments = list(map(str, [*files, *by, "--stderr", "hc3", *JSON]))
    there = shell(f"leastline fit {shlex.join(arguments)} --scheduler {scheduler}")
    found, expected = (
        [line["slope_stderr"] for line in np.ravel(json.loads(run.stdout))]
        for run in (there, cli("fit", *arguments))
    )
    assert found == pytest.approx(expected, rel=1e-12)


def test_a_cluster_cannot_count_rows(cli, scheduler, files):
    there = cli("fit", *files, "--where", "row > 3", "--scheduler", scheduler)
    assert (there.exit_code, "no partition knows" in there.stderr) == (1, True)


@pytest.mark.parametrize("keys", [["1.1", "1.10", "a"], ["1", "2.5", "1.0"], ["2020-01-05", "b"]])
def test_keys_are_of_one_kind_across_the_files_of_a_cluster(cli, scheduler, tmp_path, keys):
    for number, key in enumerate(keys):
        (tmp_path / f"{number}.csv").write_text(f"k,x,y\n{key},1,{number}\n{key},2,7\n")
    options = "fit", tmp_path / "*.csv", "-x", "x", "-y", "y", "--by", "k", *JSON
    there = json.loads(cli(*options, "--scheduler", scheduler).stdout)
    assert [line["k"] for line in there] == sorted(keys)


@pytest.mark.parametrize("options", [["--by", "k"], ["--stderr", "hc0"]])
def test_a_cluster_never_mixes_units_of_time(cli, scheduler, tmp_path, options):
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for path, unit in zip(paths, ["us", "ns"], strict=True):
        t = pl.Series([1, 2, 4], dtype=pl.Date).cast(pl.Datetime(unit))
        pl.DataFrame({"t": t, "y": [1.0, 2.0, 5.0], "k": "a"}).write_parquet(path)
    result = cli("fit", *paths, "-x", "t", "-y", "y", *options, "--scheduler", scheduler)
    assert "units of time" in result.stderr


def test_bad_input_on_a_worker_is_the_same_message(cli, shell, scheduler, files, tmp_path):
    pl.DataFrame({"x": np.ones(1_000_001), "y": 1.0}).write_parquet(tmp_path / "1.parquet")
    pl.DataFrame({"x": [1.0, 2], "y": [1.0, np.inf]}).write_parquet(tmp_path / "9.parquet")
    there = shell(f"leastline fit {shlex.join(map(str, files))} --scheduler {scheduler}")
    assert (there.returncode, there.stderr) == (1, cli("fit", *files).stderr)
    assert "9.parquet" in there.stderr


def test_what_a_cluster_cannot_do_is_refused_before_connecting(cli, scheduler, files):
    address = "--scheduler", scheduler
    assert "--stderr ar1 needs" in cli("fit", *files, *address, "--stderr", "ar1").stderr
    assert "stay on the workers" in cli("fit", *files, *address, "--diagnose").stderr
    assert "regular files" in cli("fit", "-", *address, input="x,y\n").stderr
    assert "Cannot reach" in cli("fit", *files, "--scheduler", "nonsense://").stderr


def test_merged_sums_of_many_rows_do_not_advise_an_option_that_merge_lacks(cli):
    x = list(range(1_000_001))
    result = cli("merge", "-", input=ll.Sums.of(x, x).to_json())
    assert "1,000,001" in result.stdout
    assert "--diagnose" not in result.stdout
