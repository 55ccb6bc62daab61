"""Timing that is fair to both sides: warm, alternating, and the median of several rounds."""

import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

LEASTLINE = str(Path(sys.executable).with_name("leastline"))
only = ""
long = False  # Whether to add the largest sizes and the slowest peers.
missed = []


def wanted(title):
    return only in title


def compare(title, ours, peers, rounds=5):
    """Print our time and each peer's. `peers` maps a name to (function, target ratio or None)."""
    if not wanted(title):
        return None
    own, *others = timed([ours, *(function for function, _ in peers.values())], rounds)
    cells = [
        f"{name} {duration(seconds)} = {seconds / own:.2f}×"
        + ("" if target is None else verdict(f"{title}: {name}", seconds / own >= target, target))
        for (name, (_, target)), seconds in zip(peers.items(), others, strict=True)
    ]
    print(f"{title}: {duration(own)}", *cells, sep=" | ", flush=True)
    return dict(zip(["leastline", *peers], [own, *others], strict=True))


def at_most(title, value, limit, unit):
    """Print a figure that has a ceiling."""
    print(f"{title}: {value:.3g} {unit}{verdict(title, value <= limit, limit)}", flush=True)


def timed(functions, rounds=5):
    """The median seconds of each function, after a call to warm it up.

    Quick ones are looped for about 20 ms a round. One that takes over three times as long as the
    first sits out the further rounds once it has had half a second. Without --long, no round
    starts after five seconds.
    """
    loops = []
    for function in functions:
        first = _seconds(function, 1)
        loops.append(1 if first > 0.5 else max(1, int(0.02 / _seconds(function, 1))))
    samples = [[_seconds(*each)] for each in zip(functions, loops, strict=True)]
    for _ in range(rounds - 1):
        if not long and sum(map(sum, samples)) > 5:
            break
        for function, count, taken in zip(functions, loops, samples, strict=True):
            if sum(taken) < 0.5 or min(taken) < 3 * min(samples[0]):
                taken.append(_seconds(function, count))
    return list(map(statistics.median, samples))


def process(*command, env=None, **options):
    """A function that runs a whole process, and returns what it printed."""
    return lambda: (
        subprocess.run(
            command, check=True, capture_output=True, env=os.environ | (env or {}), **options
        ).stdout
    )


def python(code, **options):
    return process(sys.executable, "-c", code, **options)


def peak_megabytes():
    """This process's peak memory, on Linux. `getrusage` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def verdict(title, met, target):
    if not met:
        missed.append(title)
    return f" (target {target:.3g}{'' if met else ', MISSED'})"


def duration(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def _others_running():
    for task in Path("/proc/self/task").glob("*"):
        with suppress(OSError):  # It has just ended.
            state = (task / "stat").read_text().rpartition(") ")[2][0]
            if state == "R" and int(task.name) != threading.get_native_id():
                return True
    return False


def _seconds(function, count):
    # BLAS threads spin for about 0.1 s after a call, and would take a core from whoever is next.
    deadline = time.monotonic() + 0.5
    while _others_running() and time.monotonic() < deadline:
        time.sleep(0.002)
    start = time.perf_counter()
    for _ in range(count):
        function()
    return (time.perf_counter() - start) / count
