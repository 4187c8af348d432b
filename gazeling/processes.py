"""Starts one of our modules as a program."""

import os
import subprocess
import sys
from collections.abc import Sequence

# Our matrices and crops are tiny, and these libraries' idle threads would spin on the cores that decode.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def start_module(name: str, arguments: Sequence[str], stdin: int, stderr: int) -> "subprocess.Popen[bytes]":
    # Not `multiprocessing`, which would run the user's own script a second time.
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", name, *arguments]
    return subprocess.Popen(command, env=environment, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
