"""What may be asked for, and checks on it that are cheap enough to run before any data is read."""

import os
from pathlib import Path
from typing import Literal

from leastline.errors import InputError
from leastline.messages import plots, saving
from leastline.messages.text import quoted

Route = Literal["both", "calculus", "square"]
PlotKind = Literal["fit", "residuals", "squares", "loss", "qq", "influence"]

_OWN_SUFFIXES = {"HTML": "html htm", "CSV": "csv txt", "JSON": "json jsonl ndjson txt"}
_FORMAT_SUFFIXES = (
    "html htm xhtml mht xml md tex txt rtf pdf ps eps doc docx odt pages ppt pptx odp epub ipynb "
    "csv tsv json jsonl ndjson yaml yml toml xls xlsx xlsm xlsb ods numbers parquet arrow feather "
    "npy npz pkl h5 nc mat sqlite db png svg jpg jpeg gif webp tif tiff bmp zip gz bz2 xz zst 7z"
)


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
        words = saving.OTHER_FORMAT(path=quoted(path, 200), format=format, suffix=f".{own[0]}")
        raise InputError(words)
