"""The built site in Chromium, served from a subfolder on the loopback interface."""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from build import SiteServer


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Serves a copy of the site. Gives its folder, its address and the server."""
    built = os.environ.get("LEASTLINE_SITE")
    if not built:
        pytest.skip("LEASTLINE_SITE does not name a folder that app/build.py made")

    @contextmanager
    def serve():
        root = tmp_path_factory.mktemp("host")
        site = Path(shutil.copytree(built, root / "class/line"))
        with SiteServer(root, 0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield site, f"http://127.0.0.1:{server.server_port}/class/line/", server
            server.shutdown()

    return serve


@pytest.fixture(scope="module")
def address(host):
    with host() as (_, address, _):
        yield address


@pytest.fixture(scope="module")
def visitor(browser):
    """A new browser profile. Afterwards, it must have raised nothing and asked no other host."""

    @contextmanager
    def visit(address, **options):
        usual = {"viewport": {"width": 1280, "height": 900}, "service_workers": "block"}
        with browser.new_context(**usual | options) as context:
            context.set_default_timeout(90_000)
            requests, faults = [], []
            context.on("request", lambda request: requests.append(request.url))
            context.on("weberror", lambda error: faults.append(error.error))
            context.on("console", lambda said: said.type == "error" and faults.append(said.text))
            yield context.new_page()
        assert [url for url in requests if not url.startswith((address, "data:"))] == []
        assert [fault for fault in faults if "net::ERR_" not in str(fault)] == []

    return visit


@pytest.fixture(scope="module")
def loaded(visitor, address):
    options = {"has_touch": True, "permissions": ["clipboard-read", "clipboard-write"]}
    with visitor(address, **options) as page:
        page.goto(address)
        yield page


@pytest.fixture
def page(loaded):
    """One page for most tests, since Python takes seconds to start. Its table is empty."""
    loaded.set_viewport_size({"width": 1280, "height": 900})
    loaded.emulate_media(media="screen", color_scheme="light")
    loaded.evaluate("""() => {
        localStorage.clear();
        for (const dialog of document.querySelectorAll("dialog")) dialog.close();
        document.getElementById("dismiss").click();
        history.replaceState(null, "", "#x=&y=&lang=en");
        dispatchEvent(new Event("hashchange"));
    }""")
    loaded.wait_for_selector("#output[aria-busy=false]")
    return loaded
