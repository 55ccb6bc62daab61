"""`leastline rolling`."""

import unicodedata
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.line_output import print_lines
from leastline.cli.options import Display, Format, Model
from leastline.cli.plotting import Plotting
from leastline.cli.questions import Answers
from leastline.cli.reading import Source, after_fitting
from leastline.errors import InputError
from leastline.messages import fitting, inputs
from leastline.messages.text import quoted


def rolling(
    source: Source,
    window: str,
    model: Model,
    display: Display,
    min_points: Annotated[int, Option(min=1)] = 2,
    by: list[str] | None = None,
    on: str | None = None,
    format: Format = "text",
    plot: Path | None = None,
) -> None:
    """Fit a line to the window that ends at each row."""
    if model.stderr != "classical":
        given = quoted(model.stderr)
        raise InputError(inputs.NOT_A_CHOICE(argument="--stderr", value=given, choices="classical"))
    if model.lags is not None:
        raise InputError(fitting.LAGS_WITHOUT_NEWEY_WEST())
    options = {k: v for k, v in model.keywords.items() if k not in ("stderr", "lags")}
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
