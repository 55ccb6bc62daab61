"""`--save-sums` and `leastline merge`: fit the union of data that never meets."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option, UsageError
from leastline.cli.line_output import print_outcomes
from leastline.cli.options import STDOUT, Display, Format, Model, check_per, typed_number
from leastline.cli.questions import Questions
from leastline.errors import InputError, NoLineError
from leastline.messages import cli
from leastline.messages import cluster as say
from leastline.messages.text import quoted

SaveSums = Annotated[str | None, Option(("--save-sums",))]

_MOST_BYTES = 1 << 20  # The sums of float64 values take 15 kB at most.


def merge(
    files: list[str],
    display: Display,
    questions: Questions,
    *,
    through_origin: bool = False,
    per: ll.Per | None = None,
    format: Format = "text",
    sums_path: SaveSums = None,
) -> None:
    """Fit one line to all the rows behind several files of saved sums."""
    if not files:
        raise UsageError(cli.FILE_NEEDED())
    paths, sums = ll.read(*files).paths, ll.Sums()
    saved = None if sums_path is None else ll.Output(sums_path, "JSON", paths)
    for path in paths:
        try:
            sums += ll.Sums.from_json(_read(path))
        except InputError as error:
            raise InputError(say.IN_FILE(path=quoted(path, 200), problem=error.phrase)) from None
    line = partial(sums.fit, through_origin=through_origin, per=per)
    fit = fit_and_save(line, per, saved, display)
    if fit is not None and sums_path != STDOUT:
        read_x = typed_number if fit.x_kind == "number" else lambda text, _: text
        print_outcomes(
            [questions.answered(fit, read_x, Model(), display.level)], format, display, {}
        )


def fit_and_save(
    line: Callable[[], ll.Fit], per: ll.Per | None, saved: ll.Output | None, display: Display
) -> ll.Fit | None:
    """The fit. Saved sums are a result even if they give no line alone, as one day's may not."""

    def keep(sums: ll.Sums) -> None:
        if sums.n:
            check_per(per, sums.form.x)
        if saved is not None:
            saved.write([sums.to_json().encode() + b"\n"])

    try:
        fit = line()
    except NoLineError as error:
        keep(error.sums or ll.Sums())
        if saved is None:
            raise
        display.note(say.SAVED_WITHOUT_LINE(problem=error.phrase))
        return None
    keep(fit.sums)
    return fit


def _read(path: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            return file.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(say.CANNOT_READ(reason=error.strerror or error)) from None
