"""`data=` streams lazy frames and Arrow streams."""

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
