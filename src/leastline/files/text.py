"""Bytes become pieces of UTF-8 that hold whole lines, each ended by a line feed."""

import codecs
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from leastline.errors import InputError
from leastline.files.grid import Words
from leastline.files.settings import MAX_LINE_BYTES, MIB
from leastline.messages import files as say

_CACHED = 1 << 18  # Bytes that can be compared and counted without leaving the cache.
_ASCII = bytes(range(1, 128))
_PADDING = re.compile(rb"([\r\n])\0+")  # Firmware writes the end of a C string with its line.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252"]


def pieces(chunks: Iterator[bytes], encoding: str | None, file: Words) -> Iterator[bytes]:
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


def line_count(piece: bytes) -> int:
    return byte_count(piece, ord("\n"))


def byte_count(piece: bytes, code: int) -> int:
    codes = np.frombuffer(piece, np.uint8)
    parts = (codes[start : start + _CACHED] for start in range(0, len(codes), _CACHED))
    return sum(int(np.count_nonzero(part == code)) for part in parts)


def mentions(text: bytes, pattern: str) -> bool:
    """Polars searches many times faster than Python's `re`, and always in linear time."""
    return bool(pl.Series([text]).cast(pl.String).str.contains(pattern).item())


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
    import chardet

    # chardet judges by the start of what it is given, so that is the first line with evidence.
    start = chunk.rfind(b"\n", 0, len(chunk) - len(chunk.lstrip(_ASCII))) + 1
    found = chardet.detect(chunk[start:], include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError(say.NOT_TEXT(file=file))
    return found["encoding"]
