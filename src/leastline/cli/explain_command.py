"""`leastline explain`."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

import leastline as ll
from leastline.cli.options import Display, Model, output_option, typed_number
from leastline.cli.plotting import Plotting
from leastline.cli.questions import Derive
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
    method: Annotated[
        ll.Route, output_option(help="By partial derivatives, by completing the square, or both.")
    ] = "both",
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    tried: Annotated[
        str | None,
        output_option("--try", metavar="SLOPE,INTERCEPT", help="Compare your own line too."),
    ] = None,
    derive: Derive = None,
) -> None:
    """Show how the line follows from the data, step by step."""
    guess = None if tried is None else _numbers(tried)

    def written(outcome: ll.Fit | NoLineError) -> str:
        working = ll.explain(
            outcome, method, display.lang, derive=derive or (), guess=guess, digits=display.digits
        )
        if format == "text":
            return str(working)
        return working.markdown() if format == "markdown" else working.latex()

    with source.opened(display) as data:
        plotting.check(data.paths)
        try:
            fit = ll.fit(source.x, source.y, data=data, **vars(model))
        except NoLineError as error:
            print(written(error))
            raise
        after_fitting(fit, data, model, display)
        text = written(fit)
        plotting.save(fit, display)
        print(text)


def _numbers(typed: str) -> list[Decimal | Fraction]:
    """Decimals or fractions with commas between, in half-width or full-width characters."""
    try:
        return [typed_number(part, "--try") for part in re.split("[,，]", typed)]
    except InputError:
        raise InputError(say.BAD_GUESS(value=quoted(typed))) from None
