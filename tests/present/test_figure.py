"""The interactive figure, as a reader moves it in Chromium, and as another page would use it."""

import json
import subprocess
import sys
from fractions import Fraction
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from present.cases import CASES, X, Y

import leastline as ll
from leastline.present.page.figure import describe

WIDE = np.array([0.25, 0.5, 1, 2.5, 10, 25, 100, 250, 500, 900])
FITS = CASES | {
    "seconds": lambda: ll.fit(
        pd.date_range("2024-03-01 09:00", periods=40, freq="10s"),
        np.round(20 + np.arange(40) / 100 + np.random.default_rng(0).normal(0, 0.03, 40), 2),
    ),
    "close": lambda: ll.fit(X, 25 * X + Y / 10),
    "uneven": lambda: ll.fit(WIDE, WIDE * (0.04 + Y[:10] / 5000), weights="1/x^2"),
}
SLOPE, HEIGHT, LOSS = ".slope input", ".height input", ".loss output"


def number(page, selector):
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return Fraction(page.inner_text(selector).replace(" × 10", "e").translate(plain))


def shown_line(page):
    shown = [n for n in ("height", "intercept") if page.is_visible(f".{n} output")]
    return number(page, ".slope output"), number(page, f".{shown[-1]} output") if shown else 0


def drag(page, selector, right, down):
    page.locator(selector).scroll_into_view_if_needed()
    x, y = centre(page, selector)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=2)
    page.mouse.up()


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def sides(page):
    return page.locator(".squares path").evaluate_all("all => all.map(a => a.getBBox().width)")


@pytest.mark.parametrize(
    "case", ["plain", "origin", "weights", "dates", "seconds", "uneven", "far x", "no rows"]
)
def test_the_a_and_b_that_are_shown_always_give_the_s_that_is_shown(case, opened):
    fit = FITS[case]()
    with opened(fit) as page:
        moves = [
            lambda: page.press(SLOPE, "ArrowRight"),
            lambda: drag(page, ".slope-handle", 0, -25),
            lambda: drag(page, ".marker", 30, 10),
        ]
        if not fit.through_origin:
            moves.append(lambda: page.press(HEIGHT, "ArrowLeft"))
            moves.append(lambda: drag(page, ".height-handle", 0, 15))
        moves.append(lambda: page.click("button"))
        for move in moves:
            before = shown_line(page), page.get_attribute(".marker", "transform")
            move()
            assert shown_line(page) != before[0]
            assert page.get_attribute(".marker", "transform") != before[1]
            assert number(page, LOSS) == pytest.approx(fit.loss(*shown_line(page)), rel=1e-4)
        assert number(page, LOSS) == pytest.approx(fit.rss, rel=1e-4)


def test_the_best_line_is_shown_in_its_own_digits():
    digits = describe(ll.fit([1, 2, 4], [2, 4, 5]), "en")["lines"]["digits"]
    assert (digits["slope"]["best"], digits["intercept"]["best"]) == ("0.9286", "1.5")  # 13/14, 3/2


def test_for_data_about_0_the_height_is_the_intercept():
    words = describe(ll.fit(X - 6.501, Y), "en")["lines"]["words"]
    assert (words["height"], words["intercept"]) == ("intercept b", "")


@pytest.mark.parametrize(("case", "scale"), [("tiny", -300), ("huge", 300)])
def test_s_is_right_beyond_the_range_of_float64(case, scale, opened):
    with opened(CASES[case]()) as page:
        slope, intercept = shown_line(page)
        loss = CASES["plain"]().loss(slope, intercept / Fraction(10) ** scale)
        assert number(page, LOSS) / Fraction(100) ** scale == pytest.approx(loss, rel=1e-4)


@pytest.mark.parametrize("case", ["close", "uneven", "seconds"])
def test_going_downhill_with_the_arrow_keys_ends_at_the_minimum(case, opened):
    with opened(FITS[case]()) as page:
        for slider in SLOPE, HEIGHT, SLOPE, HEIGHT:
            for key, back in ("ArrowLeft", "ArrowRight"), ("ArrowRight", "ArrowLeft"):
                least = np.inf
                while (loss := number(page, LOSS)) < least:
                    least = loss
                    page.press(slider, key)
                page.press(slider, back)
        assert page.inner_text(LOSS) == page.inner_text(".least output")
        assert page.inner_text(".reached") == "This is the least-squares line."


def test_the_squares_areas_follow_s(opened):
    with opened(CASES["weights"]()) as page:
        before = np.square(sides(page)).sum() / number(page, LOSS)
        page.click("button")
        assert len(sides(page)) == len(X)
        assert np.square(sides(page)).sum() / number(page, LOSS) == pytest.approx(before, rel=1e-3)


def test_very_unequal_weights_leave_the_squares_visible_and_the_handles_gentle(opened):
    with opened(FITS["uneven"](), width=360) as page:
        assert np.median(sides(page)) > 10
        before = int(page.input_value(HEIGHT))
        drag(page, ".height-handle", 0, 3)
        assert 1 <= before - int(page.input_value(HEIGHT)) <= 3
        page.click("button")
        assert max(sides(page)) >= 6
        assert "× 10" in page.text_content(".magnified")


@pytest.mark.parametrize(
    ("case", "lang", "name"),
    [("dates", "en", "height on 2024-07-01"), ("seconds", "ja", "2024-03-01 09:03 での高さ")],
)
def test_among_dates_the_height_is_named_by_a_date(case, lang, name, opened):
    with opened(FITS[case](), lang=lang) as page:
        assert page.inner_text(".height span") == page.inner_text(".y-label >> nth=1") == name


def test_a_finger_moves_the_line_and_not_the_page(opened):
    with opened(CASES["plain"](), width=360, screen={"has_touch": True}) as page:
        page.locator(".slope-handle").scroll_into_view_if_needed()
        (x, y), slope, top = (
            centre(page, ".slope-handle"),
            shown_line(page)[0],
            page.evaluate("scrollY"),
        )
        touch = page.context.new_cdp_session(page)
        for kind, up in ("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", None):
            points = [] if up is None else [{"x": x - 12, "y": y - up}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        assert shown_line(page)[0] > slope
        assert page.evaluate("scrollY") == top


def test_another_page_can_edit_points_and_give_new_descriptions(browser):
    folder, page = (
        files("leastline.present.page"),
        browser.new_page(viewport={"width": 400, "height": 900}),
    )
    page.set_content("<div id=root></div>")
    page.add_style_tag(content=(folder / "figure.css").read_text("utf-8"))
    script = (folder / "figure.js").read_text("utf-8")
    page.add_script_tag(content=f"{script}; window.Figure = Figure;", type="module")
    page.wait_for_function("'Figure' in window")
    page.evaluate(
        """description => {
            const log = (window.calls = [], name => (...values) => calls.push([name, ...values]));
            const hooks = { onAdd: log("add"), onMove: log("move"), onToggle: log("toggle") };
            window.figure = new Figure(document.getElementById("root"), description, hooks);
            figure.update(description, { view: { trying: false, editing: true } });
        }""",
        describe(ll.fit([1, 2, 4], [2, 4, 5]), "en", left_out=[(3, 1)]),
    )
    first, second = centre(page, ".point >> nth=0"), centre(page, ".point >> nth=1")
    page.mouse.click(first[0], second[1])
    page.mouse.click(*centre(page, ".left-out"))
    drag(page, ".point >> nth=0", second[0] - first[0], 0)
    added, toggled, *_, moved = page.evaluate("calls")
    assert added == ["add", pytest.approx([1, 4], abs=0.05)]
    assert toggled == ["toggle", {"index": 0, "leftOut": True}]
    assert moved == ["move", {"index": 0, "leftOut": False}, [2, None], True]
    assert not page.is_visible(SLOPE)

    new = describe(CASES["plain"](), "en")
    page.evaluate("new_ => figure.update(new_, { view: { trying: true } })", new)
    assert page.locator(".point").count() == len(X)
    assert number(page, ".least output") == pytest.approx(CASES["plain"]().rss, rel=1e-4)
    page.evaluate("data => figure.update({ data })", new["data"])
    assert (page.locator(".line").count(), page.is_visible(SLOPE)) == (0, False)
    page.close()


def test_every_kind_of_fit_is_described_in_plain_json_with_its_points_in_view():
    for make in FITS.values():
        data = json.loads(json.dumps(describe(make(), "ja"), allow_nan=False))["data"]
        for axis, places in zip("xy", np.reshape(data["points"], (-1, 2)).T, strict=True):
            low, high = data[axis]["limits"]
            assert ((low < places) & (places < high)).all()
            assert len({text for _, text in data[axis]["ticks"]}) >= 2


def test_an_s_beyond_float64_is_plain_json_also_through_the_origin():
    fit = ll.fit([1, 2, 4], [2e200, 4e200, 5e200], through_origin=True)
    described = json.loads(json.dumps(describe(fit, "en"), allow_nan=False))
    assert described["lines"]["loss"]["leastText"] == "2.1429 × 10⁴⁰⁰"  # 45 − 30²/21


def test_a_description_needs_numpy_alone():
    code = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "scipy", "numba", "polars", "jinja2"]))
import leastline as ll
from leastline.present.page.figure import describe
assert len(describe(ll.fit([1, 2, 4], [2, 4, 5], weights="1/x"), "en")["data"]["points"]) == 3
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_long_numbers_are_written_with_powers_and_do_not_meet(opened):
    with opened(ll.fit(X * 1e14, Y * 1e-19), lang="en") as page:
        assert page.inner_text(".height span") == "height at x = 6 × 10¹⁴"
        boxes = [label.bounding_box() for label in page.locator(".level").all()]
        tops = sorted(box["y"] for box in boxes if box and box["width"])
        assert len(tops) > 2
        assert min(np.diff(tops)) > 12
