"""`leastline explain`."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.options import Display, Model, Plotting, typed_number
from leastline.cli.reading import Source, after_fitting
from leastline.errors import InputError, NoLineError
from leastline.messages import derivation as say
from leastline.messages.text import quoted

Format = Literal["text", "markdown", "latex"]


def explain(
    source: Source,
    model: Model,
    display: Display,
    plotting: Plotting,
    method: ll.Route = "both",
    format: Format = "text",
    tried: Annotated[str | None, Option(("--try",))] = None,
    derive: list[str] | None = None,
    *,
    short: bool = False,
) -> None:
    """Show how the line follows from the data, step by step."""
    guess = None if tried is None else _numbers(tried)

    def written(outcome: ll.Fit | NoLineError) -> str:
        working = ll.explain(
            outcome,
            method,
            display.lang,
            short=short,
            derive=derive or (),
            guess=guess,
            digits=display.digits,
        )
        if format == "text":
            return str(working)
        return working.markdown() if format == "markdown" else working.latex()

    y = source.only_y("explain")
    with source.opened(display) as data:
        plotting.check(data.paths)
        try:
            fit = ll.fit(source.x, y, data=data, **model.keywords)
        except NoLineError as error:
            print(written(error))
            raise
        after_fitting(fit, data, model, display)
        text = written(fit)
        plotting.save([fit], display)
        print(text)


def _numbers(typed: str) -> list[Decimal | Fraction]:
    """Decimals or fractions with commas between, in half-width or full-width characters."""
    try:
        return [typed_number(part, "--try") for part in re.split("[,，]", typed)]
    except InputError:
        raise InputError(say.BAD_GUESS(value=quoted(typed))) from None
