"""The public data sets' layouts, and their scores against values worked by hand."""

import cv2
import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the scenes extra")

from gazeling.datasets.following import Looker, read_set
from gazeling.errors import DataError
from gazeling.evaluation.gaze_following import auc, figures
from gazeling.gazedetr.predictor import Gazes

LEFT, RIGHT = [0, 0, 0.2, 0.2], [0.6, 0, 0.8, 0.2]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".jpg", np.zeros((100, 200, 3), np.uint8))[1].tobytes())


def summary(still):
    return [(list(p.head_px), p.points.tolist(), p.inside) for p in still.read()[1]]


def test_gazefollow(tmp_path):
    body = "1,0,0,1,1"
    write(
        tmp_path / "train_annotations_release.txt",
        f"\ufefftrain/0/a.jpg,{body},.1,.1,.5,.25,40,10,20,30,1,coco,x\n"
        f"train/0/a.jpg,{body},.7,.1,-1,-1,120,10,140,30,0,coco,x\ntrain/0/b.jpg,{body},.1,.1,0,0,1,1,2,2,-1,coco,x\n",
    )
    rows = (f"test2/0/c.jpg,{body},.1,.1,{x},.5,20,10,40,30,coco,x\n" for x in (0.25, 0.75))
    write(tmp_path / "test_annotations_release.txt", "".join(rows))
    for name in ("train/0/a.jpg", "test2/0/c.jpg"):
        write_picture(tmp_path / name)
    (train,), (test,) = (read_set(tmp_path, part).stills for part in ("train", "test"))
    assert summary(train) == [([20, 10, 40, 30], [[0.5, 0.25]], 1), ([120, 10, 140, 30], [], 0)]
    assert summary(test) == [([20, 10, 40, 30], [[0.25, 0.5], [0.75, 0.5]], 1)]


def test_video_attention_target_trains_on_every_fifth_frame(tmp_path):
    for part in ("train", "test"):
        clip = tmp_path / "annotations" / part / "It's a Show" / "0_10"
        write(clip / "s00.txt", "".join(f"{n:08}.jpg,20,10,40,30,100,25\n" for n in range(11)))
        write(clip / "s01.txt", "00000005.jpg,120,10,140,30,-1,-1\n")
    write_picture(tmp_path / "images" / "It's a Show" / "0_10" / "00000005.jpg")
    train, test = (read_set(tmp_path, part) for part in ("train", "test"))
    assert ([int(still.path.stem) for still in train.stills], len(test.stills), test.video) == (
        [0, 5, 10],
        11,
        True,
    )
    assert summary(train.stills[1]) == [([20, 10, 40, 30], [[0.5, 0.25]], 1), ([120, 10, 140, 30], [], 0)]
    with pytest.raises(DataError, match="cannot read the picture"):
        train.stills[0].read()


def test_childplay(tmp_path):
    clip = "a_b-c_98-120-downsampled"
    rows = [
        (3, "inside_visible,100,25"),
        (3, "inside_visible,-1,-1"),
        (3, "outside_frame,-1,-1"),
        (3, "gaze_shift,-1,-1"),
        (2, "outside_frame,-1,-1"),
    ]
    header = "clip,frame,person_id,bbox_x,bbox_y,bbox_width,bbox_height,gaze_class,gaze_x,gaze_y,is_child\n"
    write(
        tmp_path / f"annotations/test/{clip}.csv",
        header + "".join(f"{clip},{n},1,20,10,20,20,{gaze},0\n" for n, gaze in rows),
    )
    write_picture(tmp_path / "images" / clip / "a_b-c_100.jpg")
    first, second = read_set(tmp_path, "test").stills
    assert (first.path.name, summary(second)[0]) == ("a_b-c_99.jpg", ([20, 10, 40, 30], [[0.5, 0.25]], 1))
    assert [p.inside for p in second.lookers] == pytest.approx([1, np.nan, 0, np.nan], nan_ok=True)


def said(*rows):
    scores, boxes, inside, points = map(np.array, zip(*rows, strict=True))
    return Gazes(scores, boxes, inside, points, None, np.arange(len(rows)))


def looker(box, *points):
    return Looker(100 * np.array(box), np.reshape(points, (-1, 2)), float(bool(points)))


def test_distances_and_a_missed_head():
    people = [looker(LEFT, (0.4, 0.5), (0.8, 0.5)), looker(RIGHT, (0.8, 0.9))]
    scored = figures([(said((0.9, LEFT, 1, (0.3, 0.5))), people, (100, 100))], video=False)
    # The first is 0.3 from the mean and 0.1 from the nearest. The second gets the centre, 0.5 away.
    wanted = {"people": 2, "heads_found": 0.5, "average_distance": 0.4, "minimum_distance": 0.3, "map": 0}
    assert {name: scored[name] for name in wanted} == pytest.approx(wanted)


def test_map_counts_a_duplicate_as_wrong():
    people = [looker(LEFT, (0.5, 0.5)), looker(RIGHT, (0.5, 0.5)), looker([0, 0.7, 0.2, 0.9], (0.5, 0.5))]
    rows = (
        (0.9, LEFT, 1, (0.5, 0.6)),
        (0.8, LEFT, 1, (0.5, 0.5)),
        (0.7, RIGHT, 1, (0.5, 0.7)),
        (0.6, RIGHT, 1, (0.5, 0.5)),
    )
    # Hit, duplicate, too far, hit: precisions of 1 and 2/4, over three people.
    assert figures([(said(*rows), people, (100, 100))], video=True)["map"] == pytest.approx(0.5)


def test_in_out_ap():
    cases = (0.9, [(0.5, 0.5)]), (0.8, []), (0.7, [(0.5, 0.5)]), (0.1, [])
    pictures = [
        (said((1, LEFT, inside, (0.5, 0.5))), [looker(LEFT, *points)], (100, 100)) for inside, points in cases
    ]
    assert figures(pictures, video=True)["in_out_ap"] == pytest.approx((1 + 2 / 3) / 2)


def test_auc():
    heatmap, middle = np.array([[0.9, 0.2], [0.5, 0.7]]), np.array([0.5, 0.5])
    # The positives 0.9 and 0.5 beat both of the others, and one.
    assert auc(heatmap, middle, np.array([[0.1, 0.1], [0.1, 0.9]]), (2, 2), video=False) == 0.75
    # From a point in the first of five pixels, the second is nearer than three of the other four.
    assert auc(None, np.array([0.1, 0.5]), np.array([[0.3, 0.5]]), (5, 1), video=False) == 0.75
    # For videos the positives are a square of 19: here 10 of its columns are lit, and nothing else.
    half = np.zeros((64, 64))
    half[23:42, 23:33] = 1
    assert auc(half, middle, middle[None], (999, 999), video=True) == pytest.approx(10 / 19 + 9 / 19 / 2)
