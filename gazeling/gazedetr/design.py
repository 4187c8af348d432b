"""One description for every GazeDETR: the paper's, its ablations, and the compact one that ships."""

from dataclasses import dataclass, replace
from typing import Any, Self

from gazeling.errors import SettingsError

PACKAGES = ("torch", "torchvision", "scipy", "safetensors")  # of the scenes extra
BACKBONES = ("resnet18", "resnet50", "resnet101")
HEATMAP_PX = 64
# A model file states its design, so these also bound what a damaged one can ask for.
RANGES = {
    "stages": (1, 4),
    "width": (16, 1024),
    "attention_heads": (1, 32),
    "feedforward": (1, 8192),
    "encoder_layers": (1, 24),
    "decoder_layers": (1, 24),
    "queries": (1, 1000),
    "dropout": (0, 0.9),
    "short_side_px": (32, 2048),
}


@dataclass(frozen=True)
class Design:
    """The defaults are the paper's variant D with BM1."""

    backbone: str = "resnet50"
    stages: int = 4  # of the backbone; with one fewer, its cells are half as wide
    width: int = 256  # the paper's d
    attention_heads: int = 8
    feedforward: int = 2048
    encoder_layers: int = 6  # in each of the two encoders
    decoder_layers: int = 6  # likewise
    queries: int = 100
    dropout: float = 0.1
    short_side_px: int = 800
    scene_encoder: bool = True
    own_gaze_queries: bool = False
    point: bool = True
    heatmap: bool = False
    match_on_gaze: bool = False
    # Not in the paper: queries start at the likeliest heads, as in two-stage DETRs. It learns far sooner.
    proposals: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            usual = getattr(Design, name)
            if not isinstance(value, (int, float) if isinstance(usual, float) else type(usual)):
                raise SettingsError(f"{name} cannot be {value!r}")
        for name, (lowest, highest) in RANGES.items():
            if not lowest <= getattr(self, name) <= highest:
                raise SettingsError(
                    f"{name} must be between {lowest} and {highest}, not {getattr(self, name)}"
                )
        if self.backbone not in BACKBONES:
            raise SettingsError(f"backbone must be {' or '.join(BACKBONES)}, not {self.backbone!r}")
        if self.width % (8 * self.attention_heads) or not (self.point or self.heatmap):
            raise SettingsError(
                "width must divide by 8 times attention_heads, and a point or heatmap is needed"
            )

    @property
    def cell_px(self) -> int:
        return 2 ** (self.stages + 1)

    def varied(self, *variants: str) -> Self:
        return replace(self, **{name: v for variant in variants for name, v in VARIANTS[variant].items()})


# Tables 3 and 4 of the paper.
VARIANTS: dict[str, dict[str, Any]] = {
    "A": {"scene_encoder": False, "own_gaze_queries": False},
    "B": {"scene_encoder": False, "own_gaze_queries": True},
    "C": {"scene_encoder": True, "own_gaze_queries": True},
    "D": {"scene_encoder": True, "own_gaze_queries": False},
} | {
    f"BM{number + 1}": {"match_on_gaze": number >= 3, "point": number % 3 != 1, "heatmap": number % 3 > 0}
    for number in range(6)
}
DESIGNS = {
    "full": Design(),
    "compact": Design(
        backbone="resnet18",
        stages=3,
        width=128,
        attention_heads=4,
        feedforward=256,
        encoder_layers=1,
        decoder_layers=2,
        queries=20,
        dropout=0,
        short_side_px=288,
        proposals=True,
    ),
}
