"""JSON Lines as a grid."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl

from leastline.errors import InputError
from leastline.files.grid import SAMPLE_LINES, Block, Cells, Grid, Words, check_width, sampled
from leastline.files.row_labels import LABEL_WORDS
from leastline.files.spelling import RAISED_POINT, TINY_EXPONENT
from leastline.files.text_records import line_count, mentions
from leastline.messages import formats as say_formats

_PIECE = pl.col("piece")


class _Number(str):
    """A JSON number as it was typed."""


class JsonLines(Grid):
    """Numbers keep their digits, and get a raised point: text may use "." in another way."""

    def __init__(self, pieces: Iterator[bytes], title: Words) -> None:
        self.title = title
        head = next(pieces)
        self._pieces = chain([head], pieces)
        objects = dict(_objects(head.split(b"\n")[:SAMPLE_LINES], 1, title))
        self.names: list[str] = list(dict.fromkeys(chain.from_iterable(objects.values())))
        check_width(len(self.names), title)
        rows = ((line, [_text(row.get(n)) for n in self.names]) for line, row in objects.items())
        self.sample = sampled(rows)

    def blocks(self, start: int, width: int, positions: Sequence[int]) -> Iterator[Block]:
        worded = {at for row in self.sample for at, kind in enumerate(row.kinds) if kind == "w"}
        for piece in self._pieces:
            marked = bool(worded) and mentions(piece, f': *"(?:{LABEL_WORDS})"')
            chosen = sorted({*positions, *worded}) if marked else positions
            lines = range(start, start + line_count(piece))
            yield _Objects(piece, lines, {at: self.names[at] for at in chosen}, self.title, marked)
            start = lines.stop


@dataclass(frozen=True)
class _Objects:
    text: bytes
    lines: range
    names: Mapping[int, str]
    title: Words
    marked: bool

    def whole(self) -> Cells:
        names = list(self.names.values())
        lines: range | pl.Series = self.lines
        if (columns := _parsed(self.text, names, len(lines), {})) is None:
            objects = dict(_objects(self.text.split(b"\n"), self.lines.start, self.title))
            texts = ([_text(row.get(name)) for row in objects.values()] for name in names)
            columns = [pl.Series(cells, dtype=pl.String) for cells in texts]
            lines = pl.Series(list(objects), dtype=pl.Int64)
        return Cells(dict(zip(self.names, columns, strict=True)), lines, marked=self.marked)

    def glance(self, dtypes: Mapping[int, pl.DataType], mark: str) -> Cells | None:
        """Polars takes only a bare number for a number, but lets a tiny one become 0."""
        if self.marked or mentions(self.text, TINY_EXPONENT):
            return None
        numeric = {self.names[at]: dtype for at, dtype in dtypes.items() if dtype.is_numeric()}
        columns = _parsed(self.text, list(self.names.values()), len(self.lines), numeric)
        return Cells(dict(zip(self.names, columns, strict=True)), self.lines) if columns else None


def _objects(lines: list[bytes], first: int, file: Words) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number).decode
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                value = decode(line.decode())
            except ValueError, RecursionError:
                value = None
            if not isinstance(value, dict):
                place = JsonLines.row_word(file=file, line=number)
                raise InputError(say_formats.NOT_JSON_LINES(place=place))
            yield number, value


def _parsed(
    piece: bytes, names: list[str], count: int, numeric: Mapping[str, pl.DataType]
) -> list[pl.Series] | None:
    """The columns as Python would give them, only sooner. None where that is not certain.

    Polars reads a number before it makes text of it, so the digits of all but the `numeric`
    columns come from the piece itself.
    """
    text = pl.DataFrame({"piece": [piece]}).cast(pl.String)
    uses = text.select(
        (_PIECE.str.count_matches(_pair(name)) if name in numeric else _typed_values(name)).alias(
            str(at)
        )
        for at, name in enumerate(names)
    )
    found = dict(zip(names, (column[0] for column in uses), strict=True))
    schema: dict[str, pl.DataType] = {}
    for name, typed in found.items():
        if name in numeric:
            schema[name] = numeric[name]
        elif typed.is_in(["[", "{"]).any():
            return None
        else:
            schema[name] = (
                pl.String() if typed.is_in(['"', "true", "false"]).any() else pl.Float64()
            )
    try:
        frame = pl.read_ndjson(piece, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    # A key may also stand in an inner object or twice, or be spelled with other escapes.
    expected = [typed if name in numeric else len(typed) for name, typed in found.items()]
    if frame.height != count or [cells.count() for cells in frame] != expected:
        return None
    return [
        cells.alias("").rechunk() if name in numeric else _with_digits(cells, typed)
        for cells, (name, typed) in zip(frame, found.items(), strict=True)
    ]


def _with_digits(cells: pl.Series, typed: pl.Series) -> pl.Series:
    bare = typed != '"'
    if bare.sum() == len(cells):
        return typed
    rows = cells.is_not_null().arg_true().filter(bare)
    return cells.alias("").cast(pl.String).scatter(rows, typed.filter(bare))


def _spellings(name: str) -> set[str]:
    return {json.dumps(name), json.dumps(_text(name), ensure_ascii=False)}


def _pair(name: str) -> str:
    """The pattern of this key with a number or a truth, or with the start of another value."""
    key = "|".join(map(pl.escape_regex, _spellings(name)))
    return rf'(?:{key})[ \t]*:[ \t]*(?:[-+.0-9eE]+|true|false|["\[{{])'


def _typed_values(name: str) -> pl.Expr:
    """What follows each use of this key."""
    value = pl.element()
    for spelling in _spellings(name):
        value = value.str.strip_prefix(spelling)
    return _PIECE.str.extract_all(_pair(name)).list.eval(
        value.str.strip_chars_start(": \t").str.replace(".", RAISED_POINT, literal=True)
    )


def _text(value: object) -> str:
    if isinstance(value, _Number):
        return value.replace(".", RAISED_POINT)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair.
