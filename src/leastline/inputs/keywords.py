"""What the public functions' keywords may be, and the checks that they share."""

from numbers import Integral, Real
from typing import Literal

from leastline.errors import InputError
from leastline.messages import Lang, fitting, inputs, locale_language
from leastline.messages.text import quoted

Missing = Literal["drop", "raise"]
Log = Literal["x", "y", "xy"]
Weighting = Literal["weights", "sigma"]
Stderr = Literal["classical", "hc0", "hc1", "hc2", "hc3", "newey-west", "ar1"]
Route = Literal["both", "calculus", "square"]
PlotKind = Literal["fit", "residuals", "squares", "loss", "qq", "influence"]

SERIAL = ("newey-west", "ar1")  # The standard errors for which the order of the rows matters.


def check_choice(argument: str, value: object, choices: tuple[str | None, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        names = ", ".join(map(str, choices))
        raise InputError(inputs.NOT_A_CHOICE(argument=argument, value=quoted(value), choices=names))


def check_level(argument: str, value: object, example: float = 0.95) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise InputError(fitting.BAD_LEVEL(argument=argument, value=quoted(value), example=example))


def check_count(argument: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(fitting.BAD_COUNT(argument=argument, value=quoted(value), least=least))


def language(lang: Lang | None) -> Lang:
    """The language asked for, or the locale's."""
    check_choice("lang", lang, ("en", "ja", None))
    return lang or locale_language()
