"""`leastline report`."""

from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.options import Display, Model
from leastline.cli.reading import Source, after_fitting


def report(
    source: Source,
    model: Model,
    display: Display,
    output: Annotated[str, Option(("-o", "--output"))],
    *,
    derive: list[str] | None = None,
    diagnose: bool = False,
) -> None:
    """Write one HTML file with the result, plots, a line to move, and the working."""
    y = source.only_y("report")
    with source.opened(display) as data:
        ll.Output(output, "HTML", data.paths)
        fit = ll.fit(source.x, y, data=data, **model.keywords)
        after_fitting(fit, data, model, display)
        level, digits = display.level, display.digits
        ll.report(
            fit,
            output,
            lang=display.lang,
            level=level,
            digits=digits,
            diagnose=diagnose,
            derive=derive or (),
        )
