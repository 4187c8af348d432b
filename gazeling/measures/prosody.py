"""Runs `praat.py` in a process of its own.

Praat never lets another Python thread run, so in a thread it would stall the decoding. This module
loads no numerical library, so that the process is at work while those are being loaded.
"""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gazeling.errors import MediaError
from gazeling.media.stretch import Stretch
from gazeling.processes import start_module
from gazeling.settings import Settings

if TYPE_CHECKING:
    from gazeling.measures.contour import Contour

Waiting = Callable[[], Sequence["Contour"]]


@contextmanager
def measuring_prosody(
    path: Path, stretch: Stretch, settings: Settings, cores: int, sign_of_life: Callable[[], object] | None
) -> Iterator[Waiting]:
    """Gives a function that waits for F0 and intensity. Leaving early ends the process.

    With one core there is nothing to gain, and only this process can give signs of life. In either case
    that function does the work itself.
    """
    limits_hz = settings.f0_floor_hz, settings.f0_ceiling_hz
    if cores == 1 or sign_of_life:
        from gazeling.measures.praat import measure

        yield lambda: measure(path, *limits_hz, stretch, sign_of_life=sign_of_life or (lambda: None))
        return
    arguments = list(map(str, (path, *limits_hz, stretch.start_s, stretch.end_s)))
    with (
        start_module("gazeling.measures.praat", arguments, subprocess.DEVNULL, subprocess.PIPE) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        # Read at once, so that the process can end and free its memory.
        output = pool.submit(process.communicate)

        def wait() -> Sequence["Contour"]:
            from gazeling.measures.contour import unpack

            packed, complaint = output.result()
            if process.returncode:
                lines = complaint.decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines else f"Praat ended with status {process.returncode}"
                raise MediaError(f"cannot measure the sound of {path}: {cause}")
            return unpack(packed)

        try:
            yield wait
        finally:
            process.kill()
