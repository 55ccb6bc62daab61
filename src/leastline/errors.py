"""The exceptions that leastline raises."""

from leastline.messages import Phrase


class LeastlineError(ValueError):
    """Anything that stops a fit. `str()` is English; `phrase.say("ja")` is Japanese."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase


class InputError(LeastlineError):
    """The input is not valid."""


class NoLineError(LeastlineError):
    """The input is valid, but no single line fits it best: too few points, or constant x."""
