"""Starts a GazeDETR from other weights: DETR's, a ResNet's, or its own kind's."""

import os
import re
from pathlib import Path

import torch
from torch import Tensor

from gazeling.errors import ModelError
from gazeling.gazedetr.design import Design
from gazeling.gazedetr.model import GazeDetr
from gazeling.gazedetr.weights import read_tensors

HUB_NAME = re.compile(r"hf:(.+)")
PERSON, NOTHING = 1, -1  # among DETR's classes
# From the names in facebook/detr-resnet-50 to ours, applied in this order.
DETR_NAMES = {
    r"^model\.backbone\.conv_encoder\.model\.": "backbone.",
    r"^model\.input_projection": "head_input",
    r"^model\.query_position_embeddings": "head_queries",
    r"^model\.decoder\.layernorm": "head_norm",
    r"^bbox_predictor\.layers\.(\d)": lambda found: f"head_box.{2 * int(found[1])}",
    r"_attn\.out_proj": "_attn.attend.out",
    r"_attn_layer_norm": "_attn.attend.norm",
    r"\.([qkv])_proj": lambda found: {"q": ".query", "k": ".key", "v": ".value"}[found[1]],
    r"\.fc1": ".feed.up",
    r"\.fc2": ".feed.down",
    r"\.final_layer_norm": ".feed.norm",
    r"\.self_attn": ".own",
    r"\.encoder_attn": ".cross",
    r"^model\.encoder\.layers\.(\d+)\.(own|feed)": r"head_encoder.\2.\1",
    r"^model\.decoder\.layers": "head_layers",
}


def read_start(start: str) -> tuple[dict[str, Tensor], Design | None]:
    """`start` is a safetensors file, or hf:NAME, which asks for a download from Hugging Face."""
    if not (name := HUB_NAME.fullmatch(start)):
        return read_tensors(Path(start))
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    import huggingface_hub

    try:
        path = huggingface_hub.hf_hub_download(name[1], "model.safetensors")
    except Exception as error:  # the hub's errors and its HTTP library's share no narrower base
        raise ModelError(f"cannot download {name[1]}: {str(error).strip().splitlines()[0]}") from error
    return read_tensors(Path(path))


def take_over(model: GazeDetr, tensors: dict[str, Tensor], start: str) -> list[str]:
    """Copy what fits, which must include the whole backbone. Gives the names that were filled."""
    if "class_labels_classifier.weight" in tensors:
        tensors = _from_detr(tensors, model.design.queries)
    elif "conv1.weight" in tensors:
        tensors = {f"backbone.{name}": value for name, value in tensors.items()}
    own = model.state_dict()
    fitting = {
        name: value for name, value in tensors.items() if name in own and own[name].shape == value.shape
    }
    if any(
        name.startswith("backbone.") and value.dim() and name not in fitting for name, value in own.items()
    ):
        raise ModelError(f"{start} does not hold a {model.design.backbone}, which this design needs")
    model.load_state_dict(fitting, strict=False)
    return list(fitting)


def _from_detr(tensors: dict[str, Tensor], queries: int) -> dict[str, Tensor]:
    renamed = {}
    for name, value in tensors.items():
        for pattern, replacement in DETR_NAMES.items():
            name = re.sub(pattern, replacement, name)  # type: ignore[call-overload]
        renamed[name] = value
    for part in ("weight", "bias"):
        classes = tensors[f"class_labels_classifier.{part}"]
        renamed[f"head_class.{part}"] = torch.unsqueeze(classes[PERSON] - classes[NOTHING], 0)
    return renamed | {
        "head_input.weight": renamed["head_input.weight"].flatten(1),
        "head_queries.weight": renamed["head_queries.weight"][:queries],
    }
