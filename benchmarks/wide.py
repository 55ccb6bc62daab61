"""Wide frames and cubes, from the user's own object to the one that they want back."""

import numbagg
import numpy as np
import pandas as pd
import xarray as xr

import leastline as ll
from benchmarks.harness import compare, wanted

rng = np.random.default_rng(5)


def betas(title, days, stocks, target):
    index = pd.date_range("2015-01-01", periods=days, freq="B")
    market = pd.Series(rng.normal(0, 0.01, days), index)
    noise = rng.normal(0, 0.02, (days, stocks))
    returns = pd.DataFrame(noise, index).add_prefix("s").add(market, axis=0)

    def from_covariance():
        return returns.rolling(60).cov(market).div(market.rolling(60).var(), axis=0)

    def from_means():
        mean = market.rolling(60).mean()
        products = returns.mul(market, axis=0).rolling(60).mean()
        covariance = products - returns.rolling(60).mean().mul(mean, axis=0)
        return covariance.div(market.rolling(60).var(ddof=0), axis=0)

    def with_numbagg():
        x, y = market.to_numpy(), returns.to_numpy().T
        slopes = numbagg.move_cov(x, y, window=60) / numbagg.move_var(x, window=60)
        return pd.DataFrame(slopes.T, index, returns.columns)

    def ours():
        return pd.DataFrame(ll.fit_rolling(market, returns, 60).slope, index, returns.columns)

    peers = {"pandas cov": (from_covariance, target), "pandas means": (from_means, target)}
    peers["numbagg"] = with_numbagg, 1
    for peer, _ in peers.values():
        np.testing.assert_allclose(ours(), peer(), atol=1e-9)
    compare(title, ours, peers)


def detrended(title, shape, target, *, calendar="standard", land=0.0):
    time = xr.date_range("1980", periods=shape[0], freq="MS", calendar=calendar)
    values = rng.normal(288, 1, shape)
    values[:, rng.random(shape[1:]) < land] = np.nan
    cube = xr.DataArray(values, {"time": time}, ("time", "lat", "lon"))

    def with_xarray():
        # Whole series are missing or not, so the slow path that skips gaps is not needed.
        line = cube.polyfit("time", 1, skipna=False).polyfit_coefficients
        return cube - xr.polyval(cube.time, line)

    def with_numpy():
        days, y = (time - time[0]).days.to_numpy(float), values.reshape(len(time), -1)
        dx, left = days - days.mean(), y - y.mean(axis=0)
        left -= np.outer(dx, dx @ y / (dx @ dx))
        return cube.copy(deep=False, data=left.reshape(shape))

    def ours():
        return ll.fit_along(None, cube, dim="time").residuals

    peers = {"xarray": (with_xarray, target), "NumPy": (with_numpy, 1)}
    for peer, _ in peers.values():
        np.testing.assert_allclose(ours()[:, 0], peer()[:, 0], atol=1e-9)
    compare(title, ours, peers, 3)


def run():
    for days, stocks, target in (2520, 500, 2), (250, 5, 1):
        if wanted(title := f"rolling betas, {days:,} days × {stocks} columns"):
            betas(title, days, stocks, target)
    if wanted(title := "detrended cube, 480 × 144 × 192"):
        detrended(title, (480, 144, 192), 2)
    if wanted(title := "detrended cube, 480 × 144 × 192, noleap, 30% land"):
        detrended(title, (480, 144, 192), 2, calendar="noleap", land=0.3)
    if wanted(title := "detrended cube, 120 × 4 × 5, noleap"):
        detrended(title, (120, 4, 5), 1, calendar="noleap")
