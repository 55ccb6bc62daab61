"""`Selection`: some columns of some files as a stream, with a new `Dataset` for each pass."""

from collections.abc import Generator, Sequence
from contextlib import closing

from leastline.errors import InputError
from leastline.files.choice import Note
from leastline.files.dataset import Columns, Dataset, Plan, Progress, Values
from leastline.files.origins import Stamp
from leastline.inputs.streams import Stream
from leastline.messages import Phrase, many
from leastline.messages import cells as say
from leastline.messages.text import quoted


def silence(*_: object) -> None:
    pass


class Selection(Stream):
    """Rows that make one batch stay in memory. Others are read again, if they have not changed."""

    def __init__(self, plan: Plan, note: Note, progress: Progress = silence) -> None:
        self._plan, self._progress = plan, progress
        self.first = self._latest = Dataset(plan, note, progress)
        self.names = list(dict.fromkeys(self.first.labels))
        self.exact_rows = plan.exact_rows
        self._whole: Columns | None = None
        self._stamps: list[Stamp] = []

    @property
    def repeatable(self) -> bool:  # type: ignore[override]
        again = self._whole is not None or all(each.repeatable for each in self._plan.origins)
        return again and self.workers is None

    def batches(self, names: Sequence[str] = ()) -> Generator[Columns, None, None]:
        if self._whole is not None:
            yield self._whole
        elif self._stamps:
            yield from self._again()
        else:
            self._stamps = [origin.stamp() for origin in self._plan.origins]
            with closing(self.first.batches()) as batches:
                for columns in batches:
                    self.labels = self.first.arguments
                    if on := self.labels.get("on"):
                        _check_times(columns[on], on)
                    self._whole = columns if self.first.whole else None
                    yield columns

    def locate(self, index: int) -> Phrase:
        return self._latest.places.locate(index)

    def _again(self) -> Generator[Columns, None, None]:
        self._check_unchanged()
        self._latest = Dataset(self._plan, silence, self._progress)
        try:
            yield from self._latest.batches()
        except InputError:
            self._check_unchanged()  # That would be the cause.
            raise
        self._check_unchanged()

    def _check_unchanged(self) -> None:
        for origin, stamp in zip(self._plan.origins, self._stamps, strict=True):
            if origin.stamp() != stamp:
                raise InputError(say.FILE_CHANGED(file=origin.title))


def _check_times(values: Values, name: str) -> None:
    """Numbers in a file may be dates such as 1.2020, whose order would be misread."""
    if isinstance(values, list) or not values.dtype.is_temporal():
        raise InputError(many.ON_IS_TEXT(column=quoted(name)))
