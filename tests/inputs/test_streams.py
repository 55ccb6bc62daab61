"""`data=` streams lazy frames and Arrow streams."""

from decimal import Decimal

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from oracle import exact_line

import leastline as ll
from leastline.inputs import streams

X, Y = list(range(50)), [(x * x) % 17 + 0.5 for x in range(50)]
TABLE = {"^a.*$": X, "y": Y, "label": ["s"] * 50}

SOURCES = {
    "lazy frame": lambda: pl.LazyFrame(TABLE),
    "record batches": lambda: pa.table(TABLE).to_reader(max_chunksize=7),
    "query": lambda: duckdb.from_arrow(pa.table(TABLE)).filter("y > 0"),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(streams, "_BATCH_ROWS", 8)


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_stream_gives_the_exact_line(source):
    fit, line = ll.fit("^a.*$", "y", data=source()), exact_line(X, Y)
    assert (fit.n, fit.slope, fit.intercept) == (50, float(line["slope"]), float(line["intercept"]))


def test_only_a_lazy_frame_has_its_rows_again():
    assert len(ll.fit("^a.*$", "y", data=SOURCES["lazy frame"]()).residuals) == 50
    with pytest.raises(ll.InputError):
        ll.fit("^a.*$", "y", data=SOURCES["record batches"](), stderr="hc3")


def test_a_fault_is_placed_across_batches():
    frame = pl.LazyFrame({"x": X, "y": [*Y[:40], float("inf"), *Y[41:]]})
    with pytest.raises(ll.InputError, match="row index 40"):
        ll.fit("x", "y", data=frame)


def test_an_empty_stream_has_no_line():
    with pytest.raises(ll.NoLineError):
        ll.fit("x", "y", data=duckdb.sql("select 1 as x, 2 as y where false"))


def test_decimals_of_a_query_stay_exact():
    query = duckdb.sql("select * from (values (1, 0.1), (2, 0.2), (3, 0.3)) t(x, y)")
    assert ll.fit("x", "y", data=query).rss == 0


ODD = {
    "interval": pa.array([(1, 2, 3)] * 3, pa.month_day_nano_interval()),
    "wide": pa.array(map(Decimal, ["0.1", "0.2", "0.3"]), pa.decimal256(50, 2)),
    "runs": pa.RunEndEncodedArray.from_arrays([1, 3], [1, 2]),
}


@pytest.mark.parametrize("form", [lambda t: t, pa.Table.to_reader], ids=["table", "stream"])
def test_arrow_types_that_polars_lacks_are_passed_over_read_or_refused(form):
    table = pa.table({"x": [1, 2, 3], "y": [2, 4, 6]} | ODD)
    assert ll.fit("x", "y", data=form(table)).slope == 2
    assert ll.fit("wide", "y", data=form(table)).slope == 20
    assert ll.fit_groups("x", "y", "runs", data=form(table)).n.tolist() == [1, 2]
    with pytest.raises(ll.InputError, match="interval"):
        ll.fit("interval", "y", data=form(table))


def test_unused_columns_of_a_query_are_never_converted():
    query = 'select interval 1 month as gap, i as "a ""b", 2 * i as y from range(5) t(i)'
    assert ll.fit('a "b', "y", data=duckdb.sql(query)).slope == 2
    assert ll.fit_groups('a "b', "y", "y", data=duckdb.sql(query)).n.tolist() == [1] * 5
    with pytest.raises(ll.InputError, match="INTERVAL"):
        ll.fit("gap", "y", data=duckdb.sql(query))


def test_an_arrow_stream_needs_no_pyarrow(monkeypatch):
    monkeypatch.setattr(streams, "find_spec", lambda name: None)
    assert ll.fit("^a.*$", "y", data=SOURCES["record batches"]()).n == 50


def test_a_name_that_a_stream_has_twice_is_refused():
    with pytest.raises(ll.InputError, match="Several columns"):
        ll.fit("x", "y", data=duckdb.sql("select 1 as x, 2 as x, 3 as y"))
