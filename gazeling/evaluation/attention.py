"""Pictures as in GazeDETR's Figure 6: predictions beside the labels, and each decoder's cross-attention."""

from collections.abc import Sequence
from typing import IO, Any

import cv2
import numpy as np

from gazeling.arrays import Floats, Picture
from gazeling.datasets.following import Looker, Still
from gazeling.evaluation.gaze_following import pairing
from gazeling.gazedetr.predictor import Predictor, resized

BLUE, ORANGE = (30, 120, 255), (255, 140, 0)  # said and labelled
TILE_PX = 300


def write_attention(predictor: Predictor, stills: Sequence[Still], file: IO[bytes]) -> None:
    """A column for each picture. Attention is that of the labelled people, or else of all heads."""
    columns = [np.vstack(_tiles(predictor, *still.read())) for still in stills]
    file.write(cv2.imencode(".png", cv2.cvtColor(np.hstack(columns), cv2.COLOR_RGB2BGR))[1].tobytes())


def _tiles(predictor: Predictor, picture: Picture, lookers: Sequence[Looker]) -> list[Picture]:
    size_px, model, seen = (picture.shape[1], picture.shape[0]), predictor.model, []

    def look(attend: Any, arguments: tuple[Any, ...]) -> None:
        seen.append(attend.weights(*arguments[1:3])[0].float().cpu().numpy())

    last = model.design.decoder_layers - 1
    parts = map(model.get_submodule, (f"head_layers.{last}.cross.attend", f"gaze_layers.{last}.cross"))
    hooks = [part.register_forward_pre_hook(look) for part in parts]
    said = predictor([picture])[0].likely()
    for hook in hooks:
        hook.remove()
    queries = said.queries[[row for row in pairing(said, lookers, size_px) if row is not None] or slice(None)]
    columns, rows = np.array(predictor.size_for(size_px)) // model.design.cell_px
    tile_px = max(round(TILE_PX * size_px[0] / size_px[1]), 1), TILE_PX
    drawn = resized(picture, tile_px)
    maps = [_shaded(drawn, weights[queries].sum(axis=0).reshape(rows, columns)) for weights in seen]
    for looker in lookers:
        _draw(
            drawn,
            looker.head_px / np.tile(size_px, 2),
            looker.points.mean(axis=0) if looker.inside == 1 else None,
            ORANGE,
        )
    for box, point, inside in zip(said.boxes, said.points, said.inside, strict=True):
        _draw(drawn, box, point if inside >= 0.5 else None, BLUE)
    return [*maps, drawn]


def _shaded(picture: Picture, weights: Floats) -> Picture:
    levels = cv2.resize(255 * weights / max(weights.max(), 1e-9), picture.shape[1::-1]).astype(np.uint8)
    colours = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)
    return cv2.addWeighted(picture, 0.4, colours, 0.7, 0)


def _draw(picture: Picture, box: Floats, point: Floats | None, colour: tuple[int, int, int]) -> None:
    corners = np.nan_to_num(box).reshape(2, 2) * picture.shape[1::-1]
    first, last = corners.astype(int).tolist()
    cv2.rectangle(picture, first, last, colour, 2)
    if point is not None:
        start, end = (
            np.rint(at).astype(int).tolist() for at in (corners.mean(axis=0), point * picture.shape[1::-1])
        )
        cv2.line(picture, start, end, colour, 2, cv2.LINE_AA)
        cv2.circle(picture, end, 4, colour, -1, cv2.LINE_AA)
