"""A small graph of each format, with its weights, for tests that need no published file and as the fuzzer's seeds."""

import json
import sys
from pathlib import Path

import numpy as np

from .Readings.espresso import Espresso
from .Readings.mil import pack_records
from .Readings.offsets import Offsets
from .Readings.onnx_json import OnnxJson

MIL = """program(1.0)
[buildInfo = dict<tensor<string, []>, tensor<string, []>>({{"maker", "a ] test"}})]
{
func main<ios16>(tensor<fp32, [1, 2, 4, 4]> x) {
tensor<fp32, [2, 2, 3, 3]> w = const()[name = tensor<string, []>("w"), val = tensor<fp32, [2, 2, 3, 3]>(BLOBFILE(path = tensor<string, []>("@model_path/weights/weight.bin"), offset = tensor<uint64, []>(64)))];
tensor<fp32, [2]> b = const()[name = tensor<string, []>("b"), val = tensor<fp32, [2]>([0x1.8p-3, -0x1p+0])];
tensor<int32, [4]> p = const()[name = tensor<string, []>("p"), val = tensor<int32, [4]>([2, 0, 1, 1])];
tensor<fp32, [1, 2, 4, 4]> c = conv(bias = b, pad = p, pad_type = string("custom"), weight = w, x = x)[name = string("c")];
tensor<fp32, [1, 1, 4, 4]> m = reduce_mean(axes = tensor<int32, [1]>([1]), keep_dims = bool(true), x = c)[name = string("m")];
tensor<fp32, [1, 2, 4, 4]> d = sub(x = m, y = c)[name = string("d")];
tensor<fp32, [1, 2, 16]> r = reshape(shape = tensor<int32, [3]>([1, -1, 16]), x = d)[name = string("r")];
tensor<fp32, [1, 16, 2]> t = transpose(perm = tensor<int32, [3]>([0, -1, 1]), x = r)[name = string("t")];
tensor<fp32, [1, 16, 2]> s = softmax(axis = int32(1), x = t)[name = string("s")];
tensor<fp32, [1, 2, 2]> q = matmul(transpose_x = bool(true), x = s, y = t)[name = string("q")];
tensor<fp32, [1, 4, 2]> y = upsample_nearest_neighbor(scale_factor_height = int32(2), x = q)[name = string("y")];
} -> (y);
}
"""  # noqa: E501
MIL_WEIGHTS = np.random.default_rng(0).standard_normal((2, 2, 3, 3)).astype(np.float16)


def write_json(path, content):
    path.write_text(json.dumps(content))
    return path


def espresso(folder):
    def layer(kind, bottom, top, **fields):
        return {"type": kind, "name": top, "bottom": bottom, "top": top, "weights": {}} | fields

    kernel = {"K": 4, "C": 4, "n_groups": 2, "Nx": 3, "Ny": 3, "has_biases": 1, "fused_relu": 0}
    kernel |= {f"pad_{side}": 1 for side in "tblr"}
    layers = [
        layer("plane_rw", "x", "luma,chroma", input_four_cc="420YpCbCr8BiPlanarVideoRange"),
        layer("space_to_depth", "luma", "deep", block_size=2, reverse=0),
        layer("convolution", "deep", "c", blob_weights=3, blob_biases=1, **kernel),
        layer("general_padding", "c", "p", pad_fill_mode=1, pad_t=1, pad_b=0, pad_l=2, pad_r=0),
        layer("deconvolution", "p", "d", blob_weights_f16=7, blob_biases=5, **kernel),
        layer("crop", "d", "cut", t=0, b=1, l=1, r=1),
        layer("concat", "cut,chroma", "y"),
    ]
    path = write_json(folder / "small.espresso.net", {"format_version": 200, "storage": "w.bin", "layers": layers})
    Espresso(path, 0)
    return path, folder / "w.bin", (6, 4)


def mil(folder):
    (folder / "weights").mkdir()
    (folder / "weights/weight.bin").write_bytes(pack_records({64: MIL_WEIGHTS}))
    (folder / "small.mil").write_text(MIL)
    return folder / "small.mil", folder / "weights/weight.bin", (1, 2, 4, 4)


def onnx_graph(nodes, shapes):
    """`nodes` are (operator, inputs, output, attributes)."""
    return {
        "schema_version": 1,
        "inputs": [nodes[0][1][0]],
        "outputs": [nodes[-1][2]],
        "initializers": {name: {"__tensor__": f"key {name}", "shape": shape} for name, shape in shapes.items()},
        "nodes": [{"name": top, "op": op, "inputs": x, "outputs": [top], "attrs": a} for op, x, top, a in nodes],
    }


def onnx_json(folder):
    kernel = {"kernel_shape": [3, 3], "pads": [1] * 4, "strides": [1, 1], "dilations": [1, 1], "group": 1}
    nodes = [
        ("Conv", ["x", "w", "b"], "c", kernel),
        ("AveragePool", ["c"], "p", {"kernel_shape": [2, 2], "strides": [2, 2]}),
        ("Reshape", ["p", "sizes"], "r", {}),
        ("BatchNormalization", ["r", "gain", "offset", "mean", "variance"], "n", {"epsilon": 1e-5}),
        ("Add", ["n", "r"], "y", {}),
    ]
    shapes = {"w": [4, 2, 3, 3], "b": [4], "sizes": [5], "gain": [2], "offset": [2], "mean": [2], "variance": [2]}
    path = write_json(folder / "small.onnx.json", onnx_graph(nodes, shapes))
    OnnxJson(path, 0, (0, 2, -1, 2, 2))
    return path, folder / "weights.safetensors", (1, 2, 4, 4)


def offsets(folder):
    shapes = {"upconv0.c.weight": [2, 2, 2, 2], "upconv0.c.bias": [2]}
    shapes |= {"final_conv.c.weight": [1, 2, 1, 1], "final_conv.c.bias": [1]}
    for block, inputs in (("encoder0", 1), ("bottleneck", 2), ("decoder0", 4)):
        for n in "12":
            shapes |= {
                f"{block}.conv{n}.c.weight": [2, inputs if n == "1" else 2, 3, 3],
                f"{block}.conv{n}.c.bias": [2],
            }
            shapes |= {f"{block}.bn{n}.{part}": [2] for part in ("weight", "bias", "running_mean", "running_var")}
    tensors, offset = {}, 3
    for name, shape in shapes.items():
        tensors[name] = {"offset": offset, "nbytes": 2 * int(np.prod(shape)), "dtype": "float16", "shape": shape}
        offset += tensors[name]["nbytes"] + 1
    path = write_json(folder / "small.offsets.json", {"small_in20.onnx": tensors})
    Offsets(path, 0, ".onnx")
    return path, folder / "small_in20.onnx", (1, 20, 20)


FORMATS = {"espresso": espresso, "mil": mil, "onnx-json": onnx_json, "offsets": offsets}


def write_seeds(folder):
    """In the layout that Tests/Networks/NetworkFuzzer.cpp reads."""
    tiny = Path(__file__).parent.parent / "Data/Tiny/tiny.espresso"
    files = {"stream": (Path(f"{tiny}.net"), Path(f"{tiny}.weights"), (2, 16))}
    for name, make in FORMATS.items():
        (folder / "files" / name).mkdir(parents=True)
        files[name] = make(folder / "files" / name)
    for name, (graph, weights, shape) in files.items():
        (folder / name).write_bytes(bytes(shape).rjust(5, b"\0") + graph.read_bytes() + b"\0" + weights.read_bytes())
    np.save(folder / "array.npy", np.ones((2, 3), ">f8", order="F"))


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
