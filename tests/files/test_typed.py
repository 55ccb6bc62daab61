"""Parquet, Arrow and JSON Lines: what their types say is never guessed at."""

import json
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather

X, Y = [1, 2, 4], [3, 4, 9]
WRITERS = {"Parquet": pq.write_table, "Arrow": feather.write_feather}
ODD = {
    "zone": pa.array(X, pa.timestamp("us", "+05:45")),
    "wide decimal": pa.array([Decimal(1)] * 3, pa.decimal256(50, 2)),
    "broken text": pa.array([b"\xff"] * 3).view(pa.string()),
    "interval": pa.array([(1, 1, 1)] * 3, pa.month_day_nano_interval()),
}


@pytest.mark.parametrize(
    ("format", "odd"), [(f, o) for f in WRITERS for o in ODD if (f, o) != ("Parquet", "interval")]
)
def test_an_unused_column_does_no_harm(fit, format, odd):
    WRITERS[format](pa.table({"odd": ODD[odd], "id": list("abc"), "x": X, "y": Y}), "data")
    fit(Path("data"), "-x", "x", "-y", "y").is_line_of(X, Y)


@pytest.mark.parametrize("format", WRITERS)
def test_times_in_a_half_hour_zone_are_instants(fit, format):
    times = pa.array([x * 86_400_000 for x in X], pa.timestamp("ms", "+05:30"))
    WRITERS[format](pa.table({"t": times, "y": Y}), "data")
    fit(Path("data")).is_line_of(X, Y)


@pytest.mark.parametrize("year", [1500, 9999])
def test_int96_times_beyond_nanoseconds_are_refused(fit, year):
    times = [datetime(2000, 1, 1), datetime(year, 1, 1), datetime(2001, 1, 1)]
    table = pa.table({"t": times, "y": Y})
    pq.write_table(table, "data", use_deprecated_int96_timestamps=True, store_schema=False)
    fit(Path("data")).is_refusal("row 2", '"t"', "microseconds")
    pq.write_table(table, "data")
    fit(Path("data")).is_line_of([(time - datetime(1970, 1, 1)).days for time in times], Y)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("more", ["", ', "in": {"鍵": 2.50}', ', "say": "\\"鍵\\": 3"'])
@pytest.mark.parametrize("name", ['"鍵"', '"\\u9375"'])
def test_json_keys_keep_their_digits_in_every_piece(fit, name, more):
    keys = ["1.0", "1.1", "1.10", "1e2", '"a.b"']
    lines = [f'{{{name}: {keys[i % 5]}, "x": {i}, "y": {i % 7}{more}}}\n' for i in range(100)]
    groups = fit("".join(lines), "-x", "x", "-y", "y", "--by", "鍵").values
    assert [group["n"] for group in groups] == [20] * 5
    assert {group["鍵"] for group in groups} == {key.strip('"') for key in keys}


@pytest.mark.parametrize("small", [False, True])
def test_json_numbers_do_not_follow_the_decimal_mark_of_text(fit, request, small):
    if small:
        request.getfixturevalue("small_blocks")
    y = [f"{i}.125" for i in range(1, 40)]
    lines = [f'{{"x": {x}, "y": {value}}}' for x, value in enumerate(y)]
    lines += [json.dumps({"x": 50, "y": value}) for value in ("2,5", None, "3,75")]
    for options in [], ["--decimal", ","]:
        fit("\n".join(lines), *options).is_line_of([*range(39), 50, 50], [*y, "2.5", "3.75"])


def test_json_numbers_keep_digits_beyond_float64_in_every_piece(fit, monkeypatch):
    monkeypatch.setattr("leastline.files.opening._FIRST_CHUNK", 64)
    y = [f"1.0000000000000000{i * i:04}" for i in range(30)]
    lines = [f'{{"x": {x}, "y": {value}}}' for x, value in enumerate(y)]
    fit("\n".join(lines)).is_line_of(range(30), y)


@pytest.mark.parametrize("y", ['"9"', "9"])
def test_a_json_key_may_be_spelled_with_any_escapes(fit, y):
    lines = ['{"x": 1, "a/b": 3}', '{"x": 2, "a/b": 4}', f'{{"x": 4, "a\\/b": {y}}}']
    fit("\n".join(lines)).is_line_of(X, Y)
