"""`--predict`: the line's y at given x, with its intervals."""

import math
from typing import Any, NamedTuple

from leastline.cli.options import Display
from leastline.messages import cli as say
from leastline.messages.numbers import alongside, percent
from leastline.messages.text import aligned, printable
from leastline.results.fit import Fit

Ends = tuple[float, float]


class Prediction(NamedTuple):
    typed: str
    x: float | str  # A time is in ISO 8601.
    y: float
    confidence_interval: Ends
    prediction_interval: Ends  # NaN for a weighted fit.

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields[1:]}


def predict(fit: Fit, typed: str, x: Any, level: float) -> Prediction:
    """The prediction at `x`, a column of one value."""

    def ends(band: Any) -> Ends:
        return float(band[0][0]), float(band[1][0])

    scatter = (math.nan, math.nan) if fit.weighting else ends(fit.prediction_band(x, level))
    shown = float(x[0]) if fit.x_kind == "number" else x.dt.to_string("iso:strict")[0]
    y = float(fit.predict(x)[0])
    return Prediction(typed, shown, y, ends(fit.confidence_band(x, level)), scatter)


def predictions_text(predictions: list[Prediction], fit: Fit, display: Display) -> str:
    lang, level = display.language, percent(display.level)
    headings = [say.FITTED, say.CONFIDENCE, *([] if fit.weighting else [say.PREDICTION])]
    rows = [["x", *(heading.say(lang, level=level) for heading in headings)]]
    for prediction in predictions:
        low, high = prediction.confidence_interval
        error = (high - low) / 2 / fit.spread.critical(display.level)
        y, *ends = (
            alongside(value, error, display.digits)
            for value in (prediction.y, low, high, *prediction.prediction_interval)
        )
        intervals = [say.FROM_TO.say(lang, low=ends[at], high=ends[at + 1]) for at in (0, 2)]
        rows.append([printable(prediction.typed), y, *intervals][: len(rows[0])])
    footnote = [say.NO_PREDICTION_INTERVAL.say(lang)] if fit.weighting else []
    return "\n".join([*aligned(rows), *footnote])
