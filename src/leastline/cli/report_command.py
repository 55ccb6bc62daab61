"""`leastline report`."""

from typing import Annotated

import leastline as ll
from leastline.cli.options import Display, Model, output_option
from leastline.cli.questions import Derive
from leastline.cli.reading import Source, after_fitting


def report(
    source: Source,
    model: Model,
    display: Display,
    output: Annotated[
        str, output_option("-o", "--output", metavar="FILE", help="The HTML file; - to print it.")
    ],
    *,
    derive: Derive = None,
    diagnose: Annotated[
        bool, output_option("--diagnose", help="Check the residuals even of over a million rows.")
    ] = False,
) -> None:
    """Write one HTML file with the result, plots, a line to move, and the working."""
    with source.opened(display) as data:
        ll.Output(output, "HTML", data.paths)
        fit = ll.fit(source.x, source.y, data=data, **vars(model))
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
