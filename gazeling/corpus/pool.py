"""Hands tasks to this machine's cores or to a Dask cluster. Both run `Workers.run` in their threads."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import islice

from gazeling.cores import CORES
from gazeling.corpus.plan import Task
from gazeling.corpus.worker import Drafted, Failure, Workers, run_on_cluster
from gazeling.errors import GazelingError, need_extra

Outcome = Drafted | Failure
Submit = Callable[[Task, Callable[[float], None]], Future[Outcome]]
MOST_WAITING = 1000  # more than a cluster has cores for us, and few enough to keep memory flat
CONNECTING_S = 15
REDRAW_S = 0.5


def outcomes(
    pool: AbstractContextManager[Submit], tasks: Sequence[Task], on_share: Callable[[float], object]
) -> Generator[tuple[Task, Outcome], None, None]:
    """As each ends. `on_share` is told how much of all the work is done."""
    # The largest first, so that no core is left alone with one at the end.
    waiting = iter(sorted(tasks, key=lambda task: -_weight(task)))
    total, done = sum(map(_weight, tasks)), 0.0
    running: dict[Future[Outcome], Task] = {}
    begun: dict[str, float] = {}

    def note(task: Task, share: float) -> None:
        begun[task.item.place] = share * _weight(task)

    with pool as submit:
        while running := running | {
            submit(t, partial(note, t)): t for t in islice(waiting, MOST_WAITING - len(running))
        }:
            on_share((done + sum(list(begun.values()))) / total)
            for future in wait(running, REDRAW_S, FIRST_COMPLETED).done:
                task = running.pop(future)
                begun.pop(task.item.place, None)
                done += _weight(task)
                if future.cancelled():
                    yield task, Failure("the scheduler was lost; what is finished is kept", ends_run=True)
                elif error := future.exception():
                    yield task, Failure(f"the worker failed: {' '.join(str(error).splitlines())}")
                else:
                    yield task, future.result()


def _weight(task: Task) -> float:
    """Bytes stand in for work, since opening every video to ask its length could itself hang."""
    return (task.size_bytes + 100_000) * (1 if task.step == "annotate" else 0.02)


@contextmanager
def local_pool(jobs: int | None, tasks: int, stall_s: float) -> Iterator[Submit]:
    # Fewer videos than cores share the spare ones.
    cores = max((jobs or CORES) // tasks, 1)
    workers, threads = Workers(), ThreadPoolExecutor(jobs or CORES)
    try:
        yield lambda task, on_share: threads.submit(workers.run, task, cores, stall_s, on_share)
    finally:
        workers.close()
        threads.shutdown(cancel_futures=True)


@contextmanager
def cluster_pool(address: str, stall_s: float) -> Iterator[Submit]:
    need_extra("cluster", "a scheduler", "distributed")
    from distributed import Client

    logging.getLogger("distributed.client").addFilter(_concerns_user)
    try:
        client = Client(address, timeout=CONNECTING_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GazelingError(f"cannot reach a Dask scheduler at {address}") from error
    with client:
        executor = client.get_executor(pure=False)
        yield lambda task, _: executor.submit(run_on_cluster, task, stall_s)


def _concerns_user(record: logging.LogRecord) -> bool:
    """Not so a result that was lost with its worker: Dask does that video again."""
    return not record.getMessage().startswith("Couldn't gather")
