"""A billion generated points on a local Dask cluster."""

from contextlib import contextmanager

import dask
import dask.array as da
from distributed import Client, LocalCluster

import leastline as ll
from benchmarks.harness import at_most, compare, peak_megabytes, wanted

POINTS, CHUNK = 10**9, 5 * 10**6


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
    sx, sy, sxx, sxy = dask.compute(x.sum(), y.sum(), (x * x).sum(), (x * y).sum())
    slope = (sxy - sx * sy / POINTS) / (sxx - sx * sx / POINTS)
    return slope, (sy - slope * sx) / POINTS


def centred():
    """Two passes, so that Dask need not hold all the points while it finds their means."""
    x, y = points()
    mean_x, mean_y = dask.compute(x.mean(), y.mean())
    dx = x - mean_x
    sxx, sxy = dask.compute((dx * dx).sum(), (dx * (y - mean_y)).sum())
    return sxy / sxx, mean_y - sxy / sxx * mean_x


def generating_alone():
    return points()[1].map_blocks(lambda block: block[:1].copy(), chunks=(1,)).compute()


def on(client, function):
    def work():
        with dask.config.set(scheduler=client):
            return function()

    return work


def run():
    if not wanted(title := "1e9 points, two workers"):
        return
    with cluster(2) as two, cluster(1) as one:
        on(two, ours)()
        peak = max(two.run(peak_megabytes).values())
        at_most("1e9 points, memory of a worker", peak, 1000, "MB")
        peers = {
            "Dask, centred": (on(two, centred), 2),
            "Dask, textbook sums": (on(two, in_one_pass), None),
            "generating alone": (on(two, generating_alone), None),
            "one worker": (on(one, ours), None),
        }
        compare(title, on(two, ours), peers, rounds=1)
