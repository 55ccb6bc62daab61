"""A file of many blocks follows the rules of a small one."""

import gc
import json
from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest

import leastline as ll

pytestmark = pytest.mark.usefixtures("small_blocks")

X = list(range(400))
Y = [(7 * x) % 31 + x for x in X]
QUARTERS = [y + 0.25 for y in Y]


def table(y, late="", separator=","):
    """The rows of X and y, with the `late` text after the 300th."""
    lines = [f"s{separator}{x}{separator}{value}\n" for x, value in zip(X, y, strict=True)]
    return separator.join("nxy") + "\n" + "".join([*lines[:300], late, *lines[300:]])


@pytest.mark.parametrize("y", [Y, QUARTERS], ids=["integers", "floats"])
@pytest.mark.parametrize(
    ("late", "extra"),
    [
        ("s,500,2.5\n", [2.5]),
        ('s,500,"1,000.5"\n', [1000.5]),
        ("s,500,−２\n", [-2]),
        ('5" pipe,500,3\n', [3]),
        ('"' + "long\n" * 200 + '",500,3\n', [3]),
        ("s,500,NA\ns,NaN,NaN\n", []),
        ("\n" * 600, []),
        ("Total,500,9\n", []),
        ("合計,500,9\n", []),
        ("#s,500,9\n", []),
    ],
    ids=range(10),
)
def test_a_late_change_is_read_as_an_early_one(fit, y, late, extra):
    fit(table(y, late)).is_line_of(X + [500] * len(extra), y + extra)


@pytest.mark.parametrize("y", [Y, QUARTERS], ids=["integers", "floats"])
@pytest.mark.parametrize(
    "late", ["s,5,abc", "s,5,1e999", "s,5,1e-999", "s,5,1,000", "s,5,7%", "Note,a,b"]
)
def test_a_late_fault_is_named_by_its_line(fit, y, late):
    fit(table(y, late + "\n")).is_refusal("line 302")
    fit(table(y, late + "\n"), "--skip-bad-rows").is_line_of(X, y)


def test_decimal_commas_hold_throughout(fit):
    y = [str(value).replace(".", ",") for value in QUARTERS]
    fit(table(y, "s;500;1.234\n", ";")).is_line_of([*X, 500], [*QUARTERS, 1234])
    fit(table(y, "s;500;1.5\n", ";")).is_refusal("line 302")
    fit(table(Y, "s;500;1,5\n", ";")).is_line_of([*X, 500], [*Y, 1.5])


def test_a_late_cell_settles_the_earlier_ones(fit):
    y = [f"{value + 1},125" for value in Y]
    fit(table(y, "", ";")).is_refusal("--decimal")
    fit(table(y, "s;500;2,5\n", ";")).is_line_of([*X, 500], [*(v + 1.125 for v in Y), 2.5])

    times = [datetime(1970, 1, 1) + timedelta(hours=1.5 * x) for x in X]
    rows = "".join(f"{t:%d/%m/%Y %H:%M},{y}\n" for t, y in zip(times, Y, strict=True))
    fit("t,y\n" + rows).is_line_of([x / 16 for x in X], Y)


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_the_encoding_may_show_late(fit, encoding):
    fit(table(Y, "合計,500,9\n").encode(encoding)).is_line_of(X, Y)


def test_a_column_may_start_late(fit):
    fit(table([""] * 350 + Y[350:]), "-x", "x", "-y", "y").is_line_of(X[350:], Y[350:])


def test_large_integers_keep_every_bit(fit):
    y = [2**62 + value for value in Y]
    fit(table(y)).is_line_of(X, y)


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_may_fall_across_blocks(fit, end):
    fit(table(Y, "s,5,abc\n").replace("\n", end)).is_refusal("line 302")


def test_json_lines_in_many_blocks(fit):
    rows = [json.dumps({"x": x, "y": y}) for x, y in zip(X, Y[:300] + QUARTERS[300:], strict=True)]
    fit("\n".join(rows)).is_line_of(X, Y[:300] + QUARTERS[300:])
    fit("\n".join([*rows, "", '{"x": 1, "y": [2]}'])).is_refusal("line 402")


@pytest.mark.parametrize(
    ("options", "late"),
    [(["--log", "y"], "s,5,0"), (["--missing", "raise"], "s,5,"), (["--weights", "y"], "s,5,-1")],
)
def test_faults_that_the_fit_finds_name_the_file_and_line(fit, options, late):
    content = table(QUARTERS, f"\n{late}\n")
    fit(content, "-x", "x", "-y", "y", *options).is_refusal('"data.csv", line 303')


def test_a_long_pipe_is_kept_only_when_its_rows_are_needed(fit):
    from_file = fit(table(Y), "--stderr", "hc3", "--residuals", "a.csv")
    piped = fit(Path("-"), "--stderr", "hc3", "--residuals", "b.csv", input=table(Y))
    piped.is_line_of(X, Y)
    assert piped.values == from_file.values
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    assert pl.read_csv("b.csv")["y"].to_list() == Y


@pytest.mark.parametrize(
    ("rows", "keep", "again"), [(40, False, True), (400, False, False), (400, True, True)]
)
def test_a_short_or_kept_pipe_can_be_read_again(monkeypatch, tmp_path, rows, keep, again):
    path = tmp_path / "data.csv"
    path.write_text("".join(table(Y).splitlines(keepends=True)[:rows]))
    with path.open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        line = ll.fit("x", "y", data=ll.read("-", keep_pipe=keep))
        assert line.n == rows - 1
        if again:
            assert len(line.residuals) == rows - 1
        else:
            with pytest.raises(ll.InputError, match="rows"):
                _ = line.residuals


def test_workers_read_each_file_by_itself(tmp_path, client):
    paths = tmp_path / "a.csv", tmp_path / "b.csv"
    paths[0].write_text(table(Y))
    paths[1].write_text("y,x\n5,1\n")
    total = ll.Sums.of("x", "y", data=ll.read(*paths, scheduler=client))
    assert total == ll.Sums.of([*X, 1], [*Y, 5])


def keys_of(tmp_path, cells, key="k"):
    path = tmp_path / "data.csv"
    path.write_text("k,x,y\n" + "".join(f"{cell},{i}.5,1\n" for i, cell in enumerate(cells)))
    return ll.read(path).frame("x", "y", keys=[key])[key].to_list()


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        (["10", "9", ""], [10, 9, None]),
        (["007", "7", "8"], ["007", "7", "8"]),
        (["1.1", "1.10", "2"], ["1.1", "1.10", "2"]),
        (["NA", " JP ", "3"], ["NA", "JP", "3"]),
        (["2020/1/5", "2020-01-06"], [datetime(2020, 1, 5), datetime(2020, 1, 6)]),
    ],
)
def test_keys_are_numbers_or_dates_only_where_that_merges_none(tmp_path, cells, keys):
    assert keys_of(tmp_path, cells) == keys


def test_a_key_may_be_x(tmp_path):
    assert keys_of(tmp_path, [date.min] * 2, "x") == [0.5, 1.5]


def test_a_late_key_is_never_merged_with_a_number(tmp_path):
    with pytest.raises(ll.InputError, match="line 302"):
        keys_of(tmp_path, ["7"] * 300 + ["007"])


@pytest.mark.parametrize("change", [("s,7,", "s,8,"), ("s,399,", "s,abc,"), ("n,x,y", "n,a,b")])
def test_a_file_that_changes_between_passes_is_refused(tmp_path, change):
    path = tmp_path / "data.csv"
    path.write_text(table(Y))
    line = ll.fit("x", "y", data=ll.read(path))
    assert sum(map(len, ll.residual_frames(line))) == len(X)
    path.write_text(table(Y).replace(*change))
    with pytest.raises(ll.InputError, match="changed while it was being read"):
        list(ll.residual_frames(line))


@pytest.mark.parametrize("suffix", ["csv", "parquet", "ndjson"])
def test_a_file_that_has_been_read_is_freed_without_the_collector(tmp_path, suffix):
    """The command seldom collects, so its memory would grow with the number of files."""
    path = tmp_path / f"a.{suffix}"
    getattr(pl.DataFrame({"x": X, "y": Y}), f"write_{suffix}")(path)

    def left_alive(files):
        gc.collect()
        gc.disable()
        try:
            ll.Sums.of("x", "y", data=ll.read(*[path] * files))
            return sum(type(held) is pl.Series for held in gc.get_objects())
        finally:
            gc.enable()

    assert left_alive(2) >= left_alive(6)


@pytest.mark.parametrize("at", range(300, 324))  # One of these starts a block, and one ends it.
def test_a_table_of_only_the_chosen_columns_is_held_to_its_width(fit, at):
    lines = ["x,y", *(f"{x},{y}" for x, y in zip(X, QUARTERS, strict=True))]
    for late in "500,2,5", "500":
        fit("\n".join([*lines[:at], late, *lines[at:]])).is_refusal(f"line {at + 1}")
    fit("\n".join([*lines[:at], "", "500,2,", *lines[at:]])).is_line_of([*X, 500], [*QUARTERS, 2])


@pytest.mark.parametrize(
    ("late", "extra"),
    [
        ('"y": "2.5"', [2.5]),
        ('"y": 1, "y": 2.5', [2.5]),
        ('"y": null', []),
        ('"z": {"y": 1}', []),
        ('"y": 1e-999', None),
        ('"y": 1e999', None),
        ('"y": [1]', None),
    ],
)
def test_late_json_values_follow_the_rules_of_early_ones(fit, late, extra):
    lines = [json.dumps({"x": x, "y": y}) for x, y in zip(X, QUARTERS, strict=True)]
    outcome = fit("\n".join([*lines[:300], f'{{"x": 500, {late}}}', *lines[300:]]))
    if extra is None:
        outcome.is_refusal("line 301")
    else:
        outcome.is_line_of(X + [500] * len(extra), QUARTERS + extra)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["1", "2", ""], [1, 2, None]),
        (["1", " 1 ", "1,000.5"], [1, 1000.5]),
        (["が", "か\u3099", " b"], ["b", "が"]),
    ],
)
def test_keys_that_repeat_are_read_as_single_ones_are(fit, monkeypatch, keys, expected):
    rows = [f'"{keys[x % 3]}",{x},{y}' for x, y in zip(X, Y, strict=True)]
    arguments = "\n".join(["k,x,y", *rows]), "-x", "x", "-y", "y", "--by", "k"
    singly = fit(*arguments).values
    monkeypatch.setattr("leastline.files.forms._SAMPLE_KEYS", 6)
    assert [group["k"] for group in singly] == expected
    assert fit(*arguments).values == singly


def test_a_late_key_of_another_form_is_found_among_keys_that_repeat(fit, monkeypatch):
    monkeypatch.setattr("leastline.files.forms._SAMPLE_KEYS", 4)
    rows = [f"{'07' if x == 305 else x % 2},{x},{y}" for x, y in zip(X, Y, strict=True)]
    outcome = fit("\n".join(["k,x,y", *rows]), "-x", "x", "-y", "y", "--by", "k")
    outcome.is_refusal("line 307", '"07"')
