"""Model-label heads and gaze points in Stanford 40, for `gazeling train gazedetr`.

Joins heads.csv and bodies.csv. Someone who is turned to another head is taken to look at it, and someone who
faces the camera to look out of the picture. For the rest, a linear rule is fitted to a few real labels.
Runs in gazeling's environment; corpora/README.md has the steps and the format.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from sklearn.linear_model import QuantileRegressor
from sklearn.model_selection import cross_val_predict

from gazeling.arrays import Floats

NOSE, EARS, SHOULDERS, HANDS, HIPS = 0, slice(3, 5), slice(5, 7), slice(7, 9), slice(9, 11)
SURE_FACE = 0.65
SMALLEST_HEAD_SHARE = 0.035  # of the picture's longer side
FACING_CAMERA_DEG, SIDEWAYS_DEG, PARTNER_SLOPE, PARTNER_SIZE_RATIO, BOWED_DEG = 12, 22, 0.45, 1.7, -14
PAIRS, HALF_PX, LEVEL_DEG = 1200, np.array([256, 320]), -8
# Where people look during each of the data set's actions, which its file names give. The rest look ahead.
ACTIONS = (
    "blowing_bubbles brushing_teeth drinking smoking looking_through_a_microscope "
    "looking_through_a_telescope taking_photos playing_violin",
    "cooking cutting_vegetables fixing_a_bike fixing_a_car playing_guitar pouring_liquid reading "
    "texting_message washing_dishes writing_on_a_book writing_on_a_board feeding_a_horse",
    "cleaning_the_floor cutting_trees gardening walking_the_dog",
)
AHEAD = len(ACTIONS)


@dataclass
class Head:
    middle: Floats
    size: Floats
    turn_deg: Floats | None = None
    gaze_deg: Floats | None = None
    body: Floats | None = None
    action: int = AHEAD

    @property
    def box(self) -> list[float]:
        return np.hstack([self.middle - self.size / 2, self.middle + self.size / 2]).round(1).tolist()

    def holds(self, point: Floats) -> bool:
        return bool((np.abs(point - self.middle) < self.size / 2).all())


# The proportions in these two are those of the real labels' boxes.
def head_of_face(face: pd.Series) -> Head:
    x, y = face.box_x + face.box_w / 2, face.box_y + face.box_h / 2
    middle = np.array([x - 1.1 * (face.eyes_x - x), y - 0.18 * face.box_h])
    turn_deg = None if np.isnan(face.head_x_deg) else np.array([face.head_x_deg, face.head_y_deg])
    return Head(middle, np.array([1.2, 1.47]) * face.box_h, turn_deg)


def head_of_body(body: Floats) -> Head:
    ears, shoulders, hips = (body[part].mean(axis=0) for part in (EARS, SHOULDERS, HIPS))
    across = np.hypot(np.linalg.norm(np.subtract(*body[EARS])), 1.6 * np.linalg.norm(body[NOSE] - ears))
    height = 1.25 * across + 0.08 * np.linalg.norm(shoulders - ears) + 0.19 * np.linalg.norm(hips - shoulders)
    return Head(ears - (0, 0.07 * height), np.array([0.82, 1]) * height, body=body)


def heads_of(
    faces: pd.DataFrame, eyes: pd.DataFrame, body: Floats | None, side_px: int
) -> tuple[list[Head], list[Head]]:
    """Those that are sure, and those that are not."""
    sure, unsure, main = [], [], None if body is None else head_of_body(body)
    for _, face in faces.dropna(subset="score").iterrows():
        head = head_of_face(face)
        for row in eyes.dropna(subset="gaze_x_deg").itertuples():
            if head.holds(np.array([row.nose_x, row.nose_y])):
                head.gaze_deg = np.array([row.gaze_x_deg, row.gaze_y_deg])
        if main and head.holds(main.middle) and 0.5 < head.size[1] / main.size[1] < 2:
            head.middle, head.size = 0.3 * head.middle + 0.7 * main.middle, np.sqrt(head.size * main.size)
            head.body, main = body, None
        is_sure = head.body is not None or face.score > SURE_FACE
        (sure if is_sure and head.size[1] > SMALLEST_HEAD_SHARE * side_px else unsure).append(head)
    if main and not any(head.holds(main.middle) for head in sure):
        (sure if main.size[1] > SMALLEST_HEAD_SHARE * side_px else unsure).append(main)
    return sure, unsure


def clues(head: Head, size_px: Floats, with_body: bool) -> Floats:
    """A row for x and one for y, from which the rule gives the way to the target, in fractions."""
    reach = np.sqrt(head.size[1] * size_px.mean())
    vectors = [size_px / 2 - head.middle, np.array([0, reach])]
    way = None if head.turn_deg is None else np.sin(np.radians(head.turn_deg)) * (1, -1)
    if with_body:
        nose = (head.body[NOSE] - head.body[EARS].mean(axis=0)) / head.size[1]
        vectors += [head.body[HANDS].mean(axis=0) - head.middle, reach * nose]
        vectors += [
            vector * (head.action == action) for action in range(AHEAD + 1) for vector in vectors[1:3]
        ]
        way = (nose - (0, 0.12)) * 3 if way is None else way
    return np.column_stack([*vectors, reach * way]) / size_px[:, None]


def partner(head: Head, heads: list[Head]) -> Head | None:
    if head.turn_deg is None or abs(head.turn_deg[0]) < SIDEWAYS_DEG or head.turn_deg[1] < BOWED_DEG:
        return None
    ahead = [
        (across, number)
        for number, other in enumerate(heads)
        if (across := (other.middle[0] - head.middle[0]) * np.sign(head.turn_deg[0])) > head.size[0] / 2
        and abs(other.middle[1] - head.middle[1]) < PARTNER_SLOPE * across + head.size[1] / 2
        and abs(np.log(other.size[1] / head.size[1])) < np.log(PARTNER_SIZE_RATIO)
        and other.turn_deg is not None
        and other.turn_deg[0] * np.sign(head.turn_deg[0]) < FACING_CAMERA_DEG  # not side by side at a show
    ]
    return heads[min(ahead)[1]] if ahead else None


def fitted_rule(known: list[tuple[Head, Floats, Floats]], with_body: bool) -> QuantileRegressor:
    known = [row for row in known if (row[0].body if with_body else row[0].turn_deg) is not None]
    rows = np.vstack([clues(head, size_px, with_body) for head, size_px, _ in known])
    ways = np.hstack([point - head.middle / size_px for head, size_px, point in known])
    rule = QuantileRegressor(alpha=5e-4, fit_intercept=False)
    errors = (cross_val_predict(rule, rows, ways, cv=10) - ways).reshape(-1, 2)
    print(f"With body {with_body}: {len(known)} labels, held-out distance {np.hypot(*errors.T).mean():.3f}")
    return rule.fit(rows, ways)


def gaze_of(
    head: Head, heads: list[Head], size_px: Floats, rules: list[QuantileRegressor]
) -> dict[str, object]:
    if head.gaze_deg is not None and np.hypot(*head.gaze_deg) < FACING_CAMERA_DEG:
        return {"gaze": [], "inside": 0}
    if other := partner(head, heads):
        point = other.middle / size_px
    elif (with_body := head.body is not None) or head.turn_deg is not None:
        point = head.middle / size_px + rules[with_body].predict(clues(head, size_px, with_body))
    else:
        return {"gaze": []}
    return {"gaze": [point.clip(0.01, 0.99).round(4).tolist()]}


def paired(rows: list[dict], pictures: dict[str, tuple], folder: Path) -> list[dict]:
    """The set has few conversations, so pictures of one person turned sideways are joined, face to face."""
    labels, halves = {row["image"]: row for row in rows}, []
    for name, (sure, unsure, _) in pictures.items():
        if len(sure) == 1 and not unsure and labels[name]["gaze"] and sure[0].turn_deg is not None:
            halves += [(name, sure[0])] * bool(abs(sure[0].turn_deg[0]) > SIDEWAYS_DEG)
    level = np.array([head.turn_deg[1] > LEVEL_DEG for _, head in halves])
    chances, rng, added = np.where(level, 3, 1), np.random.default_rng(0), []
    (folder / "pairs").mkdir(exist_ok=True)
    for number in range(PAIRS):
        joined, people, height_px = Image.new("RGB", (2 * HALF_PX[0], HALF_PX[1])), [], rng.uniform(35, 110)
        for side, row in enumerate(rng.choice(len(halves), 2, p=chances / chances.sum())):
            name, head = halves[row]
            with Image.open(folder / name) as picture:
                # The half shows as much of the picture as gives about that height of head.
                scale = max(height_px * rng.uniform(0.85, 1.2) / head.size[1], *(HALF_PX / picture.size))
                size_px, whole_px = HALF_PX / scale, np.array(picture.size)
                corner = (head.middle - size_px * rng.uniform((0.3, 0.2), (0.7, 0.45))).clip(0, None)
                corner = np.minimum(corner, whole_px - size_px)
                box = np.append(corner, corner + size_px).clip(0, np.tile(whole_px, 2))
                half = picture.convert("RGB").resize(HALF_PX.tolist(), box=box.tolist())
            points = (np.array([head.middle, labels[name]["gaze"][0] * whole_px]) - corner) * scale
            if (head.turn_deg[0] > 0) == side:
                half, points = ImageOps.mirror(half), points * (-1, 1) + (HALF_PX[0], 0)
            joined.paste(half, (side * HALF_PX[0], 0))
            points[:, 0] += side * HALF_PX[0]
            people.append((Head(points[0], head.size * scale), points[1], level[row]))
        joined.save(folder / (name := f"pairs/{number}.jpeg"), quality=90)
        for (head, point, is_level), (other, _, _) in zip(people, people[::-1], strict=True):
            gaze = ((other.middle if is_level else point) / joined.size).clip(0.01, 0.99).round(4).tolist()
            added.append(
                {"split": "train", "image": name, "head_px": head.box, "gaze": [gaze], "unsure_px": []}
            )
    return added


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="with heads.csv, bodies.csv and labels.csv; gets labels.json"
    )
    parser.add_argument(
        "--real", type=Path, required=True, help="a labels.json; its test rows are never used"
    )
    args = parser.parse_args()
    faces, eyes = (pd.read_csv(args.folder / name, index_col=0) for name in ("heads.csv", "labels.csv"))
    bodies = pd.read_csv(args.folder / "bodies.csv", index_col=0)
    listed = json.loads(args.real.read_text("utf-8"))
    real = {row["image"]: row for row in listed if row["split"] != "test"}
    pictures, known, eyes_by_name = {}, [], dict(iter(eyes.groupby("file")))
    for name, own in faces.drop(
        [row["image"] for row in listed if row["split"] == "test"], errors="ignore"
    ).groupby("file"):
        with Image.open(args.folder / name) as picture:
            size_px = np.array(picture.size)
        body = bodies.loc[name].to_numpy().reshape(-1, 3)[:, :2] if name in bodies.index else None
        sure, unsure = heads_of(own, eyes_by_name.get(name, eyes[:0]), body, size_px.max())
        for head in sure:
            head.action = next(
                (n for n, a in enumerate(ACTIONS) if name.rpartition("_")[0] in a.split()), AHEAD
            )
        if name in real:
            labelled = [head for head in sure if head.holds(real[name]["eye"] * size_px)]
            known += [(head, size_px, np.mean(real[name]["gaze"], axis=0)) for head in labelled[:1]]
            sure = [head for head in sure if all(head is not other for other in labelled)]
        pictures[name] = sure, unsure, size_px
    rules = [fitted_rule(known, with_body) for with_body in (False, True)]
    rows = []
    for name, (sure, unsure, size_px) in pictures.items():
        people = [{"head_px": head.box, **gaze_of(head, sure, size_px, rules)} for head in sure]
        people += [{key: real[name][key] for key in ("head_px", "gaze")}] if name in real else []
        for person in people[:1]:
            person["unsure_px"] = [head.box for head in unsure]
        rows += [{"split": "train", "image": name, **person} for person in people]
    rows += paired(rows, pictures, args.folder)
    with (args.folder / "labels.json").open("x", encoding="utf-8") as file:
        json.dump(rows, file)
    print(f"{len(rows)} heads, {sum(bool(row['gaze']) for row in rows)} with a point")


if __name__ == "__main__":
    main()
