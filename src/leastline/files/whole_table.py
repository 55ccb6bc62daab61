"""Files as a frame in memory: the columns that a caller names, or the rows of a fit."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from leastline.files.choice import Heading, Note, Wanted, choose
from leastline.files.dataset import Dataset, Plan, Progress
from leastline.files.grid import Words
from leastline.files.opening import open_grid
from leastline.files.recognition import with_given_dates
from leastline.files.settings import silence
from leastline.files.table import layout_of
lazy from leastline.inputs.formulas.applied import Application

Names = Sequence[str | None]


def heading_of(plan: Plan, asked: Names = ()) -> tuple[Heading, Words]:
    """The first file's heading and title. Names that are asked for may show its header."""
    with open_grid(plan.origins[0], plan.settings, silence) as grid:
        layout, _ = layout_of(grid, plan.settings, [name for name in asked if name])
        return with_given_dates(layout.heading, layout.below, plan.settings), grid.title


def frame_of(plan: Plan, names: Names, keys: Names, note: Note, progress: Progress) -> pl.DataFrame:
    """These columns, or all, and then the keys. Columns of text are read as keys too."""
    heading, title = heading_of(plan, [*names, *keys])
    labels, text = heading.labels(plan.lang), set(heading.filled) - set(heading.usable)
    wanted = [*map(Wanted, names or labels), *(Wanted(name, key=True) for name in keys)]
    chosen = [
        (at, Wanted(column.asked, key=column.key or at in text))
        for at, column in choose(heading, wanted, title, plan.lang, silence)
    ]
    columns = *_x_and_y(heading, chosen, plan), *(column for _, column in chosen)
    dataset = Dataset(replace(plan, wanted=columns, as_typed=False), note, progress)
    table = _collected(dataset)
    found = zip(chosen, dataset.columns[2:], strict=True)
    return pl.DataFrame({labels[at]: table[str(column.label)] for (at, _), column in found})


def _x_and_y(heading: Heading, chosen: list[tuple[int, Wanted]], plan: Plan) -> list[Wanted]:
    """The two columns that decide which rows are data: the first of dates or numbers."""
    labels, positions = heading.labels(plan.lang), [at for at, _ in chosen]
    own = [(at, column) for at, column in chosen if not column.key and at in heading.usable]
    own.sort(key=lambda pair: pair[0] not in heading.dated)
    # With fewer than two such columns, others of the table stand in, as they would in a fit.
    spare = [at for at in (*heading.usable, *positions) if at not in dict(own)] + positions
    axes = [*(column for _, column in own), *(Wanted(labels[at]) for at in spare)]
    if plan.settings.date_format and heading.dated and not set(heading.dated) & set(positions):
        axes.insert(0, Wanted(labels[heading.dated[0]]))  # The format is for x.
    return axes[:2]


def rows_of_fit(fitted: Dataset) -> tuple[pl.DataFrame, dict[str, pl.Series]]:
    """A second reading, with no row left out for `where` and a copy of every column."""
    plan = fitted.plan
    names = heading_of(plan)[0].labels(plan.lang)
    used = [replace(column, label=None) for column in fitted.columns]
    # With this character in front, a copy's label is that of no column in use.
    copies = [Wanted(name, key=True, label=f"\0{name}", copied=True) for name in names]
    settings = replace(plan.settings, keep_fill_values=True)
    dataset = Dataset(
        replace(plan, settings=settings, wanted=(*used, *copies), unsifted=True, as_typed=False)
    )
    table = _collected(dataset)
    cells = pl.DataFrame({name: table.pop(f"\0{name}") for name in names})
    if typed := plan.origins[0].fractions:  # Their cells have hundreds of digits.
        cells = cells.select(pl.all().replace({v: str(float(v)) for v in map(str, typed)}))

    applied, values = Application(dataset.request, table, 0, dataset.locate, lenient=True), {}
    for name in applied.given:
        formula = dataset.request.formulas.get(name)
        is_rule = formula and formula.fitted and not formula.uses
        if name.startswith("by"):
            values[name] = pl.Series(name, applied.key(name).plain())
        elif not is_rule and (column := applied.column(name)).kind == "number":
            values[name] = pl.Series(name, column.floats())
    return cells, values


def _collected(dataset: Dataset) -> dict[str, pl.Series]:
    frames = [pl.DataFrame(dict(batch)) for batch in dataset.batches()]
    return pl.concat(frames, how="vertical_relaxed").to_dict()
