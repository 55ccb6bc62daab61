"""Results reach their rows again: each line refits, and residuals keep the shape of y."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import leastline as ll
from leastline.results.fit import solved_line
from leastline.results.fits import solved_lines

X = np.array([1.0, 2, 4, 7, 8, 11, 12, 15])
Y = np.array([2.0, 3, 9, np.nan, 15, 20, 31, 29])
BY = np.array(list("babababa"))


def fitted_and_residuals(fits):
    return fits.fitted, fits.residuals


def test_batches_of_a_stream_give_the_residuals_of_the_whole():
    solved = solved_line(ll.fit("x", "y", data=pl.LazyFrame({"x": X, "y": Y})))
    parts = [solved.residuals_at(rows) for rows in solved.rows.batches()]
    assert_array_equal(np.concatenate(parts), ll.fit(X, Y).residuals)


@pytest.mark.parametrize("options", [{}, {"stderr": "hc3"}, {"weights": "1/x"}, {"log": "y"}])
def test_a_group_is_the_fit_of_its_rows(options):
    frame = pd.DataFrame({"x": X, "y": Y, "k": BY}, index=list("stuvwxyz"))
    fits = ll.fit_groups("x", "y", "k", data=frame, **options)
    fitted, residuals = fitted_and_residuals(fits)
    for line, key in enumerate("ab"):
        alone = ll.fit("x", "y", data=frame[key == BY], **options)
        again = solved_lines(fits).refit(line)
        assert again.to_dict() == alone.to_dict()
        assert again.residuals.equals(alone.residuals)
        assert_allclose(residuals[alone.residuals.index], alone.residuals, atol=1e-13)
        assert_allclose(fitted[alone.fitted.index], alone.fitted, rtol=1e-14)
    assert solved_lines(fits).numbered()[1].tolist() == [1, 0] * 4
    assert_array_equal(solved_lines(fits).extents(), [[2, 1], [15, 12]])


@pytest.mark.parametrize("order", "CF")
def test_a_series_is_the_fit_of_its_values(order):
    values = np.random.default_rng(1).normal(size=(2, 8, 3)).copy(order)
    values[1, 0, 2] = np.nan
    cube = xr.DataArray(values, {"t": X}, ("a", "t", "b"))
    fits = ll.fit_along(None, cube, dim="t")
    fitted, residuals = fitted_and_residuals(fits)
    assert fitted.dims == residuals.dims == cube.dims
    for line, (a, b) in enumerate(np.ndindex(2, 3)):
        alone = ll.fit(X, values[a, :, b])
        assert solved_lines(fits).refit(line).sums == alone.sums
        assert_allclose(residuals[a, :, b], alone.residuals, atol=1e-14)
    assert_array_equal(solved_lines(fits).extents(), [[[1, 1, 1], [1, 1, 2]], np.full((2, 3), 15)])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_the_residuals_of_a_wide_frame_are_such_a_frame(frame):
    residuals = fitted_and_residuals(ll.fit_along(X, frame({"p": Y, "q": X * X})))[1]
    assert isinstance(residuals, frame)
    assert_allclose(residuals["q"], ll.fit(X, X * X).residuals, atol=1e-13)


def test_a_window_is_the_fit_of_its_rows():
    fits = ll.fit_rolling(X, pd.Series(Y, list("stuvwxyz")), 3, by=BY)
    residuals, (low, high) = fitted_and_residuals(fits)[1], solved_lines(fits).extents()
    assert list(residuals.index) == list("stuvwxyz")
    for row in range(4):
        assert np.isnan(residuals.iloc[row])
        with pytest.raises(ll.NoLineError):
            solved_lines(fits).refit(row)
    for row in range(4, 8):
        x, y = X[row - 4 : row + 1 : 2], Y[row - 4 : row + 1 : 2]
        assert solved_lines(fits).refit(row).sums == ll.Sums.of(x, y)
        assert residuals.iloc[row] == pytest.approx(ll.fit(x, y).residuals[-1], abs=1e-13)
        assert (low[row], high[row]) == (x[~np.isnan(y)].min(), x[-1])


@pytest.mark.parametrize("fit", [ll.fit_along, lambda x, y: ll.fit_groups(x, y, BY)])
def test_changed_rows_are_refused(fit):
    y = Y.copy()
    fits = fit(X, y)
    y[0] += 1
    with pytest.raises(ll.InputError, match="changed"):
        solved_lines(fits).refit(0)
