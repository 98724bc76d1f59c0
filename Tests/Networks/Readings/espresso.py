import json
import struct

import numpy as np
import torch
from torch.nn import functional

from .common import evaluate, seeded

AXES = {0: -1, 1: -2, 2: -3}


def pack_blobs(blobs):
    table = b"".join(struct.pack("<QQ", number, array.nbytes) for number, array in blobs.items())
    return struct.pack("<Q", len(blobs)) + table + b"".join(array.tobytes() for array in blobs.values())


def split_frame(frame):
    height = len(frame) * 2 // 3
    return frame[None, :height], torch.stack([frame[height:, 0::2], frame[height:, 1::2]])


def pack_frame(luma, chroma):
    return torch.cat([luma[0], chroma.permute(1, 2, 0).flatten(1)]).round()


class Espresso:
    """Writes seeded weights beside the graph, and runs it."""

    def __init__(self, path, seed, norm_width=256):
        graph = json.loads(path.read_text())
        self._random, self._blobs, self._norm_width = np.random.default_rng(seed), {}, norm_width
        self._steps = [
            (self._function(layer), layer["bottom"].split(","), layer["top"].split(",")) for layer in graph["layers"]
        ]
        read = {name for _, inputs, _ in self._steps for name in inputs}
        self._outputs = [name for *_, written in self._steps for name in written if name not in read]
        (path.parent / graph["storage"]).write_bytes(pack_blobs(self._blobs))

    def __call__(self, inputs):
        return evaluate(self._steps, inputs, self._outputs)

    def _blob(self, number, shape, role, kind=np.float32, scale=1, shift=0):
        self._blobs[number] = (scale * seeded(self._random, shape, role) + shift).astype(kind)
        return torch.from_numpy(self._blobs[number].astype(np.float32))

    def _convolution(self, layer):
        transposed, groups = layer["type"] == "deconvolution", layer["n_groups"]
        first, second = (layer["K"], layer["C"]) if transposed else (layer["C"], layer["K"])
        half = layer.get("blob_weights_f16", layer["weights"].get("W_f32_compressed_f16"))
        number, kind = (layer["blob_weights"], np.float32) if half is None else (half, np.float16)
        # The six planes of a frame are clamped at the end, which would hide errors unless they start near grey.
        scale, shift = (0.1, 0.3) if layer["C"] == 6 else (1, 0)
        weight = self._blob(number, (first, second // groups, layer["Ny"], layer["Nx"]), "weight", kind, scale)
        bias = (
            self._blob(layer["blob_biases"], layer["C"], "offset", scale=scale, shift=shift)
            if layer["has_biases"]
            else None
        )
        assert (layer["pad_t"], layer["pad_l"]) == (layer["pad_b"], layer["pad_r"])
        options = {
            "stride": (layer.get("stride_y", 1), layer.get("stride_x", 1)),
            "padding": (layer["pad_t"], layer["pad_l"]),
            "dilation": (1, layer.get("dilation_x", 1)),
            "groups": groups,
        }

        def convolve(x):
            y = (functional.conv_transpose2d if transposed else functional.conv2d)(x, weight, bias, **options)
            return y.relu_() if layer["fused_relu"] else y

        return convolve

    def _function(self, layer):
        kind, alpha, beta = layer["type"], layer.get("alpha"), layer.get("beta")
        if kind in ("convolution", "deconvolution"):
            return self._convolution(layer)
        if kind == "instancenorm_1d":
            gain = self._blob(layer["weights"]["wGamma"], self._norm_width, "gain")
            offset = self._blob(layer["weights"]["wBeta"], self._norm_width, "offset")
            return lambda x: functional.layer_norm(x, gain.shape, gain, offset, layer["eps"])
        if kind == "plane_rw":
            return split_frame if "input_four_cc" in layer else pack_frame
        if kind == "transpose":
            assert (layer["axis_w"], layer["axis_h"], layer["axis_k"]) == (1, 0, 2)
        sides = [layer.get(f"pad_{side}") for side in "lrtb"]
        inner_axes = [slice(None)] * layer.get("axis", 0)
        shuffle = torch.pixel_shuffle if layer.get("reverse") else torch.pixel_unshuffle
        return {
            ("activation", 2): lambda x: functional.leaky_relu(x, alpha),
            ("activation", 3): torch.sigmoid,
            ("activation", 14): lambda x: x.clamp(alpha, beta),
            ("elementwise", 0): torch.add,
            ("elementwise", 1): torch.mul,
            ("elementwise", 2): lambda x: x + alpha,
            ("elementwise", 3): lambda x: x * alpha,
            ("elementwise", 119): lambda x: x.clamp(alpha, beta),
            ("transpose", None): lambda x: x.mT,
            ("expand_dims", None): lambda x: x.unsqueeze(layer["nd_axis"] - 1),
            ("squeeze", None): lambda x: x.squeeze(layer["nd_axis"] - 1),
            ("concat", None): lambda *parts: torch.cat(parts, -3),
            ("general_concat", None): lambda *parts: torch.cat(parts, AXES[layer["axis"]]),
            ("slice", None): lambda x: x[(..., slice(layer["start"], layer["end"] or None), *inner_axes)],
            ("crop", None): lambda x: x[..., layer["t"] : -layer["b"] or None, layer["l"] : -layer["r"] or None],
            ("general_padding", None): lambda x: functional.pad(x, sides, "replicate") if any(sides) else x,
            ("space_to_depth", None): lambda x: shuffle(x, layer["block_size"]),
        }[kind, layer.get("mode", layer.get("operation"))]
