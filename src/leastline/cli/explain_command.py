"""`leastline explain`."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Literal

from leastline.cli.options import Display, Model, check_per, output_option, typed_number
from leastline.cli.plotting import Plotting
from leastline.cli.reading import Source, opened
from leastline.errors import InputError, NoLineError
from leastline.fitting.sums import Sums
from leastline.inputs.points import concatenated
from leastline.messages import derivation as say
from leastline.messages.text import quoted
from leastline.present.choices import Route

if TYPE_CHECKING:
    from leastline.present.derivation.sheet import Sheet

Format = Literal["text", "markdown", "latex"]


def explain(
    source: Source,
    model: Model,
    display: Display,
    plotting: Plotting,
    method: Annotated[
        Route, output_option(help="By partial derivatives, by completing the square, or both.")
    ] = "both",
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    tried: Annotated[
        str | None,
        output_option("--try", metavar="SLOPE,INTERCEPT", help="Compare your own line too."),
    ] = None,
) -> None:
    """Show how the line follows from the data, step by step."""
    from leastline.present.derivation.sheet import of_fit, without_line
    from leastline.present.explain import explain_sheet

    guess = None if tried is None else _numbers(tried)
    plotting.check(source)

    def written(sheet: "Sheet") -> str:
        working = explain_sheet(sheet, method, display.lang, guess, display.digits)
        if format == "text":
            return str(working)
        return working.markdown() if format == "markdown" else working.latex()

    with opened(source, model, display, needs_rows=True) as table:
        try:
            fit = table.fit(model)
        except NoLineError:
            points = concatenated([points for points, _ in table.request.batches()])
            if (sums := Sums.of_points(points)).n:
                print(
                    written(
                        without_line(sums, model.per, points, through_origin=model.through_origin)
                    )
                )
            raise
        check_per(model.given_per, fit.x_kind)
        for sheet in table.sheets:
            display.note(sheet)
        text = written(of_fit(fit))
        plotting.save(fit, display)
        print(text)


def _numbers(typed: str) -> list[Decimal | Fraction]:
    """Decimals or fractions with commas between, in half-width or full-width characters."""
    try:
        return [typed_number(part, "--try") for part in re.split("[,，]", typed)]
    except InputError:
        raise InputError(say.BAD_GUESS(value=quoted(typed))) from None
