"""Makes a clean photograph look like a frame of home video."""

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture

LEVELS = np.linspace(0, 1, 256, dtype=np.float32)


def degrade(picture: Picture, rng: np.random.Generator, smallest_scale: float) -> Picture:
    """Random light, blur, loss of resolution, noise and compression."""
    height, width = picture.shape
    chance = rng.random(6)
    if chance[0] < 0.25:
        picture = cv2.createCLAHE(rng.uniform(1, 3), (2, 2)).apply(picture)
    lit: Picture = cv2.LUT(picture, LEVELS ** np.float32(np.exp(rng.normal(0, 0.3))))
    lamp = np.exp(rng.normal(0, rng.uniform(0, 0.3), (3, 4))).astype(np.float32)
    lit *= cv2.resize(lamp, (width, height))
    # Exposure from dim to burnt out.
    lit = np.minimum(lit * np.float32(rng.uniform(0.25, 0.8) / (cv2.mean(lit)[0] + 0.02)), 1)
    if chance[1] < 0.15:
        streak = np.zeros((5, 5), np.float32)
        x, y = rng.integers(0, 5, 2).tolist()
        cv2.line(streak, (x, y), (4 - x, 4 - y), (1,))
        lit = cv2.filter2D(lit, -1, streak / streak.sum())
    if chance[2] < 0.45:
        scale = rng.uniform(smallest_scale, 1)
        method = cv2.INTER_AREA if chance[3] < 0.7 else cv2.INTER_LINEAR
        lit = cv2.resize(lit, None, fx=scale, fy=scale, interpolation=method)
    if chance[4] < 0.35:
        lit = lit + (rng.random(lit.shape, np.float32) - 0.5) * np.float32(rng.uniform(0, 0.08))
    picture = cv2.convertScaleAbs(np.maximum(lit, 0), alpha=255)
    if chance[5] < 0.3:
        packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])[1]
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(picture, (width, height))


def blend(below: Picture, above: Picture, mask: Picture) -> Picture:
    """`above` where the 8-bit mask is white, with soft edges."""
    weight = cv2.blur(mask, (3, 3)).astype(np.float32) / 255
    return cv2.blendLinear(above, below, weight, 1 - weight)


def cover(
    picture: Picture, centre_px: Floats, radii_px: Floats, tilt_deg: float, rng: np.random.Generator
) -> tuple[Picture, Picture]:
    """Lay something like a hand, hair or a cup over the picture. Also returns where."""
    height, width = picture.shape
    # Few rows and many columns give stripes like fingers.
    grain = rng.normal(0, rng.uniform(0.03, 0.3), (rng.integers(2, 6), rng.integers(2, 20)))
    shade = cv2.mean(picture)[0] * rng.uniform(0.4, 1.5) * np.exp(grain)
    texture = cv2.resize(shade.clip(0, 255).astype(np.uint8), (width, height), interpolation=cv2.INTER_CUBIC)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 180), 1)
    texture = cv2.warpAffine(texture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
    mask = np.zeros_like(picture)
    cv2.ellipse(mask, (centre_px.tolist(), (2 * radii_px).tolist(), tilt_deg), (255,), -1)
    return blend(picture, texture, mask), mask
