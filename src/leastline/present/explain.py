"""`explain`: how the slope and intercept follow from the data, step by step."""

from dataclasses import dataclass
from fractions import Fraction
from importlib.resources import files
from typing import Any, get_args

from leastline.errors import InputError, NoLineError
from leastline.fitting.sums import Sums
from leastline.inputs.keywords import check_choice, check_count, language
from leastline.inputs.queries import exact_number
from leastline.inputs.ticks import Per
from leastline.messages import Lang
from leastline.messages import derivation as say
from leastline.messages.text import encodable, quoted
from leastline.present.choices import Route
from leastline.present.derivation.html_writer import Html
from leastline.present.derivation.sheet import Sheet, as_written, of_fit, without_line
from leastline.present.derivation.steps import Working, working
from leastline.present.derivation.writers import Latex, Markdown, Terminal
from leastline.results.fit import Fit, check_fit


@dataclass(frozen=True, repr=False)
class Explanation:
    """The working. `print` it, ask for `.markdown()` or `.latex()`, or show it in a notebook."""

    working: Working

    def markdown(self) -> str:
        """Markdown, with formulas between dollar signs."""
        return Markdown(self.working.lang).document(self.working)

    def latex(self) -> str:
        """A whole document for LuaLaTeX."""
        return Latex(self.working.lang).document(self.working)

    def __repr__(self) -> str:
        return encodable(Terminal(self.working.lang).document(self.working))

    def _repr_html_(self) -> str:
        style = files("leastline.present.derivation").joinpath("working.css").read_text("utf-8")
        # The classes keep a notebook from typesetting a column name that has dollar signs.
        return (
            f'<div class="working tex2jax_ignore mathjax_ignore" lang="{self.working.lang}">'
            f"<style>{style}</style>{Html(self.working.lang).document(self.working)}</div>"
        )


def explain(
    fit: Fit | Sums,
    method: Route = "both",
    lang: Lang | None = None,
    *,
    guess: Any = None,
    digits: int = 2,
    through_origin: bool = False,
    per: Per = "day",
) -> Explanation:
    """The working behind a fit, in exact arithmetic on its own numbers.

    >>> import leastline as ll
    >>> "a = 3/2 = 1.5" in str(explain(ll.fit([1, 2, 3], [2, 3, 5]), lang="en"))
    True

    Args:
        fit: A fit; or `Sums`, whose working shows why there is no line if x is constant.
        method: "calculus" for partial derivatives, "square" for completing the square, or "both".
        lang: "en" or "ja"; by default, the locale's language.
        guess: Your own (slope, intercept), whose loss is split into S_min and the two squares.
            Through the origin, a slope alone.
        digits: The significant digits of each uncertainty in the result.
        through_origin: For `Sums`, as in `Sums.fit`. A fit has its own.
        per: For `Sums`, as in `Sums.fit`. A fit has its own.
    """
    if isinstance(fit, Sums):
        try:
            sheet = of_fit(fit.fit(through_origin=through_origin, per=per))
        except NoLineError:
            if not fit.n:
                raise
            sheet = without_line(fit, per, None, through_origin=through_origin)
    else:
        check_fit(fit)
        if (through_origin and not fit.through_origin) or per not in ("day", fit.per):
            raise InputError(say.SETTINGS_OF_A_FIT())
        sheet = of_fit(fit)
    return explain_sheet(sheet, method, lang, guess, digits)


def explain_sheet(
    sheet: Sheet, method: Route, lang: Lang | None, guess: Any, digits: int
) -> Explanation:
    check_choice("method", method, get_args(Route))
    check_count("digits", digits, 1)
    line = None if guess is None else _line_guessed(guess, through_origin=sheet.through_origin)
    return Explanation(working(sheet, method, language(lang), digits, line))


def _line_guessed(guess: Any, *, through_origin: bool) -> tuple[Fraction, Fraction]:
    given = list(guess) if hasattr(guess, "__iter__") and not isinstance(guess, str) else [guess]
    if through_origin and len(given) == 1:
        given.append(0)
    if len(given) != 2:
        raise InputError(say.BAD_GUESS(value=quoted(", ".join(map(str, given)))))
    for value, name in zip(given, ("slope", "intercept"), strict=True):
        exact_number(value, name)
    if through_origin and given[1]:
        raise InputError(say.GUESS_OFF_ORIGIN())
    return as_written(given[0]), as_written(given[1])
