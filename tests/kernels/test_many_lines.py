"""The corners of the kernels for many lines: lanes, batches and runs, and the change of path."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import COLUMNS, assert_line_is_close, seeds

import leastline as ll

kinds = st.sampled_from(sorted(COLUMNS))


@given(seeds, kinds, kinds, st.sampled_from([2, 63, 64, 65, 200]), st.booleans(), st.booleans())
def test_series_that_share_x(compiled, rng, x_kind, y_kind, length, by_column, through_origin):
    x = COLUMNS[x_kind](rng, length)
    y = np.ma.array([COLUMNS[y_kind](rng, length) for _ in range(19)])
    y[5, 0] = y[9, -1] = np.ma.masked
    given = (y.T.copy(), 0) if by_column else (y, 1)
    fits = ll.fit_along(x, *given, through_origin=through_origin)
    for k in 0, 4, 5, 9, 18:
        assert_line_is_close(fits, k, x, y[k], None, through_origin)


@pytest.mark.parametrize("window", [None, 20_000, 70_000])
@pytest.mark.parametrize("kind", ["normal", "nanoseconds", "stalls"])
def test_long_windows_among_long_gaps(compiled, rng, window, kind):
    x, y = COLUMNS[kind](rng, 200_000), rng.normal(size=200_000)
    y[:30_000] = y[30_001:90_000] = y[150_000:180_000] = np.nan
    y[30_000] = 1e12
    fits = ll.fit_rolling(x, y, window)
    for end in 90_040, 98_193, 100_001, 149_999, 169_000, 180_040, 200_000:
        rows = slice(end - (window or end), end)
        fit = ll.fit(x[rows], y[rows])
        for name in "slope", "intercept", "rss", "n", "dropped":
            assert getattr(fits, name)[end - 1] == pytest.approx(getattr(fit, name), 1e-15, 0)


def test_constant_columns_are_found_in_long_windows(compiled, rng):
    varied, constant = rng.normal(size=40_000), np.full(40_000, 0.1)
    assert np.isnan(ll.fit_rolling(constant, varied, None).slope).all()
    flat = ll.fit_rolling(varied, constant, 15_000)
    assert (flat.slope[14_999:] == 0).all()
    assert (flat.rss[14_999:] == 0).all()


FITS = {
    "groups": lambda x, y: ll.fit_groups(x, y, np.arange(len(x)) % 7),
    "robust": lambda x, y: ll.fit_groups(x, y, np.arange(len(x)) % 7, stderr="newey-west"),
    "leverage": lambda x, y: ll.fit(x, y, stderr="hc2", weights=y),
    "series": lambda x, y: ll.fit_along(x[:35], y.reshape(35, -1)),
    "windows": lambda x, y: ll.fit_rolling(x, y, 20),
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_ordinary_data_gives_the_same_bits_with_kernels_and_without(monkeypatch, rng, fit):
    x, y = rng.normal(size=(2, 700)) + 5
    results = []
    for policy in "never", "always":
        monkeypatch.setattr("leastline.kernels._POLICY", policy)
        results.append(fit(x, y).to_dict())
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("kind", ["groups", "series"])
def test_rows_are_not_taken_to_have_changed_when_the_kernels_arrive(monkeypatch, rng, kind):
    x = np.tile(rng.normal(size=35), 20)
    y = x / 3 if kind == "groups" else np.repeat(x[:35] / 3, 20)  # Only exact sums see this rss.
    monkeypatch.setattr("leastline.kernels._POLICY", "never")
    kept, changed = FITS[kind](x, y), FITS[kind](x, y)
    monkeypatch.setattr("leastline.kernels._POLICY", "always")
    assert np.abs(kept.residuals).max() < 1e-15
    y[3] += 1e-9
    with pytest.raises(ll.InputError):
        _ = changed.residuals
