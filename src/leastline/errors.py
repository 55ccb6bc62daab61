"""The exceptions that leastline raises."""

from typing import TYPE_CHECKING

from leastline.messages import Phrase

if TYPE_CHECKING:
    from leastline.fitting.sums import Sums
    from leastline.results.solved import Unsolved


class LeastlineError(ValueError):
    """Anything that stops a fit. `str()` is English; `phrase.say("ja")` is Japanese."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase


class InputError(LeastlineError):
    """The input is not valid."""


class NoDataError(InputError):
    """The files hold no rows of data."""


class NoLineError(LeastlineError):
    """The input is valid, but no single line fits it best: too few points, or constant x.

    For one line, it has the `sums` of the rows, and `explain` shows why they give no line.
    """

    sums: "Sums | None" = None
    unsolved: "Unsolved | None" = None

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.phrase,), {"sums": self.sums}  # The rows stay in this process.


class ReadingWarning(UserWarning):
    """A note on how a file was read, such as a row of totals that was left out."""
