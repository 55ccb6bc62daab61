"""Many lines as a table for a person: groups, windows or series."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from leastline.inputs.column import ALL, Column
from leastline.inputs.group_keys import Key
from leastline.inputs.labels import index_of
from leastline.inputs.ticks import times_of
from leastline.messages import Lang, Message, summary_words
from leastline.messages import many as say
from leastline.messages.dates import date_text
from leastline.messages.numbers import measured, probability, proportion, significant
from leastline.messages.text import printable
from leastline.results.summary import (
    Summary,
    Words,
    annotated,
    in_words,
    kind_of_weights,
    method_of_errors,
    rows_used,
    units,
    x_label,
)

if TYPE_CHECKING:
    from leastline.results.fits import Fits

MOST_LINES = 1000


def summarise_many(
    fits: "Fits",
    lang: Lang,
    digits: int,
    most: int = MOST_LINES,
    omitted: Callable[[int], object] | None = None,
) -> Summary:
    """A footnote counts the lines beyond `most`, unless `omitted` is there to be told."""
    lines = shown_lines(fits, most)
    heading, names = line_names(fits, lines, lang)
    titles = zip((summary_words.SLOPE, summary_words.INTERCEPT), units(fits, lang), strict=True)
    rows = [[*heading, *(annotated(*title, lang) for title in titles), "R²", "p", "n", ""]]
    shown, places = fits, lines
    if fits._arrangement.trailing is not None:  # Windows are worked out only as they are read.
        shown = type(fits)(fits._solved.only(fits._solved.columns[lines]))
        places = [*range(len(lines))]
    for previous, line, name, place in zip([-1, *lines], lines, names, places, strict=False):
        if line != previous + 1:
            rows.append(["…"] * len(heading) + [""] * 6)
        rows.append([*name, *_cells(shown, place, lang, digits)])
    unshown, footnote = len(fits) - len(lines), ""
    if unshown and omitted is not None:
        omitted(unshown)
    elif unshown:
        footnote = say.MORE_LINES.say(lang, count=f"{unshown:,}")
    return Summary(in_words(_facts(fits), lang), "", rows, len(heading), footnote)


def shown_lines(fits: "Fits", most: int = MOST_LINES) -> list[int]:
    """The first lines or, of windows, the first and the last."""
    count = len(fits)
    if count <= most or fits._arrangement.trailing is None:
        return [*range(min(count, most))]
    return [*range(most // 2), *range(count - most // 2, count)]


def line_names(fits: "Fits", lines: list[int], lang: Lang) -> tuple[list[str], list[list[str]]]:
    """The titles of the columns that name lines, and their cells for each of these lines."""
    keys, trailing = fits._arrangement.keys, fits._arrangement.trailing
    if trailing is not None:
        keys, clock = trailing.keys, trailing.clock
        rows = trailing.input_rows(lines) + 1
        cells = zip(rows, key_texts(keys, lines, lang), _clock_texts(clock, lines), strict=True)
        heading = [say.ROW.say(lang), *(printable(key.name) for key in keys)]
        names = [[str(row), *key, time] for row, key, time in cells]
        return [*heading, printable(clock.name or clock.argument)], names
    if keys:
        return [printable(key.name) for key in keys], key_texts(keys, lines, lang)
    places, labels = np.indices(fits.shape, sparse=True), fits._arrangement.labels
    at = [np.broadcast_to(axis, fits.shape).flat[lines] for axis in places]
    if hasattr(labels, "dims"):
        heading = list(map(printable, labels.dims))
        at = [labels[dim].to_numpy()[k] for dim, k in zip(labels.dims, at, strict=True)]
    else:
        heading = [say.INDEX.say(lang), *[""] * len(at)][: len(at)]
        at = at if labels is None else [index_of(labels).to_numpy()[at[0]]]
    return heading, [[_key_text(axis[k], lang) for axis in at] for k in range(len(lines))]


def key_texts(keys: Sequence[Key], rows: Sequence[int], lang: Lang) -> list[list[str]]:
    columns = [key.holding(key.fetch(ALL)[list(rows)]).to_numpy() for key in keys]
    return [[_key_text(column[k], lang) for column in columns] for k in range(len(rows))]


def window_words(window: object) -> Words:
    if isinstance(window, Integral) and not isinstance(window, np.timedelta64):
        return say.WINDOW_ROWS(count=f"{int(window):,}")
    return say.EXPANDING if window is None else printable(window)


def are_groups(fits: "Fits") -> bool:
    return bool(fits._arrangement.keys) and fits._arrangement.axes is None


def why_no_line(fits: "Fits", line: int) -> Message:
    if fits._solved.columns[line] in fits._solved.table.infinite:
        return say.INFINITE
    return say.TOO_FEW if fits.n.flat[line] < fits._settings.fewest_points else say.CONSTANT


def _key_text(value: object, lang: Lang) -> str:
    if value is None or value != value:
        return say.KEY_MISSING.say(lang)
    if isinstance(value, np.timedelta64):
        value = value.astype("m8[us]").item()
    return date_text(value) if isinstance(value, np.datetime64) else printable(value)


def _clock_texts(clock: Column, rows: list[int]) -> list[str]:
    ends = clock.taken(np.array(rows, np.intp))
    if clock.kind == "number":
        return [significant(value, 15) for value in ends.floats()]
    times = times_of(ends, "us")
    return [date_text(t, clock.zone) if clock.kind == "date" else str(t.item()) for t in times]


def _cells(fits: "Fits", line: int, lang: Lang, digits: int) -> list[str]:
    def estimate(values: np.ndarray, errors: np.ndarray) -> str:
        value, error = values.flat[line], errors.flat[line]
        return measured(value, error, digits) if error > 0 else significant(value, 7)

    if np.isnan(n := fits.n.flat[line]):
        return [*"—————", ""]
    if np.isnan(fits.slope.flat[line]):
        return [*"————", f"{n:,.0f}", say.NO_LINE.say(lang, reason=why_no_line(fits, line))]
    return [
        estimate(fits.slope, fits.slope_stderr),
        estimate(fits.intercept, fits.intercept_stderr),
        proportion(fits.r2.flat[line]),
        probability(fits.pvalue.flat[line]),
        f"{n:,.0f}",
        "",
    ]


def _facts(fits: "Fits") -> list[tuple[Words, Words | None]]:
    x, y = (
        f"ln({printable(name or axis)})" if axis in (fits.log or "") else printable(name or axis)
        for name, axis in ((fits.x_name, "x"), (fits.y_name, "y"))
    )
    facts: list[tuple[Words, Words | None]] = [
        ("x", x_label(fits, x)),
        ("y", y),
        (summary_words.PLUS_MINUS, method_of_errors(fits)),
        (summary_words.WEIGHTS, kind_of_weights(fits)),
    ]
    if fits.through_origin:
        facts += [
            (summary_words.INTERCEPT, summary_words.HELD_AT_ZERO),
            (summary_words.R2, say.UNCENTRED),
        ]
    count, trailing = f"{len(fits):,}", fits._arrangement.trailing
    if trailing is not None:
        facts += [(say.SERIES, f"{trailing.width:,}")] * (trailing.margins is not None)
        rows = f"{trailing.row_clock.length:,}"
        return [*facts, (say.WINDOW, window_words(trailing.window)), (say.ROWS_READ, rows)]
    used = rows_used(int(np.nansum(fits.n)), int(fits.dropped.sum()))
    counted = say.GROUPS if are_groups(fits) else say.SERIES
    return [*facts, (counted, count), (summary_words.ROWS_USED, used)]
