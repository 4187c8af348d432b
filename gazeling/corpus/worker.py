"""Runs tasks in a process of their own, so that a decoder that crashes or hangs costs one file.

A pool's threads call `run`, here or on a cluster. Each keeps its process, with the models loaded.
"""

import errno
import pickle
import queue
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from gazeling.corpus.plan import Task
from gazeling.processes import start_module

FULL_DISK = (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))
STARTING_S = 120  # loading the libraries from a cluster's shared disk can be slow


@dataclass
class Drafted:
    folder: Path
    files: dict[str, Path]  # by their names within the output folder
    merged: dict[Path, Path]  # files of the user's that have been added to
    parts: dict[str, Path]
    facts: dict[str, Any]


@dataclass(frozen=True)
class Failure:
    cause: str
    ends_run: bool = False  # every other video would fail too

    @classmethod
    def of_writing(cls, error: OSError, out: Path) -> Self:
        if error.errno in FULL_DISK:
            return cls(f"cannot write in {out}: {error.strerror}; what is finished is kept", ends_run=True)
        return cls(f"cannot write its files: {error.strerror}")


class Workers:
    def __init__(self) -> None:
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()
        self._lock, self._closed = threading.Lock(), False

    def run(
        self, task: Task, cores: int, stall_s: float, on_share: Callable[[float], None] | None
    ) -> Drafted | Failure:
        # Twice, since a process may have been killed for want of memory, or while it was idle.
        for _ in range(2):
            with self._lock:
                if self._closed:
                    break
                self._all.add(process := self._idle.pop() if self._idle else _Process())
            with suppress(queue.Empty):
                if outcome := process.do(task, cores, stall_s, on_share):
                    self._idle.append(process)
                    return outcome
                cause = f"the decoder crashed (status {self._end(process)})"
                continue
            self._end(process)
            return Failure(f"the decoder hung: no progress in {stall_s:g} s")
        return Failure("the run was stopped" if self._closed else cause)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._all):
            self._end(process)

    def _end(self, process: "_Process") -> int:
        self._all.discard(process)
        return process.end()


_ON_CLUSTER = Workers()


def run_on_cluster(task: Task, stall_s: float) -> Drafted | Failure:
    return _ON_CLUSTER.run(task, 1, stall_s, None)


class _Process:
    def __init__(self) -> None:
        self._process = start_module(
            "gazeling.corpus.serve", [], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._started = False
        threading.Thread(target=relay, args=(self._process.stdout, self._messages), daemon=True).start()

    def do(
        self, task: Task, cores: int, stall_s: float, on_share: Callable[[float], None] | None
    ) -> Drafted | Failure | None:
        """None if the process ends. Raises `queue.Empty` if it says nothing for too long."""
        with suppress(OSError, ValueError):
            send(self._process.stdin, (task, cores))
        while True:
            message = self._messages.get(timeout=stall_s if self._started else max(stall_s, STARTING_S))
            self._started = True
            if not isinstance(message, float):
                return message
            if on_share:
                on_share(message)

    def end(self) -> int:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.01)  # for its own status, if it is ending
        self._process.kill()
        with suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()
        return self._process.wait()


def send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    pipe.write(pickle.dumps(message))
    pipe.flush()


def relay(pipe: IO[bytes], messages: "queue.SimpleQueue[Any]") -> None:
    """Each message, and then None. Both ends of the pipe are ours."""
    with suppress(EOFError, pickle.UnpicklingError, OSError), pipe:
        while True:
            messages.put(pickle.load(pipe))
    messages.put(None)
