"""`--scheduler`: each file is read and summed by a worker of a Dask cluster."""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from leastline.cli.options import Display, Model
from leastline.cli.progress import Bar
from leastline.cli.reading import Opened
from leastline.errors import InputError, LeastlineError
from leastline.files.paths import is_pipe
from leastline.fitting.sums import Sums
from leastline.inputs.request import Request
from leastline.kernels.pool import single_threaded
from leastline.messages import Phrase, files
from leastline.messages import cluster as say
from leastline.messages.text import printable, quoted

_PATIENCE_SECONDS = 10


def check_paths(paths: tuple[str, ...]) -> None:
    for path in filter(is_pipe, paths):
        raise InputError(say.NO_PIPES(path=quoted(path, 200)))


def cluster_sums(table: Opened, address: str, display: Display) -> tuple[Sums, Any]:
    """As `Sums.of_request`."""
    sums = sum(_on_workers(table, address, _file_sums, display), Sums())
    return sums, next(table.request.batches())[0]


def cluster_groups(table: Opened, address: str, model: Model, display: Display) -> Any:
    from leastline.fitting.group_sums import merged
    from leastline.fitting.groups import lines_of
    from leastline.fitting.preparation import rules_for, settings_for
    from leastline.results.fits import Fits

    points = next(table.request.batches())[0]
    work = partial(_file_groups, table.keys, through_origin=model.through_origin)
    parts = _on_workers(table, address, work, display)
    if len({(points.x.kind, points.x.tick), *(kind for _, kind in parts)}) > 1:
        raise InputError(say.UNLIKE_FILES())
    x, origin = points.x, model.through_origin
    settings = settings_for(
        table.request, x, points.y.name, points.units, model.per, through_origin=origin
    )
    sums = merged([sums for sums, _ in parts], through_origin=origin)
    return Fits(lines_of(sums, settings, rules_for(settings, x), ""))


def _file_sums(request: Request, exact_rows: int) -> tuple[Sums, int]:
    sums = Sums.of_request(request)[0]
    return sums, sums.n + sums.dropped


def _file_groups(by: list[str], request: Request, exact_rows: int, *, through_origin: bool) -> Any:
    from leastline.fitting.groups import stream_sums

    sums, points = stream_sums(request, by, exact_rows, through_origin=through_origin)
    return (sums, (points.x.kind, points.x.tick)), sums.rows


def _on_workers(
    table: Opened, address: str, work: Callable[..., Any], display: Display
) -> list[Any]:
    """What `work` makes of each file that has rows, in the order of the files."""
    request = replace(table.request, data=None)
    parts = [
        replace(part, paths=(str(Path(part.paths[0]).absolute()),)) for part in table.data.parts()
    ]
    with _connected(address) as client, closing(Bar(display.language)) as bar:
        from distributed import as_completed

        jobs = [pickle.dumps((part, request, work)) for part in parts]
        futures, rows = client.map(_run, jobs, pure=False), 0
        for done, future in enumerate(as_completed(futures, loop=client.loop), 1):
            rows += future.result()[1]
            bar.update(done / len(futures), rows)
        results = client.gather(futures)
    for _, _, notes in results[1:]:  # Those of the first file were given when it was opened here.
        for note in notes:
            display.note(note)
    return [result for result, count, _ in results if count]


def _run(job: bytes) -> tuple[Any, int, list[Phrase]]:
    # Dask runs a task on each core, so each keeps to one thread. Polars reads this setting when
    # it is first imported, which unpickling the job may do.
    os.environ.setdefault("POLARS_MAX_THREADS", str(_worker_threads()))
    part, request, work = pickle.loads(job)
    notes: list[Phrase] = []
    try:
        with single_threaded(), part.open(notes.append) as data:
            result, rows = work(replace(request, data=data), part.exact_rows)
            return result, rows, notes
    except InputError as error:
        if error.phrase.message != files.NO_DATA:
            raise
    return None, 0, notes


def _worker_threads() -> int:
    from distributed import get_worker

    return int(get_worker().state.nthreads)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(say.NEEDS_DASK()) from None
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            say.NO_SCHEDULER(address=quoted(address), reason=printable(error))
        ) from None
    with client:
        try:
            yield client
        except LeastlineError:
            raise
        except Exception as error:  # Workers that keep dying, or that lack leastline.
            raise InputError(say.CLUSTER_FAILED(reason=printable(repr(error))[:300])) from None
