"""The textbook two-pass formulas in `Fraction`s. Nothing here comes from leastline."""

import math
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np


def fractions(values):
    values = values.tolist() if isinstance(values, np.ndarray) else values
    return [Fraction(value) for value in values]


def nearest(value):
    if value is None:
        return math.nan
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def nearest_root(value):
    if value is None:
        return math.nan
    context = Context(prec=60)
    return float(context.sqrt(context.divide(Decimal(value.numerator), value.denominator)))


def exact_line(x, y, w=None, through_origin=False):
    """The exact values as a dict, or None if there is no line."""
    w = [1] * len(x) if w is None else w
    rows = [row for row in zip(*map(fractions, (x, y, w)), strict=True) if row[2]]
    total = sum(w for _, _, w in rows)
    if not rows:
        return None
    mean_x = 0 if through_origin else sum(w * x for x, _, w in rows) / total
    mean_y = 0 if through_origin else sum(w * y for _, y, w in rows) / total
    sxx = sum(w * (x - mean_x) ** 2 for x, _, w in rows)
    if not sxx:
        return None
    syy = sum(w * (y - mean_y) ** 2 for _, y, w in rows)
    slope = sum(w * (x - mean_x) * (y - mean_y) for x, y, w in rows) / sxx
    intercept = mean_y - slope * mean_x
    rss = sum(w * (y - slope * x - intercept) ** 2 for x, y, w in rows)
    dof = len(rows) - (1 if through_origin else 2)
    variance = rss / dof if dof else None
    leverage = 0 if through_origin else 1 / total + mean_x**2 / sxx
    return {
        "n": len(rows),
        "slope": slope,
        "intercept": intercept,
        "rss": rss,
        "r2": 1 - rss / syy if syy else None,
        "variance": variance,
        "slope_variance": None if variance is None else variance / sxx,
        "intercept_variance": None if variance is None else variance * leverage,
        "mean_x": mean_x,
        "mean_y": mean_y,
        "sxx": sxx,
        "syy": syy,
    }


def same(a, b):
    """Equal, where NaN equals NaN."""
    return a == b or (a != a and b != b)
