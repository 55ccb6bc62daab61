"""One line or many, for one y or several, printed as text, JSON or CSV."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import leastline as ll
from leastline.cli.checks import Checked
from leastline.cli.line_frames import print_csv, print_json
from leastline.cli.options import Display, Format
from leastline.cli.output import strict_json, write
from leastline.cli.questions import Answers
from leastline.cli.reading import sheets_read
from leastline.messages import Lang, many

if TYPE_CHECKING:
    import polars as pl


class _Comparison(Protocol):
    def summary(self, lang: Lang | None, digits: int) -> str: ...

    def to_dict(self) -> Mapping[str, object]: ...


@dataclass(frozen=True)
class Outcome:
    """What was found for one y."""

    lines: "ll.Fit | ll.Fits"
    answers: Answers = field(default_factory=lambda: Answers({}))
    checked: Checked | None = None
    comparison: _Comparison | None = None  # Of its groups, or else of its line with the other y's.


def print_outcomes(
    outcomes: Sequence[Outcome], format: Format, display: Display, sheets: Mapping[str, str]
) -> None:
    """`sheets` are named with the result. For many lines, they have been named in a note."""
    if format == "text":
        where = "\n".join(sheet.say(display.language) for sheet in sheets_read(sheets))
        print("\n\n".join(filter(None, [where, *_blocks(outcomes, display)])))
        return
    sheet = {"sheet": next(iter(sheets.values()))} if sheets else {}
    if format == "json" and isinstance(outcomes[0].lines, ll.Fit):
        objects = [_object(outcome, display.level, sheet) for outcome in outcomes]
        write([strict_json(objects if len(objects) > 1 else objects[0])])
        return
    tables = [
        (_frame(o, display.level, format, sheet), o.answers.records(format)) for o in outcomes
    ]
    (print_json if format == "json" else print_csv)(tables)


def _blocks(outcomes: Sequence[Outcome], display: Display) -> Iterator[str]:
    def omitted(count: int) -> None:
        display.note(many.MORE_ROWS(count=f"{count:,}"))

    for outcome in outcomes:
        lines, style = outcome.lines, (display.language, display.level, display.digits)
        is_one = isinstance(lines, ll.Fit)
        yield (
            lines.summary(*style)
            if isinstance(lines, ll.Fit)
            else lines.summary(*style, omitted=omitted)
        )
        yield from outcome.answers.text(display)
        yield from outcome.checked.text(display.language) if outcome.checked else ()
        if outcome.comparison is not None and (not is_one or outcome is outcomes[-1]):
            yield outcome.comparison.summary(display.lang, display.digits)


def _object(outcome: Outcome, level: float, sheet: Mapping[str, str]) -> dict[str, object]:
    assert isinstance(outcome.lines, ll.Fit)
    asked = {
        kind: [{name: column[0] for name, column in fields.items()} for fields in each]
        for kind, each in outcome.answers.records("json").items()
    }
    return {**outcome.lines.to_dict(level), **sheet, **asked, **_tests(outcome)}


def _frame(
    outcome: Outcome, level: float, format: Format, sheet: Mapping[str, str]
) -> "pl.DataFrame":
    import polars as pl

    tests = _tests(outcome) if format == "json" else _unnested(_tests(outcome))
    if isinstance(outcome.lines, ll.Fit):
        return pl.DataFrame([{**outcome.lines.to_dict(level), **sheet, **tests}], strict=False)
    frame = outcome.lines.records(level)
    if tests:
        shared = pl.DataFrame([tests], strict=False)
        frame = frame.join(shared, how="cross", maintain_order="left", suffix="_")
    return frame


def _tests(outcome: Outcome) -> dict[str, object]:
    tests = dict(outcome.checked.to_dict()) if outcome.checked else {}
    return tests | ({"comparison": outcome.comparison.to_dict()} if outcome.comparison else {})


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
