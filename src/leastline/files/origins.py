"""Where bytes come from: a file, which is opened for each pass, or a pipe, which is kept."""

import glob
import os
import signal
import stat
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, cast

from leastline.errors import InputError
from leastline.files.settings import MIB
from leastline.messages import read_arguments as say
from leastline.messages import saving_words
from leastline.messages.files import title_of
from leastline.messages.text import quoted

if TYPE_CHECKING:
    from leastline.files.grid import Words

Read = Callable[[int], bytes]  # Gives up to this many bytes, and none only at the end.
Stamp = tuple[int, ...] | None

STDIN = "-"
_HELD_BYTES = 16 * MIB  # Of a pipe, in memory.


class Origin:
    """A regular file."""

    repeatable = True
    title: "Words"
    fractions: Mapping[object, object] = {}  # What was typed as one, by the decimal in its cell.

    def __init__(self, path: str) -> None:
        self.path, self.title = path, title_of(path)
        self.location = Path(path).absolute()  # The working folder may change between passes.

    @contextmanager
    def open(self) -> Iterator[tuple[Read, int]]:
        """A way to read from the start, and the size in bytes, or 0 if that is not known."""
        with self.location.open("rb") as file:
            yield file.read1, _size(file)

    def stamp(self) -> Stamp:
        """What differs once the file has been written to or replaced."""
        try:
            status = self.location.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Pipe(Origin):
    """What has come through is kept: in memory and then, if asked, in a file without a name."""

    def __init__(self, path: str, *, keep: bool) -> None:
        super().__init__(path)
        self.repeatable = keep
        self._file: BufferedReader | None = None
        self._taken, self._size, self._ended = 0, 0, False
        self._kept = tempfile.SpooledTemporaryFile(_HELD_BYTES)  # noqa: SIM115
        self._opened = ExitStack()
        for close in self._kept.close, self._opened.close:
            weakref.finalize(self, close)

    @contextmanager
    def open(self) -> Iterator[tuple[Read, int]]:
        if self._kept.closed:
            raise InputError(say.PIPE_USED_UP(file=self.title))
        if hasattr(signal, "siginterrupt"):  # Importing Polars makes a waiting read ignore Ctrl-C.
            signal.siginterrupt(signal.SIGINT, True)  # noqa: FBT003
        if self._file is None:
            if self.path == STDIN:
                self._file = cast(BufferedReader, sys.stdin.buffer)
            else:
                self._file = self._opened.enter_context(self.location.open("rb"))
            self._size = _size(self._file)
        done = 0

        def read(size: int) -> bytes:
            nonlocal done
            if done < self._taken:
                self._kept.seek(done)
                data = self._kept.read(size)
            else:
                data = self._more(size)
            done += len(data)
            return data

        yield read, self._size

    def stamp(self) -> Stamp:
        return None

    def _more(self, size: int) -> bytes:
        assert self._file is not None
        if self._ended or not (data := self._file.read1(size)):
            self._ended = True
            self._opened.close()
            return b""
        self._taken += len(data)
        if not self.repeatable and self._taken > _HELD_BYTES:
            self._kept.close()
            return data
        try:
            self._kept.seek(0, os.SEEK_END)
            self._kept.write(data)
        except OSError as error:
            folder = quoted(tempfile.gettempdir(), 200)
            self._kept.close()
            raise InputError(
                saving_words.CANNOT_WRITE(path=folder, reason=error.strerror)
            ) from None
        return data


def expanded(patterns: Sequence[str]) -> list[str]:
    """The paths, with those that name no file taken as patterns that a shell left alone."""

    def matches(pattern: str) -> list[str]:
        if pattern == STDIN or os.path.lexists(pattern):
            return [pattern]
        return sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207

    return [path for pattern in patterns for path in matches(pattern)]


def is_pipe(path: str) -> bool:
    """Whether reading it uses it up."""
    return path in (STDIN, "/dev/stdin") or path.startswith("/dev/fd/") or not Path(path).is_file()


def origin_of(path: str, *, keep_pipe: bool) -> Origin:
    return Pipe(path, keep=keep_pipe) if is_pipe(path) else Origin(path)


def _size(file: BufferedReader) -> int:
    try:
        status = os.fstat(file.fileno())
    except OSError:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0
