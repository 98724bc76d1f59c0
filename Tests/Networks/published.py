"""The five published graphs, each with seeded weights, inputs and a PyTorch reading."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from .Readings.espresso import Espresso
from .Readings.mil import Mil
from .Readings.offsets import Offsets
from .Readings.onnx_json import OnnxJson

AID, VIDEO, VAE = "aid-8.espresso.net", "video-unet.espresso.net", "vae-decoder.mil"
APPEARANCE, MITO = "appearance-extractor.onnx.json", "mito-unet.offsets.json"
SMALL = {AID: (4, 40), VIDEO: (16, 16), VAE: (1, 4, 8, 8), APPEARANCE: (1, 3, 4, 4), MITO: (1, 92, 92)}
NATIVE = {AID: (4, 16000), VIDEO: (544, 960), VAE: (1, 4, 128, 128), APPEARANCE: (1, 3, 256, 256), MITO: (1, 300, 300)}


@dataclass
class Case:
    graph: Path
    inputs: dict
    reading: object

    def expected(self):
        outputs = self.reading({name: torch.from_numpy(array).float() for name, array in self.inputs.items()})
        return {name: tensor.numpy() for name, tensor in outputs.items()}


def _state_shapes(graph):
    leading = {"Conv_0": (4, 1), "Mul_1033": (1, 256), "ConvTranspose_1052": (256, 1)}
    slices = [layer for layer in json.loads(graph.read_text())["layers"] if layer["type"] == "slice"]
    lengths = {layer["top"].removesuffix("__out_state"): -layer["start"] for layer in slices}
    return {f"{name}__in_state": (*leading.get(name, (256,)), length) for name, length in lengths.items()}


def make_case(source, folder, size, mito_file="in300_fp32.onnx"):
    graph, random = Path(shutil.copyfile(source, folder / source.name)), np.random.default_rng(1)

    def noise(**shapes):
        return {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}

    if source.name == AID:
        return Case(graph, noise(audio=size, **_state_shapes(graph)), Espresso(graph, 2))
    if source.name == VIDEO:
        frames = {f"x{n}_yuv420": random.integers(256, size=(size[0] * 3 // 2, size[1]), dtype=np.uint8) for n in "01"}
        return Case(graph, frames, Espresso(graph, 2))
    if source.name == VAE:
        return Case(graph, noise(z=size), Mil(graph, 2))
    if source.name == APPEARANCE:
        return Case(graph, noise(image=size), OnnxJson(graph, 2, (-1, 32, 16, size[2] // 4, size[3] // 4)))
    return Case(graph, noise(input=size), Offsets(graph, 2, mito_file))
