"""The options that say what line to fit, and how to show it."""

import sys
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

import typer

import leastline as ll
from leastline.errors import InputError
from leastline.messages import Lang, Message, Phrase, fitting, inputs, locale_language
from leastline.messages import cli as say
from leastline.messages.text import quoted

_model = partial(typer.Option, rich_help_panel="The line")
output_option = partial(typer.Option, rich_help_panel="Output")

Format = Literal["text", "json", "csv"]
ThroughOrigin = Annotated[bool, _model("--through-origin", help="Hold the intercept at 0.")]
PerOption = Annotated[
    ll.Per | None, _model("--per", help="The slope's unit of time, where x is a date. Else day.")
]


def check_per(per: ll.Per | None, x_kind: str) -> None:
    """Refuse `--per` for plain numbers. The fit cannot tell `--per day` from its own default."""
    if per is not None and x_kind == "number":
        raise InputError(inputs.PER_NEEDS_TIME(per=per))


def check_share(option: str, value: float, example: float = 0.95) -> None:
    """Refuse a probability out of range, before any file is read."""
    if not 0 < value < 1:
        raise InputError(fitting.BAD_LEVEL(argument=option, value=quoted(value), example=example))


def typed_number(text: str, option: str) -> Decimal | Fraction:
    """A decimal or a fraction, in half-width or full-width characters."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    try:
        number = Fraction(plain) if "/" in plain else Decimal(plain)
        if isinstance(number, Decimal) and not number.is_finite():
            raise ValueError
        return number
    except (ValueError, ArithmeticError):
        raise InputError(say.NOT_A_NUMBER(option=option, value=quoted(text))) from None


@dataclass(frozen=True)
class Model:
    """Each field is the keyword of `ll.fit` that has its name."""

    through_origin: ThroughOrigin = False
    weights: Annotated[
        str | None,
        _model(metavar="COL", help="Relative weights: a column, or 1/x, 1/x^2, 1/y or 1/y^2."),
    ] = None
    sigma: Annotated[
        str | None, _model(metavar="COL", help="A column of known standard deviations of y.")
    ] = None
    per: PerOption = None
    missing: Annotated[ll.Missing, _model(help="Drop or refuse rows that lack a value.")] = "drop"
    stderr: Annotated[ll.Stderr, _model(help="The kind of standard errors.")] = "classical"
    lags: Annotated[int | None, _model(min=0, help="Lags for --stderr newey-west.")] = None
    log: Annotated[
        ll.Log | None, _model(help="Fit logarithms: y is exponential, xy a power law.")
    ] = None


@dataclass(frozen=True)
class Display:
    lang: Annotated[Lang | None, output_option(help="By default, the locale's language.")] = None
    level: Annotated[float, output_option(help="The coverage of intervals.")] = 0.95
    digits: Annotated[
        int, output_option(min=1, max=17, help="Significant digits of each uncertainty.")
    ] = 2

    def __post_init__(self) -> None:
        check_share("--level", self.level)

    @property
    def language(self) -> Lang:
        return self.lang or locale_language()

    def note(self, words: Message | Phrase) -> None:
        """Tell the user something that is not the result."""
        phrase = words() if isinstance(words, Message) else words
        print(f"leastline: {phrase.say(self.language, flags=True)}", file=sys.stderr)
