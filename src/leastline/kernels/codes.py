"""Keys as consecutive numbers, and rows in the order of those numbers."""

import numpy as np
from numpy.typing import NDArray

from leastline.kernels import read_only
from leastline.kernels.jit import inline, kernel
from leastline.kernels.lanes import Pointer, pointer, prefetch

Integers = NDArray[np.int64]
Codes = NDArray[np.int32]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing spreads consecutive keys evenly.
_AHEAD = 16


class Numbering:
    """Gives each distinct int64 a code, 0, 1, 2 …, in order of first appearance."""

    def __init__(self) -> None:
        self.count = 0
        self._bits = 11
        self._slots = np.zeros((1 << self._bits, 2), np.int64)  # A key, and its code plus one.

    def number(self, keys: Integers, codes: Codes) -> Integers:
        """Write each key's code, and return the positions of the keys not seen before."""
        keys = read_only(keys)
        firsts, known, done = np.empty(len(keys), np.int64), self.count, 0
        while True:
            # Small tables are kept nearly empty, since a second probe is a mispredicted branch.
            room = len(self._slots) >> (4 if self._bits < 16 else 1)
            fresh = firsts[self.count - known :]
            done, self.count = _number(keys, done, self._slots, self.count, room, codes, fresh)
            if done == len(keys):
                return firsts[: self.count - known]
            self._bits += 2
            old, self._slots = self._slots, np.zeros((1 << self._bits, 2), np.int64)
            _rehash(old, self._slots)


@kernel
def _number(
    keys: Integers,
    start: int,
    slots: Integers,
    count: int,
    room: int,
    codes: Codes,
    firsts: Integers,
) -> tuple[int, int]:
    """Number keys from `start` until the table is full. Returns where it stopped, and the count."""
    table, size, known = pointer(slots, 0), len(slots), count
    key, code = pointer(keys, 0), pointer(codes, 0)
    fetch_until = len(keys) - _AHEAD if size > 1 << 14 else 0
    for i in range(start, len(keys)):
        if i < fetch_until:
            prefetch(table, 2 * _home(key[i + _AHEAD], size))
        slot = _slot(table, size, key[i])
        if table[slot + 1] == 0:
            if count == room:
                return i, count
            firsts[count - known] = i
            count += 1
            table[slot], table[slot + 1] = key[i], count
        code[i] = table[slot + 1] - 1
    return len(keys), count


@kernel
def _rehash(old: Integers, slots: Integers) -> None:
    table = pointer(slots, 0)
    for i in range(len(old)):
        if old[i, 1]:
            slot = _slot(table, len(slots), old[i, 0])
            table[slot], table[slot + 1] = old[i, 0], old[i, 1]


@inline
def _home(key: int, size: int) -> np.int64:
    # Folding first lets keys that differ only in their top bits, as floats do, spread too.
    bits = np.uint64(key)
    mixed = (bits ^ bits >> np.uint64(32)) * _GOLDEN
    return np.int64((mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))


@inline
def _slot(table: Pointer, size: int, key: int) -> np.int64:
    slot = 2 * _home(key, size)
    while table[slot] != key and table[slot + 1] != 0:
        slot = (slot + 2) & (2 * size - 1)
    return slot


@kernel
def sorted_places(codes: Codes, count: int, out: Integers) -> Integers:
    """Write where a stable sort by code puts each row. Returns where each code's rows end."""
    starts = np.zeros(count + 1, np.int64)
    for i in range(len(codes)):
        starts[np.uint32(codes[i] + 1)] += 1
    for code in range(count):
        starts[code + 1] += starts[code]
    for i in range(len(codes)):
        out[i] = starts[np.uint32(codes[i])]
        starts[np.uint32(codes[i])] += 1
    return starts[:count]
