"""`--where` on a table's rows, before anything else is asked of their cells."""

from functools import partial

import numpy as np
import polars as pl

from leastline.files.grid import Batch, Places
from leastline.files.keys import composed
from leastline.files.number_cells import as_typed
from leastline.files.table import Table
from leastline.inputs.formulas.applied import Application
from leastline.inputs.formulas.tree import RATIONAL
from leastline.inputs.kept import Kept
from leastline.inputs.request import Request


def picked(
    request: Request, table: Table, batch: Batch, places: Places, *, small: bool
) -> tuple[Batch, Kept]:
    """The rows to fit. A bad cell stops the run only in one of these, or where it may hide one."""
    count, where = len(batch.lines), request.formulas.get("where")
    used = [*where.uses, *(str(getattr(request, axis)) for axis in where.fitted)] if where else []
    columns: dict[str, object] = {**batch.values}
    columns |= {name: composed(batch.values[name]) for name in used}
    typed = small and where and any(node.op in RATIONAL for node in where.tree.walk())
    exact = [name for name in used if typed and batch.values[name].dtype.is_numeric()]
    columns |= {name: as_typed(batch.values[name], batch.digits.get(name)) for name in exact}
    locate = partial(places.locate, after=places.start)
    applied = Application(request, columns, places.start, locate, exact)
    holds = applied.holds() if where else np.ones(count, bool)
    holds = table.settle(batch, holds, used, lambda: applied.holds(negated=True))
    kept = Kept(holds, locate)
    mask = pl.Series(holds)
    values, digits = ({name: c.filter(mask) for name, c in part.items()} for part in batch[:2])
    return Batch(values, digits, range(kept.count)), kept  # `kept` has their places.
