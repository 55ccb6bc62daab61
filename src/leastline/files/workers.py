"""Each file as a partition, read by a worker of a Dask cluster."""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

lazy from distributed import Client, as_completed, get_worker

from leastline.errors import InputError, LeastlineError, NoDataError
from leastline.inputs.streams import Stream
from leastline.kernels.pool import single_threaded
from leastline.messages import Phrase
from leastline.messages import cluster as say
from leastline.messages.text import printable, quoted
lazy from leastline.files.dataset import Dataset

_PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Cluster:
    scheduler: "str | Client"
    start: "Dataset"  # The first rows, read here, which settle the columns for all the workers.

    def __call__[R](self, work: Callable[[Stream], R]) -> list[R]:
        """What `work` makes of each file that has rows, in the order of the files."""
        with _connected(self.scheduler) as client:
            jobs = [pickle.dumps((part, work)) for part in self.start.parts()]
            futures, rows = client.map(_run, jobs, pure=False), 0
            for done, future in enumerate(as_completed(futures, loop=client.loop), 1):
                rows += future.result()[1]
                self.start.progress(done / len(futures), rows)
            results = client.gather(futures)
        for _, _, notes in results:
            for words in notes:
                self.start.note(words)
        return [result for result, count, _ in results if count]


def _run(job: bytes) -> tuple[object, int, list[Phrase]]:
    # Dask runs a task on each core, so each keeps to one thread. Polars reads this setting when
    # it is first imported.
    os.environ.setdefault("POLARS_MAX_THREADS", str(get_worker().state.nthreads))
    plan, work = pickle.loads(job)
    notes: list[Phrase] = []
    part = Dataset(plan, notes.append)
    try:
        with single_threaded():
            return work(part), part.places.rows, notes
    except NoDataError:
        return None, 0, notes


@contextmanager
def _connected(scheduler: str | Client) -> Iterator[Client]:
    """A client, which is closed afterwards unless it is the caller's own."""
    with _client(scheduler) if isinstance(scheduler, str) else nullcontext(scheduler) as client:
        try:
            yield client
        except LeastlineError:
            raise
        except Exception as error:  # Workers that keep dying, or that lack leastline.
            raise InputError(say.CLUSTER_FAILED(reason=printable(repr(error))[:300])) from None


def _client(address: str) -> Client:
    try:
        return Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except ImportError:
        raise InputError(say.NEEDS_DASK()) from None
    except (OSError, ValueError) as error:
        reason = printable(error)
        raise InputError(say.NO_SCHEDULER(address=quoted(address), reason=reason)) from None
