import threading
import time

import pytest

from leastline.kernels.pool import in_parallel, single_threaded, thread_count


def threads_used():
    def work(_):
        time.sleep(0.002)
        return threading.get_ident()

    return set(in_parallel(work, range(20)))


def test_the_environment_caps_the_threads(monkeypatch):
    monkeypatch.setenv("LEASTLINE_THREADS", "1")
    assert threads_used() == {threading.get_ident()}


def test_single_threaded_keeps_work_on_the_caller():
    before = thread_count()
    with single_threaded():
        assert threads_used() == {threading.get_ident()}
    assert thread_count() == before


def test_the_first_failure_is_the_one_raised():
    def work(task):
        time.sleep(0.02 if task == 2 else 0)
        if task >= 2:
            raise KeyError(task)

    with pytest.raises(KeyError, match="2"):
        in_parallel(work, range(9))


def test_results_keep_their_order_when_work_nests():
    assert in_parallel(lambda i: sum(in_parallel(abs, range(i))), range(6)) == [0, 0, 1, 3, 6, 10]
