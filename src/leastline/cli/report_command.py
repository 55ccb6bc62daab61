"""`leastline report`."""

from typing import Annotated

from leastline.cli.options import Display, Model, check_per, output_option
from leastline.cli.output import write
from leastline.cli.reading import Source, fitted
from leastline.present.choices import check_name


def report(
    source: Source,
    model: Model,
    display: Display,
    output: Annotated[
        str, output_option("-o", "--output", metavar="FILE", help="The HTML file; - to print it.")
    ],
    *,
    diagnose: Annotated[
        bool, output_option("--diagnose", help="Check the residuals even of over a million rows.")
    ] = False,
) -> None:
    """Write one HTML file with the result, plots, a line to move, and the working."""
    check_name(output, "HTML")
    source.check_output(output)
    with fitted(source, model, display, needs_rows=True) as fit:
        from leastline.present.report import page_of

        check_per(model.given_per, fit.x_kind)
        page = page_of(fit, display.language, display.level, display.digits, diagnose=diagnose)
        write([page.encode()], output)
