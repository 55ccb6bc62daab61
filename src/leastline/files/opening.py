"""A path or a pipe, unzipped, decoded and opened as the format that its first bytes show."""

import codecs
import gzip
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from itertools import chain
from pathlib import Path
from weakref import WeakKeyDictionary

lazy import chardet

from leastline.errors import InputError
from leastline.files.columnar import Columnar
from leastline.files.delimited import Delimited
from leastline.files.grid import Grid, Words
from leastline.files.json_lines import JsonLines
from leastline.files.origins import Origin, Pipe, Read
from leastline.files.settings import MAX_LINE_BYTES, MIB, Settings
from leastline.files.transposed import Transposed, is_two_rows
from leastline.messages import files as say
from leastline.messages.text import printable
lazy from leastline.files.workbook import Workbook

Report = Callable[[float], None]  # Takes the share of a file that has been read.

_FIRST_CHUNK, _LARGEST_CHUNK = MIB // 2, 8 * MIB
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COLUMNAR = {b"PAR1\x15": "Parquet", b"ARROW1\0\0": "Arrow", b"\xff\xff\xff\xff": "Arrow stream"}
_LATEST = WeakKeyDictionary[Origin, tuple[object, Grid]]()
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
_ASCII = bytes(range(1, 128))
_PADDING = re.compile(rb"([\r\n])\0+")  # Firmware writes the end of a C string with its line.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252"]


@contextmanager
def open_grid(origin: Origin, settings: Settings, report: Report) -> Iterator[Grid]:
    """The latest grid is kept if it is in memory anyway, since each y or fit opens it again."""
    state = origin.stamp(), settings
    if (latest := _LATEST.get(origin)) and latest[0] == state:
        yield copy(latest[1])
        return
    _LATEST.clear()
    whole = replace(settings, header_row=None, table=None) if settings.transpose else settings
    with _as_stored(origin, whole, report) as stored:
        grid = Transposed(stored, settings) if _lies_sideways(stored, settings) else stored
        if grid.in_memory:
            _LATEST[origin] = state, copy(grid)
        yield grid


def _lies_sideways(grid: Grid, settings: Settings) -> bool:
    left_open = settings.header_row is None and not settings.table and grid.names is None
    few_rows = 0 < sum(row.values > 1 for row in grid.sample) < 5  # Two may be titles.
    return settings.transpose or (left_open and few_rows and is_two_rows(grid))


@contextmanager
def _as_stored(origin: Origin, settings: Settings, report: Report) -> Iterator[Grid]:
    if isinstance(origin, Grid):
        yield origin
        return
    title, path = origin.title, origin.location
    with ExitStack() as stack:
        with _reading(title):
            source = _Peeking(*stack.enter_context(origin.open()), report)
            zipped = source.start.startswith(_GZIP)
        chunks = _chunks(gzip.GzipFile(fileobj=source) if zipped else source, title)  # type: ignore[call-overload]
        first = next(chunks, b"")
        chunks = chain([first], chunks)
        if first.startswith(_WORKBOOKS):
            yield Workbook(chunks, title, settings)
        elif settings.sheet is not None:
            raise InputError(say.NO_SHEETS(file=title))
        elif format := next((f for magic, f in _COLUMNAR.items() if first.startswith(magic)), ""):
            if zipped or isinstance(origin, Pipe):  # These formats are read from the end.
                path = _copied(chunks, stack, title)
            yield Columnar(path, format, title, report)
        else:
            text = _pieces(chunks, settings.encoding, title)
            head = next(text, b"")
            text = chain([head], text)
            yield JsonLines(text, title) if _JSON.match(head) else Delimited(text, title, settings)


class _Peeking:
    """A binary file whose first bytes can be seen ahead, and which reports how far it is read."""

    def __init__(self, read: Read, size: int, report: Report) -> None:
        self._read, self._report = read, report
        self._size, self._done, self.start = size, 0, b""
        self.start, self._done = self.read(len(_GZIP)), 0

    def read(self, size: int) -> bytes:
        ahead, self.start = self.start[:size], self.start[size:]
        parts = [ahead] if ahead else []
        size -= len(ahead)
        # A plain `read` would wait for a slow pipe without noticing Ctrl-C.
        while size and (part := self._read(size)):
            parts.append(part)
            size -= len(part)
        data = b"".join(parts)
        self._done += len(data)
        if self._size:
            self._report(self._done / self._size)
        return data


def _chunks(file: _Peeking | gzip.GzipFile, title: Words) -> Iterator[bytes]:
    """Small chunks first: those show the forms of the columns, by which the rest is parsed."""
    size = _FIRST_CHUNK
    with _reading(title):
        while chunk := file.read(size):
            yield chunk
            size = min(2 * size, _LARGEST_CHUNK)


def _copied(chunks: Iterator[bytes], stack: ExitStack, title: Words) -> Path:
    with _reading(title):
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="leastline-")), "input")
        with path.open("wb") as file:
            file.writelines(chunks)
    return path


@contextmanager
def _reading(title: Words) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(say.NO_SUCH_FILE(file=title)) from None
    except IsADirectoryError:
        raise InputError(say.IS_A_FOLDER(file=title)) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        format = say.A_TYPED_FILE(name="gzip")
        raise InputError(say.DAMAGED(file=title, format=format, reason=printable(error))) from None
    except OSError as error:
        raise InputError(say.CANNOT_READ(file=title, reason=error.strerror or error)) from None


def _pieces(chunks: Iterator[bytes], encoding: str | None, file: Words) -> Iterator[bytes]:
    """Pieces of UTF-8 that hold whole lines, each ended by a line feed."""
    rest = b""
    for chunk in _decoded(chunks, encoding, file):
        if b"\r" in chunk or rest.endswith(b"\r"):
            chunk, rest = _line_feeds(rest + chunk), b""
        if len(rest) + (chunk.find(b"\n") + 1 or len(chunk)) > MAX_LINE_BYTES:
            raise InputError(say.LINE_TOO_LONG(file=file, limit=MAX_LINE_BYTES // MIB))
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([rest, memoryview(chunk)[:end]])
            rest = b""
        rest += chunk[end:]
    if rest:
        yield rest.removesuffix(b"\r") + b"\n"


def _line_feeds(text: bytes) -> bytes:
    """Every line end as a line feed, but for a last CR, whose LF may be still to come."""
    body = text.removesuffix(b"\r")
    return body.replace(b"\r\n", b"\n").replace(b"\r", b"\n") + text[len(body) :]


def _decoded(chunks: Iterator[bytes], encoding: str | None, file: Words) -> Iterator[bytes]:
    decoder = None
    try:
        for chunk in chunks:
            # Plain ASCII is UTF-8 already, and has nothing to tell about the encoding.
            if decoder is None and (encoding or not chunk.isascii() or b"\0" in chunk):
                chunk += next(chunks, b"")  # The first such character may be cut in two.
                encoding = encoding or _detected(chunk, file)
                decoder = codecs.getincrementaldecoder(encoding)()
            if decoder is not None:
                chunk = decoder.decode(chunk).removeprefix("\ufeff").encode()
            yield _PADDING.sub(rb"\1", chunk) if decoder and b"\0" in chunk else chunk
        if decoder is not None:
            yield decoder.decode(b"", final=True).encode()
    except UnicodeError:
        raise InputError(say.WRONG_ENCODING(file=file, encoding=encoding)) from None


def _detected(chunk: bytes, file: Words) -> str:
    # chardet judges by the start of what it is given, so that is the first line with evidence.
    start = chunk.rfind(b"\n", 0, len(chunk) - len(chunk.lstrip(_ASCII))) + 1
    found = chardet.detect(chunk[start:], include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError(say.NOT_TEXT(file=file))
    return found["encoding"]
