"""Runs a trained network in ONNX Runtime."""

import hashlib
import os
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.errors import ModelError

# ONNX Runtime reports usage unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

INPUTS = ("pictures", "hints")
LARGEST_MODEL_BYTES = 1 << 30


class Network:
    """Takes 8-bit pictures, and perhaps a row of hints for each, and gives numbers for each.

    `job` names both the shipped file and the output that a replacement must have.
    """

    def __init__(self, job: str, inputs: int, outputs: int, path: Path | None = None) -> None:
        path = path or Path(str(resources.files("gazeling_models"))) / f"{job}.onnx"
        self._session, checksum = _open(path)
        given = [(item.name, item.shape[-1:]) for item in self._session.get_outputs()]
        taken = self._session.get_inputs()
        if given != [(job, [outputs])] or tuple(item.name for item in taken) != INPUTS[:inputs]:
            raise ModelError(f"{path} is not a {job} model; `gazeling train {job}` makes one")
        self.shape = tuple(taken[0].shape[1:])
        self.description = f"{path.name} sha256:{checksum}"

    def __call__(self, pictures: Sequence[Picture], *hints: Floats) -> Floats:
        """For grey pictures, which are shrunk to the network's size."""
        batch = np.empty((len(pictures), *self.shape), np.uint8)
        for picture, slot in zip(pictures, batch, strict=True):
            cv2.resize(picture, self.shape[::-1], slot, interpolation=cv2.INTER_AREA)
        return self.run(batch, *hints)

    def run(self, *inputs: Picture | Floats) -> Floats:
        return self._session.run(None, dict(zip(INPUTS, inputs, strict=False)))[0]


def job_of(path: Path) -> str:
    return "".join(item.name for item in _open(path)[0].get_outputs())


def _open(path: Path) -> tuple[Any, str]:
    options = onnxruntime.SessionOptions()
    # The networks are too small to share out, and the decoder has a use for the other cores.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        if path.stat().st_size > LARGEST_MODEL_BYTES:
            raise ModelError(f"{path} is over 1 GB, the limit for a model")
        weights = path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error
    try:
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"{path} is not an ONNX model") from error
    return session, hashlib.sha256(weights).hexdigest()
