"""The one thread pool on which serial, GIL-free kernels run side by side.

Numba's own `parallel=True` can abort under concurrent callers and after `fork`. This pool is
shared by all callers, and a forked child starts a new one.
"""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from queue import SimpleQueue
from typing import Any

import numpy as np

Jobs = SimpleQueue[tuple[Any, Callable[[], None]]]

PIECE_ROWS = 1 << 16  # A converted piece should still be in the cache when it is used.
LONG_PIECE_ROWS = 1 << 18  # For formulas, where threads wait for the GIL after each step.
_TASK_ROWS = 1 << 20

_this_thread = threading.local()


def thread_count() -> int:
    """How many threads may work now: the usable cores, capped by `LEASTLINE_THREADS`."""
    if getattr(_this_thread, "alone", False):
        return 1
    cap = os.environ.get("LEASTLINE_THREADS", "").strip()
    return max(1, min(int(cap), _cores())) if cap.isdecimal() else _cores()


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep work on the calling thread, where something else already keeps the cores busy."""
    before = getattr(_this_thread, "alone", False)
    _this_thread.alone = True
    try:
        yield
    finally:
        _this_thread.alone = before


def in_parallel[T, R](work: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
    """`[work(task) for task in tasks]`, on several threads, of which the caller's is one.

    If tasks fail, the error is that of the first, as it would be on one thread.
    """
    helpers = min(thread_count(), len(tasks)) - 1 if len(tasks) > 1 else 0
    if not helpers:
        return [work(task) for task in tasks]

    waiting = iter(range(len(tasks)))
    results: dict[int, R] = {}
    failures: dict[int, BaseException] = {}

    def drain() -> None:
        _this_thread.alone = True
        while not failures and (index := next(waiting, None)) is not None:
            try:
                results[index] = work(tasks[index])
            except BaseException as error:
                failures[index] = error
        _this_thread.alone = False

    # A helper works only if it gets its lock first. So the caller never waits for one that is
    # busy elsewhere, and taking the lock is how it waits for one that is not.
    locks = [threading.Lock() for _ in range(helpers)]
    for lock in locks:
        _queue().put((lock, drain))
    drain()
    for lock in locks:
        lock.acquire()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(tasks))]


def spans(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `range(length)`."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def shares(length: int) -> list[slice]:
    """Rows as tasks of equal size, a whole number of them for each thread."""
    threads = min(thread_count(), 2 * length // PIECE_ROWS) if length > PIECE_ROWS else 1
    tasks = math.ceil(length / (_TASK_ROWS * threads)) * threads
    return spans(length, math.ceil(length / tasks)) if length else []


def in_pieces(task: slice, columns: int, most: int = PIECE_ROWS) -> Iterator[tuple[slice, Any]]:
    """A task's rows in pieces, each with room to convert its columns.

    The room is reused, since fresh pages would cost more than the work on them.
    """
    length = task.stop - task.start
    size = min(max(length // 3, PIECE_ROWS), most)
    room = np.empty((columns, 3, min(size, length)))
    for start in range(task.start, task.stop, size):
        yield slice(start, min(start + size, task.stop)), room


def _cores() -> int:
    return os.process_cpu_count() or 1


@cache
def _queue() -> Jobs:
    jobs: Jobs = SimpleQueue()
    with suppress(RuntimeError):  # No more threads can start; callers then do all their own work.
        for _ in range(_cores() - 1):
            threading.Thread(target=_serve, args=[jobs], name="leastline", daemon=True).start()
    return jobs


def _serve(jobs: Jobs) -> None:
    while True:
        lock, job = jobs.get()
        if lock.acquire(blocking=False):
            job()
            lock.release()
        del job  # It refers to the caller's arrays.


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_queue.cache_clear)
