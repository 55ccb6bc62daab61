"""The units of quantities are converted or refused."""

import astropy.units as u
import numpy as np
import pint
import pytest
import xarray as xr
from astropy.table import Column, QTable, Table

import leastline as ll

PINT = pint.UnitRegistry()
X, Y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 5])  # y = 1.1x + 1, and Sxx = 5.
WAYS = {
    "fit": ll.fit,
    "sums": lambda x, y, **more: ll.Sums.of(x, y, **more).fit(),
    "groups": lambda x, y, **more: ll.fit_groups(x, y, [0] * 4, **more),
    "rolling": lambda x, y, **more: ll.fit_rolling(x, y, 4, **more),
    "along": lambda x, y, **more: ll.fit_along(x, y[:, None], **more),
}
each_way = pytest.mark.parametrize("fit", WAYS.values(), ids=WAYS)


@pytest.fixture(params=[u.Quantity, PINT.Quantity], ids=["astropy", "pint"])
def q(request):
    return request.param


def last(values):
    return np.ravel(values)[-1]


@each_way
def test_new_values_are_converted(q, fit):
    line = fit(q(X, "m"), q(Y, "s"))
    assert last(line.predict(q(300, "cm"))) == last(line.predict(3)) == pytest.approx(4.3)
    assert last(line.inverse(q([4300], "ms")).x) == pytest.approx(3)
    assert last(fit(q(X, "m"), np.log(X), log="x").predict(q(100 * np.e, "cm"))) == pytest.approx(1)


@each_way
@pytest.mark.parametrize("sigma", [500, [500] * 4])
def test_sigma_is_converted_to_the_unit_of_y(q, fit, sigma):
    line = fit(X, q(Y, "s"), sigma=q(sigma, "ms"))
    assert last(line.slope_stderr) == pytest.approx(0.5 / 5**0.5)
    high = last(line.prediction_band(2.5, sigma=q(500, "ms")).high)
    assert high == pytest.approx(3.75 + 1.959964 * 0.5 * 1.25**0.5)


@each_way
def test_a_new_weight_is_converted(q, fit):
    line, plain = fit(X, Y, weights=q(X, "1/m")), ll.fit(X, Y, weights=X)
    high = last(line.prediction_band(1, weights=q(0.02, "1/cm")).high)
    assert high == pytest.approx(plain.prediction_band(1, weights=2).high)


@each_way
def test_what_cannot_be_converted_is_refused(q, fit):
    with pytest.raises(ll.InputError, match="cannot be converted"):
        fit(q(X, "m"), Y).predict(q(3, "s"))
    with pytest.raises(ll.InputError, match="cannot be converted"):
        fit(X, q(Y, "s"), sigma=q(1, "m"))
    with pytest.raises(ll.InputError, match="no unit"):
        fit(X, Y).predict(q(3, "m"))
    with pytest.raises(ll.InputError, match="no unit"):
        fit(X, Y, sigma=q(X, "ms"))


def test_one_library_s_quantity_is_refused_by_the_other():
    for mine, theirs in (u.Quantity, PINT.Quantity), (PINT.Quantity, u.Quantity):
        with pytest.raises(ll.InputError):
            ll.fit(mine(X, "m"), Y).predict(theirs(3, "cm"))


def test_a_temperature_has_an_offset_and_its_sigma_has_none():
    line = ll.fit(X, PINT.Quantity(Y, "degC"), sigma=PINT.Quantity(0.5, "K"))
    assert line.slope_stderr == pytest.approx(0.5 / 5**0.5)
    assert line.inverse(PINT.Quantity(277.45, "K"), sigma=0.5).x == pytest.approx(3)


@pytest.mark.parametrize("table", [Table, QTable])
def test_the_columns_of_a_table_keep_their_units(table):
    line = ll.fit("a", "b", data=table({"a": X * u.m, "b": Y * u.s}))
    assert line.predict(300 * u.cm) == pytest.approx(4.3)
    assert "1.10 ± 0.26 s/m" in line.summary("en")
    assert len(line.residuals) == 4


def test_a_quantity_inside_a_data_array_keeps_its_unit():
    x, y = (xr.DataArray(PINT.Quantity(v, unit), dims="t") for v, unit in ((X, "m"), (Y, "s")))
    for line in ll.fit(x, y), ll.fit_along(x, y):
        assert line.predict(PINT.Quantity(300, "cm")) == pytest.approx(4.3)


def test_sums_in_different_units_do_not_mix(q):
    metres = ll.Sums.of(q(X, "m"), Y)
    assert (metres + metres).fit().predict(q(300, "cm")) == pytest.approx(4.3)
    for other in ll.Sums.of(q(X, "cm"), Y), ll.Sums.of(X, Y):
        assert other != metres
        with pytest.raises(ll.InputError, match="different units"):
            metres + other
    with pytest.raises(ll.InputError, match="hold no units"):
        metres.to_json()


def test_a_list_of_quantities_is_refused(q):
    with pytest.raises(ll.InputError):
        ll.fit([q(1, "m"), q(1, "cm")], [1, 2])
    with pytest.raises(ll.InputError, match="list of quantities"):
        ll.fit_along(X, [q(Y, "s"), q(Y, "ms")], axis=1)


def test_a_pure_number_is_converted_too(q):
    assert ll.fit(q(X, "percent"), Y).predict(q(0.03, "")) == pytest.approx(4.3)
    assert ll.fit(X, Y).predict(q(3, "")) == pytest.approx(4.3)


def test_magnitudes_and_units_that_astropy_does_not_know_are_fitted():
    line = ll.fit(Column(X, unit="plates"), Y * u.ABmag, sigma=500 * u.mmag)
    assert (line.slope, line.slope_stderr) == pytest.approx((1.1, 0.5 / 5**0.5))


def test_units_inside_the_chunks_of_a_dask_array_are_honoured(q):
    x, y, sigma = (
        xr.DataArray(q(values, unit), dims="t").chunk(t=2)
        for values, unit in ((X, "m"), (Y, "s"), (np.full(4, 500.0), "ms"))
    )
    for line in (
        ll.fit_along(x, y, sigma=sigma),
        ll.fit_along(x.data, y.data, sigma=q(500, "ms")),
        ll.fit(x, y, sigma=sigma),
        ll.fit(x.data, y.data, sigma=sigma.data),
        ll.fit(x.data, y.data, sigma=q(500, "ms")),
        ll.fit_groups(x.data, y.data, [0] * 4, sigma=sigma.data),
    ):
        assert last(np.asarray(line.slope_stderr)) == pytest.approx(0.5 / 5**0.5)
        assert last(np.asarray(line.predict(q(300, "cm")))) == pytest.approx(4.3)


def test_a_table_of_answers_takes_one_quantity(q):
    (answer,) = ll.tabulate(ll.fit(q(X, "m"), Y), "predict", q(300.0, "cm")).records()
    assert answer["y"] == [pytest.approx(4.3)]
