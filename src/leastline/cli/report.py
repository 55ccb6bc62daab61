"""`leastline report`."""

from pathlib import Path
from typing import Annotated

from leastline.cli.options import Display, Model, output_option
from leastline.cli.reading import Source, fitted


def report(
    source: Source,
    model: Model,
    display: Display,
    output: Annotated[
        Path, output_option("-o", "--output", metavar="FILE", help="The HTML file to write.")
    ],
    diagnose: Annotated[
        bool, output_option("--diagnose", help="Check the residuals even of over a million rows.")
    ] = False,
) -> None:
    """Write one HTML file with the result, plots, a line to move, and the working."""
    source.check_output(output)
    with fitted(source, model, display, needs_rows=True) as fit:
        from leastline.present.report import report as write

        level, digits = display.level, display.digits
        write(fit, output, lang=display.lang, level=level, digits=digits, diagnose=diagnose)
