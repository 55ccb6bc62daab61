"""What may be asked for, and checks on it that are cheap enough to run before any data is read."""

import os
from pathlib import Path
from typing import Literal

from leastline.errors import InputError
from leastline.messages import plots
from leastline.messages.text import quoted

Route = Literal["both", "calculus", "square"]
PlotKind = Literal["fit", "residuals", "squares", "loss", "qq", "influence"]


def image_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(plots.BAD_SUFFIX(path=quoted(path, 200)))
    return suffix[1:]
