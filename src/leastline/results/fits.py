"""`Fits`: many lines at once, with the values of `Fit` as arrays."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Column, Floats
from leastline.inputs.convert import as_column
from leastline.inputs.keywords import check_count, check_level, language
from leastline.inputs.labels import labelled
from leastline.inputs.queries import Query
from leastline.kernels import slots
from leastline.messages import Lang
from leastline.messages import many as say
from leastline.messages.text import Printout, encodable
from leastline.results.answers import FitBase
from leastline.results.arrangement import Arrangement, as_dataset, as_table
from leastline.results.evaluator import Evaluator
from leastline.results.fit import VALUES, Fit
from leastline.results.fit_settings import FitSettings
from leastline.results.inference import Uncertainty, Values
from leastline.results.keyed import Keyed
from leastline.results.line_records import records_of
from leastline.results.many_summary import summarise_many
from leastline.results.solved import SolvedLines

if TYPE_CHECKING:
    import polars as pl

_SHOWN_LINES = 10
_NOTEBOOK_LINES = 60


@dataclass(frozen=True, eq=False, repr=False)
class Fits(Keyed, FitBase[Floats]):
    """Lines by group, series or window. Each value is a read-only array, worked out when read.

    Where there is no line (too few points, constant x, an infinite value), all but the counts are
    NaN. `fits[key]` is one line as a `Fit`, and iteration gives the keys.
    """

    _solved: SolvedLines
    _arrays: dict[int, Floats] = field(default_factory=dict)

    @property
    def slope(self) -> Floats:
        return self._row(slots.SLOPE)

    @property
    def intercept(self) -> Floats:
        return self._row(slots.INTERCEPT)

    @cached_property
    def n(self) -> np.ndarray:
        """The rows used: integers, or floats if a window of rows leaves the first ones NaN."""
        n = self._row(slots.N)
        return n if np.isnan(n).any() else self._value(n.astype(np.int64))

    @cached_property
    def dropped(self) -> np.ndarray:
        return self._value(self._row(slots.DROPPED).astype(np.int64))

    @cached_property
    def dof(self) -> np.ndarray:
        return self._value(np.maximum(self.n - (1 if self.through_origin else 2), 0))

    @property
    def rss(self) -> Floats:
        return self._row(slots.RSS)

    @cached_property
    def residual_std(self) -> Floats:
        roots = self._solved.table.patched(
            np.sqrt(self._solved.table.values[slots.RSS, : len(self)]), 0
        )
        return self._value(self._arrangement.of(roots) / np.sqrt(self._positive_dof))

    @cached_property
    def r(self) -> Floats:
        values = self._solved.table.values[:, : len(self)]
        with np.errstate(all="ignore"):
            explained = (
                values[slots.SLOPE] * float(self._settings.stored_unit) * values[slots.ROOT_SXX]
            )
            r = explained / np.sqrt(np.square(explained) + values[slots.RSS])
        return self._value(self._arrangement.of(self._solved.table.patched(r, 1)))

    @cached_property
    def r2(self) -> Floats:
        return self._value(np.square(self.r))

    @cached_property
    def adjusted_r2(self) -> Floats:
        return self._value(1 - (1 - self.r2) * (self.dof + 1) / self._positive_dof)

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        if self._solved.robust is not None:
            return self._solved.robust
        root_sxx = self._row(slots.ROOT_SXX)
        with np.errstate(all="ignore"):
            scatter = root_sxx / root_sxx if self.weighting == "sigma" else self.residual_std
            slope = scatter / root_sxx / float(self._settings.stored_unit)
            centre = scatter * 0 if self.through_origin else scatter / self._row(slots.ROOT_W)
        return Uncertainty(slope, centre, 0.0, self._classical_dof(self.dof))

    @property
    def _centre_x(self) -> Floats:
        return self._row(slots.MEAN_X) * float(self._settings.stored_unit)

    @property
    def lags(self) -> np.ndarray | None:
        """Each line's lags, for Newey-West standard errors."""
        return self._settings.lags_for(self.n) if self.stderr == "newey-west" else None

    @property
    def residuals(self) -> Any:
        """Observed minus fitted, shaped and labelled like y. A window serves its own last row."""
        return self._solved.like_y("residual")

    @property
    def fitted(self) -> Any:
        """Each row's y on its own line; NaN for a dropped row, or one without a line."""
        return self._solved.like_y("fitted")

    def items(self) -> Iterator[tuple[Hashable, Fit]]:
        """Each key with its `Fit`, in order. Keys without a line are passed over."""
        if not self._solved.has_rows:
            raise InputError(say.ROWS_GONE())
        has_line = ~np.isnan(self.slope).ravel()
        return ((key, self._refit(line)) for line, key in enumerate(self) if has_line[line])

    def summary(
        self,
        lang: Lang | None = None,
        level: float = 0.95,
        digits: int = 2,
        *,
        omitted: Callable[[int], object] | None = None,
    ) -> str:
        """A table for a person, of at most 1,000 lines. It has no intervals for `level` to change.

        The last line counts the rest, unless `omitted` is there to be called with their number.
        """
        check_level("level", level)
        check_count("digits", digits, 1)
        return Printout(summarise_many(self, language(lang), digits, omitted=omitted).text())

    def records(self, level: float = 0.95) -> "pl.DataFrame":
        """A Polars row for each line, with all the fields of `Fit.to_dict`."""
        return records_of(self, level)

    def to_dict(self) -> dict[str, np.ndarray]:
        """Each value's array, by name."""
        return {name: getattr(self, name) for name in VALUES}

    def to_frame(self) -> Any:
        """A row for each line, in the caller's frame library; Polars for plain arrays."""
        arrangement = self._solved.arrangement
        if hasattr(arrangement.labels, "dims") and self.shape:
            return self.to_xarray().to_dataframe()
        return as_table(self.to_dict(), arrangement)

    def to_xarray(self) -> Any:
        """A Dataset with the dimensions and coordinates that were not fitted along."""
        values = {name: np.array(values) for name, values in self.to_dict().items()}
        return as_dataset(values, self._solved.arrangement, self._settings)

    def __str__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return summarise_many(self, language(None), 2, _NOTEBOOK_LINES).html()

    def __repr__(self) -> str:
        return encodable(summarise_many(self, language(None), 2, _SHOWN_LINES).text())

    @property
    def _settings(self) -> FitSettings:
        return self._solved.settings

    @property
    def _arrangement(self) -> Arrangement:
        return self._solved.arrangement

    @property
    def _in_memory(self) -> Fits:
        """These lines. Lazy ones compute themselves here."""
        return self

    def _refit(self, line: int) -> Fit:
        return self._solved.refit(line)

    def _row(self, row: int) -> Floats:
        if row not in self._arrays:
            self._arrays[row] = self._value(self._solved.values(row))
        return self._arrays[row]

    def _value(self, values: Values) -> Floats:
        array = np.asarray(values)
        array.setflags(write=False)
        return array

    @cached_property
    def _positive_dof(self) -> Floats:
        return np.where(self.dof > 0, self.dof, np.nan)

    def _line_at(self, x: Query) -> Floats:
        with np.errstate(all="ignore"):
            return self._row(slots.MEAN_Y) + self.slope * self._deviations(x)

    def _deviations(self, x: Query) -> Floats:
        high, low = (part.reshape(x.shape) for part in self._stored(x.column))
        with np.errstate(all="ignore"):
            run = (high - self._row(slots.MEAN_X)) + (low - self._row(slots.MEAN_X_LOW))
            return run * float(self._settings.stored_unit)

    def _solutions(self, y: Query) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            deviation = (y.values - self._row(slots.MEAN_Y)) / np.where(
                self.slope, self.slope, np.nan
            )
            return self._centre_x + deviation, deviation

    @cached_property
    def _extent(self) -> tuple[Floats, Floats] | None:
        return self._solved.extents()

    def _answer(self, asked: Query, values: np.ndarray, name: str) -> Any:
        return labelled(np.asarray(values), asked.labels, name)

    def _stored(self, x: Column) -> tuple[Floats, Floats]:
        """x in the stored units of the fitted x: the nearest float64, and what that leaves."""
        high, low = x.read()
        if x.tick == self._settings.tick and low is None:
            return high, np.zeros(len(high))
        rescale = Evaluator(x.tick / self._settings.tick, Fraction(0), Fraction(0))
        high = rescale.evaluate(x)
        return high, -rescale.evaluate(x, as_column(high, "x"))


def solved_lines(fits: Fits) -> SolvedLines:
    """What the rest of leastline may know of many lines, beyond their documented names."""
    return fits._solved


def in_memory(fits: Fits) -> Fits:
    return fits._in_memory
