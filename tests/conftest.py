import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["LC_ALL"] = "C.UTF-8"  # English unless a test asks for Japanese.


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


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers."""
    folder = os.environ.get("LEASTLINE_REFERENCE")
    if not folder:
        pytest.skip("LEASTLINE_REFERENCE does not name the folder of reference data")
    return Path(folder)


@pytest.fixture
def cli():
    """Runs the command line in this process. The result has exit_code, stdout and stderr."""
    import leastline.cli

    def run(*arguments, input=None):
        given = input.encode() if isinstance(input, str) else input or b""
        stdin, stdout, stderr = (
            io.TextIOWrapper(io.BytesIO(held), "utf-8", write_through=True)
            for held in (given, b"", b"")
        )
        with patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr):
            status = leastline.cli.run(list(map(str, arguments)))
        out, err = (stream.buffer.getvalue().decode() for stream in (stdout, stderr))
        return SimpleNamespace(exit_code=status, stdout=out, stderr=err)

    return run


@pytest.fixture(params=["integers", "kernel"])
def either_path(request, monkeypatch):
    """Runs a test once in plain Python and once in the compiled kernels."""
    policy = "always" if request.param == "kernel" else "never"
    monkeypatch.setattr("leastline.kernels._POLICY", policy)


@pytest.fixture
def compiled(monkeypatch):
    """Uses the compiled kernels however small the input."""
    monkeypatch.setattr("leastline.kernels._POLICY", "always")


@pytest.fixture
def rng():
    import numpy as np

    return np.random.default_rng(20270102)


@pytest.fixture(scope="module")
def client():
    """A Dask cluster of two worker processes, on the loopback interface, with no dashboard."""
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    # Without a dashboard, the scheduler still serves HTTP, and by default on every interface.
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, scheduler_kwargs=http, env={"LEASTLINE_KERNELS": "always"}, **options
        ) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    """Runs a line of bash, in which each `leastline` is a process of its own."""
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")
    command = tmp_path_factory.mktemp("bin") / "leastline"
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m leastline "$@"\n')
    command.chmod(0o755)

    def run(line, **streams):
        streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE} | streams
        environment = os.environ | {"PATH": f"{command.parent}:{os.environ['PATH']}"}
        bash = ["bash", "-e", "-o", "pipefail", "-c", line]
        return subprocess.run(bash, env=environment, encoding="utf-8", timeout=300, **streams)

    return run


@pytest.fixture(scope="session")
def scheduler(tmp_path_factory):
    """The address of a `dask scheduler` with one `dask worker`: two processes, and no client."""
    folder = tmp_path_factory.mktemp("cluster")
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *loopback]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.kill)
            return process

        process = start("scheduler", "--port", "0", "--scheduler-file", "address.json")
        address, deadline = None, time.monotonic() + 120
        while address is None:
            assert process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
            with suppress(FileNotFoundError, json.JSONDecodeError):
                address = json.loads((folder / "address.json").read_text())["address"]
        start("worker", address, "--no-nanny", "--nthreads", "2", "--local-directory", folder)
        yield address
