"""The names that stand for files and pipes."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

STDIN = "-"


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
