"""The report, as a reader meets it in Chromium."""

import shutil
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pytest
from present.cases import CASES, NAMES, X, named

import leastline as ll
from leastline.present import report

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a fit's report, and afterwards checks that it asked for nothing and raised nothing."""

    @contextmanager
    def open_report(fit, width=1000, **options):
        address = ll.report(fit, tmp_path / "report.html", **options).as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900})
        requests, faults = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(address)
        yield page
        page.close()
        assert [url for url in requests if not url.startswith("data:")] == [address]
        assert faults == []

    return open_report


def number(page, selector):
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return Fraction(page.inner_text(selector).replace(" × 10", "e").translate(plain))


def shown_line(page):
    """The slope and intercept. The last output is the intercept, unless there is only a slope."""
    outputs = page.locator("output[data-coefficient]").count()
    slope, last = (number(page, f"output[data-coefficient] >> nth={nth}") for nth in (0, -1))
    return slope, last if outputs > 1 else 0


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


@pytest.mark.parametrize("case", ["plain", "origin", "weights", "dates", "far x", "no rows"])
def test_moving_the_line_changes_s_to_the_loss_of_that_line(case, opened):
    fit = CASES[case]()
    with opened(fit) as page:
        moves = [
            lambda: page.press("#slope", "ArrowRight"),
            lambda: drag(page, "#slope-handle", 0, -25),
            lambda: drag(page, "#marker", 30, 10),
        ]
        if not fit.through_origin:
            moves.append(lambda: page.press("#height", "ArrowLeft"))
            moves.append(lambda: drag(page, "#height-handle", 0, 30))
        lines, markers = {shown_line(page)}, set()
        for move in moves:
            move()
            lines.add(shown_line(page))
            markers.add(tuple(page.get_attribute("#marker", name) for name in ("cx", "cy")))
            assert number(page, "#loss") == pytest.approx(fit.loss(*shown_line(page)), rel=1e-6)
        assert len(lines) - 1 == len(markers) == len(moves)
        page.click("#best")
        assert number(page, "#loss") == pytest.approx(fit.rss, rel=1e-6)
        assert shown_line(page) == pytest.approx((fit.slope, fit.intercept), rel=1e-5)


@pytest.mark.parametrize(("case", "scale"), [("tiny", -300), ("huge", 300)])
def test_s_is_right_beyond_the_range_of_float64(case, scale, opened):
    with opened(CASES[case]()) as page:
        slope, intercept = shown_line(page)
        loss = CASES["plain"]().loss(slope, intercept / Fraction(10) ** scale)
        assert number(page, "#loss") / Fraction(100) ** scale == pytest.approx(loss, rel=1e-6)


def test_the_squares_areas_follow_s(opened):
    areas = "paths => paths.reduce((sum, path) => sum + path.getBBox().width ** 2, 0)"
    with opened(CASES["plain"]()) as page:
        before = page.locator("#squares path").evaluate_all(areas) / number(page, "#loss")
        page.click("#best")
        after = page.locator("#squares path").evaluate_all(areas) / number(page, "#loss")
        assert page.locator("#squares path").count() == len(X)
        assert after == pytest.approx(before, rel=1e-3)


def test_names_stay_text_and_the_page_fits_a_phone(opened):
    x_name, y_name = " ".join(NAMES), "</title></script><img src=x> (<b>)"
    with opened(named(x_name, y_name), width=360, lang="ja") as page:
        assert page.title() == page.inner_text("h1") == f"{x_name} と {y_name} の関係"
        assert page.locator("script").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 6
        )
        assert "正規方程式" in page.inner_text("#working")


def written(fit, folder, **options):
    return ll.report(fit, folder / "report.html", **options).read_text("utf-8")


def test_findings_are_shown_up_to_a_limit_and_beyond_it_only_on_request(tmp_path, monkeypatch):
    fit = ll.fit(X, X**2)
    finding = ll.diagnose(fit).findings[0].say("ja")
    monkeypatch.setattr(report, "MOST_ROWS_UNASKED", len(X) - 1)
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
