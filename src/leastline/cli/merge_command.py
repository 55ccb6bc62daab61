"""`--save-sums` and `leastline merge`: fit the union of data that never meets."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from leastline.cli.checks import Checked
from leastline.cli.line_output import print_line
from leastline.cli.options import (
    Display,
    Format,
    PerOption,
    ThroughOrigin,
    check_per,
    output_option,
    typed_number,
)
from leastline.cli.output import STDOUT, write
from leastline.cli.questions import Questions
from leastline.cli.reading import Source
from leastline.errors import InputError, NoLineError
from leastline.files.paths import STDIN
from leastline.fitting.sums import Sums
from leastline.inputs.queries import iso_date
from leastline.messages import cluster as say
from leastline.messages.text import quoted
from leastline.present.choices import check_name
from leastline.results.fit import Fit

SaveSums = Annotated[
    str | None,
    output_option("--save-sums", metavar="FILE", help="Save the exact sums, for leastline merge."),
]

_MOST_BYTES = 1 << 20  # The sums of float64 values take 15 kB at most.


def merge(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files of saved sums.")],
    display: Display,
    questions: Questions,
    *,
    through_origin: ThroughOrigin = False,
    per: PerOption = None,
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    sums_path: SaveSums = None,
) -> None:
    """Fit one line to all the rows behind several files of saved sums."""
    source, sums = Source(files), Sums()
    if sums_path is not None:
        check_name(sums_path, "JSON")
        source.check_output(sums_path)
    for path in source.paths:
        try:
            sums += Sums.from_json(_read(path))
        except InputError as error:
            raise InputError(say.IN_FILE(path=quoted(path, 200), problem=error.phrase)) from None
    if sums.n:
        check_per(per, sums.form.x)
    save_sums(sums, sums_path)
    line = partial(sums.fit, through_origin=through_origin, per=per or "day")
    fit = fit_or_note(line, sums_path, display)
    if fit is None or sums_path == STDOUT:
        return

    def read_x(text: str) -> Any:
        if fit.x_kind == "duration":
            from leastline.files.columns import one_duration

            return one_duration(text, "--predict")
        return [(iso_date if fit.x_kind == "date" else typed_number)(text, "--predict")]

    answers = questions.answered(fit, read_x, None, display.level)
    print_line(fit, answers, Checked(fit, {}), format, display)


def save_sums(sums: Sums, path: str | None) -> None:
    if path is not None:
        write([sums.to_json().encode() + b"\n"], path)


def fit_or_note(fit: Callable[[], Fit], saved: str | None, display: Display) -> Fit | None:
    """The fit. Saved sums are a result even if they give no line alone, as one day's may not."""
    try:
        return fit()
    except NoLineError as error:
        if saved is None:
            raise
        display.note(say.SAVED_WITHOUT_LINE(problem=error.phrase))
        return None


def _read(path: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as file:
            return file.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(say.CANNOT_READ(reason=error.strerror or error)) from None
