"""Keys as consecutive codes: by hashing for many rows, and by sorting to put groups in order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import ALL
from leastline.inputs.group_keys import Key, Values, joined_keys
from leastline.kernels import kernel, worth_loading
from leastline.kernels.pool import PIECE_ROWS, spans

Codes = NDArray[np.int32]
Indexes = NDArray[np.int64]

_SORTED_ROWS = 500  # Up to here sorting is as quick as hashing.
_SORTING_SECONDS = 2e-7  # For each row.
_NEAR = 1 << 19  # So many integers around the first key are looked up without hashing.
_SAMPLE = 1000  # Rows that tell whether keys are many.
_MOST_WORDS = 16  # Longer text is hashed, and then compared.
_LISTED_ROWS = 2000  # Up to here Python is quicker than calls to Polars.
_LISTED_KEYS = 100  # And than NumPy.
_MISSING = -0x5A5A5A5A5A5A5A5A


def number_rows(keys: Sequence[Key], rows: slice = ALL) -> tuple[Codes, list[Key]]:
    """A code from 0 for each of these rows, and the keys of each code, in no promised order."""
    columns = [key.fetch(rows) for key in keys]
    if _many_and_dense(columns) or not _compiled(len(columns[0])):
        codes, firsts = _ranked(columns)
    else:
        codes, firsts = _hashed(columns[0])
        for column in columns[1:]:
            more, distinct = _hashed(column)
            codes, firsts = _hashed(codes.astype(np.int64) * len(distinct) + more)
    return codes, [key.holding(column[firsts]) for key, column in zip(keys, columns, strict=True)]


def sort_keys(keys: Sequence[Key]) -> tuple[Codes, list[Key]]:
    """Each row's place among the distinct keys, and those keys: sorted, with missing ones last."""
    columns = [key.fetch(ALL) for key in keys]
    codes, firsts = _ranked(columns)
    return codes, [key.holding(column[firsts]) for key, column in zip(keys, columns, strict=True)]


def sorted_codes(keys: Sequence[Key]) -> tuple[Codes, list[Key]]:
    """Each row's group, numbered as the lines are, and the groups' keys."""
    codes, distinct = number_rows(keys)
    places, distinct = sort_keys(distinct)
    return places[codes], distinct


def codes_among(known: Sequence[Key], keys: Sequence[Key]) -> Codes | None:
    """Each row's place among the sorted `known` keys, or None if a key is not one of them."""
    codes, distinct = number_rows(keys)
    places, together = sort_keys(joined_keys([known, distinct]))
    return places[len(known[0]) :][codes] if len(together[0]) == len(known[0]) else None


def _ranked(columns: list[Values]) -> tuple[Codes, NDArray[np.intp]]:
    """Dense ranks of the rows, and a row for each rank."""
    ranks = _ranks(columns[0])
    for column in columns[1:]:
        ranks = _ranks(ranks * (len(ranks) + 1) + _ranks(column))
    firsts = np.empty(ranks.max(initial=-1) + 1, np.intp)
    firsts[ranks] = np.arange(len(ranks))
    return ranks.astype(np.int32), firsts


def _ranks(values: Values) -> NDArray[np.int64]:
    if isinstance(values, np.ndarray):
        if values.dtype.kind == "i" and len(values) <= _LISTED_KEYS:
            return _ranks_among(sorted(set(numbers := values.tolist())), numbers)
        if not _dense(values):
            return np.unique(values, return_inverse=True)[1]
        places: Indexes = np.subtract(values, values.min(), dtype=np.int64)
        present = np.zeros(places.max() + 1, bool)
        present[places] = True
        return places if present.all() else (np.cumsum(present) - 1)[places]
    if len(values) <= _LISTED_ROWS and str(values.dtype) == "String":
        names = values.to_list()
        return _ranks_among([*sorted(set(names) - {None}), None], names)
    if values.null_count() == len(values):
        return np.zeros(len(values), np.int64)
    ranks = values.rank("dense")
    return np.asarray(ranks.fill_null(ranks.max() + 1).to_numpy(), np.int64) - 1


def _dense(values: np.ndarray) -> bool:
    """Whether they are integers so close together that ticking them off beats sorting them."""
    integers = values.dtype.kind in "iu" and len(values) > 0
    return integers and int(values.max()) - int(values.min()) < 4 * len(values)


def _many_and_dense(columns: list[Values]) -> bool:
    """Whether it beats hashing too, whose table would outgrow the cache."""
    values = columns[0]
    if len(columns) > 1 or not isinstance(values, np.ndarray) or len(values) < _NEAR:
        return False
    sample = values[:: len(values) // _SAMPLE][:_SAMPLE] if values.dtype.kind in "iu" else ()
    distinct = np.unique(sample).tolist()
    many = len(distinct) > 0.99 * _SAMPLE and distinct[-1] - distinct[0] > _NEAR // 2
    return many and _dense(values)


def _ranks_among(distinct: Sequence[object], keys: Sequence[object]) -> NDArray[np.int64]:
    places = {key: k for k, key in enumerate(distinct)}
    return np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))


def _compiled(rows: int) -> bool:
    return rows > _SORTED_ROWS and worth_loading("keys", rows * _SORTING_SECONDS)


class _Numbering:
    """Gives each distinct row of int64 words a code, 0, 1, 2 …, in order of first appearance."""

    def __init__(self, length: int, words: int) -> None:
        self.codes, self._firsts = np.empty(length, np.int32), [np.empty(0, np.int64)]
        self._slots, self._count = np.zeros((2048, 1 + words), np.int64), 0
        self._near, self._least = np.zeros(min(2 * length, _NEAR) * (words == 1), np.int32), 0

    @cached_property
    def firsts(self) -> Indexes:
        """Each code's first row, once all rows have been added."""
        return np.concatenate(self._firsts)

    def add(self, keys: Indexes, start: int) -> None:
        if not start:
            self._least = max(int(keys[0, 0]) - len(self._near) // 2, -(2**63))
        while True:
            # Small tables are kept nearly empty, since a second probe is a mispredicted branch.
            room = len(self._slots) >> (3 if len(self._slots) < 1 << 16 else 1)
            new = np.full(min(room - self._count, len(keys)), -1)
            tables = self._slots, self._near, self._least
            done = kernel("codes.number")(keys, *tables, self._count, self.codes[start:], new)
            if len(new) and new[0] >= 0:
                self._firsts.append(new[new >= 0] + start)
                self._count += len(self._firsts[-1])
            keys, start = keys[done:], start + done
            if not len(keys):
                return
            old = self._slots
            self._slots = np.zeros((4 * len(old), old.shape[1]), np.int64)
            kernel("codes.rehash")(old, self._slots)


def _hashed(values: Values, seed: int = 0) -> tuple[Codes, Indexes]:
    """Codes in order of appearance, and each code's first row."""
    if str(values.dtype) == "String" and (numbering := _spelled(values, 2)):
        return numbering.codes, numbering.firsts
    numbering, pieces, exact = _Numbering(len(values), 1), spans(len(values), PIECE_ROWS), True
    for rows in pieces:
        integers, lossless = _as_integers(values[rows], seed)
        numbering.add(integers[:, None], rows.start)
        exact &= lossless
    # Two keys could share a hash. That is checked, and another hash is tried.
    distinct = values[numbering.firsts]
    for rows in () if exact else pieces:
        if not _equal(values[rows], distinct[numbering.codes[rows].view(np.uint32)]):
            return _hashed(values, seed + 1)
    return numbering.codes, numbering.firsts


def _spelled(values: Values, words: int) -> _Numbering | None:
    """Text numbered by its own bytes, unless some is too long for that."""
    from leastline.inputs.arrow_text import string_views

    numbering = _Numbering(len(values), words)
    room = np.empty((min(len(values), PIECE_ROWS), words), np.int64)
    for rows in spans(len(values), PIECE_ROWS):
        piece, keys = values[rows], room[: rows.stop - rows.start]
        gaps = piece.is_null().to_numpy() if piece.has_nulls() else np.empty(0, bool)
        with string_views(piece) as views:
            if views is None:
                return None
            needed = (kernel("codes.spell")(*views, gaps, keys) + 11) // 8
        if needed > words:
            return None if needed > _MOST_WORDS else _spelled(values, max(needed, words * 3 // 2))
        numbering.add(keys, rows.start)
    return numbering


def _as_integers(values: Values, seed: int) -> tuple[NDArray[np.int64], bool]:
    """An int64 for each key, and whether different keys are sure to get different ones."""
    if not isinstance(values, np.ndarray):
        physical = values.to_physical()
        if (
            not physical.dtype.is_numeric()
            or physical.dtype.is_decimal()
            or "128" in str(physical.dtype)
        ):
            return values.hash(seed).to_numpy().view(np.int64), False
        if physical.has_nulls() and physical.dtype.is_integer():
            # Any number will do for the missing key, provided that no other key has it.
            integers = physical.fill_null(strategy="zero").to_numpy().astype(np.int64)
            integers[physical.is_null().to_numpy()] = _MISSING + seed
            return integers, False
        values = physical.to_numpy()
    if values.dtype.kind in "US":
        words: np.ndarray = np.ascontiguousarray(values).view(
            np.uint32 if values.dtype.kind == "U" else np.uint8
        )
        words = words.reshape(len(values), -1)
        return words @ np.random.default_rng(seed).integers(-(2**63), 2**63, words.shape[1]), False
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), np.nan, values.astype(np.float64) + 0.0)
    wide = values.view(np.int64) if values.dtype.itemsize == 8 else values
    return np.ascontiguousarray(wide, np.int64), True


def _equal(a: Values, b: Values) -> bool:
    return bool((a == b if isinstance(a, np.ndarray) else a.eq_missing(b)).all())


def group_order(codes: Codes, count: int) -> tuple[Indexes | None, Indexes]:
    """Each row's place after a stable sort by code (None if it is sorted), and where codes end."""
    if (codes[1:] >= codes[:-1]).all():
        return None, np.searchsorted(codes, np.arange(count, dtype=codes.dtype), side="right")
    places = np.empty(len(codes), np.int64)
    if not _compiled(len(codes)):
        places[np.argsort(codes, kind="stable")] = np.arange(len(codes))
        return places, np.cumsum(np.bincount(codes, minlength=count))
    ends = np.zeros(count, np.int64)
    kernel("codes.sorted_places")(np.ascontiguousarray(codes), ends, places)
    return places, ends


def inverse_order(places: Indexes) -> Indexes:
    """The row at each place."""
    order = np.empty_like(places)
    order[places] = np.arange(len(places))
    return order
