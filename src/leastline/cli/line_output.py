"""One line or many, printed as text, JSON or CSV."""

from collections.abc import Mapping
from typing import Any

import leastline as ll
from leastline.cli.checks import Checked
from leastline.cli.line_frames import print_csv, print_json
from leastline.cli.options import Display, Format
from leastline.cli.output import strict_json, write
from leastline.cli.questions import Answers
from leastline.cli.reading import sheets_read
from leastline.messages import many


def print_line(
    fit: ll.Fit,
    answers: Answers,
    checked: Checked,
    format: Format,
    display: Display,
    sheets: Mapping[str, str],
) -> None:
    if format == "text":
        lang = display.language
        where = "\n".join(sheet.say(lang) for sheet in sheets_read(sheets))
        summary = fit.summary(lang, display.level, display.digits)
        print(
            "\n\n".join(filter(None, [where, summary, *answers.text(display), *checked.text(lang)]))
        )
        return
    values = fit.to_dict(display.level)
    if sheets:
        values["sheet"] = next(iter(sheets.values()))
    if format == "json":
        asked = {
            kind: [{name: column[0] for name, column in fields.items()} for fields in each]
            for kind, each in answers.records(format).items()
        }
        write([strict_json({**values, **asked, **checked.to_dict()})])
        return
    import polars as pl

    print_csv(
        pl.DataFrame([values | _unnested(checked.to_dict())], strict=False), answers.records(format)
    )


def print_lines(
    fits: "ll.Fits", answers: Answers, format: Format, display: Display, *, compare: bool = False
) -> None:
    def omitted(count: int) -> None:
        display.note(many.MORE_ROWS(count=f"{count:,}"))

    comparison = ll.compare(fits) if compare else None
    if format == "text":
        summary = fits.summary(display.lang, display.level, display.digits, omitted=omitted)
        tests = [comparison.summary(display.lang, display.digits)] if comparison else []
        print("\n\n".join([summary, *answers.text(display), *tests]))
        return
    import polars as pl

    frame = fits.records(display.level)
    if comparison is not None:
        values: dict[str, Any] = {"comparison": comparison.to_dict()}
        shared = pl.DataFrame([values if format == "json" else _unnested(values)], strict=False)
        frame = frame.join(shared, how="cross", maintain_order="left", suffix="_")
    (print_json if format == "json" else print_csv)(frame, answers.records(format))


def _unnested(values: Mapping[str, Any], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= _unnested(value, f"{prefix}{name}_")
        else:
            flat[prefix + name] = (
                " ".join(f["kind"] for f in value) if name == "findings" else value
            )
    return flat
