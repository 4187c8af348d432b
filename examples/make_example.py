"""Make examples/synthetic.mp4, a video for trying gazeling.

It is synthetic: one still portrait whose eyes are warped, with a hum for a voice. The portrait, of
the astronaut Eileen Collins, is NASA's, in the public domain, and ships with scikit-image.
"""

from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
from skimage import data

from gazeling.training.eye_warps import lower_lids, turn_eyes

WIDTH_PX, HEIGHT_PX, RATE_HZ, SOUND_RATE_HZ = 640, 480, 25, 16_000
ZOOM, CORNER_PX = 2.4, np.array([92, 20])  # the part of the portrait that is shown
# Each eye's corners and the middles of its lids, in the portrait.
EYES_PX = np.array(
    [
        [(194.5, 101.2), (212.0, 103.3), (203.5, 97.6), (203.0, 104.6)],
        [(238.0, 104.6), (255.5, 104.8), (247.0, 100.2), (247.0, 107.2)],
    ]
)
TURNS_DEG = {"center": (0, 0), "left": (-24, 0), "right": (24, 0)}
# What is shown, and for how many frames.
SCRIPT = [("center", 30), ("blink", 4), ("center", 26), ("left", 30), ("center", 30), ("right", 30)]
SCRIPT += [("center", 25), ("closed", 25), ("center", 25), ("no-face", 25), ("center", 25)]


@cache
def picture(state: str) -> np.ndarray:
    """The portrait, in RGB, in one of the script's states."""
    if state == "no-face":
        return cv2.resize(data.astronaut()[330:510, 20:260], (WIDTH_PX, HEIGHT_PX))
    maps = np.stack(np.meshgrid(np.arange(WIDTH_PX), np.arange(HEIGHT_PX))).astype(np.float32)
    eyes = (EYES_PX - CORNER_PX) * ZOOM
    span_px = eyes[1, 1, 0] - eyes[0, 0, 0]
    if state in TURNS_DEG:
        turn_eyes(maps, eyes, span_px, np.array(TURNS_DEG[state]))
    else:
        lower_lids(maps, eyes, span_px, 1)
    x, y = (maps / ZOOM + CORNER_PX[:, None, None]).astype(np.float32)
    return cv2.remap(data.astronaut(), x, y, cv2.INTER_CUBIC)


def hum(seconds: float) -> np.ndarray:
    """Bursts of a tone that wanders around 190 Hz."""
    times_s = np.arange(round(seconds * SOUND_RATE_HZ)) / SOUND_RATE_HZ
    phase = 2 * np.pi * np.cumsum(190 + 30 * np.sin(1.3 * times_s)) / SOUND_RATE_HZ
    tone = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 6))
    return (0.1 * tone * np.clip(np.sin(4 * times_s) + 0.7, 0.01, 1)).astype(np.float32)


def make(path: Path) -> None:
    states = [state for state, frames in SCRIPT for _ in range(frames)]
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", RATE_HZ, width=WIDTH_PX, height=HEIGHT_PX)
        audio = container.add_stream("aac", SOUND_RATE_HZ, layout="mono")
        for index, state in enumerate(states):
            sway = cv2.getRotationMatrix2D((WIDTH_PX / 2, HEIGHT_PX), 2 * np.sin(index / 20), 1)
            shown = cv2.warpAffine(picture(state), sway, (WIDTH_PX, HEIGHT_PX), borderMode=cv2.BORDER_REFLECT)
            shown[-36:] = 0
            caption = f"SYNTHETIC: a warped still ({state})"
            cv2.putText(shown, caption, (12, HEIGHT_PX - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255, 255, 255))
            container.mux(video.encode(av.VideoFrame.from_ndarray(shown, "rgb24")))
        sound = av.AudioFrame.from_ndarray(hum(len(states) / RATE_HZ)[None], "fltp", "mono")
        sound.sample_rate, sound.pts = SOUND_RATE_HZ, 0
        container.mux(audio.encode(sound) + audio.encode() + video.encode())


def subtitles() -> str:
    """One for each burst of the hum."""
    bursts_s = [(max(np.pi / 2 * n - 0.15, 0), np.pi / 2 * n + 0.95) for n in range(7)]
    times = (
        " --> ".join(f"00:00:{time_s:06.3f}".replace(".", ",") for time_s in burst) for burst in bursts_s
    )
    return "".join(f"{n}\n{span}\nhum {n}\n\n" for n, span in enumerate(times, 1))


if __name__ == "__main__":
    make(out := Path(__file__).with_name("synthetic.mp4"))
    out.with_suffix(".srt").write_text(subtitles(), encoding="utf-8")
    print(f"Wrote {out} and its subtitles. It is synthetic: a still portrait with warped eyes, and a hum.")
