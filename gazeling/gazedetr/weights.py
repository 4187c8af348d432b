"""Model files: safetensors with the design in its header. Nothing is unpickled."""

import json
from dataclasses import asdict
from importlib import resources
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from gazeling.errors import ModelError
from gazeling.gazedetr.design import Design
from gazeling.gazedetr.model import GazeDetr
from gazeling.network import LARGEST_MODEL_BYTES
from gazeling.output.files import write_together

DESIGN_KEY = "gazeling.gazedetr.1"  # a later layout gets the next number
SHIPPED = Path(str(resources.files("gazeling_models"))) / "gazedetr.safetensors"


def read_tensors(path: Path) -> tuple[dict[str, Tensor], Design | None]:
    """The design is None in a file that is not ours."""
    try:
        if path.stat().st_size > LARGEST_MODEL_BYTES:
            raise ModelError(f"{path} is over 1 GB, the limit for a model")
        with safetensors.safe_open(path, "pt") as file:
            text = (file.metadata() or {}).get(DESIGN_KEY)
        return safetensors.torch.load_file(path), Design(**json.loads(text)) if text else None
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror or error}") from error
    except safetensors.SafetensorError as error:
        raise ModelError(f"{path} is not a safetensors file") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"{path} states a design that this version lacks: {error}") from error


def load(path: Path) -> GazeDetr:
    tensors, design = read_tensors(path)
    if not design:
        raise ModelError(f"{path} is not a GazeDETR model; `gazeling train gazedetr` makes one")
    with torch.device("meta"):  # spares the memory and time of weights that would be thrown away
        model = GazeDetr(design)
    try:
        model.load_state_dict(tensors, assign=True)
    except RuntimeError as error:
        raise ModelError(f"{path} does not hold the weights that its design needs") from error
    return model.float().eval()


def save(model: GazeDetr, path: Path, force: bool) -> None:
    tensors = {name: value.cpu().contiguous() for name, value in model.state_dict().items()}
    packed = safetensors.torch.save(tensors, {DESIGN_KEY: json.dumps(asdict(model.design))})
    write_together({path: lambda file: file.write(packed)}, force)
