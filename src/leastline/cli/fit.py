"""`leastline fit`."""

from typing import Annotated, Any, Literal

from leastline.cli.options import Display, Model, output_option
from leastline.cli.output import strict_json, write_csv
from leastline.cli.predictions import Prediction, predict, predictions_text
from leastline.cli.reading import Opened, Source, opened
from leastline.cli.residuals import residual_frames
from leastline.results.fit import Fit

Format = Literal["text", "json", "csv"]


def fit(
    source: Source,
    model: Model,
    display: Display,
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    at: Annotated[
        list[str] | None,
        output_option("--predict", metavar="X", help="Predict y at this x. Repeatable."),
    ] = None,
    residuals: Annotated[
        str | None,
        output_option(metavar="FILE", help="Write the rows, fitted values and residuals as CSV."),
    ] = None,
) -> None:
    """Fit a straight line to two columns of a table."""
    if residuals is not None:
        source.check_output(residuals)
    with opened(source, model, display, needs_rows=residuals is not None) as table:
        result = table.fit(model)
        predictions = [
            predict(result, typed, table.data.read_x(typed, "--predict"), display.level)
            for typed in at or ()
        ]
        if residuals is not None:
            write_csv(residual_frames(result, table.request), residuals)
        if format == "text":
            _print_text(result, table, predictions, display)
        elif format == "json":
            extra = {"predictions": [each.to_dict() for each in predictions]} if at else {}
            print(strict_json(_values(result, table, display) | extra))
        else:
            _print_csv(_values(result, table, display), predictions)


def _print_text(
    result: Fit, table: Opened, predictions: list[Prediction], display: Display
) -> None:
    sheets = "\n".join(sheet.say(display.language) for sheet in table.sheets)
    summary = result.summary(display.language, display.level, display.digits)
    predicted = predictions_text(predictions, result, display) if predictions else ""
    print("\n\n".join(filter(None, [sheets, summary, predicted])))


def _values(result: Fit, table: Opened, display: Display) -> dict[str, Any]:
    sheet = next(iter(table.data.sheets.values()), None)
    return result.to_dict(display.level) | ({} if sheet is None else {"sheet": sheet})


def _print_csv(values: dict[str, Any], predictions: list[Prediction]) -> None:
    """One row for the fit, repeated beside each prediction."""
    import polars as pl

    row = _flat(values | {"covariance": values["covariance"][0][1]})
    rows = [
        row | _flat({_PREDICTED.get(name, name): value for name, value in each.to_dict().items()})
        for each in predictions
    ]
    write_csv([pl.DataFrame(rows or [row])])


_PREDICTED = {"x": "predict_x", "y": "predict_y"}


def _flat(values: dict[str, Any]) -> dict[str, Any]:
    """With each interval as its two ends."""
    flat = {}
    for name, value in values.items():
        if (stem := name.removesuffix("_interval")) == name:
            flat[name] = value
        else:
            flat[f"{stem}_low"], flat[f"{stem}_high"] = value
    return flat
