"""Runs a command, and measures it together with the processes that it starts. Needs psutil."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

GAZELING = Path(sys.executable).with_name("gazeling")


class Cost(NamedTuple):
    wall_s: float
    processor_s: float
    peak_mb: float  # of all the processes added together
    own_peak_mb: float

    def __str__(self) -> str:
        return f"{self.wall_s:.2f} s, {self.peak_mb:.0f} MB"


def _processor_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(*command: object) -> Cost:
    start_s, used_s, peak, own_peak = time.perf_counter(), _processor_s(), 0, 0
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(list(map(str, command)), stdout=said, stderr=said)
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                sizes = [each.memory_info().rss for each in (watched, *watched.children())]
                peak, own_peak = max(peak, sum(sizes)), max(own_peak, sizes[0])
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            said.seek(0)
            sys.exit(f"{command} failed:\n{said.read().decode(errors='replace')}")
    return Cost(time.perf_counter() - start_s, _processor_s() - used_s, peak / 1e6, own_peak / 1e6)
