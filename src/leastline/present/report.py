"""`report`: one HTML file with the result, plots, a line to move, the working and the rows."""

import os
import warnings
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

import matplotlib as mpl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.axes import Axes

from leastline.analysis import diagnostics
from leastline.analysis.diagnostics import Diagnosis
from leastline.inputs.keywords import check_count, check_level, language
from leastline.messages import Lang
from leastline.messages import report_words as say
from leastline.messages.text import printable
from leastline.present.derivation.hand_tables import listing
from leastline.present.derivation.html_writer import Html, unbroken
from leastline.present.derivation.quantities import Quantities
from leastline.present.derivation.sheet import of_fit
from leastline.present.derivation.steps import derived_from, working
from leastline.present.page.figure import describe
from leastline.present.page.maths_font import font_face
from leastline.present.plots.canvas import epoch, image, new_axes
from leastline.present.plots.diagnosis import draw_influence, draw_qq
from leastline.present.plots.fitted import draw_fit, draw_residuals
from leastline.present.plots.marks import Style
from leastline.present.plots.scene import Scene
from leastline.present.saving import Output
from leastline.results.derived_quantity import name_and_value
from leastline.results.fit import Fit, check_fit, has_rows, solved_line
from leastline.results.summary import looks_perfect, summarise

_SIZE = (5.0, 4.0)  # Inches. Small, so that the lettering is still legible on a phone.
_TEMPLATES = Environment(
    loader=PackageLoader("leastline.present", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


def report(
    fit: Fit,
    path: str | os.PathLike[str],
    *,
    lang: Lang | None = None,
    level: float = 0.95,
    digits: int = 2,
    diagnose: bool = False,
    derive: str | Sequence[str] = (),
) -> Path:
    """Write a report that works offline, prints well and reads on a phone. Returns its path.

    Args:
        fit: The fit. Without rows, the report has all that follows from the sums.
        path: The HTML file to write. A name of another format, such as .pdf, is refused.
        lang: "en" or "ja"; by default, the locale's language.
        level: The coverage of intervals and bands.
        digits: The significant digits of each uncertainty.
        diagnose: Check the residuals even if there are over a million rows.
        derive: A formula in a and b, or several, as for `explain`.
    """
    check_fit(fit)
    check_level("level", level)
    check_count("digits", digits, 1)
    output = Output(path, "HTML", solved_line(fit).settings.paths)
    given, lang, derived = fit, language(lang), derived_from(derive)
    sheet, writer = of_fit(given), Html(lang)
    q = Quantities(sheet, lang)
    fit = q.fit  # Every part of the page shows the numbers of the working.
    diagnosis, findings = _checked(given, lang, asked=diagnose)
    table = listing(q)
    steps = "\n".join(writer.blocks(working(sheet, "both", lang, digits, None, derived=derived)))
    rows = writer.table(table) if table else ""
    result = summarise(fit, lang, level, digits)
    shown = result.facts + [name_and_value(fit.derive(each.text), digits) for each in derived]
    page = _TEMPLATES.get_template("page/report.html.jinja").render(
        lang=lang,
        say=say,
        width=72 * _SIZE[0],
        height=72 * _SIZE[1],
        title=_title(fit, lang),
        equation=result.equation,
        facts=[(label, Markup(unbroken(writer.escaped(text)))) for label, text in shown],
        findings=findings,
        pictures=_pictures(Scene(fit, lang, epoch=epoch()), diagnosis, Style(level, digits)),
        captions=say.CAPTIONS | ({"residuals": say.WEIGHTED_CAPTION} if fit.weighting else {}),
        figure=describe(fit, lang),
        script=Markup(files("leastline.present.page").joinpath("figure.js").read_text("utf-8")),
        font=Markup(font_face(steps + rows)),
        working=Markup(steps),
        table=Markup(rows),
        elided=table and None in table.rows and say.ELIDED.say(lang, n=f"{fit.n:,}"),
    )
    output.write([page.encode()])
    return Path(path)


def _title(fit: Fit, lang: Lang) -> str:
    if not (fit.x_name and fit.y_name) or (fit.x_name, fit.y_name) == ("x", "y"):
        return say.TITLE.say(lang)
    return say.TITLE_WITH_NAMES.say(lang, x=printable(fit.x_name), y=printable(fit.y_name))


def _checked(fit: Fit, lang: Lang, *, asked: bool) -> tuple[Diagnosis | None, list[str]]:
    """The diagnosis and its findings, or why there is none."""
    if not has_rows(fit):
        return None, [say.NO_ROWS.say(lang)]
    if looks_perfect(fit) or not fit.dof:
        return None, [say.NOTHING_TO_CHECK.say(lang)]
    diagnosis, limit = (
        (diagnostics.diagnose(fit), None) if asked else diagnostics.findings_unasked(fit)
    )
    if diagnosis is None:
        return None, [say.NOT_DIAGNOSED.say(lang, limit=f"{limit:,}")]
    found = [finding.phrase for finding in diagnosis.findings]
    return diagnosis, [words.say(lang) for words in found or [diagnostics.without_findings(fit)]]


def _pictures(scene: Scene, diagnosis: Diagnosis | None, style: Style) -> dict[str, str]:
    axes: dict[str, Axes] = defaultdict(partial(new_axes, _SIZE))
    draw_fit(axes["fit"], scene, style)
    if has_rows(scene.fit):
        draw_residuals(axes["residuals"], scene, style)
    if diagnosis is not None:
        draw_qq(axes["qq"], diagnosis, scene.lang, style)
        draw_influence(axes["influence"], diagnosis, scene.lang, style)
    return {kind: _embedded(ax, scene.lang) for kind, ax in axes.items()}


def _embedded(ax: Axes, lang: Lang) -> str:
    """The axes' figure as a data URL. As an image, nothing in it can act on the page.

    Its words stay text, for the browser to draw. So it does not matter that Matplotlib's own fonts
    lack a script, such as Korean or Thai.
    """
    with mpl.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not"
        )
        svg = image(ax, "svg").replace(b"<svg ", f'<svg xml:lang="{lang}" '.encode(), 1)
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
