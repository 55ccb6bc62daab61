"""What a type checker sees of the results. mypy checks this file; nothing runs it."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import leastline as ll

Floats = NDArray[np.float64]


def one_line(fit: ll.Fit) -> None:
    assert_type(fit.sums, ll.Sums)
    assert_type(fit.sums.fit(), ll.Fit)
    assert_type(fit.pvalue, float)
    assert_type(fit.predict(2), float)
    assert_type(fit.predict("2030-01-01"), float)
    assert_type(fit.predict([1, 2]), Floats)
    assert_type(fit.conf_int().slope.low, float)
    assert_type(fit.confidence_band(2.0).low, float)
    assert_type(fit.prediction_band(np.arange(3.0)).high, Floats)
    fit.inverse(2.0).x.is_integer()
    fit.inverse(2.0).x.tolist()  # type: ignore[union-attr]
    fit.inverse([2.0]).x.tolist()


def many_lines(fits: ll.Fits) -> None:
    assert_type(fits.pvalue, Floats)
    assert_type(fits.predict(2), Floats)
    assert_type(fits.confidence_band(2).low, Floats)
