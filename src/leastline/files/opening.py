"""A path or a pipe, opened as the format that its first bytes show."""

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

from leastline.errors import InputError
from leastline.files.delimited import Delimited
from leastline.files.grid import Grid, Words
from leastline.files.origins import Origin, Pipe, Read
from leastline.files.settings import MIB, Settings
from leastline.files.text import pieces
from leastline.files.transposed import oriented
from leastline.files.typed import Columnar, JsonLines
from leastline.messages import files as say
from leastline.messages.text import printable

Report = Callable[[float], None]  # Takes the share of a file that has been read.

_FIRST_CHUNK, _LARGEST_CHUNK = MIB // 2, 8 * MIB
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COLUMNAR = {b"PAR1\x15": "Parquet", b"ARROW1\0\0": "Arrow", b"\xff\xff\xff\xff": "Arrow stream"}
_LATEST = WeakKeyDictionary[Origin, tuple[object, Grid]]()
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"')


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
        if (grid := oriented(stored, settings)).in_memory:
            _LATEST[origin] = state, copy(grid)
        yield grid


@contextmanager
def _as_stored(origin: Origin, settings: Settings, report: Report) -> Iterator[Grid]:
    if isinstance(origin, Grid):
        yield origin
        return
    title, path = origin.title, origin.location
    with ExitStack() as stack:
        with _reading(title):
            source = _Source(*stack.enter_context(origin.open()), report)
            zipped = source.start.startswith(_GZIP)
        chunks = _chunks(gzip.GzipFile(fileobj=source) if zipped else source, title)  # type: ignore[call-overload]
        first = next(chunks, b"")
        chunks = chain([first], chunks)
        if first.startswith(_WORKBOOKS):
            from leastline.files.workbook import Workbook

            yield Workbook(chunks, title, settings)
        elif settings.sheet is not None:
            raise InputError(say.NO_SHEETS(file=title))
        elif format := next((f for magic, f in _COLUMNAR.items() if first.startswith(magic)), ""):
            if zipped or isinstance(origin, Pipe):  # These formats are read from the end.
                path = _copied(chunks, stack, title)
            yield Columnar(path, format, title, report)
        else:
            text = pieces(chunks, settings.encoding, title)
            head = next(text, b"")
            text = chain([head], text)
            yield JsonLines(text, title) if _JSON.match(head) else Delimited(text, title, settings)


class _Source:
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


def _chunks(file: _Source | gzip.GzipFile, title: Words) -> Iterator[bytes]:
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
