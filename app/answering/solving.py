"""A table's line, and all that the page shows of it."""

import math
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate

import leastline as ll
from answering import words as say
from answering.reading import Reading, read
from answering.tables import MOST_DENOMINATOR_DIGITS, Axis, Table, View
from leastline.messages import Lang, Message, Phrase, derivation, summary_words
from leastline.messages.numbers import Real, significant
from leastline.messages.text import printable
from leastline.present.explain import Explanation
from leastline.present.page.figure import Json, Point, describe, describe_points
from leastline.results.derived_quantity import DerivedQuantity, name_and_value
from leastline.results.fit import exact_line
from leastline.results.summary import (
    Words,
    correlation,
    equation,
    estimates,
    kind_of_errors,
    looks_perfect,
    said,
)

_DIGITS = "slope", "intercept", "slope_stderr", "intercept_stderr", "r", "r2", "rss"
_LISTED_ROWS = 10
_LONGEST = 10**MOST_DENOMINATOR_DIGITS  # Time grows as the square of these digits.
_SMALL = 1000  # A fraction is worth showing while its terms are below this.


@dataclass
class Solution:
    table: Table
    reading: Reading
    used: list[int]  # Rows, from 0.
    left_out: list[int]
    fit: ll.Fit | None = None
    derived: DerivedQuantity[float] | None = None
    problem: Phrase | None = None  # Why there is no line.
    keys: dict[Axis, str] = field(default_factory=dict)

    def data(self) -> dict[str, list[Real | None]]:
        """With gaps for the unused rows, so that the working numbers its rows as the table does."""
        values, used = self.reading.values, set(self.used)
        return {
            key: [values[axis][row] if row in used else None for row in range(max(used) + 1)]
            for axis, key in self.keys.items()
        }

    def points(self, rows: list[int]) -> list[Point]:
        return [(self.reading.values["x"][row], self.reading.values["y"][row]) for row in rows]


def solve(table: Table) -> Solution:
    reading, rows = read(table), table["rows"]
    used = [row for row in reading.rows_with(*reading.values) if not rows[row]["out"]]
    left_out = sorted({*reading.rows_with("y")} - {*used})
    solution = Solution(table, reading, used, left_out, keys=_distinct(reading))
    keys = solution.keys
    if reading.bad_formulas:
        solution.problem = say.MEND_FORMULA()
    elif not used:
        typed = reading.bad_cells or reading.values["x"]
        solution.problem = say.NO_USABLE_ROW() if typed else say.EMPTY()
    elif len(used) == 1 and not table["origin"]:
        solution.problem = say.ONE_POINT()
    elif _too_long(solution.points(used)):
        solution.problem = say.LONG_DENOMINATOR()
    else:
        try:
            x, y, sigma, origin = keys["x"], keys["y"], keys.get("sigma"), table["origin"]
            solution.fit = ll.fit(x, y, data=solution.data(), sigma=sigma, through_origin=origin)
        except ll.LeastlineError as error:
            solution.problem = error.phrase
    if solution.fit and table["derive"].strip():
        try:
            solution.derived = solution.fit.derive(table["derive"])
        except ll.InputError as error:
            reading.bad_formulas["derive"] = error.phrase
    return solution


def answer(solution: Solution, lang: Lang) -> Json:
    """The `Answer` of `page/python.js`."""
    fit, reading = solution.fit, solution.reading
    others = solution.points(solution.left_out)
    if fit:
        figure = describe(fit, lang, others)
    else:
        names = reading.names["x"], reading.names["y"]
        figure = describe_points(names, solution.points(solution.used), others)
    return {
        "badCells": [
            {"row": row, "column": axis, "reason": reason.say(lang)}
            for (row, axis), reason in reading.bad_cells.items()
        ],
        "badFormulas": {name: reason.say(lang) for name, reason in reading.bad_formulas.items()},
        "problem": solution.problem.say(lang) if solution.problem else "",
        "notes": [note.say(lang) for note in _notes(solution)],
        "equation": _headline(fit) if fit else "",
        "facts": [[said(each, lang) for each in fact] for fact in _facts(solution, lang)],
        "digits": {name: _in_full(getattr(fit, name)) for name in _DIGITS} if fit else {},
        "figure": figure,
        "used": solution.used,
        "leftOut": solution.left_out,
    }


def working(
    solution: Solution, view: View, guess: tuple[Fraction, Fraction] | None = None
) -> Explanation | None:
    """Also for one point or constant x, where it shows why there is no line."""
    table, keys, how = solution.table, solution.keys, (view["route"], view["lang"])
    if solution.fit:
        formulas = [table["derive"]] if solution.derived else []
        whole = ll.explain(solution.fit, *how, short=view["short"], derive=formulas, guess=guess)
    elif (
        solution.reading.bad_formulas
        or not solution.used
        or _too_long(solution.points(solution.used))
    ):
        return None
    else:
        pair, data, sigma = (keys["x"], keys["y"]), solution.data(), keys.get("sigma")
        try:
            whole = ll.explain(pair, *how, through_origin=table["origin"], data=data, sigma=sigma)
        except ll.InputError:  # The answer has given the reason.
            return None
    # The package takes the gaps for missing values. Here it is known why each row is not used.
    opening = [each for each in whole.working.opening if each.message is not derivation.DROPPED]
    return Explanation(replace(whole.working, opening=(*opening, *_unused(solution))))


def _headline(fit: ll.Fit) -> str:
    """With no scatter to round by, as of two points, long decimals are cut as in the working."""
    whole = equation(fit)
    return re.sub(r"(\.0*\d{4})\d{6,}", r"\1…", whole) if looks_perfect(fit) else whole


def _too_long(points: list[Point]) -> bool:
    denominators = {Fraction(value).denominator for point in points for value in point}
    return any(common >= _LONGEST for common in accumulate(denominators, math.lcm))


def _distinct(reading: Reading) -> dict[Axis, str]:
    """The columns' names, which pick them out of the data and so must differ."""
    keys: dict[Axis, str] = {}
    for axis in reading.values:
        name = reading.names[axis]
        while name in keys.values():
            name += " "
        keys[axis] = name
    return keys


def _unused(solution: Solution) -> list[Phrase]:
    out = {row for row in solution.left_out if solution.table["rows"][row]["out"]}
    bad = {row for row, _ in solution.reading.bad_cells} - out - {*solution.used}
    reasons = (say.ROWS_UNREAD, bad), (say.ROWS_LEFT_OUT, out)
    return [message(rows=_numbered(sorted(rows))) for message, rows in reasons if rows]


def _notes(solution: Solution) -> list[Phrase]:
    formula = solution.table["yFormula"].strip()
    easily_missed = bool(formula and solution.fit and solution.fit.weighting)
    return _unused(solution) + [say.SIGMA_OF_FORMULA(formula=printable(formula))] * easily_missed


def _numbered(rows: list[int]) -> str:
    return ", ".join(
        [str(row + 1) for row in rows[:_LISTED_ROWS]] + ["…"] * (len(rows) > _LISTED_ROWS)
    )


def _facts(solution: Solution, lang: Lang) -> list[tuple[Words, Words]]:
    if not (fit := solution.fit):
        return []
    slope, intercept = estimates(fit, lang)
    facts: list[tuple[Words, Words]] = [
        (axis, printable(name))
        for axis, name in (("x", solution.keys["x"]), ("y", solution.keys["y"]))
        if name != axis
    ]
    facts.append((say.SLOPE, slope))
    facts.append((say.INTERCEPT, summary_words.HELD_AT_ZERO if fit.through_origin else intercept))
    if solution.derived:
        facts.append(name_and_value(solution.derived))
    facts.append((summary_words.PLUS_MINUS, kind_of_errors(fit)))
    facts += _as_fractions(fit)
    if exact_line(fit).syy:
        facts += [(say.R, correlation(fit, fit.r)), (summary_words.R2, correlation(fit, fit.r2))]
    else:
        facts.append((say.R, say.CONSTANT_Y))
    if fit.weighting == "sigma":
        facts.append((summary_words.CHI_SQUARE, f"{significant(fit.rss, 4)} / {fit.dof:,}"))
    return [*facts, (summary_words.ROWS_USED, f"{fit.n:,}")]


def _as_fractions(fit: ll.Fit) -> list[tuple[Message, str]]:
    line = exact_line(fit)
    values = {"a": line.slope} | ({} if fit.through_origin else {"b": line.intercept})
    if max(abs(term) for v in values.values() for term in v.as_integer_ratio()) >= _SMALL:
        return []
    return [(say.EXACTLY, ", ".join(f"{k} = {v}" for k, v in values.items()).replace("-", "−"))]


def _in_full(value: float) -> str:
    return repr(value) if math.isfinite(value) else significant(value)
