"""Runs `praat.py` in a process of its own.

Praat never lets another Python thread run, so in a thread it would stall the decoding. This module
loads no numerical library, so that the process is at work while those are being loaded.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from gazeling.errors import MediaError
from gazeling.media.stretch import Stretch


@contextmanager
def measuring_prosody(
    path: Path, stretch: Stretch, f0_floor_hz: float, f0_ceiling_hz: float
) -> Iterator[Callable[[], bytes]]:
    """Gives a function that waits for the packed contours. Leaving early ends the process."""
    # Not `multiprocessing`, which would run the user's own script a second time.
    command = [
        sys.executable,
        "-P",
        "-m",
        "gazeling.measures.praat",
        str(path),
        *map(str, (f0_floor_hz, f0_ceiling_hz, stretch.start_s, stretch.end_s)),
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        # Read at once, so that the process can end and free its memory.
        output = pool.submit(process.communicate)

        def wait() -> bytes:
            packed, complaint = output.result()
            if process.returncode:
                lines = complaint.decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines else f"Praat ended with status {process.returncode}"
                raise MediaError(f"cannot measure the sound of {path}: {cause}")
            return packed

        try:
            yield wait
        finally:
            process.kill()
