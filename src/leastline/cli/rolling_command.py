"""`leastline rolling`."""

import unicodedata
from pathlib import Path
from typing import Annotated

import typer

import leastline as ll
from leastline.cli.line_output import print_lines
from leastline.cli.options import Display, Format, Model, output_option
from leastline.cli.plotting import Plotting
from leastline.cli.questions import Answers
from leastline.cli.reading import Source, after_fitting
from leastline.errors import InputError
from leastline.messages import fitting, inputs
from leastline.messages.text import quoted


def rolling(
    source: Source,
    window: Annotated[
        str, typer.Option(metavar="N|DURATION", help="Rows, a time such as 30d or 12h, or all.")
    ],
    model: Model,
    display: Display,
    min_points: Annotated[int, typer.Option(min=1, help="The fewest rows for a line.")] = 2,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="Keep windows inside groups. Repeatable."),
    ] = None,
    on: Annotated[
        str | None, typer.Option(metavar="COL", help="The times of the rows, if they are not x.")
    ] = None,
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    plot: Annotated[
        Path | None, output_option(metavar="FILE", help="Also plot the slope: .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Fit a line to the window that ends at each row."""
    if model.stderr != "classical":
        given = quoted(model.stderr)
        raise InputError(inputs.NOT_A_CHOICE(argument="--stderr", value=given, choices="classical"))
    if model.lags is not None:
        raise InputError(fitting.LAGS_WITHOUT_NEWEY_WEST())
    options = {k: v for k, v in vars(model).items() if k not in ("stderr", "lags")}
    typed = unicodedata.normalize("NFKC", window).strip()
    length = (
        None if typed == "all" else int(typed) if typed.isdecimal() and len(typed) < 99 else typed
    )
    plotting = Plotting(plot)
    with source.opened(display, keep_pipe=False) as data:
        plotting.check(data.paths)
        fits = ll.fit_rolling(
            source.x, source.y, length, data=data, min_points=min_points, by=by, on=on, **options
        )
        after_fitting(fits, data, model, display)
    plotting.save(fits, display)
    print_lines(fits, Answers({}), format, display)
