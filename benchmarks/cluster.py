"""Generated points on a local Dask cluster."""

from contextlib import contextmanager

import dask
import dask.array as da
from distributed import Client, LocalCluster

import leastline as ll
from benchmarks import harness
from benchmarks.harness import at_most, compare, peak_megabytes, wanted

POWER = 9 if harness.long else 8
POINTS, CHUNK = 10**POWER, 5 * 10**6


@contextmanager
def cluster(workers):
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": http}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def points():
    x = da.arange(POINTS, chunks=CHUNK, dtype=float)
    return x, x + da.random.default_rng(4).random(POINTS, chunks=CHUNK)


def ours():
    fit = ll.fit(*points())
    return fit.slope, fit.intercept


def in_one_pass():
    """The textbook sums: the quickest in Dask's own operations, though they cancel badly."""
    x, y = points()
    sx, sy, sxx, sxy = dask.compute(x.sum(), y.sum(), x.dot(x), x.dot(y))
    slope = (sxy - sx * sy / POINTS) / (sxx - sx * sx / POINTS)
    return slope, (sy - slope * sx) / POINTS


def centred():
    """Two passes, so that Dask need not hold all the points while it finds their means."""
    x, y = points()
    mean_x, mean_y = dask.compute(x.mean(), y.mean())
    dx = x - mean_x
    sxx, sxy = dask.compute(dx.dot(dx), dx.dot(y))
    return sxy / sxx, mean_y - sxy / sxx * mean_x


def generating_alone():
    return points()[1].map_blocks(lambda block: block[:1].copy(), chunks=(1,)).compute()


def on(client, function):
    def work():
        with dask.config.set(scheduler=client):
            return function()

    return work


def run():
    if not wanted(title := f"1e{POWER} points, two workers"):
        return
    with cluster(2) as two, cluster(1) as one:
        on(two, ours)()
        peak = max(two.run(peak_megabytes).values())
        at_most(f"1e{POWER} points, memory of a worker", peak, 1000, "MB")
        peers = {
            "Dask, centred": (on(two, centred), 2),
            "Dask, textbook sums": (on(two, in_one_pass), 1),
            "generating alone": (on(two, generating_alone), None),
            "one worker": (on(one, ours), None),
        }
        compare(title, on(two, ours), peers, rounds=1)
