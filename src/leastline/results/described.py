"""What is known of lines before they are computed: how they were fitted, and what they take."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from leastline.errors import InputError
from leastline.inputs.column import Kind
from leastline.inputs.keywords import Log, Stderr, Weighting
from leastline.inputs.points import logarithm
from leastline.inputs.queries import Query, positive, query
from leastline.inputs.ticks import Per
from leastline.messages import fitting as say
from leastline.messages import flag, inputs, many
from leastline.messages.text import printable, split_unit
from leastline.results.fit_settings import FitSettings

_SETTINGS = "through_origin", "weighting", "per", "log", "stderr", "lags"


class Described(ABC):
    """The base of `Fit` and of `Fits`, lazy or not. An argument that is a `Query` is ready."""

    @property
    @abstractmethod
    def _settings(self) -> FitSettings: ...

    @property
    def through_origin(self) -> bool:
        return self._settings.through_origin

    @property
    def weighting(self) -> Weighting | None:
        return self._settings.form.weighting

    @property
    def log(self) -> Log | None:
        return self._settings.form.log

    @property
    def stderr(self) -> Stderr:
        return self._settings.stderr

    @property
    def per(self) -> Per | None:
        """The slope's unit of time; None unless x is a time."""
        return self._settings.per

    @property
    def x_kind(self) -> Kind:
        return self._settings.form.x

    @property
    def zone(self) -> str | None:
        """The time zone of x, if it has one."""
        return self._settings.zone

    @property
    def calendar(self) -> str | None:
        """That of x, if its dates are `cftime`'s."""
        return self._settings.form.calendar

    @property
    def x_name(self) -> str | None:
        return self._settings.x_name

    @property
    def y_name(self) -> str | None:
        return self._settings.y_name

    @property
    def unit_names(self) -> list[str]:
        """The units of x and y as they were given, where that is certain. Otherwise empty."""
        return [
            printable(unit.name) if unit else split_unit(printable(header or ""))[1] or ""
            for unit, header in zip(self._settings.units[:2], self._settings.headers, strict=True)
        ]

    def _how_fitted(self) -> dict[str, object]:
        """The fields that follow the values, in JSON and CSV."""
        fields: dict[str, object] = {"x": self.x_name, "y": self.y_name}
        fields |= {name: getattr(self, name) for name in _SETTINGS}
        return fields | ({"calendar": self.calendar} if self.calendar else {})

    def _labels(self) -> object:
        """What labelled arguments are matched to, if there is more than one line."""
        return None

    def _shape(self) -> tuple[int, ...] | None:
        """That of the lines; None for a `Fit`."""
        return None

    def _query(self, axis: str, values: object) -> Query:
        """New values of x or y, before any logarithm."""
        if isinstance(values, Query):
            return values
        kind = self.x_kind if axis == "x" else "number"
        unit = getattr(self._settings.units, axis)
        return self._checked(query(values, axis, unit, self._labels, kind, self.calendar))

    def _logged(self, axis: str, asked: Query) -> Query:
        return replace(asked, column=logarithm(asked.column)) if axis in (self.log or "") else asked

    def _new_weight(self, asked: Query, weights: object, sigma: object) -> Query | str | None:
        """The new points' weights or sigmas, or a rule such as "1/x". None for equal weights."""
        for argument, value in ("weights", weights), ("sigma", sigma):
            names = {"argument": argument, "option": flag(f"new_{argument.removesuffix('s')}")}
            if value is None and argument == self.weighting:
                raise InputError(say.NEEDS_NEW_WEIGHT(**names))
            if value is not None and argument != self.weighting:
                raise InputError(say.UNWANTED_NEW_WEIGHT(**names))
        if isinstance(text := sigma if weights is None else weights, str):
            from leastline.inputs.formulas.over_columns import rule_for

            if rule := rule_for(str(self.weighting), text):
                if "x" in rule.fitted and self.x_kind != "number":
                    raise InputError(inputs.ONLY_X_IS_TIME(column=f"{self.weighting} ({text})"))
                return text
        if self.weighting is None:
            return None
        units = self._settings.units
        new, unit = (sigma, units.y) if weights is None else (weights, units.weights)
        if isinstance(new, Query):
            return new
        return self._checked(asked, positive(new, self.weighting, unit, self._labels, asked))

    def _checked(self, *queries: Query) -> Query:
        """The last of these, once they are known to broadcast against the lines."""
        shape = self._shape() or ()
        for asked in queries:
            try:
                wider = np.broadcast_shapes(asked.shape, shape) if shape else asked.shape
            except ValueError:
                wider = None
            # One line answers in the shape of its first argument, so a weight cannot widen that.
            alone = asked is not queries[0] and self._shape() is None
            if wider is None or (alone and wider != shape):
                shapes = {"argument": asked.column.argument, "shape": asked.shape, "lines": shape}
                raise InputError(many.CANNOT_BROADCAST(**shapes))
            shape = wider
        return queries[-1]
