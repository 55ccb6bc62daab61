"""Fits of every kind that the working, the plots and the report must get right."""

import numpy as np
import pandas as pd

import leastline as ll

X = np.arange(1, 13)
Y = np.array([3.2, 4.7, 4.8, 3.5, 7.2, 7.4, 6.9, 9.2, 9.7, 10.4, 10.8, 12.3])
SIGMA = np.array([0.1, 0.3, 0.7] * 4)
FAR = 18 * 10**17
NAMES = ["<script>", "50% $x_1$ & y", "[bold]", r"\input{a} `b` *c* | ^~#", "_under"]


def named(x_name, y_name, **options):
    return ll.fit(x_name, y_name, data={x_name: X, y_name: Y}, **options)


def hours(zone=None):
    return pd.date_range("2024-03-01 09:00", periods=12, freq="h", tz=zone)


CASES = {
    "plain": lambda: ll.fit(X, Y),
    "origin": lambda: ll.fit(X, Y, through_origin=True),
    "one point": lambda: ll.fit([2], [3], through_origin=True),
    "weights": lambda: ll.fit(X, Y, weights="1/x"),
    "weighted origin": lambda: ll.fit(X, -Y, weights=X % 3, through_origin=True),
    "sigma": lambda: ll.fit(X, Y, sigma=SIGMA),
    "dates": lambda: ll.fit(pd.date_range("2024-01-01", periods=12, freq="MS"), Y, per="year"),
    "zone": lambda: ll.fit(hours("Asia/Tokyo"), Y, per="hour"),
    "nanoseconds": lambda: ll.fit((FAR + X).astype("M8[ns]"), Y, per="second"),
    "durations": lambda: ll.fit(X.astype("m8[m]"), Y, per="minute"),
    "log x": lambda: ll.fit(X + 20, Y, log="x"),
    "log y": lambda: ll.fit(X, np.exp(Y), log="y"),
    "log xy": lambda: ll.fit(X**2, Y**2, log="xy"),
    "robust, dropped": lambda: ll.fit(X, np.where(X == 3, np.nan, Y), stderr="hc3"),
    "two points": lambda: ll.fit([1, 4], [2, 3]),
    "perfect": lambda: ll.fit([0.1, 0.2, 0.3, 0.4], [0.23, 0.26, 0.29, 0.32]),
    "constant y": lambda: ll.fit(X, np.full(12, 5.0)),
    "far x": lambda: ll.fit(FAR + X, Y),
    "far y": lambda: ll.fit(X, FAR + (10 * Y).astype(int)),
    "huge": lambda: ll.fit(X * 1e300, Y * 1e300),
    "tiny": lambda: ll.fit(X * 1e-300, Y * 1e-300),
    "no rows": lambda: ll.Sums.of(X, Y).fit(),
}
