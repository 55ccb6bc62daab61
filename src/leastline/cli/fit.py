"""`leastline fit`."""

from typing import Annotated, Literal

from leastline.cli.options import Display, Model, output_option
from leastline.cli.output import strict_json
from leastline.cli.reading import Source, fitted


def fit(
    source: Source,
    model: Model,
    display: Display,
    format: Annotated[Literal["text", "json"], output_option(help="How to print.")] = "text",
) -> None:
    """Fit a straight line to two columns of a table."""
    with fitted(source, model, display) as result:
        if format == "json":
            print(strict_json(result.to_dict(display.level)))
        else:
            print(result.summary(display.language, display.level, display.digits))
