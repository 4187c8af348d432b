"""The program that `worker.py` starts: it does tasks until its parent is gone."""

import os
import queue
import signal
import sys
import threading
import time
from typing import IO, Any

from gazeling.corpus.plan import Task
from gazeling.corpus.stamps import installation_stamp
from gazeling.corpus.work import work
from gazeling.corpus.worker import Drafted, Failure, relay, send
from gazeling.errors import GazelingError, ModelError, SettingsError

SIGNS_OF_LIFE_S = 0.25


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    # Whatever a library prints must not get among the messages.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        relay(sys.stdin.buffer, tasks)
        os._exit(0)  # even in the middle of a video

    threading.Thread(target=listen, daemon=True).start()
    installation = installation_stamp()
    while message := tasks.get():
        task, cores = message
        send(replies, 0.0)
        if task.installation == installation:
            send(replies, _attempt(task, cores, replies))
        else:
            send(replies, Failure("a worker has another version of gazeling, or other models", ends_run=True))


def _attempt(task: Task, cores: int, replies: IO[bytes]) -> Drafted | Failure:
    latest, share, sent_s = None, 0.0, time.monotonic()

    def alive() -> None:
        nonlocal sent_s
        if time.monotonic() - sent_s > SIGNS_OF_LIFE_S:
            send(replies, share)
            sent_s = time.monotonic()

    def progress(done_s: float, total_s: float | None) -> None:
        nonlocal latest, share
        if done_s != latest:  # the same figure again is no sign of life
            latest, share = done_s, min(float(done_s / total_s), 1.0) if total_s else 0.0
            alive()

    try:
        return work(task, cores, progress, alive)
    except GazelingError as error:
        # The table names the video already, and should not show the user's folders.
        cause = " ".join(str(error).replace(task.item.video, "the file").splitlines())
        return Failure(cause, isinstance(error, ModelError | SettingsError))
    except OSError as error:
        return Failure.of_writing(error, task.out)
    except Exception as error:  # whatever a strange file provokes must cost only that file
        return Failure(f"unexpected {type(error).__name__}: {' '.join(str(error).splitlines())}")


if __name__ == "__main__":
    serve()
