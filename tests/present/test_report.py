"""The report, as a reader meets it in Chromium."""

import re
import warnings
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from present.cases import CASES, NAMES, X, Y, named

import leastline as ll
from leastline.analysis import diagnostics

A4 = 658  # Pixels between the margins.
LAYOUTS = pytest.mark.parametrize(
    ("case", "lang", "width", "media"),
    [
        ("plain", "en", 360, "screen"),
        ("weights", "ja", 360, "screen"),
        ("dates", "en", 1000, "screen"),
        ("dates", "ja", A4, "print"),
        ("sigma", "en", A4, "print"),
    ],
)


def boxes_within(page, outer, inner):
    """For each outer element, the left, right, top and bottom of each inner one."""
    script = """(all, inner) => all.map(outer => [...outer.querySelectorAll(inner)].map(each => {
        const { left, right, top, bottom } = each.getBoundingClientRect();
        return [left, right, top, bottom];
    }))"""
    return page.locator(outer).evaluate_all(script, inner)


@LAYOUTS
def test_each_piece_of_an_equation_is_right_of_the_last_or_below_all_before(
    case, lang, width, media, opened
):
    with opened(CASES[case](), width=width, lang=lang) as page:
        page.emulate_media(media=media)
        equations, wrapped = boxes_within(page, ".roomy > div", "math"), 0
        for pieces in equations:
            for index, (left, _, top, bottom) in enumerate(pieces[1:]):
                last = pieces[index]
                beside = left >= last[1] - 1 and top < last[3] and bottom > last[2]
                assert beside or top >= max(piece[3] for piece in pieces[: index + 1]) - 1
                wrapped += not beside
        assert len(equations) > 50
        assert wrapped or width > 360


@LAYOUTS
def test_whatever_is_not_whole_says_that_it_scrolls_and_on_paper_all_is_whole(
    case, lang, width, media, opened
):
    script = """all => all.map(box => {
        const parts = [...box.querySelectorAll("math, td")].map(a => a.getBoundingClientRect());
        const hint = getComputedStyle(box.firstChild, "::before");
        const { left, right } = box.getBoundingClientRect();
        return [
            left - Math.min(...parts.map(part => part.left)),
            Math.max(...parts.map(part => part.right)) - right,
            hint.display !== "none" && parseFloat(hint.marginTop) === 0,
        ];
    })"""
    with opened(CASES[case](), width=width, lang=lang) as page:
        page.emulate_media(media=media)
        boxes = page.locator(".sheet, .general, .worked").evaluate_all(script)
        for lost_left, lost_right, hinted in boxes:
            assert lost_left <= 0
            assert lost_right < 2 or hinted
        assert any(hinted for *_, hinted in boxes) == (width == 360)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("case", ["plain", "dates"])
def test_no_page_ends_inside_a_step(case, opened):
    # Columns are broken by the same rules as pages, and their positions can be read.
    with opened(CASES[case](), width=A4) as page:
        page.emulate_media(media="print")
        page.add_style_tag(content="main { columns: 1; column-fill: auto; gap: 0; height: 261mm }")
        steps = boxes_within(page, ".whole:has(.step)", "h3, p, math, td")
        sheets = [{(left + 1) // A4 for left, *_ in step} for step in steps]
        assert len(steps) == page.locator(".step").count()
        assert {len(each) for each in sheets} == {1}
        assert len(set.union(*sheets)) > 3


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_no_line_starts_with_punctuation_or_ends_inside_a_number(lang, opened):
    script = """all => all.flatMap(outer => {
        const texts = document.createTreeWalker(outer, NodeFilter.SHOW_TEXT), found = [];
        for (let text; text = texts.nextNode();) {
            for (const { 0: part, index } of text.data.matchAll(/^[,.、。）]|\\S+ × 10\\S+/g)) {
                const range = new Range();
                range.setEnd(text, index + part.length);
                range.setStart(text, index);
                const boxes = [...range.getClientRects()];
                const before = index ? boxes[0] : text.previousSibling?.getBoundingClientRect();
                found.push([part, boxes.at(-1).top < (before ?? boxes[0]).bottom - 2]);
            }
        }
        return found;
    })"""
    with opened(ll.fit(X, Y / 1e5 - X / 700), lang=lang) as page:
        for width in range(340, 440, 10):
            page.set_viewport_size({"width": width, "height": 900})
            found = page.locator("dd, .step, .working li").evaluate_all(script)
            assert len(found) > 10
            assert [part for part, together in found if not together] == []


def test_formulas_are_drawn_in_the_pages_own_font_whose_roots_cover_their_fractions(opened):
    with opened(CASES["plain"]()) as page:
        style = page.text_content("style")
        font = TTFont(BytesIO(b64decode(re.search("font/woff;base64,([^)]+)", style)[1])))
        assert (
            font.getBestCmap()[ord("√")] in font["MATH"].table.MathVariants.VertGlyphCoverage.glyphs
        )
        assert "SIL Open Font License" in font["name"].getDebugName(13)
        assert font["name"].getDebugName(0) in style

        tools = page.context.new_cdp_session(page)
        tools.send("DOM.enable")
        tools.send("CSS.enable")
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        query = {"nodeId": root, "selector": ".general :is(mi, mo, mn)"}
        for node in tools.send("DOM.querySelectorAll", query)["nodeIds"][::5]:
            fonts = tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
            assert [each["isCustomFont"] for each in fonts] == [True]


def test_any_script_is_left_for_the_browser_to_draw_with_no_warning(opened):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # Those of pyparsing are both.
        with opened(named("온도", "อุณหภูมิ (K)")) as page:
            picture = b64decode(page.get_attribute("img", "src").partition(",")[2]).decode()
            assert ">온도</text>" in picture
            assert ">อุณหภูมิ (K)</text>" in picture
            assert page.inner_text(".x-label") == "온도"


@pytest.mark.parametrize(
    ("lang", "words"), [("en", ["fitted", "residual"]), ("ja", ["予測値", "残差"])]
)
def test_the_rows_have_the_names_and_units_of_their_columns(lang, words, opened):
    with opened(named("load (N)", "extension (mm)"), lang=lang) as page:
        _, *headers = page.locator("#rows th").all_inner_texts()
        expected = zip(["load", "extension", *words], ["N", "mm", "mm", "mm"], strict=True)
        for header, (name, unit) in zip(headers, expected, strict=True):
            assert header.startswith(name)
            assert header.count(unit) == 1


def test_a_unit_of_time_is_in_the_language_of_the_report(tmp_path):
    page = written(CASES["dates"](), tmp_path, lang="ja")
    assert "(年)" in page.partition('id="rows"')[2]
    assert "(year)" not in page


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"weights": "1/x"}, "1/x"),
        ({"weights": "1/y^2", "log": "y"}, "1/y²"),
        ({"weights": "count"}, "count"),
    ],
)
def test_the_weights_are_named_and_the_residuals_weighted(options, name, tmp_path):
    data = {"t": X, "v": Y, "count": X % 3 + 1, "run": X % 2}
    fit = ll.fit("t", "v", data=data, **options)
    assert f"{name} (relative)" in str(fit)
    assert f"{name} (relative)" in str(ll.fit_groups("t", "v", by="run", data=data, **options))
    page = written(fit, tmp_path)
    assert f"<dt>weights</dt><dd>{name} (relative)</dd>" in page
    assert f" here {name}, which goes inside every sum" in page
    assert "the weighted residuals scatter evenly" in page


def test_the_page_is_dark_on_a_dark_screen_but_not_on_paper(opened):
    ink = "each => getComputedStyle(each).fill"
    with opened(CASES["plain"](), screen={"color_scheme": "dark"}) as page:
        assert page.locator(".point").first.evaluate(ink) == "rgb(230, 230, 230)"
        page.emulate_media(media="print")
        assert page.locator(".point").first.evaluate(ink) == "rgb(34, 34, 34)"


def test_names_stay_text_and_the_page_fits_a_phone(opened):
    x_name, y_name = " ".join(NAMES), "</title></script><img src=x> (<b>)"
    with opened(named(x_name, y_name), width=360, lang="ja") as page:
        assert page.title() == page.inner_text("h1") == f"{x_name} と {y_name} の関係"
        assert page.locator("script").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        )
        assert "正規方程式" in page.inner_text("#working")


def written(fit, folder, **options):
    return ll.report(fit, folder / "report.html", **options).read_text("utf-8")


def test_findings_are_shown_up_to_a_limit_and_beyond_it_only_on_request(tmp_path, monkeypatch):
    fit = ll.fit(X, X**2)
    finding = "直線からの系統的なずれがあります"
    monkeypatch.setattr(diagnostics, "MOST_ROWS_UNASKED", len(X) - 1)
    unasked = written(fit, tmp_path, lang="ja")
    assert finding not in unasked
    assert "diagnose=True" in unasked
    assert finding in written(fit, tmp_path, lang="ja", diagnose=True)


@pytest.mark.parametrize("case", ["one point", "perfect", "constant y"])
def test_a_fit_without_scatter_says_that_there_is_nothing_to_check(case, tmp_path):
    assert "no scatter to check" in written(CASES[case](), tmp_path)


def test_a_report_of_many_rows_is_small_and_says_what_it_leaves_out(tmp_path):
    page = written(ll.fit(*np.random.default_rng(0).normal(size=(2, 60_000))), tmp_path)
    assert len(page) < 2e6
    assert "Of 60,000 rows, only the first and the last are listed." in page


def test_a_refused_report_leaves_no_file(tmp_path):
    with pytest.raises(ll.InputError, match="level"):
        ll.report(CASES["plain"](), tmp_path / "report.html", level=95)
    assert list(tmp_path.iterdir()) == []


def test_a_report_never_replaces_the_file_that_was_fitted(tmp_path):
    path, table = tmp_path / "points", "g,x,y\na,1,2\na,2,3\na,4,5\n"
    path.write_text(table)
    data = ll.read(path)
    for fit in ll.fit("x", "y", data=data), ll.fit_groups("x", "y", "g", data=data)["a"]:
        with pytest.raises(ll.InputError, match="one of the inputs"):
            ll.report(fit, path)
    assert path.read_text() == table
