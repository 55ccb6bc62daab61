"""`explain`: how the slope and intercept follow from the data, step by step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from importlib.resources import files
from typing import Any, get_args

from leastline.analysis.diagnostics import findings_unasked
from leastline.analysis.findings import LEAST_DOF
from leastline.errors import InputError, NoLineError
from leastline.fitting.single import fit as fit_line
from leastline.fitting.sums import Sums
from leastline.inputs.keywords import Log, Route, check_choice, check_count, language
from leastline.inputs.queries import exact_number
from leastline.inputs.ticks import Per
from leastline.messages import Lang, Phrase, analysis
from leastline.messages import derivation as say
from leastline.messages.text import encodable, quoted
from leastline.present.derivation.html_writer import Html
from leastline.present.derivation.sheet import Sheet, as_written, of_fit, without_line
from leastline.present.derivation.steps import Working, derived_from, working
from leastline.present.derivation.writers import Latex, Markdown, Terminal
from leastline.results.fit import Fit, check_fit
from leastline.results.summary import NOT_TEX, has_scipy, looks_perfect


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

    def html_steps(self) -> list[str]:
        """The working in pieces to show one by one: the opening, each step, and the result.

        Each is an HTML element with MathML in it. A page needs `css()` once to lay them out.
        """
        return [self._element("\n".join(part)) for part in self._html.parts(self.working)]

    def css(self) -> str:
        """The style sheet for `html_steps`."""
        return files("leastline.present.derivation").joinpath("working.css").read_text("utf-8")

    def _repr_html_(self) -> str:
        return self._element(f"<style>{self.css()}</style>{self._html.document(self.working)}")

    @property
    def _html(self) -> Html:
        return Html(self.working.lang)

    def _element(self, inside: str) -> str:
        return f'<div class="working {NOT_TEX}" lang="{self.working.lang}">{inside}</div>'


def explain(
    fit: Fit | Sums | tuple[object, object] | NoLineError,
    method: Route = "both",
    lang: Lang | None = None,
    *,
    short: bool = False,
    derive: str | Sequence[str] = (),
    guess: Any = None,
    digits: int = 2,
    through_origin: bool = False,
    per: Per = "day",
    data: object = None,
    weights: object = None,
    sigma: object = None,
    log: Log | None = None,
) -> Explanation:
    """The working behind a fit, in exact arithmetic on its own numbers.

    >>> import leastline as ll
    >>> "a = 3/2 = 1.5" in str(explain(ll.fit([1, 2, 3], [2, 3, 5]), lang="en"))
    True

    Args:
        fit: A fit. Or `Sums`, a pair `(x, y)` or a fit's `NoLineError`, whose working shows why
            there is no line if x is constant.
        method: "calculus" for partial derivatives, "square" for completing the square, or "both".
        lang: "en" or "ja"; by default, the locale's language.
        short: Only what goes in a lab notebook: table, sums, a and b, uncertainties and result.
        derive: A formula in a and b such as "g (cm/s^2) = 4*pi^2/a", or several. Each gets steps
            for its value and its uncertainty.
        guess: Your own (slope, intercept), whose loss is split into S_min and the two squares.
            Through the origin, a slope alone.
        digits: The significant digits of each uncertainty in the result.
        through_origin, per: For `Sums` or a pair, as in `fit`. A fit has its own.
        data, weights, sigma, log: For a pair, as in `fit`.
    """
    if isinstance(fit, tuple) and len(fit) == 2:
        fitted = partial(fit_line, *fit, data=data, weights=weights, sigma=sigma, log=log)
        found = _tried(partial(fitted, through_origin=through_origin, per=per))
    elif any(option is not None for option in (data, weights, sigma, log)):
        raise InputError(say.SETTINGS_OF_A_FIT())
    elif isinstance(fit, Sums):
        found = _tried(partial(fit.fit, through_origin=through_origin, per=per))
    elif isinstance(fit, NoLineError):
        found = _unsolved(fit)
    else:
        check_fit(fit)
        found = fit
        if (through_origin and not found.through_origin) or per not in ("day", found.per):
            raise InputError(say.SETTINGS_OF_A_FIT())
    sheet = of_fit(found) if isinstance(found, Fit) else found
    check_choice("method", method, get_args(Route))
    check_count("digits", digits, 1)
    origin = sheet.settings.through_origin
    line = None if guess is None else _line_guessed(guess, through_origin=origin)
    derived = derived_from(derive)
    steps = working(sheet, method, language(lang), digits, line, short=short, derived=derived)
    findings = _findings(found, short=short) if isinstance(found, Fit) else ()
    return Explanation(replace(steps, findings=findings))


def _tried(line: Callable[[], Fit]) -> Fit | Sheet:
    try:
        return line()
    except NoLineError as error:
        return _unsolved(error)


def _unsolved(error: NoLineError) -> Sheet:
    if not (error.sums and error.sums.n and error.unsolved):
        raise error
    settings, rows = error.unsolved
    return without_line(error.sums, settings, rows.points() if rows else None)


def _findings(fit: Fit, *, short: bool) -> tuple[Phrase, ...]:
    """What the residuals say, where they can be tested."""
    if not fit.dof or looks_perfect(fit) or not has_scipy():
        return ()
    diagnosis = findings_unasked(fit).diagnosis
    if diagnosis is None:
        return ()
    found = tuple(finding.phrase for finding in diagnosis.findings)
    return found or (analysis.NO_FINDINGS(),) * (fit.dof >= LEAST_DOF and not short)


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
