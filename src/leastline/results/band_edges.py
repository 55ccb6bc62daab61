"""Where the confidence band's edges reach a given height: the roots of one quadratic."""

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import Floats
from leastline.results.inference import Uncertainty, Values


def run_to_edge(
    slope: Values,
    reach: Uncertainty,
    deviation: Values,
    gap: Values,
    unbounded: NDArray[np.bool_],
    direction: int = 1,
) -> Floats:
    """How far x must go from `deviation` until the band's edge meets a height, or infinity.

    The height is `gap` above the line at the start. `reach` holds the standard errors times t.

    After a run u, the line has risen by au, and the band reaches √((p + su)² + q²) to each side of
    it. Setting (au − gap)² equal to the square of that gives Au² − 2Bu + C = 0 (Fieller, 1954).
    """
    with np.errstate(all="ignore"):
        p = direction * (reach.correlation * reach.centre + reach.slope * deviation)
        q = np.sqrt(1 - reach.correlation**2) * reach.centre
        # In units that keep every square in range.
        tilt = np.maximum(np.abs(slope), reach.slope)
        size = np.maximum(np.maximum(np.abs(p), q), np.abs(gap))
        a, s = direction * slope / tilt, reach.slope / tilt
        p, q, gap = p / size, q / size, gap / size

        leading = np.where(unbounded, -1, 1) * np.abs((a - s) * (a + s))
        middle, constant = a * gap + p * s, gap * gap - p * p - q * q
        # B² − AC, without the terms that cancel.
        larger = middle + np.copysign(np.sqrt((a * p + s * gap) ** 2 + leading * q * q), middle)
        first, second = (np.where(u > 0, u, np.inf) for u in (larger / leading, constant / larger))
        run = np.minimum(first, second) * (size / tilt)  # NaN where the band is undefined.
        # A band of no width here is left at once, unless it widens faster than the line rises.
        return np.where(size == 0, np.where(unbounded, np.inf, 0.0), run)
