"""The built app, as a student uses it."""

import json
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

import pytest
from PIL import Image
from playwright.sync_api import expect

import build
import leastline as ll

HERE = Path(__file__).parent
DIGITS = "slope", "intercept", "slope_stderr", "intercept_stderr", "r", "r2", "rss"
THREE = "x=1,2,4&y=2,4,5"
PHONE = {"width": 360, "height": 740}
# Axe takes a heading of MathML, which screen readers do read, for an empty one.
AXE = {"resultTypes": ["violations"], "rules": {"empty-table-header": {"enabled": False}}}
expect.set_options(timeout=30_000)


def settled(page):
    page.wait_for_selector("#output[aria-busy=false]")
    return page


def follow(page, fragment):
    page.evaluate(
        "to => new Promise(done => { addEventListener('hashchange', done); location.hash = to; })",
        fragment,
    )
    return settled(page)


def cell(page, row, name):
    return page.locator(f"#rows tr:nth-child({row}) [name={name}]")


def cells(page, names=("x", "y")):
    rows = page.locator("#rows tr").evaluate_all(
        "(rows, names) => rows.map(r => names.map(n => r.querySelector(`[name=${n}]`).value))",
        names,
    )
    return [tuple(row) for row in rows if any(row)]


def digits(page):
    values = settled(page).locator("#digits dd").all_text_contents()
    return {n: float(value.replace("—", "nan")) for n, value in zip(DIGITS, values, strict=True)}


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def copied(page, button):
    page.evaluate("navigator.clipboard.writeText('')")
    page.click(button)
    expect(page.locator("#notice")).to_contain_text(re.compile("Copied|コピーしました"))
    page.click("#dismiss")
    return page.evaluate("navigator.clipboard.readText()")


def example(page, number):
    page.click("#show-examples")
    page.click(f"#example-list li:nth-child({number}) button")
    return settled(page)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def command(cli, tmp_path):
    """What `leastline fit` gives for some rows."""

    def run(rows, *options, header="x,y"):
        path = tmp_path / "rows.csv"
        path.write_text("\n".join([header, *map(",".join, rows)]))
        result = json.loads(cli("fit", path, "--format", "json", *options).stdout)
        return {name: result[name] for name in DIGITS}

    return run


def test_the_examples_give_the_commands_numbers(page, command):
    for number in 1, 2, 3:
        assert digits(example(page, number)) == command(cells(page))
    ohm, rows = digits(example(page, 4)), cells(page, ("x", "y", "sigma"))
    options = "-x", "x", "-y", "y", "--sigma", "s", "--through-origin"
    assert ohm == command(rows, *options, header="x,y,s")
    assert page.locator(".bars").get_attribute("d").count("V") == len(rows)
    pendulum = digits(example(page, 5))
    assert pendulum == command(cells(page), "-x", "x", "-y", "y^2")
    assert "9.84 ± 0.11 m/s²" in page.inner_text("#facts")


@pytest.mark.parametrize(("x", "y"), [("1/x", "ln(y)"), ("sqrt(x)", "y/3"), ("x - 0.1", "x*y")])
def test_formulas_give_the_commands_numbers(page, command, x, y):
    follow(page, f"x=0.3,0.7,1.1,2.9&y=2.2,3.1,4.7,5.3&fx={x}&fy={y}&fsigma=abs(x*y)/9")
    assert digits(page) == command(cells(page), "-x", x, "-y", y, "--sigma", "abs(x*y)/9")


def test_norris_gives_the_commands_numbers(page, command, reference):
    page.set_input_files("#file", reference / "nist/norris.csv")
    expect(page.locator("#rows tr")).to_have_count(37)
    assert digits(page) == command(cells(page))
    assert digits(page)["slope"] == pytest.approx(1.00211681802045, rel=5e-15)  # NIST's.


@pytest.mark.parametrize("seed", range(6))
def test_random_tables_give_the_commands_numbers(page, command, seed):
    rng = random.Random(seed)
    offset, size = rng.choice([0, 10**6]), 10.0 ** rng.randint(-8, 8)
    rows = [
        (f"{offset + rng.uniform(-50, 50):.3f}", f"{size * rng.gauss(0, 1):.6e}")
        for _ in range(rng.randint(3, 60))
    ]
    x, y = map(",".join, zip(*rows, strict=True))
    follow(page, f"x={x}&y={y}&origin={seed % 2}")
    assert digits(page) == command(rows, *["--through-origin"] * (seed % 2))


@pytest.mark.parametrize(
    ("fragment", "words", "points"),
    [
        ("x=&y=&origin=0", "no points yet", 0),
        ("x=3&y=4", "second point", 1),
        ("x=3,3,3&y=4,5,70", "x is constant", 3),
        ("x=3,3&y=4,5&lang=ja", "x がすべて同じ値", 2),
    ],
)
def test_a_table_with_no_line_explains_itself(page, fragment, words, points):
    follow(page, fragment)
    assert words in page.inner_text("#problem")
    assert (page.locator(".point").count(), page.locator(".line").count()) == (points, 0)
    assert page.inner_text("#equation") == page.inner_text("#facts") == ""
    assert page.is_visible("#steps") == bool(points)


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)></script><u>$&"
    text = quote(markup)
    fields = f"xname={text}%20({text})&yname={text}&lang={text}&route={text}"
    follow(page, f"x=1,2,4,{text}&y=2,4,5,6&derive=%3Ci%3E%3Da&{fields}")
    for where in "#facts", "#steps", ".x-label >> nth=0", "#rows .reason":
        assert markup in page.inner_text(where)
    page.fill("#xFormula", markup)
    settled(page).click("#show-drafts")
    assert markup in page.inner_text("#draft-list")
    assert page.locator("img, u, body script, #output i").count() == 0


def test_typing_by_keyboard_alone_with_a_slip_an_undo_and_a_row_left_out(page):
    cell(page, 1, "x").focus()
    page.keyboard.type("1\n2\n2\n4")
    page.keyboard.press("Tab")
    page.keyboard.type("4\n5O\n")
    bad = cell(settled(page), 3, "y")
    expect(bad).to_have_accessible_description('"5O" is not a number.')
    assert "row 3" in page.inner_text("#notes")
    for key in "ArrowUp", "End", "ArrowRight", "5":
        page.keyboard.press(key)
    assert digits(page)["slope"] == 13 / 14
    assert bad.get_attribute("aria-invalid") is None
    for key in "ArrowRight", "Space":
        page.keyboard.press(key)
    assert (digits(page)["slope"], page.locator(".left-out").count()) == (2, 1)
    for key in "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert len(cells(page)) == 2
    for key in "Control+Z", "Control+Z", "Control+Z":
        page.keyboard.press(key)
    assert cells(page)[2] == ("4", "5O")
    page.click("#redo")
    assert digits(page)["slope"] == 13 / 14
    expect(page.locator("#spoken")).to_have_text(page.inner_text("#equation"))


def test_pasting_sideways_further_down_and_one_column(page):
    cell(page, 1, "x").focus()
    paste(page, "t (s)\t1\t2\nd (m)\t2\t4\n")
    expect(page.locator("#yName")).to_have_value("d (m)")
    cell(page, 3, "x").focus()
    paste(page, "4\t5\n")
    expect(page.locator("#facts")).to_contain_text("0.93 ± 0.37 m/s")
    cell(page, 2, "y").focus()
    paste(page, "6\n7\n8\n")
    expect(cell(page, 4, "y")).to_have_value("8")
    assert cells(page) == [("1", "2"), ("2", "6"), ("4", "7"), ("", "8")]


def test_a_column_from_a_spreadsheet_keeps_its_commas_and_gaps(page):
    cell(follow(page, "x=1,2,3&y=&yname=yield"), 1, "y").focus()
    page.evaluate("""() => navigator.clipboard.write([new ClipboardItem({
        "text/plain": "1,5%\\r\\n\\r\\n4,5%\\r\\n",
        "text/html": "<table><tr><td>1,5%<tr><td><tr><td>4,5%</table>",
    })])""")
    page.keyboard.press("Control+V")
    expect(page.locator("#yName")).to_have_value("yield (%)")
    assert (cells(page), digits(page)["slope"]) == ([("1", "1,5"), ("2", ""), ("3", "4,5")], 1.5)


def test_a_csv_with_more_columns_asks_which_and_other_files_are_refused(page):
    def open_file(content):
        page.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": content})

    open_file(b"n,t,v,e\n7,1,2,1\n8,2,4,2\n9,4,5,1\n")
    for index in range(3):
        page.locator("#columns select").nth(index).select_option(str(index + 1))
    page.click("#columns .main")
    expect(cell(page, 2, "sigma")).to_have_value("2")
    assert digits(page)["slope"] == ll.fit([1, 2, 4], [2, 4, 5], sigma=[1, 2, 1]).slope
    open_file("時間,距離\n1,2\n".encode("cp932"))
    expect(page.locator("#notice")).to_contain_text("CSV UTF-8")
    assert len(cells(page)) == 3


def test_2000_points_are_fitted_and_one_more_points_to_the_command(page, command):
    rows = [(str(k), str(k * k % 97)) for k in range(2001)]
    page.click("#show-paste")
    paste(page, "\n".join(map("\t".join, rows)))
    page.click("#put-in")
    expect(page.locator("#paste-refusal")).to_contain_text(re.compile("2,000.*leastline fit"))
    page.locator("#pasted").select_text()
    paste(page, "\n".join(map("\t".join, rows[:-1])))
    page.click("#put-in")
    expect(page.locator("#rows tr")).to_have_count(2000)
    assert digits(page) == command(rows[:-1])
    follow(page, "x=" + "1," * 2000)
    assert "leastline fit" in page.inner_text("#notice")


def test_a_finger_adds_drags_and_leaves_out_points_while_the_graph_stays_put(page):
    page.set_viewport_size(PHONE)
    drawing = page.locator("#figure svg").first
    drawing.evaluate("element => element.scrollIntoView({block: 'center'})")
    box, ticks = drawing.bounding_box(), drawing.locator(".grid text")
    across, up = ([centre(ticks.nth(k + start)) for k in range(6)] for start in (0, 6))
    for x, y in (1, 1), (2, 3), (3, 2), (4, 4), (1, 4):  # In ticks, which are 2 apart.
        page.touchscreen.tap(across[x][0], up[y][1])
        settled(page)
        assert drawing.bounding_box() == box
    placed = [tuple(map(float, row)) for row in cells(page)]
    assert placed == [pytest.approx(p, abs=0.11) for p in [(2, 2), (4, 6), (6, 4), (8, 8), (2, 8)]]
    page.touchscreen.tap(*centre(page.locator(".point").last))
    assert "Left out: row 5" in settled(page).inner_text("#notes")

    before, (x, y) = cells(page), centre(page.locator(".point").first)
    touch = page.context.new_cdp_session(page)
    for kind, rise in ("touchStart", 0), ("touchMove", 20), ("touchMove", 45), ("touchEnd", None):
        points = [] if rise is None else [{"x": x + rise / 20, "y": y - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    (moved_x, moved_y), *rest = cells(settled(page))
    assert (moved_x, rest, drawing.bounding_box()) == (before[0][0], before[1:], box)
    assert float(moved_y) == pytest.approx(4, abs=0.3)
    page.tap("#undo-tap")
    assert cells(page) == before


def test_a_long_equation_does_not_move_the_graph_on_a_phone(page):
    page.set_viewport_size(PHONE)
    tops = {
        follow(page, fragment).locator("#figure svg").first.bounding_box()["y"]
        for fragment in (THREE, "x=1.6,4.4&y=3.6,5.5", "x=1,2,4&y=2e-9,4e-9,5e-9", "x=1&y=1")
    }
    assert max(tops) - min(tops) < 1


def test_a_line_is_tried_and_then_compared_with_the_best(page):
    follow(page, THREE).click("text=Try a line", force=True)
    assert settled(page).inner_text("#equation") == ""
    page.press(".slope input", "ArrowLeft")
    loss = page.inner_text(".loss output")
    assert page.locator(".squares path").count() == 3
    page.click("#figure .finish button")
    expect(page.locator("#verdict")).to_contain_text(f"S = {loss}.")
    assert (page.locator(".compared").count(), page.inner_text(".loss output")) == (1, "0.64286")
    page.press(".slope input", "ArrowLeft")
    expect(page.locator("#verdict")).to_be_hidden()


def test_the_working_is_the_packages_by_each_route_and_is_copied_as_it_is_shown(page):
    fit = ll.fit("x", "y", data={"x": [1, 2, 4], "y": [2, 4, 5]})
    follow(page, THREE)
    for control, route, short in [
        ("[value=calculus]", "calculus", False),
        ("[value=square]", "square", False),
        ("[name=short][value='1']", "square", True),
    ]:
        page.check(control)
        expected = ll.explain(fit, route, "en", short=short)
        # Without SciPy, nothing is said of the residuals.
        sentences = re.findall(r'<p class="step">', "".join(expected.html_steps()))
        assert settled(page).locator("#steps .step").count() == len(sentences)
        assert expected.markdown().startswith(copied(page, "#copy-markdown").rstrip())
    assert copied(page, "#copy-latex") == expected.latex()
    assert page.evaluate("document.fonts.check('1em \"leastline math\"')")


def test_a_teacher_reveals_a_step_at_a_time(page):
    shown = follow(page, f"{THREE}&steps=1").locator("#steps .step:visible")
    assert shown.count() == 0
    page.click("#next")
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    page.click("#back")
    assert shown.count() == 2
    page.uncheck("[name=stepwise]")
    settled(page)
    assert shown.count() > 15


def test_an_exercise_hides_its_answer_until_it_is_found(page):
    page.click("#practise")
    expect(page.locator("#exercise")).to_be_visible()
    x, y = ([Fraction(row[axis]) for row in cells(page)] for axis in (0, 1))
    mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
    slope = sum((u - mean_x) * v for u, v in zip(x, y, strict=True))
    slope /= sum((u - mean_x) ** 2 for u in x)
    settled(page).fill("#my-slope", str(slope))
    page.fill("#my-intercept", "99")
    page.keyboard.press("Enter")
    expect(page.locator("#remarks")).to_contain_text("intercept is not right")
    assert not any(map(page.is_visible, [".line", "#facts", "#steps .worked"]))
    page.emulate_media(media="print")
    assert (page.is_visible("#exercise"), page.is_visible("#working")) == (True, False)
    page.emulate_media(media="screen")
    page.fill("#my-intercept", str(mean_y - slope * mean_x))
    page.keyboard.press("Enter")
    expect(page.locator("#facts")).to_be_visible()
    assert f"a = {slope}".replace("-", "−") in page.inner_text("#facts")


def test_the_graph_is_saved_black_on_white_also_in_dark_mode(page):
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    with page.expect_download() as saving:
        follow(page, THREE).click("#save-plot")
    picture = Image.open(saving.value.path()).convert("RGB")
    counts = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert max(counts, key=counts.get) == (255, 255, 255)
    assert min(counts[0, 0, 0], counts[0, 0x72, 0xB2]) > 2000


def test_on_paper_there_are_no_controls(page):
    follow(page, THREE).emulate_media(media="print")
    assert page.locator("button:visible, select:visible, [type=radio]:visible").count() == 0
    assert all(map(page.is_visible, ["#grid", "#equation", "#figure", "#facts", "#steps"]))


@pytest.mark.parametrize(("lang", "scheme"), [("en", "light"), ("ja", "dark")])
def test_every_state_fits_a_phone_and_passes_axe(page, lang, scheme):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=scheme)
    page.evaluate((build.APP / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    for state in [
        f"x=1,2,4,z&y=2,4,5,&sigma=1,1,1,1&out=1&derive=q&short=1&xname={'W' * 90}",
        f"{THREE}&try=1&steps=1",
        f"{THREE}&exercise=1&steps=1",
    ]:
        follow(page, f"{state}&lang={lang}")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        found = page.evaluate("options => axe.run(options).then(r => r.violations)", AXE)
        assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in found] == []


def test_a_link_of_version_1_opens_whole_and_is_written_the_same(page, address):
    link = (HERE / "link-v1.txt").read_text().strip()
    follow(page, link)
    assert cells(page, ("x", "y", "sigma")) == [
        ("1", "2", "1"), ("2,5", "4", "2"), ("4e+0", "5", "1"), ("<b>", "50%", ""),
    ]  # fmt: skip
    fields = "xName", "yName", "xFormula", "yFormula", "sigmaFormula", "derive"
    assert [page.input_value(f"#{name}") for name in fields] == [
        "時間 (s)", "a, b & c", "x+1", "y^2", "2*sigma", "k = 1/a",
    ]  # fmt: skip
    ticked = "#origin", "#errors", "[name=stepwise]", "[value=calculus]", "[name=short][value='1']"
    assert all(map(page.is_checked, ticked))
    assert not cell(page, 2, "use").is_checked()
    assert all(map(page.is_visible, ["#exercise", ".slope input"]))
    assert page.input_value("[name=residuals]") == "squares"
    assert copied(page, "#copy-link") == address + link
    follow(page, f"v=2&{THREE}&lang=en")
    assert ("newer version" in page.inner_text("#notice"), cells(page)) == (True, [])


def test_a_draft_of_version_1_opens_and_one_of_a_later_version_is_left_alone(page):
    drafts = json.loads((HERE / "draft-v1.json").read_text())
    drafts["leastline draft 3-4"] = {"version": 2, "saved": 2e12, "link": "x=7&y=7"}
    page.evaluate("d => { for (const k in d) localStorage[k] = JSON.stringify(d[k]); }", drafts)
    follow(page, "")
    assert (cells(page)[3], page.input_value("#xName")) == (("9", "oops"), "t (s)")
    cell(page, 4, "y").fill("7")
    assert json.loads(page.evaluate("localStorage['leastline draft 3-4']"))["version"] == 2


def test_nothing_typed_is_lost_to_a_reload_a_link_or_another_tab(visitor, address):
    with visitor(address, locale="ja-JP") as page:
        page.context.route("**/python-worker.js", lambda route: None)  # Python never arrives.
        page.goto(address)
        assert (page.inner_text("#data-title"), page.is_visible("#progress")) == ("データ", True)
        cell(page, 1, "x").fill("1.5O")
        page.reload()
        assert cells(page) == [("1.5O", "")]

        other = page.context.new_page()
        other.goto(address)
        cell(other, 1, "y").fill("other tab")
        cell(page, 1, "y").fill("this tab")
        other.reload()
        assert cells(other) == [("1.5O", "other tab")]

        page.goto(f"{address}#{THREE}")
        expect(cell(page, 3, "y")).to_have_value("5")
        cell(page, 3, "y").fill("6")
        page.reload()
        assert cells(page)[2] == ("4", "6")
        page.click("#show-drafts")
        assert page.locator("#draft-list li").count() == 3
        page.click("#draft-list button:has-text('this tab')")
        assert cells(page) == [("1.5O", "this tab")]
        page.context.unroute_all(behavior="ignoreErrors")


def test_without_storage_the_address_keeps_the_table_and_a_failed_load_is_said(visitor, address):
    with visitor(address) as page:
        page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
        page.context.route("**/numpy.zip", lambda route: route.abort())
        page.goto(address)
        cell(page, 1, "x").fill("7")
        assert "cannot save" in page.inner_text("#notice")
        page.reload()
        assert cells(page) == [("7", "")]
        expect(page.locator("#problem")).to_contain_text("could not be loaded")


def test_a_new_build_replaces_a_cached_one_which_then_reloads_offline(visitor, host):
    def kept(page):
        """Waits for the only cache to be that of the build that is open."""
        for _ in range(600):
            if page.evaluate("""async () => {
                const main = document.querySelector("script[type=module]").src;
                const one = (await caches.keys()).length === 1;
                return one && navigator.serviceWorker.controller && !!(await caches.match(main));
            }"""):
                return
            page.wait_for_timeout(100)
        pytest.fail("the build was not cached")

    with host() as (site, address, server), visitor(address, service_workers="allow") as page:
        page.goto(f"{address}#{THREE}")
        kept(settled(page))

        built = json.loads(page.text_content("#built"))
        names = "runtime", "python", "page"
        parts = {n: {f.name: f.read_bytes() for f in (site / built[n]).iterdir()} for n in names}
        parts["page"]["main.js"] += b"\ndocument.body.id = 'newer';"
        build.publish(site, parts, built["texts"])
        page.reload()
        assert page.get_attribute("body", "id") == "newer"
        kept(settled(page))

        server.shutdown()
        server.server_close()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        assert (digits(page)["slope"], page.get_attribute("body", "id")) == (13 / 14, "newer")


def test_the_build_will_not_write_into_a_folder_of_other_files(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    command = [sys.executable, build.APP / "build.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "other than an earlier build" in done.stderr) == (2, True)
    assert (tmp_path / "index.html").read_text() == "mine"
