"""Standard errors that allow for unequal spread or for autocorrelation: a second pass."""

from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Floats, Pair
from leastline.inputs.options import Stderr, check_choice, check_count
from leastline.inputs.points import Piece
from leastline.kernels import or_empty, read_only
from leastline.messages import fitting as say
from leastline.results.inference import Spread

_LEVERAGE_POWER = {"hc2": 1, "hc3": 2}
_MOST_LAGS = 2**53


@dataclass(frozen=True)
class Method:
    """A choice of standard errors."""

    stderr: Stderr = "classical"
    lags: int | None = None

    def __post_init__(self) -> None:
        check_choice("stderr", self.stderr, get_args(Stderr))
        if self.lags is not None:
            check_count("lags", self.lags, 0)
            if self.stderr != "newey-west":
                raise InputError(say.LAGS_WITHOUT_NEWEY_WEST())

    @property
    def serial(self) -> bool:
        """Whether the order of the rows matters."""
        return self.stderr in ("newey-west", "ar1")

    def check_rows(self, repeatable: bool) -> None:
        """Refuse rows that cannot be read again, if these errors need a second pass."""
        if self.stderr != "classical" and not repeatable:
            raise InputError(say.NEEDS_SECOND_PASS(stderr=self.stderr))

    def lags_for(self, n: Any) -> Any:
        """The lags to use for n rows: by default ⌊4 (n/100)^(2/9)⌋, after Newey and West (1994)."""
        if self.stderr == "newey-west" and self.lags is None:
            return np.floor(4 * (np.asarray(n) / 100) ** (2 / 9) + 1e-9).astype(np.int64)
        return np.full(np.shape(n), min(self.lags or 0, _MOST_LAGS), np.int64)


CLASSICAL = Method()


class Series(NamedTuple):
    """Fitted lines, with what the second pass needs of each. Every field has one entry a line."""

    lines: Floats  # As `kernels.heights` takes them, for x in stored units.
    centre_unit: Floats  # 1/√Σw, or 0 through the origin.
    slope_unit: Floats  # 1/√Sxx, for x in stored units.
    residual_std: Floats
    n: Any
    dof: Any


def second_pass(method: Method, piece: Piece, ends: Any, series: Series) -> Floats:
    """The sums of `kernels.sandwich`, for lines whose rows follow one another in `piece`."""
    from leastline.kernels.sandwich import sandwich

    with np.errstate(all="ignore"):
        scale = np.where(series.residual_std > 0, 1 / series.residual_std, 0.0)
    table = np.column_stack([series.lines, series.centre_unit, series.slope_unit, scale])
    x, y, w = piece
    weights = w and (w[0] if w[1] is None else read_only(w[0] + w[1]))
    sums = np.empty((4, len(table)))
    if len(table):
        columns = x[0], or_empty(x[1]), y[0], or_empty(y[1]), or_empty(weights)
        power = _LEVERAGE_POWER.get(method.stderr, 0)
        sandwich(
            *columns, ends, np.ascontiguousarray(table), method.lags_for(series.n), power, sums
        )
    return sums


def robust_spread(method: Method, sums: Floats, series: Series, x_unit: float) -> Spread:
    """The spread that the second pass found. One stored unit of x is `x_unit` of the fit's."""
    pp, pq, qq, autocorrelation = sums
    n, dof = series.n, series.dof
    with np.errstate(all="ignore"):
        if method.stderr == "ar1":
            # n (1 − r) / (1 + r) independent rows (Santer et al. 2000), and never more than n.
            r = np.maximum(autocorrelation, 0)
            effective = n * (1 - r) / (1 + r) - (n - dof)
            effective = np.where(effective > 0, effective, np.nan)
            pp, pq, qq, dof = dof / effective, 0 * pq, dof / effective, effective
        elif method.stderr == "hc1":
            pp, pq, qq = pp * n / dof, pq * n / dof, qq * n / dof
        correlation = np.clip(np.where(pp * qq > 0, pq / np.sqrt(pp * qq), 0.0), -1, 1)
        slope = series.residual_std * np.sqrt(qq) * series.slope_unit / x_unit
        return Spread(
            slope, series.residual_std * np.sqrt(pp) * series.centre_unit, correlation, dof
        )


def time_order(x: Pair) -> Any:
    """The stable order that sorts times along their last axis, or None if they are sorted."""
    high, low = x
    # Many nanoseconds share one `high`, so `low` breaks its ties.
    steps = np.diff(high) if low is None else np.diff(high) + np.diff(low)
    if (steps >= 0).all():
        return None
    return np.argsort(high, kind="stable") if low is None else np.lexsort((low, high))


def reordered(piece: Piece, order: Any) -> Piece:
    """The rows of a piece in this order; None leaves them as they are."""

    def take(pair: Any) -> Any:
        return pair and tuple(part if part is None else read_only(part[order]) for part in pair)

    return piece if order is None else (take(piece[0]), take(piece[1]), take(piece[2]))
