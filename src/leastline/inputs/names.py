"""Which column a name means, when it is typed with another case or width, or without its unit."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from leastline.messages.text import split_unit

_NAME = r"""`([^`]*)`|'[^']*'|"[^"]*"|(?<![\w.])([^\W\d][\w.]*+)(?! ?\()"""
_BEFORE_SYMBOL = r"^[ぁ-鿿]+ ?(?=[A-Za-zΑ-ω][A-Za-z0-9_]{0,2}$)"  # 電圧 V is also called V.
_OWN_WORDS = "and", "or", "not", "in", "row", "pi", "x", "y", "true", "false"


def narrow(name: str) -> str:
    """A name without its width and its spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def comparable(name: str) -> str:
    """The same without its case."""
    return narrow(name).casefold()


def answering(asked: str, names: Sequence[str]) -> list[int]:
    """The positions of the names that answer to `asked` in the strictest way that any does.

    >>> answering("T", ["t", "T (K)"]), answering("t", ["T (K)", "T (°C)"])
    ([1], [0, 1])
    """
    if exact := [at for at, name in enumerate(names) if name and name == asked]:
        return exact
    found = (places.get(fold(asked)) for fold, places in _spellings(tuple(names)))
    return next(filter(None, found), []) if asked.strip() else []


def nearest(asked: str, names: Sequence[str]) -> str | None:
    """The name that `asked` may be a slip for."""
    import difflib

    known = {comparable(form): name for name in names for form in (name, split_unit(name)[0])}
    close = difflib.get_close_matches(comparable(asked), known, 1)
    return known[close[0]] if close else None


def names_in(formula: str) -> list[str]:
    """What would be names of columns if this is a formula, for finding the row that has them."""
    found = (quoted or word for quoted, word in re.findall(_NAME, narrow(formula)))
    return [name for name in found if name and name.lower() not in _OWN_WORDS]


@lru_cache(4)
def _spellings(names: tuple[str, ...]) -> list[tuple[Callable[[str], str], dict[str, list[int]]]]:
    """The positions by each way to write a name: whole, without a unit, or as in a comment."""
    ways: list[tuple[Callable[[str], str], dict[str, list[int]]]] = []
    bare = [split_unit(n)[0] for n in names]
    symbols = [re.sub(_BEFORE_SYMBOL, "", narrow(n)) for n in bare]
    for fold in narrow, comparable:
        for forms in names, bare, [n.lstrip("#") for n in names], symbols:
            ways.append((fold, {}))
            for at, form in enumerate(forms):
                ways[-1][1].setdefault(fold(form), []).append(at)
    return ways
