"""From a trained network to the 8-bit ONNX file that annotation runs."""

import logging
import math
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from gazeling.network import INPUTS  # also turns ONNX Runtime's telemetry off before it is imported
from gazeling.output.files import write_together
from gazeling.training.checkpoint import Run
from gazeling.training.loop import Draw, draw_batch

CALIBRATION_PICTURES = 512
LARGEST_EXACT_LAYER = 100_000  # weights


def export(
    network: torch.nn.Module, job: str, draw: Draw, run: Run, force: bool, any_size: bool = False
) -> None:
    """With `any_size`, the pictures may have any height and width that divide by 32."""
    from onnxruntime import quantization

    *inputs, _ = draw_batch(draw, np.random.default_rng(run.seed), CALIBRATION_PICTURES)
    names = INPUTS[: len(inputs)]
    batches = zip(*(torch.split(values, 64) for values in inputs), strict=True)

    class Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> dict[str, object] | None:
            batch = next(batches, None)
            return None if batch is None else dict(zip(names, map(np.asarray, batch), strict=True))

    sides = {axis: 32 * torch.export.Dim(name) for axis, name in ((1, "rows"), (2, "columns")) if any_size}
    logging.disable(logging.WARNING)  # both libraries give advice that is not for the user
    try:
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
            torch.onnx.export(
                network.to(memory_format=torch.contiguous_format),
                tuple(values[:2] for values in inputs),
                full,
                input_names=names,
                output_names=[job],
                dynamic_shapes=({0: "batch"} | sides,) * len(inputs),
                opset_version=18,
                external_data=False,
                verbose=False,
            )
            quantization.quantize_static(
                full,
                small,
                Samples(),
                quant_format=quantization.QuantFormat.QOperator,
                op_types_to_quantize=["Conv", "Relu", "Reshape", "Gemm", "MaxPool", "Add", "Resize"],
                nodes_to_exclude=_last_layers(onnx.load(full)),
                activation_type=quantization.QuantType.QUInt8,
                per_channel=True,
                reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
            )
            model = onnx.load(small)
    finally:
        logging.disable(logging.NOTSET)
    # The exporter's notes hold stack traces, with the paths of whoever trained.
    graph = model.graph
    parts: tuple[Any, ...] = (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    )
    for part in parts:
        part.ClearField("metadata_props")
    packed = model.SerializeToString()
    write_together({run.out: lambda file: file.write(packed)}, force)


def _last_layers(model: onnx.ModelProto) -> list[str]:
    """The small dense layers and all that follows them. They cost little, and stay exact."""
    sizes = {weights.name: math.prod(weights.dims) for weights in model.graph.initializer}
    names, exact = [], set[str]()
    for node in model.graph.node:
        dense = node.op_type in ("Gemm", "MatMul")
        if exact & set(node.input) or (dense and sizes.get(node.input[1], 0) <= LARGEST_EXACT_LAYER):
            names.append(node.name)
            exact.update(node.output)
    return names
