"""Output is written whole or not at all, and never over an input."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TextIO

from leastline.errors import InputError
from leastline.inputs.keywords import check_choice
from leastline.messages import plots
from leastline.messages import saving_words as say
from leastline.messages.text import printable, quoted

STDOUT = "-"

_OWN_SUFFIXES = {
    "CSV": "csv txt",
    "JSON": "json jsonl ndjson txt",
    "HTML": "html htm",
    "image": "png svg pdf",
}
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
        check_choice("format", format, tuple(_OWN_SUFFIXES))
        suffix, own = suffix_of(path), _OWN_SUFFIXES[format].split()
        if format == "image" and suffix not in own:
            raise InputError(plots.BAD_SUFFIX(path=quoted(path, 200)))
        for source in inputs if os.path.isfile(path) else ():  # noqa: PTH113
            if _same_file(path, sys.stdin if source == STDOUT else source):
                raise InputError(say.OUTPUT_IS_INPUT(path=quoted(path, 200)))
        # A name that promises no format, as a pipe's, will do.
        if suffix in _FORMAT_SUFFIXES.split() and suffix not in own:
            words = say.OTHER_FORMAT(path=quoted(path, 200), format=format, suffix=f".{own[0]}")
            raise InputError(words)
        self.path = path

    def write(self, pieces: Iterable[bytes]) -> None:
        """All the pieces, or an error that leaves the file as it was."""
        # Standard output has other names, and replacing that file would lose what else goes there.
        direct = hasattr(sys.stdout, "buffer") and (
            self.path == STDOUT or _same_file(self.path, sys.stdout)
        )
        if direct:
            sys.stdout.flush()
        with nullcontext(sys.stdout.buffer) if direct else _drafted(self.path) as file:
            file.writelines(map(_for_terminal, pieces) if file.isatty() else pieces)


def suffix_of(path: str | os.PathLike[str]) -> str:
    return Path(path).suffix.lower()[1:]


def _for_terminal(data: bytes) -> bytes:
    """With escapes for what a terminal would obey: JSON's, so that JSON keeps its meaning."""

    def shown(match: re.Match[str]) -> str:
        return match[0] if printable(match[0]) == match[0] else json.dumps(match[0])[1:-1]

    return re.sub(r"[^\n -~]", shown, data.decode(errors="replace")).encode()


def _same_file(path: str | os.PathLike[str], other: str | os.PathLike[str] | TextIO) -> bool:
    with suppress(OSError):
        name = other if isinstance(other, str | os.PathLike) else other.fileno()
        return os.path.samestat(os.stat(path), os.stat(name))  # noqa: PTH116
    return False


@contextmanager
def _drafted(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once the block has succeeded."""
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
