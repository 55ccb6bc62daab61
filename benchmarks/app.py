"""The browser app in Chromium, served from this machine. Building it needs Node.js and npm.

LEASTLINE_SITE may name a site that is built already.
"""

import gzip
import os
import random
import shutil
import statistics
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from app.build import SiteServer, build
from benchmarks.harness import at_most, wanted

# Times are the page's own, from the start of the visit to the frame that shows the change.
WATCH = """
window.shown = (selector) => new Promise((resolve) => {
    const look = () => document.querySelector(selector)
        ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
});
window.times = Promise.all(["#rows input", "#facts dd"].map(shown));
"""
EDIT = """async (text) => {
    const cell = document.querySelector("#rows [name=y]"), start = performance.now();
    document.querySelector("#facts dd").id = "stale";
    cell.value = text;
    cell.dispatchEvent(new Event("input", { bubbles: true }));
    const ends = ["#facts:not(:has(#stale))", "#output[aria-busy=false]"].map(shown);
    return (await Promise.all(ends)).map((end) => end - start);
}"""


def run():
    if not wanted("app"):
        return
    with tempfile.TemporaryDirectory() as folder:
        site = Path(os.environ.get("LEASTLINE_SITE") or folder)
        if not any(site.iterdir()):
            build(site)
        with SiteServer(site, 0) as server, sync_playwright() as playwright:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            _visits(browser, f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()
        files = (path.read_bytes() for path in site.rglob("*") if path.is_file())
        size = sum(len(gzip.compress(content, 6)) for content in files)
        at_most("app, whole site with gzip", size / 1e6, 15, "MB")


def _visits(browser, address):
    def first_visit(count):
        page = browser.new_page(service_workers="block")
        page.add_init_script(WATCH)
        page.goto(f"{address}#{_link(count)}")
        return page, page.evaluate("times")

    def edits(page, count):
        page.wait_for_selector("#output[aria-busy=false]")
        return _medians([page.evaluate(EDIT, f"{k}.25") for k in range(count)])

    loads, replies = [], []
    for _ in range(3):
        page, times = first_visit(20)
        loads.append(times)
        replies.append(edits(page, 15))
        page.close()
    (table, first), (answer, working) = _medians(loads), _medians(replies)
    at_most("app, a table to type into", table / 1000, 0.5, "s")
    at_most("app, the first answer", first / 1000, 6, "s")
    at_most("app, an edit of 20 points, to the answer and graph", answer, 100, "ms")
    at_most("app, an edit of 20 points, to the full working", working, 100, "ms")
    answer, working = edits(first_visit(2000)[0], 3)
    print(f"app, an edit of 2,000 points: answer {answer:.0f} ms, working {working:.0f} ms")


def _medians(rows):
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def _link(count):
    rng = random.Random(0)
    x = [k / 2 for k in range(count)]
    y = [round(3 * each + rng.gauss(5, 2), 2) for each in x]
    return f"x={','.join(map(str, x))}&y={','.join(map(str, y))}"
