"""Things that must wait, kept in a temporary file once they are too many for memory."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator

from leastline.errors import InputError
from leastline.files.settings import MIB
from leastline.messages import saving_words as say
from leastline.messages.text import quoted


class Spool[T]:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(16 * MIB)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets: list[int] = []

    def add(self, item: T) -> None:
        self._offsets.append(self._file.seek(0, 2))
        try:
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        except OSError as error:
            folder = quoted(tempfile.gettempdir(), 200)
            raise InputError(say.CANNOT_WRITE(path=folder, reason=error.strerror)) from None

    def keeping(self, items: Iterator[T]) -> Iterator[T]:
        """The items, each of which is kept as it goes by."""
        for item in items:
            self.add(item)
            yield item

    def __iter__(self) -> Iterator[T]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)
