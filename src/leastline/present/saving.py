"""Output files are written whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from leastline.errors import InputError
from leastline.messages import saving as say
from leastline.messages.text import quoted


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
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
