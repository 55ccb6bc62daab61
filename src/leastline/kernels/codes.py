"""Keys as consecutive numbers, and rows in the order of those numbers.

A key is a row of int64 words. A hash table has a row for each slot: a code plus one, or 0 if the
slot is free, and then the key.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import Pointer, pointer, prefetch, word_at

Integers = NDArray[np.int64]
Codes = NDArray[np.int32]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing spreads consecutive keys evenly.
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_AHEAD = 16
_CACHED_KEYS = 4096


@subroutine
def number(
    keys: Integers,
    slots: Integers,
    near: Codes,
    least: int,
    known: int,
    codes: Codes,
    firsts: Integers,
) -> int:
    """Write each row's code, and the row of each new key, until there is no room for one more.

    `known` codes are taken. `near` spares the hashing of one-word keys from `least` on: it holds
    their codes plus one. Returns the rows done.
    """
    if keys.shape[1] == 1:  # The usual sizes get loops of their own.
        return _number(keys, np.int64(1), slots, near, least, known, codes, firsts)
    if keys.shape[1] == 2:
        return _number(keys, np.int64(2), slots, near, least, known, codes, firsts)
    return _number(keys, keys.shape[1], slots, near, least, known, codes, firsts)


@inline
def _number(
    keys: Integers,
    words: Any,
    slots: Integers,
    near: Codes,
    least: int,
    known: int,
    codes: Codes,
    firsts: Integers,
) -> int:
    table, size, code, new = pointer(slots, 0), len(slots), pointer(codes, 0), 0
    fetch_until = np.uint64(max(len(keys) - _AHEAD, 0) * (known > _CACHED_KEYS))
    for i in range(len(keys)):
        key = pointer(keys, i * words)
        distance = np.uint64(key[0]) - np.uint64(least)
        is_near, nearby = words == 1 and distance < np.uint64(len(near)), pointer(near, distance)
        if is_near and nearby[0]:
            code[i] = nearby[0] - 1
            continue
        if np.uint64(i) < fetch_until:
            prefetch(table, (words + 1) * _home(pointer(key, _AHEAD * words), words, size))
        slot = _slot(table, size, key, words)
        if slot[0] == 0:
            if new == len(firsts):
                return i
            firsts[new] = i
            new += 1
            slot[0] = known + new
            for k in range(words):
                slot[k + 1] = key[k]
            if is_near:
                nearby[0] = slot[0]
        code[i] = slot[0] - 1
    return len(keys)


@subroutine
def rehash(old: Integers, slots: Integers) -> None:
    words = old.shape[1] - 1
    for i in range(len(old)):
        entry = pointer(old, i * (words + 1))
        if entry[0]:
            slot = _slot(pointer(slots, 0), len(slots), pointer(entry, 1), words)
            for k in range(words + 1):
                slot[k] = entry[k]


@inline
def _home(key: Pointer, words: int, size: int) -> np.int64:
    bits = np.uint64(key[0])
    for k in range(1, words):
        bits = (bits ^ bits >> np.uint64(32)) * _MIXER + np.uint64(key[k])
    # Folding first lets keys that differ only in their top bits, as floats do, spread too.
    mixed = (bits ^ bits >> np.uint64(32)) * _GOLDEN
    return np.int64((mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))


@inline
def _slot(table: Pointer, size: int, key: Pointer, words: int) -> Pointer:
    """The slot that holds this key or, failing that, the free one that should."""
    at = _home(key, words, size)
    while True:
        slot = pointer(table, at * (words + 1))
        differ = 0
        for k in range(words):
            differ |= slot[k + 1] ^ key[k]
        if not differ or slot[0] == 0:
            return slot
        at = (at + 1) & (size - 1)


@subroutine
def spell(buffers: int, first: int, gaps: NDArray[np.bool_], keys: Integers) -> int:
    """Write Arrow's string views as keys. Returns the most bytes in one: n words hold 8n − 4.

    A view is 4 bytes of length, and then up to 12 of text, padded with zeros; or else 4 of text,
    and the number of a buffer and a place in it.
    """
    views, words, longest = word_at(buffers + 8) + 16 * first, keys.shape[1], 0
    for i in range(len(keys)):
        key, missing = pointer(keys, i * words), len(gaps) > 0 and gaps[i]
        head, tail = (-1, 0) if missing else (word_at(views + 16 * i), word_at(views + 16 * i + 8))
        length = head << 32 >> 32
        key[0], key[1], longest = head, tail, max(longest, length)
        if length > 12:
            text = word_at(buffers + 16 + 8 * (tail & 0xFFFFFFFF)) + (tail >> 32)
            for k in range(1, words):
                key[k] = word_at(text + min(8 * k - 4, length - 8))
        elif words > 2:
            for k in range(2, words):
                key[k] = 0
    return longest


@subroutine
def sorted_places(codes: Codes, ends: Integers, places: Integers) -> None:
    """Write where a stable sort by code puts each row, and where each code's rows end.

    `ends` starts as zeros.
    """
    code, end, place, start = pointer(codes, 0), pointer(ends, 0), pointer(places, 0), 0
    for i in range(len(codes)):
        end[code[i]] += 1
    for k in range(len(ends)):
        end[k], start = start, start + end[k]
    for i in range(len(codes)):
        place[i] = end[code[i]]
        end[code[i]] += 1
