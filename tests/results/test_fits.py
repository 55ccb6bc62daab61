import re

import numpy as np
import pytest

import leastline as ll


@pytest.mark.parametrize("scale", [1, 1e200, 1e-200])
@pytest.mark.parametrize("options", [{}, {"through_origin": True}, {"sigma": 2.0}])
def test_every_value_is_that_of_fit(rng, scale, options):
    x, y = rng.normal(3, size=(2, 9)) * scale
    fits, fit = ll.fit_groups(x, y, [0] * 9, **options), ll.fit(x, y, **options)
    for name, values in fits.to_dict().items():
        assert values[0] == pytest.approx(getattr(fit, name), rel=1e-12, abs=0), name
    assert np.ravel(fits.conf_int(0.8)) == pytest.approx(np.ravel(fit.conf_int(0.8)))


def test_predictions_use_the_centred_form():
    x = 1_790_000_000 * 10**9 + np.array([0, 10**6, 2 * 10**6 + 3])
    y = [0, 10**6, 2 * 10**6 + 3]
    assert ll.fit_groups(x, y, [0] * 3).predict(x[0] + 7) == pytest.approx([7], abs=1e-9)
    fits = ll.fit_along(x.astype("M8[ns]"), [y], axis=1, per="year")
    assert fits.predict(np.datetime64(1_790_000_001, "s")) == pytest.approx([1e9], abs=1e-6)


def test_bands_and_inverse_are_those_of_fit(rng):
    x, keys = rng.uniform(1, 9, 30), np.arange(30) % 3
    y = x * np.array([2, -1, 0])[keys] + rng.normal(size=30)
    fits = ll.fit_groups((v for v in x), y, keys, weights=1 / x)
    found = fits.inverse(5, replicates=2, weights=0.5)
    for k in range(3):
        fit = ll.fit(x[keys == k], y[keys == k], weights="1/x")
        wanted = fit.inverse(5, replicates=2, weights=0.5)
        assert [v[k] for v in found] == pytest.approx(wanted)
        assert found.extrapolated[k] == wanted.extrapolated == (k > 0)
        assert fits.prediction_band(3, weights=2).low[k] == pytest.approx(
            fit.prediction_band(3, weights=2).low
        )
    assert fit.sums.fit().inverse(5, weights=1).extrapolated is None


def test_predictions_broadcast():
    fits = ll.fit_along([0, 1], [[0, 0, 0], [1, 2, 3]])
    assert fits.predict(np.array([[1], [2]])).tolist() == [[1, 2, 3], [2, 4, 6]]
    with pytest.raises(ll.InputError, match="broadcast"):
        fits.predict([1, 2])


def test_the_repr_is_short_and_safe():
    text = repr(ll.fit_groups([0, 1] * 20, range(40), [f"\x1b{k // 2:02}" for k in range(40)]))
    assert re.search(r"groups +20\n", text)
    assert len(re.findall(r"(?m)^\\x1b\d\d ", text)) == 10
    assert "\x1b" not in text


def test_slopes_do_not_pay_for_p_values(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "leastline.results.inference.lower_tail", lambda *a: calls.append(a) or 0.25
    )
    fits = ll.fit_along(None, [[1], [2], [4]])
    assert (fits.slope.tolist(), fits.n.tolist(), calls) == ([1.5], [3], [])
    assert (fits.pvalue, len(calls)) == (0.5, 1)
