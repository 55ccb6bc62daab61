"""`leastline fit --by`: a line for each group."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from leastline.cli.line_frames import fits_frame, print_csv, print_json
from leastline.cli.options import Display, Format
from leastline.cli.questions import Answers
from leastline.fitting.preparation import in_memory
from leastline.inputs.frames import as_frame
from leastline.inputs.group_keys import Key
from leastline.inputs.numbering import sorted_codes
from leastline.inputs.request import Request
from leastline.messages import Lang, Message, summary
from leastline.messages import many as say
from leastline.messages.dates import date_text
from leastline.messages.numbers import measured, probability, proportion, significant
from leastline.messages.text import aligned, printable
from leastline.results.answers import settings_of
from leastline.results.fits import Fits, solved_lines
from leastline.results.summary import units

MOST_TEXT_ROWS = 1000
_MOST_PLOTTED_ROWS = 200_000


def print_groups(fits: Fits, answers: Answers, format: Format, display: Display) -> None:
    keys = solved_lines(fits).arrangement.keys
    if format == "text":
        heading = [printable(key.name) for key in keys]
        names = key_texts(keys, range(min(len(fits), MOST_TEXT_ROWS)), display.language)
        tables = answers.text(display, heading, names)
        print(
            "\n\n".join([lines_text(fits, heading, dict(enumerate(names)), [], display), *tables])
        )
        return
    frame = fits_frame(fits, {key.name: key.plain() for key in keys}, display.level)
    no_line, reasons = np.isnan(fits.slope), np.full(len(fits), None)
    reasons[no_line] = [_why_not(fits, i).en for i in np.flatnonzero(no_line).tolist()]
    frame = frame.hstack(as_frame({"no_line": reasons}, "polars"))
    (print_json if format == "json" else print_csv)(frame, answers.records())


def lines_text(
    fits: Fits,
    heading: Sequence[str],
    shown: Mapping[int, Sequence[str]],
    about: list[tuple[Any, str]],
    display: Display,
) -> str:
    """What was fitted, and a table of the `shown` lines, each after its own first cells."""
    lang, digits = display.language, display.digits
    rows = [[*heading, *_titles(fits, lang), ""]]
    previous = -1
    for i, cells in shown.items():
        rows += [["…"] * len(heading) + [""] * 6] * (i != previous + 1)
        values, previous = ["—"] * 4, i
        if not np.isnan(fits.slope[i]):
            values = [
                _estimate(fits.slope[i], fits.slope_stderr[i], digits),
                _estimate(fits.intercept[i], fits.intercept_stderr[i], digits),
                proportion(fits.r2[i]),
                probability(fits.pvalue[i]),
            ]
        n = "—" if np.isnan(fits.n[i]) else f"{fits.n[i]:,.0f}"
        why = (
            say.NO_LINE.say(lang, reason=_why_not(fits, i))
            if np.isnan(fits.slope[i]) and n != "—"
            else ""
        )
        rows.append([*cells, *values, n, why])
    if len(shown) < len(fits):
        display.note(say.MORE_ROWS(count=f"{len(fits) - len(shown):,}"))
    table = aligned([row[:-1] for row in rows], left=len(heading))
    table = [f"{line}  {row[-1]}".rstrip() for line, row in zip(table, rows, strict=True)]
    return "\n".join([*aligned(_preamble(fits, about, lang), left=2), "", *table])


def key_texts(keys: Sequence[Key], rows: Sequence[int], lang: Lang) -> list[list[str]]:
    def text(value: Any) -> str:
        if value is None or value != value:
            return say.KEY_MISSING.say(lang)
        if isinstance(value, np.timedelta64):
            value = value.astype("m8[us]").item()
        return date_text(value) if isinstance(value, np.datetime64) else printable(value)

    columns = [key.holding(key.fetch(slice(None))[list(rows)]).to_numpy() for key in keys]
    return [[text(column[k]) for column in columns] for k in range(len(rows))]


def plot_groups(fits: Fits, request: Request | None, path: Path, display: Display) -> None:
    """The points and lines of a few groups, or else the slopes alone."""
    from leastline.present.plots import canvas, many_lines

    keys, lang, ax = solved_lines(fits).arrangement.keys, display.language, canvas.new_axes()
    names = [", ".join(key) for key in key_texts(keys, range(min(len(fits), MOST_TEXT_ROWS)), lang)]
    small = (fits.n + fits.dropped).sum() <= _MOST_PLOTTED_ROWS
    if (
        len(fits) <= len(many_lines.COLOURS)
        and small
        and request is not None
        and request.repeatable
    ):
        points, by, _ = in_memory(request, [key.name for key in keys])
        many_lines.draw_groups(ax, fits, names, points, sorted_codes(by)[0], lang)
    else:
        many_lines.draw_slopes(ax, fits, names, display.level, lang)
    canvas.save(ax, path)


def _estimate(value: float, error: float, digits: int) -> str:
    return measured(value, error, digits) if error > 0 else significant(value, 7)


def _why_not(fits: Fits, i: int) -> Message:
    places = solved_lines(fits).arrangement.places
    if (i if places is None else places[i]) in solved_lines(fits).table.infinite:
        return say.INFINITE
    return say.TOO_FEW if fits.n[i] < solved_lines(fits).rules.least else say.CONSTANT


def _titles(fits: Fits, lang: Lang) -> list[str]:
    named = zip((summary.SLOPE, summary.INTERCEPT), units(fits, lang), strict=True)
    titles = [summary.ANNOTATED(name=name, note=unit) if unit else name() for name, unit in named]
    return [*(title.say(lang) for title in titles), "R²", "p", "n"]


def _preamble(fits: Fits, about: list[tuple[Any, str]], lang: Lang) -> list[tuple[str, str]]:
    x, y = (printable(name or axis) for name, axis in ((fits.x_name, "x"), (fits.y_name, "y")))
    x, y = (
        f"ln({name})" if axis in (fits.log or "") else name for name, axis in ((x, "x"), (y, "y"))
    )
    if fits.per is not None:
        since = summary.SINCE_EPOCH if fits.x_kind == "date" else summary.IN_UNITS
        x = summary.ANNOTATED.say(lang, name=x, note=since(unit=summary.UNITS[fits.per]))
    errors: Any = summary.FROM_SIGMA if fits.weighting == "sigma" else summary.STANDARD_ERROR
    if settings_of(fits).method.serial:
        order = summary.IN_ROW_ORDER if fits.per is None else summary.IN_X_ORDER
        errors = say.SERIAL_ERRORS(
            name="AR(1)" if fits.stderr == "ar1" else "Newey-West", order=order
        )
    elif fits.stderr != "classical":
        errors = summary.HC(name=fits.stderr.upper())
    if not about:
        used, dropped = f"{fits.n.sum():,}", fits.dropped.sum()
        count = summary.WITH_DROPPED.say(lang, n=used, dropped=f"{dropped:,}") if dropped else used
        about = [(say.GROUPS, f"{len(fits):,}"), (summary.ROWS_USED, count)]
    facts = [(summary.PLUS_MINUS, errors.say(lang))]
    if fits.weighting is not None:
        facts.append((summary.WEIGHTS, summary.WEIGHTING[fits.weighting].say(lang)))
    if fits.through_origin:
        facts.append((summary.INTERCEPT, summary.HELD_AT_ZERO.say(lang)))
        facts.append((summary.R2, say.UNCENTRED.say(lang)))
    facts += about
    return [("x", x), ("y", y), *((label.say(lang), value) for label, value in facts)]
