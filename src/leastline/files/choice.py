"""From the names and positions that the user gives to the columns of one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from leastline.errors import InputError, NoDataError
from leastline.files.grid import Words
from leastline.files.units import standard, stated_unit
from leastline.inputs.names import answering, comparable, nearest
from leastline.messages import Lang, Phrase, flag, formulas
from leastline.messages import files as say
from leastline.messages.text import listed, quoted, split_unit
lazy from leastline.inputs.formulas.over_columns import Use, formula_for

Note = Callable[[Phrase], None]

MEASURED = "x", "y", "weights", "sigma"  # The arguments of a fit that are no keys.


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

    asked: str | None  # A name or a position; None for x or y leaves the choice open.
    key: bool = False  # Whether it labels rows, and so may hold anything.
    label: str | None = None  # What it is called in batches and results, once that is known.
    name: str | None = None  # What the first file calls it, for other files to be asked.
    copied: bool = False  # Whether this key is only passed on as it stands.
    argument: str | None = None  # The argument of a fit that it is, or whose formula uses it.
    use: "Use | None" = None  # What that formula takes it for.

    @property
    def option(self) -> Words | None:
        """The option that names it, for messages."""
        return flag(self.argument) if self.argument in MEASURED else None

    @property
    def groups(self) -> bool:
        return self.key and not self.copied

    @property
    def verbatim(self) -> bool:
        """Whether it is copied for output, under a label of its own, and not for a formula."""
        return self.copied and self.argument is None

    @property
    def aside(self) -> bool:
        """Whether a formula other than that of x or y uses it."""
        return self.use is not None and self.argument not in ("x", "y")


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
    if wanted[0].label is None:
        wanted = _with_operands(heading, wanted, labels, file)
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


def _with_operands(
    heading: Heading, wanted: Sequence[Wanted], labels: list[str], file: Words
) -> list[Wanted]:
    """The columns that each formula uses, in its place. One of x's and one of y's come first."""
    each = [_operands(heading, column, labels) for column in wanted]
    if all(own == [column] for own, column in zip(each, wanted, strict=True)):
        return list(wanted)
    for axis, other in (0, 1), (1, 0):
        if not each[axis]:  # It is `row`, so the other alone says which rows are data.
            spare = [c.asked for c in each[other]] or [labels[at] for at in heading.usable]
            if not spare or spare[-1] is None:
                left = _left_over(heading, [None], [wanted[other]], labels, file)
                spare = [labels[left[0]]]
                each[other] = [replace(wanted[other], asked=spare[0])] if each[other] else []
            each[axis] = [replace(wanted[axis], asked=spare[-1], use="number")]
    x = each[0][0]
    y = next((column for column in each[1] if column.asked != x.asked), each[1][0])
    x = next((column for column in each[0] if column.asked != y.asked), x)
    return [x, y, *(c for own in each for c in own if c is not x and c is not y)]


def _operands(heading: Heading, column: Wanted, labels: list[str]) -> list[Wanted]:
    asked, argument = column.asked, column.argument
    if asked is None or argument is None or column.use:
        return [column]
    if argument == "sigma" and (number := comparable(asked)).isdecimal() and asked not in labels:
        name = labels[int(number) - 1] if is_position(number, len(labels)) else None
        other = formulas.OR_THE_COLUMN(name=quoted(name)) if name else ""
        raise InputError(formulas.BARE_SIGMA(number=number, column=other))
    if argument != "where" and (_matches(heading, asked, labels) or comparable(asked).isdecimal()):
        return [column]
    formula = formula_for(argument, asked, tuple(labels))
    if formula is None or formula.tree.op == "name":
        return [column if formula is None else replace(column, asked=formula.tree.value)]
    return [
        replace(column, asked=name, use=use, key=use == "text", copied=use == "text")
        for name, use in formula.uses.items()
    ]


def _position(
    heading: Heading, column: Wanted, labels: list[str], file: Words, note: Note
) -> int | None:
    if column.asked is None:
        return None
    for asked in filter(None, [column.name, column.asked]):
        if matches := _matches(heading, asked, labels):
            if len(names := {heading.names[at]: labels[at] for at in matches}) > 1:
                fields = {"name": quoted(asked), "names": listed([*names.values()])}
                raise InputError(say.SEVERAL_COLUMNS(file=file, **fields))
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
    close = nearest(column.asked, labels)
    hint = say.DID_YOU_MEAN(name=quoted(close)) if close else ""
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
    found, loose = answering(asked, heading.names), comparable(asked)
    if is_position(loose, len(labels)) and all(
        comparable(heading.names[k]) != loose for k in found
    ):
        return [int(loose) - 1]
    rows = (answering(asked, row) for row in (labels, *heading.other_names))
    return found or next(filter(None, rows), [])


def _left_over(
    heading: Heading,
    found: list[int | None],
    wanted: Sequence[Wanted],
    labels: list[str],
    file: Words,
) -> list[int]:
    """The columns for x or y, if no more are left than needed. Dates come first, and "y" last."""
    needed = found.count(None)
    # A column may well be x or y and stand in a condition too.
    given = [(at, c) for at, c in zip(found, wanted, strict=True) if c.key or not c.aside]
    found, taken = [at for at, _ in given], [at for at, column in given if not column.key]
    # A key may be x as well, and a column that is mostly text is best refused by its first cell.
    for columns, used in (heading.usable, found), (heading.usable, taken), (heading.filled, found):
        left = [at for at in columns if at not in used]
        if len(left) == needed:
            return sorted(left, key=lambda at: (at not in heading.dated, labels[at].lower() == "y"))
        if len(left) > needed and columns is heading.usable:
            names = listed([labels[at] for at in columns])
            raise InputError(say.CHOOSE_COLUMNS(file=file, count=len(columns), names=names))
        if used is taken and any(column.use and not column.aside for column in wanted):
            option = next(column.option for column in wanted if column.asked is None)
            raise InputError(formulas.X_FOR_FORMULA(file=file, option=option, names=listed(labels)))
    if not heading.filled:
        raise NoDataError(say.NO_DATA(file=file))
    raise InputError(say.TOO_FEW_COLUMNS(file=file, names=listed(labels)))
