"""Frames per second of the full-size GazeDETR, plain and with each tuning added, beside decoding."""

import argparse
import tempfile
import time
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import cv2
from torch.nn.attention import SDPBackend, sdpa_kernel

from gazeling.cores import CORES
from gazeling.gazedetr import weights
from gazeling.gazedetr.design import DESIGNS
from gazeling.gazedetr.model import GazeDetr
from gazeling.gazedetr.predictor import Predictor
from gazeling.media.video import Video

# Name: tuned (folded norms, fused attention, and bf16 with CUDA), pictures at once, compiled.
FORMS = {
    "plain fp32": (False, 1, False),
    "tuned": (True, 1, False),
    "tuned, batched": (True, 16, False),
    "tuned, batched, compiled": (True, 16, True),
}


def frames_per_s(predictor: Predictor, pictures: list, seconds: float) -> float:
    for _ in range(2):  # the first calls choose kernels, and compile
        predictor(pictures)
    start_s, done = time.perf_counter(), 0
    while (spent_s := time.perf_counter() - start_s) < seconds:
        done += len(predictor(pictures))  # results come back to the processor, so the card has finished
    return done / spent_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--design", choices=DESIGNS, default="full")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        weights.save(GazeDetr(DESIGNS[args.design]), path := Path(folder, "untrained.safetensors"), False)
        size_for, pictures, start_s = Predictor(path, args.device).size_for, [], time.perf_counter()
        with Video(args.video) as video:
            for frame in islice(video.frames(CORES), 300):
                picture = cv2.cvtColor(frame.shrunk(size_for(frame.size_px)), cv2.COLOR_YCrCb2RGB)
                pictures = [*pictures[-15:], picture]
        print(f"decoding and scaling: {(frame.index + 1) / (time.perf_counter() - start_s):.1f} frames/s")
        for name, (tuned, at_once, compiled) in FORMS.items():
            predictor = Predictor(path, args.device, tuned)
            if compiled:
                predictor.model.compile()
            with nullcontext() if tuned else sdpa_kernel(SDPBackend.MATH):
                rate = frames_per_s(predictor, pictures[:at_once], args.seconds)
            print(f"{name}, on {predictor.device}: {rate:.1f} frames/s", flush=True)


if __name__ == "__main__":
    main()
