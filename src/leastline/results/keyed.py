"""Many lines as a collection: their keys, and the line that a key stands for."""

import math
from abc import abstractmethod
from collections.abc import Hashable, Iterator
from datetime import date, timedelta
from functools import cached_property
from itertools import islice, product
from numbers import Integral

import numpy as np

from leastline.inputs.objects import is_missing
from leastline.inputs.ticks import kind_and_tick, ticks
from leastline.messages import many as say
from leastline.messages.text import printable
from leastline.results.arrangement import Arrangement
from leastline.results.described import Described
from leastline.results.fit import Fit

_LISTED_KEYS = 10


class Keyed(Described):
    """A key is a group's key or a column's name. Without those, it is an index into `slope`."""

    @property
    @abstractmethod
    def _arrangement(self) -> Arrangement: ...

    @abstractmethod
    def _refit(self, line: int) -> Fit: ...

    @cached_property
    def keys(self) -> np.ndarray | None:
        """Each group's key, sorted, with a missing one last; tuples for several columns."""
        columns = [key.to_numpy() for key in self._arrangement.keys]
        if len(columns) < 2:
            return columns[0] if columns else None
        return np.fromiter(zip(*map(_listed, columns), strict=True), object, len(columns[0]))

    @property
    def shape(self) -> tuple[int, ...]:
        return self._arrangement.shape

    def __len__(self) -> int:
        return math.prod(self.shape)

    def __iter__(self) -> Iterator[Hashable]:
        if self.keys is not None:
            return iter(_listed(self.keys))
        if (margins := self._arrangement.margins) is not None:
            return product(range(margins.length), _listed(margins.key.to_numpy()))
        return iter(range(len(self))) if len(self.shape) == 1 else product(*map(range, self.shape))

    def __reversed__(self) -> Iterator[Hashable]:  # Python's own would take positions for keys.
        return reversed(list(self))

    def __contains__(self, key: object) -> bool:
        return bool(self._lines_of(key))

    def __getitem__(self, key: object) -> Fit:
        """One line, refitted exactly from its rows. `NoLineError` where they give none."""
        lines = self._lines_of(key)
        if len(lines) == 1:
            return self._refit(lines[0])
        if (margins := self._arrangement.margins) is not None and not lines:
            example = f"-1, {_shown(_listed(margins.key.to_numpy())[0])}"
            raise KeyError(say.NO_SUCH_WINDOW(key=_shown(key), example=example))
        if self.keys is None and not lines:
            raise KeyError(say.NO_SUCH_INDEX(key=_shown(key), shape=self.shape))
        if lines:
            raise KeyError(say.REPEATED_KEY(key=_shown(key)))
        known = [*map(_shown, islice(self, _LISTED_KEYS)), *["…"] * (len(self) > _LISTED_KEYS)]
        raise KeyError(say.NO_SUCH_KEY(key=_shown(key), keys=", ".join(known)))

    def _lines_of(self, key: object) -> list[int]:
        if self.keys is not None:
            try:
                return self._lines_by_key.get(_comparable(key), [])
            except TypeError:  # Unhashable, so no key.
                return []
        index = key if isinstance(key, tuple) else (key,)
        margins = self._arrangement.margins
        if margins is None or margins.bare or len(index) != 2:
            return self._line_at_index(index)
        names = map(_comparable, _listed(margins.key.to_numpy()))
        columns = [k for k, name in enumerate(names) if name == _comparable(index[1])]
        return [line for k in columns for line in self._line_at_index((index[0], k))]

    def _line_at_index(self, index: tuple[object, ...]) -> list[int]:
        line = 0
        if len(index) != len(self.shape):
            return []
        for at, size in zip(index, self.shape, strict=True):
            if not isinstance(at, Integral) or isinstance(at, bool) or not -size <= int(at) < size:
                return []
            line = line * size + int(at) % size
        return [line]

    @cached_property
    def _lines_by_key(self) -> dict[object, list[int]]:
        lines: dict[object, list[int]] = {}
        for line, key in enumerate(self):
            lines.setdefault(_comparable(key), []).append(line)
        return lines

    def _shape(self) -> tuple[int, ...]:
        return self.shape

    def _labels(self) -> object:
        labels, keys = self._arrangement.labels, self._arrangement.keys
        if not self.shape:
            return None
        if labels is not None:
            return labels
        blank = np.broadcast_to(np.nan, self.shape)
        if len(self.shape) > 1:
            margins = self._arrangement.margins
            return blank if margins is None or margins.bare else margins.in_pandas(blank)
        import pandas as pd

        if not keys:
            return pd.Series(blank)
        levels = [pd.Index(key.to_numpy(), name=key.name) for key in keys]
        return pd.Series(blank, levels if len(levels) > 1 else levels[0])


def _listed(keys: np.ndarray) -> list[Hashable]:
    """As Python's own objects, apart from times, which that could round."""
    return list(keys if keys.dtype.kind in "Mm" else keys.tolist())


def _comparable(key: object) -> object:
    """One form for all the marks of a missing key, and for a time in any library and unit."""
    if isinstance(key, str | int):
        return key
    if isinstance(key, tuple):
        return tuple(map(_comparable, key))
    if isinstance(key, date | timedelta) and not getattr(key, "tzinfo", None):
        dtype = "M8[us]" if isinstance(key, date) else "m8[us]"
        key = key.to_numpy() if hasattr(key, "to_numpy") else np.array([key], dtype)[0]
    if isinstance(key, np.datetime64 | np.timedelta64):
        (kind, tick), (counts, gaps) = kind_and_tick(key.dtype), ticks(np.array([key]))
        return None if gaps is not None else (kind, int(counts[0]) * tick)
    return None if is_missing(key) or (isinstance(key, float) and math.isnan(key)) else key


def _shown(key: object) -> str:
    return printable(repr(key))[:80]
