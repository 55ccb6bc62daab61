"""From the names and positions that the user gives to the columns of one table."""

import difflib
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from leastline.errors import InputError, NoDataError
from leastline.files.grid import Words
from leastline.files.units import standard, stated_unit
from leastline.messages import Lang, Phrase
from leastline.messages import files as say
from leastline.messages.text import listed, quoted, split_unit

Note = Callable[[Phrase], None]


class Heading(NamedTuple):
    """What a table says of its columns. Positions count from 0."""

    names: list[str]  # Empty where a column has none.
    other_names: list[list[str]]  # From the other rows of the header.
    usable: list[int]  # The columns of numbers or dates.
    dated: list[int]
    filled: list[int]

    def labels(self, lang: Lang) -> list[str]:
        """A distinct name for each column."""
        labels: dict[str, None] = {}
        for position, name in enumerate(self.names, 1):
            label = name or say.UNNAMED.say(lang, position=position)
            while label in labels:
                label += f" #{position}"
            labels[label] = None
        return list(labels)


@dataclass(frozen=True)
class Wanted:
    """A column to read: x first, y second, then any weights and keys."""

    option: Words | None  # The option that names it, for messages.
    asked: str | None  # A name or a position; None for x or y leaves the choice open.
    key: bool = False  # Whether it labels rows, and so may hold anything.
    label: str | None = None  # What it is called in batches and results, once that is known.
    name: str | None = None  # What the first file calls it, for other files to be asked.
    copied: bool = False  # Whether this key is only passed on as it stands.

    @property
    def groups(self) -> bool:
        return self.key and not self.copied


def comparable(name: str) -> str:
    """A name without its case, its width and its spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def spellings(name: str) -> set[str]:
    """What a name answers to: itself, with or without its unit or a comment's mark."""
    return {comparable(name), comparable(split_unit(name)[0]), comparable(f"#{name}")}


def is_position(asked: str, width: int) -> bool:
    return asked.isdecimal() and len(asked) < 9 and 1 <= int(asked) <= width


def choose(
    heading: Heading, wanted: Sequence[Wanted], file: Words, lang: Lang, note: Note
) -> list[tuple[int, Wanted]]:
    """The position of each column, and how to ask another file for the same one."""
    labels = heading.labels(lang)
    found = [_position(heading, column, labels, file, note) for column in wanted]
    if None in found:
        left = _left_over(heading, found, wanted, labels, file)
        found = [left.pop(0) if at is None else at for at in found]
    chosen = []
    for at, column in zip(found, wanted, strict=True):
        assert at is not None
        if column.label is None:
            name = heading.names[at] if heading.names[at] == labels[at] else None
            asked = column.asked or name or str(at + 1)
            column = replace(column, asked=asked, label=labels[at], name=name)
        chosen.append((at, column))
    return chosen


def _position(
    heading: Heading, column: Wanted, labels: list[str], file: Words, note: Note
) -> int | None:
    if column.asked is None:
        return None
    for asked in filter(None, [column.name, column.asked]):
        if matches := _matches(heading, asked, labels):
            if len(matches) > 1:
                name, first = quoted(asked), matches[0] + 1
                note(say.REPEATED_NAME(file=file, count=len(matches), name=name, position=first))
            return matches[0]
    if column.name and (unit := stated_unit(column.name)):
        # The same quantity in another unit is found, so that it is refused for that reason.
        for at, name in enumerate(heading.names):
            other = standard(stated_unit(name) or unit) != standard(unit)
            if other and comparable(split_unit(name)[0]) == comparable(split_unit(column.name)[0]):
                return at
    known = {comparable(label): label for label in labels}
    close = difflib.get_close_matches(comparable(column.asked), known, 1)
    hint = say.DID_YOU_MEAN(name=quoted(known[close[0]])) if close else ""
    raise InputError(
        say.NO_SUCH_COLUMN(
            file=file,
            name=quoted(column.asked),
            option=say.FOR_OPTION(option=column.option) if column.option else "",
            hint=hint,
            names=listed(labels),
        )
    )


def _matches(heading: Heading, asked: str, labels: list[str]) -> list[int]:
    """The columns that answer to `asked` in the strictest way that any does."""
    loose = comparable(asked)

    def where(names: list[str], test: Callable[[str], bool]) -> list[int]:
        return [at for at, name in enumerate(names) if name and test(name)]

    if found := where(heading.names, lambda name: name.strip() == asked.strip()):
        return found
    if found := where(heading.names, lambda name: comparable(name) == loose):
        return found
    if is_position(loose, len(labels)):
        return [int(loose) - 1]
    rows = [labels, *heading.other_names]
    return next(filter(None, (where(row, lambda n: loose in spellings(n)) for row in rows)), [])


def _left_over(
    heading: Heading,
    found: list[int | None],
    wanted: Sequence[Wanted],
    labels: list[str],
    file: Words,
) -> list[int]:
    """The columns for x or y, if no more are left than needed. Dates come first, and "y" last."""
    needed = found.count(None)
    taken = [at for at, column in zip(found, wanted, strict=True) if not column.key]
    # A key may be x as well, and a column that is mostly text is best refused by its first cell.
    for columns, used in (heading.usable, found), (heading.usable, taken), (heading.filled, found):
        left = [at for at in columns if at not in used]
        if len(left) == needed:
            return sorted(left, key=lambda at: (at not in heading.dated, labels[at].lower() == "y"))
        if len(left) > needed and columns is heading.usable:
            names = listed([labels[at] for at in columns])
            raise InputError(say.CHOOSE_COLUMNS(file=file, count=len(columns), names=names))
    if not heading.filled:
        raise NoDataError(say.NO_DATA(file=file))
    raise InputError(say.TOO_FEW_COLUMNS(file=file, names=listed(labels)))
