import datetime as dt
from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import assert_line_is_close, rows, seeds

import leastline as ll
from leastline.inputs import numbering
from leastline.inputs.streams import Stream

pytestmark = pytest.mark.usefixtures("compiled")


class Batches(Stream):
    repeatable = False

    def __init__(self, columns, cuts):
        self.names, self.columns, self.cuts = list(columns), columns, [0, *cuts, None]

    def batches(self, names):
        for start, stop in zip(self.cuts, self.cuts[1:], strict=False):
            yield {name: self.columns[name][start:stop] for name in names}


@settings(max_examples=200)
@given(rows(st.integers(0, 120), gaps=True), seeds, st.booleans(), st.booleans())
def test_each_group_keeps_the_promise(either_path, data, rng, through_origin, streamed):
    x, y, w = data
    keys = rng.integers(0, 6, len(x)) ** 2 // 5
    table = {"x": x, "y": y, "w": w, "k": keys}
    table = Batches(table, np.sort(rng.integers(0, len(x) + 1, 5))) if streamed else table
    weights = None if w is None else "w"
    fits = ll.fit_groups("x", "y", "k", data=table, weights=weights, through_origin=through_origin)
    assert fits.keys.tolist() == sorted(set(keys))
    for i, key in enumerate(fits.keys):
        mine = keys == key
        assert_line_is_close(fits, i, x[mine], y[mine], w if w is None else w[mine], through_origin)


@pytest.mark.parametrize("groups", [3, 40_000])
def test_large_inputs_agree_with_exact_fits(compiled, rng, groups):
    n = 300_000
    keys, x = rng.integers(0, groups, n) * 7919, rng.integers(0, 10**6, n)
    x[: n // 5] += 2**60  # Wide integers in some pieces only.
    y = rng.normal(size=n) + 1e9
    y[0] = 1e18
    fits = ll.fit_groups(x, y, keys)
    assert fits.n.sum() == n
    for key in keys[:3]:
        fit, i = ll.fit(x[keys == key], y[keys == key]), np.searchsorted(fits.keys, key)
        for name, values in fits.to_dict().items():
            floor = 1e-15 * (name == "adjusted_r2")  # It is a difference from 1.
            assert values[i] == pytest.approx(getattr(fit, name), rel=1e-11, abs=floor), name


DAYS = [dt.date(2024, 1, d) for d in (2, 1)]
KEYS = {
    "strings": (lambda v: v, ["b", "a"]),
    "numpy strings": (lambda v: np.array([k or "~" for k in v]), ["b", "a"]),
    "object strings": (lambda v: np.array([k or np.nan for k in v], object), ["b", "a"]),
    "integers": (lambda v: v, [2**60 + 1, 2**60]),
    "masked": (lambda v: np.ma.masked_equal([k or 0 for k in v], 0), [5, -1]),
    "floats": (lambda v: np.array(v, float), [0.5, -0.0]),
    "dates": (lambda v: v, DAYS),
    "numpy dates": (lambda v: np.array(v, "M8[D]"), DAYS),
    "booleans": (lambda v: v, [True, False]),
    "decimals": (lambda v: v, [Decimal("0.2"), Decimal("0.1")]),
    "pandas strings": (pd.Series, ["b", "a"]),
    "pandas objects": (lambda v: pd.Series(v, dtype=object), ["b", "a"]),
    "pandas nullable": (lambda v: pd.Series(v, dtype="Int64"), [2**60 + 1, 2**60]),
    "pandas category": (lambda v: pd.Categorical(v, ["low", "unused", "high"]), ["high", "low"]),
    "polars strings": (pl.Series, ["b" * 40, "a" * 40]),
    "polars integers": (pl.Series, [2**60 + 1, 0]),
    "polars floats": (pl.Series, [0.5, 0.0]),
    "polars category": (lambda v: pl.Series(v, dtype=pl.Categorical), ["b", "a"]),
    "polars enum": (lambda v: pl.Series(v, dtype=pl.Enum(["low", "high"])), ["high", "low"]),
    "arrow strings": (lambda v: pa.chunked_array([[None], v], pa.string())[1:], ["b" * 40, "a"]),
    "arrow short strings": (pa.array, ["b", "a"]),
    "arrow dictionary": (lambda v: pa.array(v).dictionary_encode(), ["b", "a"]),
}


@pytest.mark.parametrize("times", [2, 30_000])
@pytest.mark.parametrize(("make", "pair"), KEYS.values(), ids=KEYS)
def test_keys_are_sorted_with_the_missing_one_last(make, pair, times):
    x = np.arange(3.0 * times)
    fits = ll.fit_groups(x, x * np.tile([3, 2, 1], times), make([None, *pair] * times))
    assert fits.slope.tolist() == [1, 2, 3]
    assert fits.keys[:2].tolist() == pair[::-1]
    assert len(fits.to_frame()) == 3


def test_keys_that_share_a_hash_stay_apart(monkeypatch):
    honest = numbering._as_integers
    monkeypatch.setattr(
        numbering, "_as_integers", lambda v, seed: (honest(v, seed)[0] * min(seed, 1), False)
    )
    x = np.arange(20_000.0)
    keys = ["a" * 200, "b" * 200]
    assert ll.fit_groups(x, x, pl.Series(keys * 10_000)).keys.tolist() == keys


@pytest.mark.parametrize("longest", [12, 13, 20, 21, 60, 124, 125])
def test_text_that_differs_in_one_byte_stays_apart(rng, longest):
    names = ["a" * size for size in range(longest + 1)] + ["\0", "a\0", "店"]
    names += ["a" * k + "b" + "a" * (longest - k - 1) for k in range(longest)]
    # The long ones come only after the first piece, and in another chunk.
    keys = ["a", None] * 40_000, [str(name) for name in rng.choice(np.array(names, object), 9000)]
    series = pl.concat([pl.Series(part) for part in keys], rechunk=False)[1:]
    x = np.arange(len(series))
    fits = ll.fit_groups(x, x, series)
    assert dict(zip(fits.keys.tolist(), fits.n, strict=True)) == Counter(series.to_list())


@pytest.mark.parametrize("first", [0, -(2**63), 2**63 - 1])
def test_integer_keys_near_and_far(rng, first):
    pool = [0, 1, -1, 999, 1000, 1001, -1000, -1001, 2**40, -(2**63), 1 - 2**63, 2**63 - 1]
    keys, x = np.append(first, rng.choice(pool, 999)), np.arange(1000)
    fits = ll.fit_groups(x, x, keys)
    assert dict(zip(fits.keys.tolist(), fits.n, strict=True)) == Counter(keys.tolist())


@pytest.mark.parametrize("step", [1, 3])
@pytest.mark.parametrize(
    "least", [np.int8(-128), np.int32(-7), np.int64(-(2**63)), np.uint64(2**63 - 9)], ids=repr
)
def test_integer_keys_close_together(compiled, monkeypatch, rng, least, step):
    monkeypatch.setattr(numbering, "_NEAR", 1000)
    offsets = rng.integers(0, 85 if least.dtype == np.int8 else 60_000, 150_000) * step
    keys, x = least + offsets.astype(least.dtype), np.arange(150_000)
    fits = ll.fit_groups(x, x * offsets, keys)
    assert list(zip(fits.keys.tolist(), fits.n, strict=True)) == sorted(
        Counter(keys.tolist()).items()
    )
    assert (fits.slope == np.unique(offsets))[fits.n > 1].all()


@pytest.mark.parametrize("times", [1, 2000])
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table, pl.LazyFrame])
def test_several_key_columns_and_the_callers_frame(frame, times):
    columns = {
        "site": list("bbaaaa"),
        "n": [1, 1, 2, 2, 1, 1],
        "x": [0, 1] * 3,
        "y": [0, 3, 0, 2, 0, 1],
    }
    fits = ll.fit_groups(
        "x", "y", ["site", "n"], data=frame({k: v * times for k, v in columns.items()})
    )
    assert fits.keys.tolist() == [("a", 1), ("a", 2), ("b", 1)]
    result = fits.to_frame()
    assert type(result) is (pl.DataFrame if frame is pl.LazyFrame else type(frame(columns)))
    assert np.asarray(result["slope"]).tolist() == [1, 2, 3]
    assert np.asarray(result["n_key"]).tolist() == [1, 2, 1]


def test_keys_as_several_arrays_or_as_tuples():
    a, b, x = list("aabb"), [1, 1, 2, 2], [0, 1, 0, 1]
    for by in [a, b], list(zip(a, b, strict=True)), pd.DataFrame({"a": a, "b": b}):
        assert ll.fit_groups(x, x, by).keys.tolist() == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("one", [1.0, Decimal("0.1")])
def test_an_infinite_value_undoes_only_its_own_group(one):
    fits = ll.fit_groups([one, 2, 3, 0, 1], [1, np.inf, 2, 0, 4], list("aaabb"))
    np.testing.assert_equal(fits.slope, [np.nan, 4])
    assert fits.n.tolist() == [3, 2]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"by": [1, 2]}, "by has 2"),
        ({"by": None}, "column of keys"),
        ({"by": 3}, "column of keys"),
        ({"by": [1, "a", 2]}, "of one kind"),
        ({"by": "site"}, "pass data="),
        ({"weights": [1, -1, 1]}, r"negative value \(row index 1\)"),
        ({"y": [1, None, 2], "missing": "raise"}, r"missing value \(row index 1\)"),
        ({"y": pd.Series([1, 2, 3]), "by": pd.Series([1, 1, 1], [5, 6, 7])}, "different indexes"),
    ],
)
def test_bad_input_is_refused(options, words):
    with pytest.raises(ll.InputError, match=words):
        ll.fit_groups(**{"x": [1, 2, 3], "y": [1, 2, 4], "by": [0, 0, 0]} | options)


def test_keys_of_one_name_all_reach_the_frame():
    days = pd.Series(pd.date_range("2020-12-30", periods=4), name="t")
    frame = ll.fit_groups(days, range(4), [days.dt.year, days.dt.month]).to_frame()
    assert frame[["t", "t_2"]].to_numpy().tolist() == [[2020, 12], [2021, 1]]
    pairs = pd.MultiIndex.from_arrays([list("aabb"), [1, 1, 2, 2]])
    assert ll.fit_groups(range(4), range(4), pairs).keys.tolist() == [("a", 1), ("b", 2)]
    assert len(ll.fit_groups(range(4), range(4), pd.Series([1, 1, "a", "a"])).to_frame()) == 2


def test_changed_rows_leave_extrapolation_unknown():
    x, keys = np.arange(4.0), np.array([0, 0, 1, 1])
    fit, fits = ll.fit(x, [0, 1, 2, 3]), ll.fit_groups(x, [0, 1, 2, 3], keys)
    x += 100
    keys[0] = 7
    assert fit.inverse(1).extrapolated is None
    assert fits.inverse(1).extrapolated is None


@pytest.mark.parametrize("sigma", [1e-21, 1e30])
def test_physical_sizes_of_sigma_need_no_exact_sums(monkeypatch, rng, sigma):
    monkeypatch.delattr("leastline.results.line_table.LineTable.put")
    x, y = rng.normal(size=(2, 40)) * [[1], [sigma]]
    fits = ll.fit_groups(x, y, np.arange(40) // 10, sigma=sigma)
    assert fits.slope_stderr[0] == pytest.approx(ll.fit(x[:10], y[:10], sigma=sigma).slope_stderr)


@pytest.mark.parametrize(
    "pair",
    [
        (2**60, 2**60 + 1),
        (1, 10**30),
        (-1, 2**63),
        (0.5, 2),
        (np.float32(0.5), np.int64(2)),
        (np.int64(2**60), np.uint64(2**60 + 1)),
    ],
)
@pytest.mark.parametrize("repeats", [2, 6000])
def test_wide_and_mixed_numbers_stay_distinct_keys(pair, repeats):
    x = np.arange(2 * repeats)
    fits = ll.fit_groups(x, x * np.tile([1, 2], repeats), list(pair) * repeats)
    assert (fits.keys.tolist(), fits.slope.tolist()) == (list(pair), [1, 2])
    assert fits.to_frame()["key"].to_list() == list(pair)


@pytest.mark.parametrize(
    "keys",
    [
        [2**60, 2**60 + 1, 0.5],
        [np.int64(2**60), np.int64(2**60 + 1), np.float64(0.5)],
        [10**50, 10**50 + 1, 1],
        [10**400, None, 1],
        [np.str_("1"), np.int64(1), np.int64(2)],
    ],
)
def test_keys_that_no_one_type_holds_are_refused(keys):
    with pytest.raises(ll.InputError, match="keys in by"):
        ll.fit_groups([1, 2, 3], [1, 2, 3], keys)
