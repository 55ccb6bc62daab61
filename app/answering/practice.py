"""Exercises whose answers come out in small fractions, and the marking of an attempt."""

import random
from fractions import Fraction

import leastline as ll
from answering import words as say
from answering.reading import number
from leastline.messages import Phrase, summary_words
from leastline.results.fit import exact_line

_LARGEST_DENOMINATOR = 5


def exercise(seed: int) -> list[tuple[int, int]]:
    """Four or five whole points with a clear trend, not all on their line, and a whole mean."""
    rng = random.Random(seed)
    while True:
        x = sorted(rng.sample(range(8), rng.choice((4, 5))))
        tilt, lift = rng.choice((-2, -1, -0.5, 0.5, 1, 1.5, 2)), rng.randint(1, 12)
        y = [round(tilt * each) + lift + rng.randint(-2, 2) for each in x]
        if sum(x) % len(x) or sum(y) % len(y) or not 0 <= min(y) < max(y) <= 12:
            continue
        line = exact_line(fit := ll.fit(x, y))
        small = max(line.slope.denominator, line.intercept.denominator) <= _LARGEST_DENOMINATOR
        if small and 0.6 < fit.r2 < 1:
            return list(zip(x, y, strict=True))


def marked(fit: ll.Fit, slope: str, intercept: str) -> tuple[bool, list[Phrase]]:
    """Whether both are right, and a remark on each."""
    line = exact_line(fit)
    asked = [
        (summary_words.SLOPE, slope, line.slope),
        (summary_words.INTERCEPT, intercept, line.intercept),
    ]
    remarks = []
    for name, typed, exact in asked:
        try:
            remark = say.RIGHT if _agrees(number(typed), exact) else say.WRONG
            remarks.append(remark(name=name))
        except ll.InputError as error:
            reason = error.phrase if typed.strip() else say.NOT_GIVEN
            remarks.append(say.UNREAD(name=name, reason=reason))
    return all(remark.message is say.RIGHT for remark in remarks), remarks


def _agrees(given: Fraction, exact: Fraction) -> bool:
    """Equal; or, for one such as 1/3 that no decimal equals, rounded to two places or more."""
    endless = 10**20 % exact.denominator
    return given == exact or (bool(endless) and given in (round(exact, n) for n in range(2, 20)))
