"""A report, open in Chromium."""

from contextlib import contextmanager

import pytest

import leastline as ll


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a fit's report, and afterwards checks that it asked for nothing and raised nothing."""

    @contextmanager
    def open_report(fit, width=1000, screen=None, **options):
        address = ll.report(fit, tmp_path / "report.html", **options).as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900}, **screen or {})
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
