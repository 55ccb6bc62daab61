"""The options that say what line to fit, and how to show it."""

import sys
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

import typer

from leastline.errors import InputError
from leastline.inputs.column import Kind
from leastline.inputs.keywords import Log, Missing, Stderr, check_level, language
from leastline.inputs.ticks import Per
from leastline.messages import Lang, Message, Phrase, inputs
from leastline.messages import cli as say
from leastline.messages.text import quoted
from leastline.results.fit_settings import ErrorMethod

_model = partial(typer.Option, rich_help_panel="The line")
output_option = partial(typer.Option, rich_help_panel="Output")

Format = Literal["text", "json", "csv"]
ThroughOrigin = Annotated[bool, _model("--through-origin", help="Hold the intercept at 0.")]
PerOption = Annotated[
    Per | None, _model("--per", help="The slope's unit of time, where x is a date. Else day.")
]


def check_per(per: Per | None, x_kind: Kind) -> None:
    """Refuse `--per` for plain numbers. The fit cannot tell `--per day` from its own default."""
    if per is not None and x_kind == "number":
        raise InputError(inputs.PER_NEEDS_TIME(per=per))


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
    through_origin: ThroughOrigin = False
    weights: Annotated[
        str | None,
        _model(metavar="COL", help="Relative weights: a column, or 1/x, 1/x^2, 1/y or 1/y^2."),
    ] = None
    sigma: Annotated[
        str | None, _model(metavar="COL", help="A column of known standard deviations of y.")
    ] = None
    given_per: PerOption = None
    missing: Annotated[Missing, _model(help="Drop or refuse rows that lack a value.")] = "drop"
    stderr: Annotated[Stderr, _model(help="The kind of standard errors.")] = "classical"
    lags: Annotated[int | None, _model(min=0, help="Lags for --stderr newey-west.")] = None
    log: Annotated[Log | None, _model(help="Fit logarithms: y is exponential, xy a power law.")] = (
        None
    )

    def __post_init__(self) -> None:
        _ = self.method  # Refuses a bad combination before any file is read.

    @property
    def per(self) -> Per:
        return self.given_per or "day"

    @property
    def method(self) -> ErrorMethod:
        return ErrorMethod(self.stderr, self.lags)


@dataclass(frozen=True)
class Display:
    lang: Annotated[Lang | None, output_option(help="By default, the locale's language.")] = None
    level: Annotated[float, output_option(help="The coverage of intervals.")] = 0.95
    digits: Annotated[
        int, output_option(min=1, max=17, help="Significant digits of each uncertainty.")
    ] = 2

    def __post_init__(self) -> None:
        check_level("--level", self.level)

    @property
    def language(self) -> Lang:
        return language(self.lang)

    def note(self, words: Message | Phrase) -> None:
        """Tell the user something that is not the result."""
        print(f"leastline: {words.say(self.language)}", file=sys.stderr)
