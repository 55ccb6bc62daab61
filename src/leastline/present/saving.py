"""Output is written whole or not at all, and never over an input."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, TextIO

from leastline.errors import InputError
from leastline.inputs.keywords import check_choice
from leastline.messages import plots
from leastline.messages import saving as say
from leastline.messages.text import printable, quoted

STDOUT = "-"

_OWN_SUFFIXES = {"HTML": "html htm", "CSV": "csv txt", "JSON": "json jsonl ndjson txt"}
_FORMAT_SUFFIXES = (
    "html htm xhtml mht xml md tex txt rtf pdf ps eps doc docx odt pages ppt pptx odp epub ipynb "
    "csv tsv json jsonl ndjson yaml yml toml xls xlsx xlsm xlsb ods numbers parquet arrow feather "
    "npy npz pkl h5 nc mat sqlite db png svg jpg jpeg gif webp tif tiff bmp zip gz bz2 xz zst 7z"
)


class Output:
    """A place to write to, checked at once: a file, or "-" for standard output.

    Args:
        path: A name that promises another format, such as .pdf for CSV, is refused.
        format: What it will hold. An image's name must end in .png, .svg or .pdf.
        inputs: Files that it must not be, under whatever name; "-" is standard input.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        format: Literal["CSV", "JSON", "HTML", "image"],
        inputs: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        check_choice("format", format, ("CSV", "JSON", "HTML", "image"))
        if format == "image":
            image_format(path)
        for source in inputs if os.path.isfile(path) else ():  # noqa: PTH113
            if _same_file(path, sys.stdin if source == STDOUT else source):
                raise InputError(say.OUTPUT_IS_INPUT(path=quoted(path, 200)))
        if format != "image":
            check_name(path, format)
        self.path = path

    def write(self, pieces: Iterable[bytes]) -> None:
        """All the pieces, or an error that leaves the file as it was."""
        with whole_file(self.path) as file:
            for piece in pieces:
                file.write(piece)


def image_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(plots.BAD_SUFFIX(path=quoted(path, 200)))
    return suffix[1:]


def check_name(path: str | os.PathLike[str], format: Literal["HTML", "CSV", "JSON"]) -> None:
    """Refuse a name that promises another format. One that promises none, as a pipe's, will do."""
    suffix, own = Path(path).suffix.lower()[1:], _OWN_SUFFIXES[format].split()
    if suffix in _FORMAT_SUFFIXES.split() and suffix not in own:
        words = say.OTHER_FORMAT(path=quoted(path, 200), format=format, suffix=f".{own[0]}")
        raise InputError(words)


@dataclass(frozen=True)
class _Writer:
    """Takes UTF-8 or an image. A terminal gets escapes for what it would obey."""

    file: BinaryIO

    def write(self, data: bytes) -> None:
        def shown(match: re.Match[str]) -> str:  # JSON's escapes, so that JSON keeps its meaning.
            return match[0] if printable(match[0]) == match[0] else json.dumps(match[0])[1:-1]

        if self.file.isatty():
            data = re.sub(r"[^\n -~]", shown, data.decode(errors="replace")).encode()
        self.file.write(data)


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[_Writer]:
    """A file to write, which takes the place of `path` only once the block has succeeded."""
    # Standard output has other names too, and replacing that file would lose what else goes there.
    if hasattr(sys.stdout, "buffer") and (path == STDOUT or _same_file(path, sys.stdout)):
        sys.stdout.flush()
        yield _Writer(sys.stdout.buffer)
        return
    with _drafted(path) as file:
        yield _Writer(file)


def _same_file(path: str | os.PathLike[str], other: str | os.PathLike[str] | TextIO) -> bool:
    with suppress(OSError):
        name = other if isinstance(other, str | os.PathLike) else other.fileno()
        return os.path.samestat(os.stat(path), os.stat(name))  # noqa: PTH116
    return False


@contextmanager
def _drafted(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    target = Path(path)
    draft = None
    try:
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        draft = target.with_name(f".leastline-{os.urandom(6).hex()}.part")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise InputError(say.CANNOT_WRITE(path=quoted(path, 200), reason=reason)) from error
    finally:
        if draft is not None and draft.exists():
            draft.unlink()
