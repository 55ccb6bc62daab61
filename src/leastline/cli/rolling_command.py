"""`leastline rolling`."""

import unicodedata
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.line_output import print_outcomes
from leastline.cli.options import Display, Format, Model, Plotting
from leastline.cli.questions import Outcome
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
        x = source.x_in(data, model, [on, *(by or ())])
        options |= {"min_points": min_points, "by": by, "on": on}
        each = source.for_each_y(lambda y: ll.fit_rolling(x, y, length, data=data, **options))
        after_fitting(each[0], data, model, display)
    plotting.save(each, display)
    print_outcomes([Outcome(fits) for fits in each], format, display, {})
