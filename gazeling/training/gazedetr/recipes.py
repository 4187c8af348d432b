"""How long and how fast to learn."""

from dataclasses import dataclass

DROP_AFTER, DROP = 0.8, 0.1  # the paper gives only the first rates; this is Conditional DETR's schedule
WARM_UP_STEPS = 100


@dataclass(frozen=True)
class Recipe:
    epochs: int
    rate: float
    backbone_share: float  # of that rate
    batch: int = 16  # over all processes
    augment: str = "paper"
    gaze_emphasis: float = 1  # on the point's loss. Heads are learnt far sooner than gaze
    # For few steps: the rate rises and then falls in a line, and the backbone's norms learn too.
    brief: bool = False

    def rate_share(self, step: int, steps: int) -> float:
        if self.brief:
            return min((step + 1) / min(WARM_UP_STEPS, steps / 10), 1 - step / steps)
        return 1 if step < DROP_AFTER * steps else DROP


RECIPES = {
    "paper": Recipe(50, 1e-4, 0.1),
    "fine-tune": Recipe(20, 1e-5, 0.1),
    "brief": Recipe(7, 1e-3, 1, augment="tints", gaze_emphasis=4, brief=True),
}
