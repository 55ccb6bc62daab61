"""The options that say what line to fit, and how to show it."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import leastline as ll
from leastline.cli.arguments import Option
from leastline.errors import InputError
from leastline.messages import Lang, Message, Phrase, cells, fitting, inputs, locale_language
from leastline.messages import cli as say
from leastline.messages.text import quoted

Format = Literal["text", "json", "csv"]
STDOUT = "-"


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
    try:
        return ll.read_number(text)
    except InputError as error:
        raise InputError(cells.IN_OPTION(option=option, problem=error.phrase)) from None


@dataclass(frozen=True)
class Model:
    """Each field but the labels is the keyword of `ll.fit` that has its name."""

    through_origin: bool = False
    weights: str | None = None
    sigma: str | None = None
    per: ll.Per | None = None
    missing: ll.Missing = "drop"
    stderr: ll.Stderr = "classical"
    lags: Annotated[int | None, Option(min=0)] = None
    log: ll.Log | None = None
    where: str | None = None
    x_label: str | None = None
    y_label: str | None = None

    @property
    def keywords(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if not name.endswith("_label")}
        return own | {"labels": (self.x_label, self.y_label)}


@dataclass(frozen=True)
class Display:
    lang: Lang | None = None
    level: float = 0.95
    digits: Annotated[int, Option(min=1, max=17)] = 2

    def __post_init__(self) -> None:
        check_share("--level", self.level)

    @property
    def language(self) -> Lang:
        return self.lang or locale_language()

    def note(self, words: Message | Phrase) -> None:
        """Tell the user something that is not the result."""
        phrase = words() if isinstance(words, Message) else words
        print(f"leastline: {phrase.say(self.language, flags=True)}", file=sys.stderr)


@dataclass(frozen=True)
class Plotting:
    plot: Path | None = None
    plot_kind: ll.PlotKind = "fit"

    def check(self, inputs: Sequence[str]) -> None:
        """Refuse a file that should not be written, before any data is read."""
        if self.plot is not None:
            ll.Output(self.plot, "image", inputs)
        elif self.plot_kind != "fit":
            raise InputError(say.KIND_NEEDS_PLOT())

    def save(self, fits: Sequence[ll.Fit | ll.Fits], display: Display) -> None:
        """Write the plot, if one was asked for."""
        if self.plot is not None:
            ll.save_plot(
                fits, self.plot, self.plot_kind, display.lang, display.level, display.digits
            )
