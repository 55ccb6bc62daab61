"""Far from 0, the working counts x from the data. These steps say so, and lead back to b."""

from collections.abc import Iterator

from leastline.messages import Phrase
from leastline.messages import derivation as say
from leastline.messages.numbers import significant
from leastline.present.derivation.formula import Equation, Symbol, root
from leastline.present.derivation.quantities import Quantities, Step

_ORIGIN = Symbol("origin", "x", "0")


def announced(q: Quantities, near: Quantities) -> Phrase:
    sheet, zone = near.sheet, near.fit.zone
    dates = sheet.dates([min(sheet.rows, key=lambda row: row.x)])
    start = f"{dates[0]} {zone or ''}".rstrip() if dates else significant(sheet.origin, 40)
    return near.say(
        say.FROM_THE_EARLIEST if dates else say.FROM_THE_LEAST,
        origin=_ORIGIN,
        start=start,
        shift=Equation((near.x, q.x - _ORIGIN)),
        line=Equation((near.y, near.height(near.x))),
    )


def way_back(q: Quantities, near: Quantities) -> Iterator[Step]:
    """Afterwards `q` knows σa and σb, as if the working had been its own."""
    q.values = near.values | q.values | {_ORIGIN: near.sheet.origin, near.b: near.best[near.b]}
    yield q.step(
        q.say(say.THE_WAY_BACK, shift=Equation((near.x, q.x - _ORIGIN))),
        *q.given(_ORIGIN),
        q.calculation(q.b, near.b - q.a * _ORIGIN, holds="at best"),
        q.calculation(q.mean_x, near.mean_x + _ORIGIN),
    )
    if q.fit.stderr == "classical" and (q.fit.dof or q.fit.weighting == "sigma"):
        leverage = root(1 / q.count + q.mean_x**2 / near.sxx)
        error = leverage if q.fit.weighting == "sigma" else q.sigma * leverage
        yield q.step(say.FAR_INTERCEPT_ERROR, q.calculation(q.sigma_b, error))
