import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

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
    from leastline.cli import app

    def run(*arguments, input=None):
        return CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(params=["integers", "kernel"])
def either_path(request, monkeypatch):
    """Runs a test once in plain Python and once in the compiled kernels."""
    for module in "accumulate", "heights":
        use_kernel = request.param == "kernel"
        monkeypatch.setattr(f"leastline.exact.{module}.worth_loading", lambda *_, v=use_kernel: v)


@pytest.fixture
def compiled(monkeypatch):
    """Uses the compiled kernels however small the input."""
    for module in "accumulate", "heights":
        monkeypatch.setattr(f"leastline.exact.{module}.worth_loading", lambda *_: True)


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
        LocalCluster(n_workers=2, scheduler_kwargs=http, **options) as cluster,
        Client(cluster) as connected,
    ):
        yield connected
