"""The networks of section 4.1 of Voigt's paper. Each takes grey 8-bit pictures and gives nine log odds."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from gazeling.errors import ModelError
from gazeling.labels.scheme import DIRECTIONS
from gazeling.paper.rectify import HEIGHT_PX, WIDTH_PX
from gazeling.training.convnet import fast_while_training

FILTERS = {"three-layer": (32,), "five-layer": (32, 32, 64)}
FILTER_PX, HIDDEN = 5, 128
# The paper gives this size for its baselines, and none for its own networks.
SMALL_PX = (64, 64)
# For each depth of fine-tuning, the first of torchvision's layers that learns.
FIRST_FREE = {
    "softmax": "classifier.6",
    "dense": "classifier.1",
    "last-conv": "features.10",
    "all": "features.0",
}
IMAGENET_MEAN, IMAGENET_SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class SmallNet(nn.Module):
    shape_px = SMALL_PX

    def __init__(self, filters: Sequence[int]) -> None:
        super().__init__()
        self.body, channels = nn.Sequential(), 1
        for wider in filters:
            self.body += nn.Sequential(
                nn.Conv2d(channels, wider, FILTER_PX, padding=FILTER_PX // 2), nn.ReLU(), nn.MaxPool2d(2)
            )
            channels = wider
        cells = SMALL_PX[0] * SMALL_PX[1] // 4 ** len(filters)
        self.body += nn.Sequential(nn.Flatten(), nn.Linear(channels * cells, HIDDEN), nn.ReLU())
        self.outputs = nn.Linear(HIDDEN, len(DIRECTIONS))

    def forward(self, pictures: Tensor) -> Tensor:
        with fast_while_training(self):
            features = self.body((pictures[:, None].float() - 128) / 64)
        return self.outputs(features.float())


class AlexNet(nn.Module):
    """`weights` is `imagenet` for torchvision's download, a copy of that, or None to start from scratch."""

    shape_px = (HEIGHT_PX, WIDTH_PX)
    mean: Tensor
    sd: Tensor

    def __init__(self, depth: str, weights: str | None) -> None:
        from torchvision import models

        super().__init__()
        self.body = models.alexnet()
        try:
            if weights == "imagenet":
                self.body.load_state_dict(
                    models.AlexNet_Weights.IMAGENET1K_V1.get_state_dict(check_hash=True)
                )
            elif weights:
                self.body.load_state_dict(_read_weights(Path(weights)))
        except OSError as error:
            raise ModelError(f"cannot get AlexNet's weights from {weights}: {error}") from error
        except (
            RuntimeError,
            TypeError,
            EOFError,
            pickle.UnpicklingError,
            safetensors.SafetensorError,
        ) as error:
            raise ModelError(f"{weights} does not hold torchvision's AlexNet") from error
        if not weights:
            for layer in self.body.modules():
                # With torch's own start, the signal fades over eight layers that have no normalisation.
                if isinstance(layer, nn.Conv2d | nn.Linear):
                    nn.init.kaiming_normal_(layer.weight)
        self.body.classifier[6] = nn.Linear(self.body.classifier[6].in_features, len(DIRECTIONS))
        free = False
        for name, values in self.body.named_parameters():
            values.requires_grad = free = free or name.startswith(f"{FIRST_FREE[depth]}.")
        self.register_buffer("mean", 255 * torch.tensor(IMAGENET_MEAN)[:, None, None])
        self.register_buffer("sd", 255 * torch.tensor(IMAGENET_SD)[:, None, None])

    def forward(self, pictures: Tensor) -> Tensor:
        with fast_while_training(self):
            features = self.body.features((pictures[:, None].float() - self.mean) / self.sd)
            # To the 6×6 cells that the dense layers expect. Its own adaptive pooling cannot be exported.
            features = nn.functional.interpolate(features, (6, 6), mode="bilinear")
            return self.body.classifier(features.flatten(1)).float()


def _read_weights(path: Path) -> dict[str, Tensor]:
    if path.suffix == ".safetensors":
        return safetensors.torch.load_file(path)
    return torch.load(path, weights_only=True)  # torchvision's own format; this runs no code from the file
