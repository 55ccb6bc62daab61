"""`leastline rolling`."""

import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import typer

from leastline.cli.options import Display, Format, Model, check_per, output_option
from leastline.cli.reading import Source, opened
from leastline.errors import InputError
from leastline.files.settings import EXACT_ROWS
from leastline.inputs.column import ALL, Column
from leastline.inputs.keywords import check_choice
from leastline.inputs.ticks import DAYS_PER, times_of
from leastline.messages import inputs, summary
from leastline.messages import many as say
from leastline.messages.dates import date_text
from leastline.messages.numbers import significant
from leastline.messages.text import printable, quoted
from leastline.present.choices import image_format

if TYPE_CHECKING:
    from leastline.inputs.group_keys import Key
    from leastline.results.fits import Fits


def rolling(
    source: Source,
    window: Annotated[
        str, typer.Option(metavar="N|DURATION", help="Rows, a time such as 30d or 12h, or all.")
    ],
    model: Model,
    display: Display,
    min_points: Annotated[int, typer.Option(min=1, help="The fewest rows for a line.")] = 2,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="Keep windows inside groups. Repeatable."),
    ] = None,
    on: Annotated[
        str | None, typer.Option(metavar="COL", help="The times of the rows, if they are not x.")
    ] = None,
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    plot: Annotated[
        Path | None, output_option(metavar="FILE", help="Also plot the slope: .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Fit a line to the window that ends at each row."""
    from leastline.fitting.preparation import in_memory
    from leastline.fitting.rolling import fit_rolling_rows
    from leastline.inputs.window_reach import window_length

    check_choice("--stderr", model.method.stderr, ("classical",))
    if plot is not None:
        image_format(plot)
        source.check_output(plot)
    typed = unicodedata.normalize("NFKC", window).strip()
    length: Any = (
        None if typed == "all" else int(typed) if typed.isdecimal() and len(typed) < 99 else typed
    )
    window_length(length)
    with opened(
        source,
        model,
        display,
        keys=[*(by or ()), *([on] if on else ())],
        needs_rows=model.log is not None,
    ) as table:
        names = table.keys[: len(by or ())]
        try:
            points, keys, times = in_memory(table.request, names or None, on and table.keys[-1])
        except InputError as error:
            if error.phrase.message != inputs.WRONG_TYPE:
                raise
            raise InputError(say.ON_IS_TEXT(column=quoted(on))) from None
        given_x = in_memory(replace(table.request, log=None), None)[0].x if model.log else points.x
        for sheet in table.sheets:
            display.note(sheet)
    check_per(model.given_per, points.x.kind)
    if times is not None and times.kind == "number" and not isinstance(length, str):
        raise InputError(say.ON_IS_TEXT(column=quoted(times.name)))
    settings = length, min_points, model.per, EXACT_ROWS
    fits = fit_rolling_rows(
        table.request, points, keys, times, *settings, through_origin=model.through_origin
    )

    lang = display.language
    reach = say.EXPANDING.say(lang) if length is None else printable(typed)
    reach = say.WINDOW_ROWS.say(lang, count=f"{length:,}") if isinstance(length, int) else reach
    clock = times or given_x
    if plot is not None:
        _plot(fits, clock if clock.kind != "number" else None, keys, reach, plot, display)
    if format == "text":
        _print_text(fits, clock, keys, reach, display)
        return
    from leastline.cli.line_frames import fits_frame, print_csv, print_json

    named = {f"{key.name}_key" if key.name in ("row", "at") else key.name: key for key in keys}
    first = {"row": np.arange(1, len(fits) + 1)} | {n: key.plain() for n, key in named.items()}
    frame = fits_frame(fits, first | {"at": _values(clock)}, display.level)
    (print_json if format == "json" else print_csv)(frame, {})


def _values(column: Column) -> Any:
    """A column as it was read, for a frame."""
    import polars as pl

    if column.kind != "number":
        unit: Any = "ns" if column.tick < DAYS_PER["second"] / 10**6 else "us"
        kind = pl.Datetime(unit, column.zone) if column.kind == "date" else pl.Duration(unit)
        return pl.Series(times_of(column, unit)).cast(pl.Int64).cast(kind)
    stored, gaps = column.fetch(ALL)
    series = pl.Series(column.floats() if column.rational else stored)
    return series if gaps is None else series.set(pl.Series(gaps), None)


def _print_text(
    fits: "Fits", clock: Column, keys: list["Key"], reach: str, display: Display
) -> None:
    from leastline.cli.group_output import MOST_TEXT_ROWS, key_texts, lines_text

    lang, half, count = display.language, MOST_TEXT_ROWS // 2, len(fits)
    rows = (
        [*range(count)] if count <= MOST_TEXT_ROWS else [*range(half), *range(count - half, count)]
    )
    ends = clock.taken(np.array(rows))
    if clock.kind == "number":
        labels = [significant(value, 15) for value in ends.floats()]
    else:
        times = times_of(ends, "us")
        labels = [
            date_text(t, clock.zone) if clock.kind == "date" else str(t.item()) for t in times
        ]
    cells = zip(rows, key_texts(keys, rows, lang), labels, strict=True)
    shown = {i: [f"{i + 1}", *key, label] for i, key, label in cells}
    heading = [say.ROW.say(lang), *(printable(key.name) for key in keys), printable(clock.name)]
    about = [(say.WINDOW, reach), (say.ROWS_READ, f"{count:,}")]
    print(lines_text(fits, heading, shown, about, display))


def _plot(
    fits: "Fits", clock: Column | None, keys: list["Key"], reach: str, path: Path, display: Display
) -> None:
    from leastline.cli.group_output import key_texts
    from leastline.inputs.numbering import sorted_codes
    from leastline.present.plots import canvas, many_lines

    lang, ax = display.language, canvas.new_axes()
    names, codes = [summary.SLOPE.say(lang)], np.zeros(len(fits), np.int32)
    if keys:
        codes, distinct = sorted_codes(keys)
        names = [", ".join(key) for key in key_texts(distinct, range(distinct[0].length), lang)]
    many_lines.draw_rolling(ax, fits, clock, (names, codes), reach, display.level, lang)
    canvas.save(ax, path)
