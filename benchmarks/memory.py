"""Peak memory of `gazeling annotate VIDEO`, Praat's process included. Needs psutil."""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

with tempfile.TemporaryDirectory() as folder:
    start, peak = time.perf_counter(), 0
    command = [
        sys.executable,
        "-m",
        "gazeling",
        "annotate",
        sys.argv[1],
        "--out",
        Path(folder, "t.eaf"),
        "--quiet",
    ]
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.05)
print(f"{peak / 1e6:.0f} MB, {time.perf_counter() - start:.1f} s")
sys.exit(process.returncode)
