import dataclasses
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import rows

import leastline as ll

DAYS = np.array(["2024-01-01", "2024-01-03", "2024-01-08"], "M8[D]")


def test_the_sums_are_those_of_the_textbook():
    sums = ll.Sums.of([1, 2, 3], [2, 3, 5])
    raw = sums.sum_w, sums.sum_x, sums.sum_y, sums.sum_xx, sums.sum_xy, sums.sum_yy
    assert raw == (3, 6, 10, 14, 23, 38)
    assert (sums.mean_x, sums.mean_y) == (2, Fraction(10, 3))
    assert (sums.sxx, sums.sxy, sums.syy) == (2, 3, Fraction(14, 3))
    assert (sums.var_x, sums.cov_xy, sums.var_y) == (Fraction(2, 3), 1, Fraction(14, 9))


@given(rows(st.integers(0, 40), gaps=True), st.integers(0, 40))
def test_sums_add_subtract_and_round_trip(data, cut):
    def part(rows):
        x, y, w = (v if v is None else v[rows] for v in data)
        return ll.Sums.of(x, y, weights=w)

    a, b, whole = part(slice(cut)), part(slice(cut, None)), part(slice(None))
    assert a + b == b + a == whole
    assert (a + b) - b == a
    assert whole - whole == ll.Sums()
    assert hash(a + b) == hash(whole)
    assert (a + b).to_json() == whole.to_json()
    assert ll.Sums.from_json(whole.to_json()) == whole


def test_times_combine_whatever_their_tick():
    seconds, nanoseconds = (ll.Sums.of(DAYS.astype(f"M8[{u}]"), [1, 2, 4]) for u in ("s", "ns"))
    assert seconds == nanoseconds
    assert (seconds + nanoseconds).fit(per="week").slope == ll.fit(
        DAYS, [1, 2, 4], per="week"
    ).slope
    assert seconds.sum_x == 3 * 19723 + 9


@pytest.mark.parametrize(
    "options", [{"x": DAYS}, {"x": DAYS - DAYS[0]}, {"weights": 1}, {"sigma": 1}, {"log": "y"}]
)
def test_unlike_kinds_refuse_but_empty_sums_take_any(options):
    plain, other = (
        ll.Sums.of([1, 2], [1, 2]),
        ll.Sums.of(**{"x": [1, 2, 3], "y": [1, 2, 4]} | options),
    )
    assert ll.Sums() + other == other + ll.Sums() == other
    with pytest.raises(ll.InputError, match="cannot be combined"):
        plain + other


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5], [0] * 5),
        ([100], [0]),
        ([2], [90]),
        ([1, 2, 3, 5], [1, 2, 3, 4]),
        ([None], [1]),
    ],
)
def test_an_impossible_difference_is_refused(x, y):
    with pytest.raises(ll.InputError, match="No data has"):
        ll.Sums.of([1, 2, 3, 4], [1, 2, 3, 4]) - ll.Sums.of(x, y)


def test_sums_are_immutable_and_empty_ones_have_no_mean():
    with pytest.raises(dataclasses.FrozenInstanceError):
        ll.Sums().totals = None
    with pytest.raises(AttributeError):
        ll.Sums().n = 3
    with pytest.raises(ll.NoLineError):
        _ = ll.Sums().mean_x


def test_any_changed_character_is_refused_or_harmless():
    sums = ll.Sums.of([0.1, 2, 3], [2, 3, 5.5], weights=[1, 2, 3])
    text, refused = sums.to_json(), 0
    for i in range(len(text)):
        for damaged in text[:i], text[:i] + text[i + 1 :], text[:i] + "1" + text[i + 1 :]:
            try:
                assert ll.Sums.from_json(damaged) == sums
            except ll.InputError:
                refused += 1
    assert refused > 2.5 * len(text)


@pytest.mark.parametrize("text", ["", "null", "[]", "3", "{}", b"\xff", "[" * 100_000, None])
def test_other_text_is_refused(text):
    with pytest.raises(ll.InputError, match="damaged"):
        ll.Sums.from_json(text)


def test_a_later_format_asks_for_an_upgrade():
    fields = json.loads(ll.Sums().to_json()) | {"version": 3}
    with pytest.raises(ll.InputError, match="version 3"):
        ll.Sums.from_json(json.dumps(fields))


def test_format_version_2_still_opens():
    # It holds the days 0, 59 and 359 of a year of 360.
    saved = ll.Sums.from_json(Path(__file__).with_name("sums-v2.json").read_text())
    assert (saved.n, saved.sum_x, saved.sum_xy) == (3, 59 + 359, 59 * 2 + 359 * Fraction(17, 4))
    assert saved.fit().calendar == "360_day"


def test_format_version_1_still_opens():
    saved = ll.Sums.from_json(Path(__file__).with_name("sums-v1.json").read_text())
    assert saved == ll.Sums.of([*DAYS, None], [0.5, 2, 4.25, 1], weights=[1, 2, 0.25, 1])
    assert (saved.n, saved.dropped, saved.sum_y) == (3, 1, Fraction(89, 16))
