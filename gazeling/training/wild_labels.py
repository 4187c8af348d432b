"""Mends the gaze labels that another model gave to faces in the wild.

About a third of people in photographs look into the lens. They form a sharp cluster in the labels,
which shows where zero lies and how the labelling model errs. The constants were read off that
cluster in FairFace.
"""

import numpy as np

from gazeling.arrays import Floats

# For a look into the lens, the labels follow the head by this share, and lie a little low.
HEAD_LEAK = np.array([0.25, 0.22])
OFFSET_DEG = np.array([0, -1.5])
GAIN = 0.8
AT_LENS_SD_DEG = np.array([4.0, 5.0])
# Looks into the lens are likeliest when the head faces it.
AT_LENS_SHARE = 0.65
AT_LENS_HEAD_SD_DEG = np.array([20.0, 16.0])
# Pulling all the way would teach the network to report every small look as none. But up and down, a small
# label is mostly the shape of that person's eyes, which is just what the network should learn to ignore.
PULL = np.array([0.7, 0.95])
# Other looks scatter around the head's direction, and below it.
ELSEWHERE_FOLLOWS_HEAD = np.array([0.9, 0.6])
ELSEWHERE_OFFSET_DEG = np.array([0, -3.0])
ELSEWHERE_SD_DEG = np.array([17.0, 12.0])


def mend(gaze_deg: Floats, head_deg: Floats) -> Floats:
    """The expected true gaze, given the label and that it may be a look into the lens."""
    unleaked = (gaze_deg - OFFSET_DEG - HEAD_LEAK * head_deg) / GAIN
    prior = AT_LENS_SHARE * _density(head_deg, AT_LENS_HEAD_SD_DEG) * AT_LENS_HEAD_SD_DEG.prod()
    usual_deg = ELSEWHERE_FOLLOWS_HEAD * head_deg + ELSEWHERE_OFFSET_DEG
    at_lens = prior * _density(unleaked, AT_LENS_SD_DEG)
    elsewhere = (1 - prior) * _density(unleaked - usual_deg, ELSEWHERE_SD_DEG)
    mended: Floats = unleaked * (1 - PULL * (at_lens / (at_lens + elsewhere))[:, None])
    return mended


def _density(offsets_deg: Floats, sd_deg: Floats) -> Floats:
    density: Floats = np.exp(-((offsets_deg / sd_deg) ** 2).sum(axis=1) / 2) / sd_deg.prod()
    return density
