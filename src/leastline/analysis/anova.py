"""Test results, and the table that splits a sum of squares in two."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from leastline.messages import Lang, Message
from leastline.messages import analysis as say
from leastline.messages.numbers import UNDEFINED, probability, significant
from leastline.messages.text import aligned


class Test(NamedTuple):
    statistic: float
    pvalue: float

    def __str__(self) -> str:
        if math.isnan(self.statistic):
            return UNDEFINED
        p = probability(self.pvalue)
        return f"{significant(self.statistic, 4)} (p {p if p[0] == '<' else f'= {p}'})"


UNTESTED = Test(math.nan, math.nan)


class AnovaTerm(NamedTuple):
    dof: int
    sum_of_squares: float
    mean_square: float


class Anova(NamedTuple):
    regression: AnovaTerm
    residual: AnovaTerm
    total: AnovaTerm

    def lines(self, labels: Sequence[Message], lang: Lang) -> list[str]:
        heading = [m.say(lang) for m in (say.SOURCE, say.DOF, say.SUM_OF_SQUARES, say.MEAN_SQUARE)]
        rows = [
            [label.say(lang), f"{dof:,}", significant(total), significant(mean)]
            for label, (dof, total, mean) in zip(labels, self, strict=True)
        ]
        return aligned([heading, *rows])


def anova(dof: int, explained: float, left_dof: int, left: float, total: float) -> Anova:
    rows = (dof, explained), (left_dof, left), (dof + left_dof, total)
    return Anova(*(AnovaTerm(n, squares, squares / n if n else math.nan) for n, squares in rows))


def f_test(statistic: float, dof: int, residual_dof: float) -> Test:
    from scipy import special

    return Test(statistic, float(special.fdtrc(dof, residual_dof, statistic)))


def chi_square_test(statistic: float, dof: int) -> Test:
    from scipy import special

    return Test(statistic, float(special.chdtrc(dof, statistic)))
