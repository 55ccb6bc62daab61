"""Where the table is among a file's first rows: its header, its width and its columns of values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from leastline.errors import InputError
from leastline.files.choice import Heading, Note, is_position, spellings
from leastline.files.grid import Grid, Row
from leastline.files.spelling import RAISED_POINT, is_unsplit
from leastline.files.text_records import is_aligned
from leastline.inputs.names import comparable, names_in
from leastline.messages import files as say
from leastline.messages.text import quoted

_VALUE, _TEXT = set("nd"), set("wt")
_HEADER_ROWS = 10
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_UNIT = re.compile(
    r"[(\[（［【].*|.*[%°℃/].*|-*|(?i:units?|単位.*|secs?|min|hr?|yr|yyyy|deg.?|pp[mb])|days?|years?"
    r"|[kMGcmµμunp]?(?:[msgAVNWJKLlΩ]|Pa|Hz|mol)"
)


@dataclass(frozen=True)
class Layout:
    header: Row | None
    settled: bool  # Whether the header is known, from the format or the user, and not guessed.
    above: list[Row]  # Other rows that may name the columns.
    below: list[Row]  # The rest of the sample: more headings, then the data.
    width: int
    comments: bool  # Whether "#" starts a comment, as opposed to a label such as "#1".

    @cached_property
    def usable(self) -> list[int]:
        return _value_columns(_body(self.below), comments=self.comments)

    @cached_property
    def dated(self) -> list[int]:
        """The usable columns that hold more dates than numbers, in the rows without words there."""
        rows = [row for row in self.below if "w" not in row.among(self.usable)] or self.below
        kinds = {at: "".join(row.kinds[at : at + 1] for row in rows) for at in self.usable}
        return [at for at, own in kinds.items() if own.count("d") > own.count("n")]

    @cached_property
    def heading(self) -> Heading:
        others = [*self.above, *self.below[: self._headings(self.usable)]]
        names = [_names(row, self.width) for row in [self.header, *others]]
        data = [row for row in self.below if row.values or "t" in row.kinds]
        filled = [at for at in range(self.width) if any(row.cell(at) for row in data)]
        usable = [at for at in self.usable if at < self.width]
        return Heading(names[0], names[1:] if self.header else [], usable, self.dated, filled)

    def data(self, x: int, y: int, grid: Grid, note: Note) -> list[Row]:
        """The sample's rows from the first one of data on."""
        if grid.names is not None:
            return self.below
        count = self._headings([x, y])
        for row in self.below[:count]:
            if row.among([x, y]) & set("td") and not row.commented:
                note(say.UNITS(place=grid.place(row.line)))
        rows = self.below[count:]
        complete = self.header is not None and " " not in self.header.among(self.usable)
        if rows and not (self.settled or complete):
            for at in self.usable:
                if rows[0].among([at]) == {"w"}:
                    line, cell = rows[0].line, quoted(rows[0].cell(at))
                    place = grid.place(line)
                    raise InputError(say.HEADER_OR_DATA(place=place, line=line, cell=cell))
        return rows

    def _headings(self, chosen: Sequence[int]) -> int:
        """How many rows under the header are units or more names: words, and no value chosen."""
        columns = {*chosen, *self.usable}
        others = set(range(self.width)) - columns
        for count, row in enumerate(self.below[:_HEADER_ROWS]):
            # Units such as "10s" are told from typos by standing over the text columns too.
            worded = "w" in row.among(columns) or row.among(others) == {"t"}
            # A date over numbers, as in "Last update,2024-02-01", is no value of its column.
            valued = "n" in row.among(chosen) or "d" in row.among({*chosen} & {*self.dated})
            if valued or not (worded or _is_rule(row)):
                return count
        return 0


def find_layout(grid: Grid, header_row: int | None, asked: Sequence[str]) -> Layout:
    """The layout, given the line of the header if that is known, and the names asked for."""
    rows = grid.sample
    if grid.names is not None:
        header, width = Row(0, grid.names, ""), len(grid.names)
        return Layout(header, settled=True, above=[], below=rows, width=width, comments=False)
    if header_row and (not rows or rows[0].line != header_row):
        raise InputError(say.NO_HEADER_THERE(place=grid.place(header_row)))
    if not rows:
        raise InputError(say.EMPTY(file=grid.title))

    body = _body(rows)
    comments = not body or 4 * sum(row.commented for row in body) < 3 * len(body)
    body = [row for row in body if not (comments and row.commented)]
    columns = _value_columns(body, comments=comments)
    width = Counter(len(row.cells) for row in body or rows).most_common(1)[0][0]
    first = next((row for row in body if _is_data(row, columns)), body[0] if body else None)
    anchor = len(rows) if first is None else rows.index(first)
    # Rows above the first clean one are data too, with gaps or typos, up to a row of words.
    start = anchor
    for above in reversed(range(anchor)):
        if not (comments and rows[above].commented):
            apart = start > above + 1 and len(rows[above].cells) != width  # Beyond a comment.
            if apart or _is_wordy(rows[above], columns, topmost=not above):
                break
            start = above

    def fits(row: Row) -> bool:
        """Words in aligned text and comments with commas split into cells only by chance."""
        return len(row.cells) == width or not (row.commented or is_aligned(grid.separator))

    index = 0 if header_row else None
    if header_row is None:
        names = [name for name in asked if not is_position(name, width)]
        index = _named_row(rows, anchor, names, columns, [fits(row) for row in rows])
    settled = header_row is not None or index is not None
    if not settled:
        index = _likeliest_header(rows, start, columns or range(width), [*map(fits, rows[:start])])
        named = index is not None and len({*map(rows[index].cell, columns)} - {""}) == len(columns)
        if not named and _counts_columns(rows[start:], anchor - start, columns):
            index = anchor
    if index is None:
        while start < anchor and rows[start].among(columns) == {" "}:
            start += 1
        return Layout(None, settled, [], rows[start:], width, comments)
    header = rows[index]
    higher = [row for row in rows[:index][-2:] if len(row.cells) == width and not row.values]
    layout = Layout(header, settled, higher, rows[index + 1 :], len(header.cells), comments)
    return replace(layout, width=width) if is_aligned(grid.separator) and body else layout


def _body(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.values > 1] or [row for row in rows if row.values]


def _value_columns(rows: list[Row], *, comments: bool) -> list[int]:
    """The columns that hold more values than text."""
    balance: Counter[int] = Counter()
    for row in rows:
        if not (comments and row.commented):
            for at, kind in enumerate(row.kinds):
                balance[at] += (kind in _VALUE) - (kind in _TEXT)
    return sorted(at for at, excess in balance.items() if excess > 0)


def _is_data(row: Row, columns: Sequence[int]) -> bool:
    values = sum(bool(row.among([at]) & _VALUE) for at in columns)
    return values >= max(1, min(2, len(columns))) and not row.among(columns) & _TEXT


def _is_rule(row: Row) -> bool:
    text = "".join(row.cells)
    return not text.strip("-=_:+| ") and re.search("[-=_]{3}", text) is not None


def _is_wordy(row: Row, columns: Sequence[int], *, topmost: bool) -> bool:
    kinds = row.among(columns or range(len(row.cells)))
    unsplit = any(map(is_unsplit, row.cells))
    return not kinds & _VALUE and ("w" in kinds or (topmost and kinds != {"m"} and not unsplit))


def _named_row(
    rows: list[Row], anchor: int, names: list[str], columns: list[int], fits: list[bool]
) -> int | None:
    """The row that has the names: the nearest above the data, or else a row of words below."""
    wanted = {comparable(name): {*map(comparable, names_in(name))} for name in names}
    for index in chain(range(min(anchor, len(rows) - 1), -1, -1), range(anchor + 1, len(rows))):
        row = rows[index]
        if wanted and fits[index] and (index <= anchor or not row.among(columns) & _VALUE):
            cells = _names(row, len(row.cells))
            if index == anchor:  # Only its numbers could be names, such as years.
                cells = [cells[at] for at in columns if at < len(cells)]
            known = {spelling for cell in cells for spelling in spellings(cell)}
            needed = [{name} if name in known else parts for name, parts in wanted.items()]
            if any(needed) and known.issuperset(chain(*needed)):
                return index
    return None


def _likeliest_header(
    rows: list[Row], start: int, columns: Sequence[int], fits: list[bool]
) -> int | None:
    """Of the rows of words just above the data, the nearest that names the most columns."""
    merits: dict[int, tuple[float, ...]] = {}
    for index in range(start - 1, max(start - _HEADER_ROWS, 0) - 1, -1):
        row = rows[index]
        if row.among(columns) & _VALUE and not row.commented:
            break
        names = [row.cell(at) for at in columns if row.cell(at)]
        only_title = not any(row.cells[min(columns) + 1 :]) and len(columns) > 1
        if only_title and merits and not _is_rule(row) and not row.commented:
            break
        if names and fits[index] and not only_title and not _is_rule(row):
            keyed = row.cells[0].endswith((":", "：", "="))
            units = sum(_UNIT.fullmatch(name) is not None for name in names) / len(names)
            merits[index] = len(names), not keyed, not row.commented, -units, len(set(names))
    return max(merits, key=lambda index: merits[index]) if merits else None


def _counts_columns(rows: list[Row], index: int, columns: list[int]) -> bool:
    """Whether the first row of numbers names the columns: as years, or as pandas numbers them."""
    if len(columns) < 2 or len(rows) < index + 2:
        return False
    if any("n" in row.among(columns) for row in rows[:index]):
        return False
    first, second = rows[index : index + 2]
    if list(first.cells) == ["", *map(str, range(len(first.cells) - 1))]:
        return second.cell(0) != ""
    return names_years(first, columns) and not any(
        _YEAR.fullmatch(second.cell(at)) for at in columns
    )


def names_years(row: Row, columns: Sequence[int]) -> bool:
    """Whether these cells are two or more years in order, as they are in a header."""
    years = [row.cell(at) for at in columns]
    return len(years) > 1 and all(map(_YEAR.fullmatch, years)) and years == sorted(set(years))


def _names(row: Row | None, width: int) -> list[str]:
    if row is None:
        return [""] * width
    names = [
        row.cell(at).replace(RAISED_POINT, ".") if row.among([at]) == {"n"} else row.cell(at)
        for at in range(width)
    ]
    if row.commented:
        names[0] = names[0].lstrip("# ") or names[0]
    return names
