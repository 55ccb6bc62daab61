"""`leastline rolling`."""

import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from leastline.cli.line_output import print_lines
from leastline.cli.options import Display, Format, Model, check_per, output_option
from leastline.cli.plotting import plot_lines
from leastline.cli.questions import Answers
from leastline.cli.reading import Source, opened
from leastline.errors import InputError
from leastline.files.settings import EXACT_ROWS
from leastline.inputs.keywords import check_choice
from leastline.messages import inputs
from leastline.messages import many as say
from leastline.messages.text import quoted
from leastline.present.choices import image_format
from leastline.results.arrangement import Trailing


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
    from leastline.fitting.preparation import in_memory
    from leastline.fitting.rolling import fit_rolling_rows
    from leastline.inputs.window_reach import window_length

    check_choice("--stderr", model.method.stderr, ("classical",))
    if plot is not None:
        image_format(plot)
        source.check_output(plot)
    typed = unicodedata.normalize("NFKC", window).strip()
    length: Any = (
        None if typed == "all" else int(typed) if typed.isdecimal() and len(typed) < 99 else typed
    )
    window_length(length)
    with opened(
        source,
        model,
        display,
        keys=[*(by or ()), *([on] if on else ())],
        needs_rows=model.log is not None,
    ) as table:
        names = table.keys[: len(by or ())]
        try:
            points, keys, times = in_memory(table.request, names or None, on and table.keys[-1])
        except InputError as error:
            if error.phrase.message != inputs.WRONG_TYPE:
                raise
            raise InputError(say.ON_IS_TEXT(column=quoted(on))) from None
        given_x = in_memory(replace(table.request, log=None), None)[0].x if model.log else points.x
        for sheet in table.sheets:
            display.note(sheet)
    check_per(model.given_per, points.x.kind)
    if times is not None and times.kind == "number" and not isinstance(length, str):
        raise InputError(say.ON_IS_TEXT(column=quoted(times.name)))
    settings = length, min_points, model.per, EXACT_ROWS
    fits = fit_rolling_rows(
        table.request, points, keys, times, *settings, through_origin=model.through_origin
    )
    solved = fits._solved
    trailing = Trailing(length, times or given_x, tuple(keys))
    solved.arrangement = replace(solved.arrangement, trailing=trailing)
    if plot is not None:
        plot_lines(fits, plot, display)
    print_lines(fits, Answers({}), format, display)
