"""Section 3.5: Hungarian matching, and the five losses. It leaves their weights open."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional
from torchvision import ops

from gazeling.gazedetr.design import HEATMAP_PX, Design
from gazeling.gazedetr.model import Outputs
from gazeling.gazedetr.proposals import Cells
from gazeling.training.gazedetr.batches import Targets

CLASS_WEIGHT, L1_WEIGHT, GIOU_WEIGHT, INSIDE_WEIGHT, GAZE_WEIGHT, HEATMAP_WEIGHT = 2, 5, 2, 1, 5, 0.5
HEATMAP_SD_PX = 3
SAME_HEAD = 0.3  # intersection over union
# A query that is this sure of a head, away from those that are labelled, has mostly found another.
SURE_HEAD = 0.7
CELL_SD_HEADS = 0.2


def losses(
    layers: list[Outputs], cells: Cells | None, targets: list[Targets], design: Design
) -> dict[str, Tensor]:
    """Weighted, summed over the layers, and per labelled head."""
    parts = [_of_layer(out, targets, design) for out in layers]
    summed = {name: torch.stack([part[name] for part in parts]).sum() for name in parts[0]}
    if cells:
        summed["proposals"] = torch.stack(
            [_of_cells(*own) for own in zip(*cells, targets, strict=True)]
        ).sum()
    return {name: value / max(sum(len(own.boxes) for own in targets), 1) for name, value in summed.items()}


@torch.no_grad()
def matches(out: Outputs, own: Targets, design: Design) -> tuple[Tensor, Tensor]:
    """In one picture: queries, and the labelled head that each is to learn."""
    as_head, as_background = (
        ops.sigmoid_focal_loss(out.head_odds, torch.full_like(out.head_odds, wanted)) for wanted in (1, 0)
    )
    cost = CLASS_WEIGHT * (as_head - as_background)[:, None] + _box_loss(out.boxes[:, None], own.boxes[None])
    if design.match_on_gaze:
        each = Outputs._make(None if part is None else part[:, None] for part in out)
        cost = cost + sum(_gaze_losses(each, own.points[None], own.inside[None], design).values())
    queries, heads = linear_sum_assignment(cost.nan_to_num(1e6, 1e6, -1e6).cpu())
    return torch.as_tensor(queries), torch.as_tensor(heads)


def heatmaps_around(points: Tensor) -> Tensor:
    offsets = torch.arange(HEATMAP_PX, device=points.device) + 0.5 - HEATMAP_PX * points[..., None]
    across, down = (-((offsets / HEATMAP_SD_PX) ** 2) / 2).exp().unbind(-2)
    return (down[..., :, None] * across[..., None, :]).flatten(-2)


def _of_layer(out: Outputs, targets: list[Targets], design: Design) -> dict[str, Tensor]:
    wanted, counted = torch.zeros_like(out.head_odds), torch.ones_like(out.head_odds)
    places, labels = [], []
    for row, own in enumerate(targets):
        one = Outputs._make(None if part is None else part[row].detach() for part in out)
        queries, heads = matches(one, own, design)
        boxes = ops.box_convert(one.boxes, "cxcywh", "xyxy")
        on_labelled, on_unsure = ((ops.box_iou(boxes, b) > SAME_HEAD).any(1) for b in (own.boxes, own.unsure))
        counted[row] = on_labelled | ~(on_unsure | (one.head_odds.sigmoid() > SURE_HEAD))
        wanted[row, queries] = counted[row, queries] = 1
        places.append(row * wanted.shape[1] + queries)
        labels.append([part[heads] for part in (own.boxes, own.points, own.inside)])
    matched = Outputs._make(None if part is None else part.flatten(0, 1)[torch.cat(places)] for part in out)
    boxes, points, inside = map(torch.cat, zip(*labels, strict=True))
    return {
        "class": CLASS_WEIGHT * (ops.sigmoid_focal_loss(out.head_odds, wanted) * counted).sum(),
        "box": _box_loss(matched.boxes, boxes).sum(),
        **{name: each.sum() for name, each in _gaze_losses(matched, points, inside, design).items()},
    }


def _box_loss(said: Tensor, corners: Tensor) -> Tensor:
    shape = np.broadcast_shapes(said.shape, corners.shape)
    said, corners = said.expand(shape), corners.expand(shape)
    apart = (said - ops.box_convert(corners, "xyxy", "cxcywh")).abs().sum(-1)
    overlap = ops.generalized_box_iou_loss(ops.box_convert(said, "cxcywh", "xyxy"), corners)
    return L1_WEIGHT * apart + GIOU_WEIGHT * overlap


def _gaze_losses(out: Outputs, points: Tensor, inside: Tensor, design: Design) -> dict[str, Tensor]:
    """A head without a point, or without a word on inside and outside, costs nothing there."""
    shape = np.broadcast_shapes(out.inside_odds.shape, inside.shape)
    odds, inside = out.inside_odds.expand(shape), inside.expand(shape)
    has_point, points = ~points[..., 0].isnan(), points.nan_to_num()
    crossed = functional.binary_cross_entropy_with_logits(odds, inside.nan_to_num(), reduction="none")
    each = {"inside": INSIDE_WEIGHT * crossed * ~inside.isnan()}
    if design.point:
        each["gaze"] = GAZE_WEIGHT * (out.points - points).abs().sum(-1) * has_point
    if out.heatmaps is not None:
        each["heatmap"] = HEATMAP_WEIGHT * (out.heatmaps - heatmaps_around(points)).norm(dim=-1) * has_point
    return each


def _of_cells(odds: Tensor, boxes: Tensor, middles: Tensor, own: Targets) -> Tensor:
    """Cells near a head's middle learn it, the nearest most."""
    inside_unsure = ((middles[:, None] > own.unsure[:, :2]) & (middles[:, None] < own.unsure[:, 2:])).all(-1)
    counted, wanted, box_loss = (
        ~inside_unsure.any(1) & (middles <= 1).all(-1),
        torch.zeros_like(odds),
        0 * boxes.sum(),
    )
    if len(own.boxes):
        centres, sizes = ops.box_convert(own.boxes, "xyxy", "cxcywh").split(2, dim=-1)
        apart = (((middles[:, None] - centres) / (CELL_SD_HEADS * sizes)) ** 2).sum(-1) / 2
        nearness = (apart.min(0).values - apart).exp()  # so even a head smaller than a cell has a 1
        wanted = nearness.max(1).values
        cells, heads = torch.nonzero(nearness > 0.2, as_tuple=True)
        shares = (nearness / nearness.sum(0))[cells, heads]
        box_loss = box_loss + (shares * _box_loss(boxes[cells], own.boxes[heads])).sum()
        counted |= ((middles[:, None] - centres).abs() < sizes / 2).all(-1).any(1)
    crossed = functional.binary_cross_entropy_with_logits(odds, wanted, reduction="none")
    return (crossed * (odds.sigmoid() - wanted) ** 2 * counted).sum() + box_loss
