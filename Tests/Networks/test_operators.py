import numpy as np
import pytest
import torch

from Tests.Networks import small
from Tests.Networks.command import inspect, run
from Tests.Networks.Readings.espresso import Espresso
from Tests.Networks.Readings.offsets import Offsets
from Tests.Networks.Readings.onnx_json import OnnxJson
from Tests.Support.measures import snr_db


def assert_agreement(lull, graph, reading, shape, name="x"):
    x = np.random.default_rng(0).standard_normal(shape, np.float32)
    [expected] = reading({name: torch.from_numpy(x)}).values()
    [output] = run(lull, graph, graph.parent, {name: x}).values()
    assert output.shape == expected.shape
    assert snr_db(output, expected.numpy()) > 100
    return output


@pytest.mark.parametrize("seed", range(60))
def test_any_convolution_agrees_with_pytorch(lull, tmp_path, seed):
    """Some are larger than one tile, in positions and in taps."""
    random = np.random.default_rng(seed)
    axes, transposed, groups = seed % 3 + 1, seed % 2 == 1, int(random.integers(1, 4))
    taps, strides, dilations = (random.integers(1, most, axes).tolist() for most in (5, 4, 3))
    inputs, outputs = (int(random.choice([1, 2, 5, 80 // axes**2])) for _ in range(2))
    weight = [groups * inputs, outputs, *taps] if transposed else [groups * outputs, inputs, *taps]
    attributes = {"kernel_shape": taps, "strides": strides, "dilations": dilations, "group": groups}
    attributes["pads"] = random.integers(0, 4, 2 * axes).tolist()
    node = ("ConvTranspose" if transposed else "Conv", ["x", "w", "b"], "y", attributes)
    graph = small.write_json(tmp_path / "graph.json", small.onnx_graph([node], {"w": weight, "b": [groups * outputs]}))
    shape = (random.integers(1, 3), groups * inputs, *random.integers(7, [1500, 50, 14][axes - 1], axes))
    output = assert_agreement(lull, graph, OnnxJson(graph, seed), shape)

    if transposed:  # with every weight 1, each kept pairing adds 1 to an output
        trimmed = torch.ones(1, 1, *shape[2:]), torch.ones(1, 1, *taps)
        whole = getattr(torch, f"conv_transpose{axes}d")(*trimmed, stride=strides, dilation=dilations)[0, 0]
        kept = whole[tuple(slice(attributes["pads"][i], -attributes["pads"][axes + i] or None) for i in range(axes))]
        expected = int(kept.sum()) * shape[0] * groups * inputs * outputs
    else:
        expected = output.size * inputs * np.prod(taps)
    assert inspect(lull, graph, x=shape)["multiply_adds"] == expected


@pytest.mark.parametrize("operator", ["MaxPool", "AveragePool"])
def test_pools_with_overlap_and_a_remainder(lull, tmp_path, operator):
    node = (operator, ["x"], "y", {"kernel_shape": [3, 2], "strides": [2, 3]})
    graph = small.write_json(tmp_path / "graph.json", small.onnx_graph([node], {}))
    assert_agreement(lull, graph, OnnxJson(graph, 0), (2, 3, 10, 10))


def test_espresso_with_uneven_edges(lull, tmp_path):
    graph, _, _ = small.espresso(tmp_path)
    assert_agreement(lull, graph, Espresso(graph, 0), (9, 10))


def test_a_unet_of_another_depth(lull, tmp_path):
    graph, _, shape = small.offsets(tmp_path)
    assert_agreement(lull, graph, Offsets(graph, 0, ".onnx"), shape, "input")


@pytest.mark.parametrize("shape", [(1, 2, 4, 4), (1, 2, 6, 3)])
def test_mil_along_other_axes_and_at_another_size(lull, tmp_path, shape):
    def reading(inputs):
        weights, bias = torch.from_numpy(small.MIL_WEIGHTS).float(), torch.tensor([0.1875, -1])
        convolved = torch.conv2d(torch.nn.functional.pad(inputs["x"], (1, 1, 2, 0)), weights, bias)
        rows = (convolved.mean(1, keepdim=True) - convolved).flatten(2).mT
        return {"y": (rows.softmax(1).mT @ rows).repeat_interleave(2, dim=1)}

    assert_agreement(lull, small.mil(tmp_path)[0], reading, shape)
