"""One line or many, for one y or several, printed as text or else as JSON or CSV."""

from collections.abc import Iterator, Mapping, Sequence

import leastline as ll
from leastline.cli.csv_output import print_csv
from leastline.cli.json_output import print_json
from leastline.cli.options import Display, Format
from leastline.cli.questions import Outcome
from leastline.cli.reading import sheets_read
from leastline.messages import cli, many


def print_outcomes(
    outcomes: Sequence[Outcome], format: Format, display: Display, sheets: Mapping[str, str]
) -> None:
    """`sheets` are named with the result. For many lines, they have been named in a note."""
    if format == "text":
        where = "\n".join(sheet.say(display.language) for sheet in sheets_read(sheets))
        blocks = [block for outcome in outcomes for block in _blocks(outcome, display)]
        print("\n\n".join(filter(None, [where, *blocks])))
    else:
        sheet = {"sheet": next(iter(sheets.values()))} if sheets else {}
        (print_json if format == "json" else print_csv)(outcomes, display.level, sheet)


def _blocks(outcome: Outcome, display: Display) -> Iterator[str]:
    def omitted(count: int) -> None:
        display.note(many.MORE_ROWS(count=f"{count:,}"))

    lines, style = outcome.lines, (display.language, display.level, display.digits)
    if isinstance(lines, ll.Fit):
        yield lines.summary(*style)
    else:
        yield lines.summary(*style, omitted=omitted)
    for table in outcome.answers.values():
        footnote = f"\n{cli.NO_PREDICTION_INTERVAL().say(display.language, flags=True)}"
        yield table.summary(display.lang, display.digits) + footnote * (not table.complete)
    yield from outcome.verdicts
