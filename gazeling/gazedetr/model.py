"""The network: a backbone, the head predictor, the scene encoder and the gaze decoder.

Positions are fractions of each picture, from its top left. A box is its middle, width and height.
"""

from collections import OrderedDict
from typing import NamedTuple

import torch
import torchvision
from torch import Tensor, nn

from gazeling.gazedetr.design import HEATMAP_PX, Design
from gazeling.gazedetr.layers import Encoder, GazeLayer, HeadLayer, perceptron, sines
from gazeling.gazedetr.proposals import Cells, Proposals, Starts

IMAGENET_MEAN, IMAGENET_SD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
STEM = ("conv1", "bn1", "relu", "maxpool")
RARE_ODDS = -4.6  # the focal loss needs a start at which few things are heads


class Outputs(NamedTuple):
    """Of one layer of the decoders. Shapes are (batch, queries, ...)."""

    head_odds: Tensor
    boxes: Tensor
    inside_odds: Tensor
    points: Tensor  # without a point of its own, the heatmap's peak
    heatmaps: Tensor | None


class GazeDetr(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, width, layers = design, design.width, range(design.decoder_layers)
        resnet = torchvision.models.get_model(design.backbone)
        names = [*STEM, *(f"layer{stage + 1}" for stage in range(design.stages))]
        self.backbone = nn.Sequential(OrderedDict((name, getattr(resnet, name)) for name in names))
        channels = resnet.fc.in_features >> (4 - design.stages)

        # The 1×1 convolutions are linear layers, since cells come as a list.
        self.head_input, self.head_encoder = nn.Linear(channels, width), Encoder(design)
        self.head_layers, self.head_norm = (
            nn.ModuleList(HeadLayer(design) for _ in layers),
            nn.LayerNorm(width),
        )
        self.head_class, self.head_box = nn.Linear(width, 1), perceptron(width, 4)
        if design.proposals:
            self.proposals = Proposals(design, channels)
        else:
            self.head_queries = nn.Embedding(design.queries, width)
        if design.scene_encoder:
            self.scene_input, self.scene_encoder = nn.Linear(channels, width), Encoder(design)
            self.from_head_input, self.from_head_encoder = nn.Linear(width, width), nn.Linear(width, width)
        if design.own_gaze_queries:
            self.gaze_queries = nn.Embedding(design.queries, width)
        self.gaze_layers = nn.ModuleList(GazeLayer(design, first=not layer) for layer in layers)
        self.gaze_norm, self.inside = nn.LayerNorm(width), nn.Linear(width, 1)
        if design.point:
            self.point = perceptron(width, 2)
        if design.heatmap:
            self.heatmap = perceptron(width, HEATMAP_PX**2)
        self._initialise()

    def _initialise(self) -> None:
        for part in self.modules():
            if isinstance(part, Encoder | HeadLayer | GazeLayer):
                for weights in part.parameters():
                    if weights.dim() > 1:
                        nn.init.xavier_uniform_(weights)
        nn.init.constant_(self.head_class.bias, RARE_ODDS)
        if self.design.proposals:
            nn.init.constant_(self.proposals.get_parameter("propose.2.bias")[:1], RARE_ODDS)
            for weights in self.head_box[-1].parameters():
                nn.init.zeros_(weights)

    def forward(self, pictures: Tensor, sizes_px: Tensor | None = None) -> tuple[list[Outputs], Cells | None]:
        """For 8-bit RGB of shape (batch, height, width, 3), and each one's width and height if it is padded.

        In training, every layer gives its outputs; otherwise only the last.
        """
        mean, sd = (torch.tensor(values, device=pictures.device) for values in (IMAGENET_MEAN, IMAGENET_SD))
        grid = self.backbone(((pictures - mean) / sd).permute(0, 3, 1, 2))
        features, (rows, columns) = grid.flatten(2).mT, grid.shape[2:]
        whole_px = mean.new_tensor([pictures.shape[2], pictures.shape[1]]).expand(len(pictures), 2)
        cell = self.design.cell_px / (whole_px if sizes_px is None else sizes_px)[:, None]
        numbers = torch.cartesian_prod(*(torch.arange(n, device=grid.device) for n in (rows, columns))).flip(
            -1
        )
        middles = (numbers + 0.5) * cell
        real = None if sizes_px is None else (middles <= 1).all(-1)
        places = sines(((numbers + 1) * cell).flip(-1), self.design.width)  # by far corners, y first, as DETR

        head_input = self.head_input(features)
        memory = encoded = self.head_encoder(head_input, places, real)
        if self.design.scene_encoder:
            scene_input = self.scene_input(features)
            first = self.from_head_input(head_input) + self.scene_encoder(scene_input, places, real)
            memory = torch.cat([first, self.from_head_encoder(encoded) + scene_input], dim=-1)

        starts = cells = None
        if self.design.proposals:
            starts, cells = self.proposals(features, encoded, middles, cell, rows)
            queries = starts.queries
        else:
            queries = self.head_queries.weight.expand(len(pictures), -1, -1)
        gaze_queries = queries
        if self.design.own_gaze_queries:
            gaze_queries = self.gaze_queries.weight[: queries.shape[1]].expand_as(queries)
        gaze = torch.zeros_like(queries)
        head = queries if self.design.proposals else gaze
        outputs = []
        for head_layer, gaze_layer in zip(self.head_layers, self.gaze_layers, strict=True):
            head = head_layer(head, queries, encoded, places, real)
            gaze = gaze_layer(gaze, gaze_queries, memory, places, real)
            if starts:
                # At a high rate, attention soon drowns the query, and all heads then look the same way.
                gaze = gaze + starts.looks
            if self.training or head_layer is self.head_layers[-1]:
                outputs.append(self._outputs(self.head_norm(head), self.gaze_norm(gaze), starts))
        return outputs, cells

    def _outputs(self, head: Tensor, gaze: Tensor, starts: Starts | None) -> Outputs:
        # In full precision, since bf16 has too few digits for a position.
        with torch.autocast(head.device.type, enabled=False):
            head, gaze = head.float(), gaze.float()
            origins = head.new_zeros(4) if starts is None else starts.boxes.logit()
            heatmaps = self.heatmap(gaze).sigmoid() if self.design.heatmap else None
            if self.design.point or heatmaps is None:
                points = (origins[..., :2] + self.point(gaze)).sigmoid()
            else:
                peaks = heatmaps.argmax(-1)
                points = (torch.stack([peaks % HEATMAP_PX, peaks // HEATMAP_PX], dim=-1) + 0.5) / HEATMAP_PX
            boxes = (origins + self.head_box(head)).sigmoid()
            return Outputs(self.head_class(head)[..., 0], boxes, self.inside(gaze)[..., 0], points, heatmaps)
