import json

import numpy as np
import pytest

from Tests.Networks.command import inspect, model, run, run_words
from Tests.Networks.published import AID, APPEARANCE, MITO, SMALL, VAE, VIDEO, make_case
from Tests.Support.measures import snr_db


def frames(*shape):
    return {"x0_yuv420": shape, "x1_yuv420": shape}


@pytest.mark.parametrize(
    ("name", "shapes", "output", "parameters", "multiply_adds"),
    [
        (AID, {}, [1, 1, 40], 1_784_578, 1_825_024),
        (AID, {"audio": (4, 16000)}, [1, 1, 16000], 1_784_578, 730_009_600),
        (VIDEO, {}, None, 2_326_348, None),
        (VIDEO, frames(1, 16, 16), [48, 32], 2_326_348, 18_272_256),
        (VIDEO, frames(816, 960), [1632, 1920], 2_326_348, 37_275_402_240),
        (VAE, {"z": (1, 4, 8, 8)}, [1, 3, 64, 64], 49_490_199, 19_380_438_016),
        (VAE, {}, [1, 3, 1024, 1024], 49_490_199, 5_235_196_297_216),
        (APPEARANCE, {"image": (1, 3, 4, 4)}, [1, 32, 16, 1, 1], 835_328, 7_826_432),
        (APPEARANCE, {"image": (1, 3, 256, 256)}, [1, 32, 16, 64, 64], 835_328, 32_057_065_472),
        (MITO, {"input": (1, 92, 92)}, [3, 4, 4], 1_927_907, 266_673_792),
        (MITO, {}, [3, 212, 212], 1_927_907, 8_221_791_872),
        (MITO, {"input": (1, 556, 556)}, [3, 468, 468], 1_927_907, 34_661_471_872),
        (MITO, {"input": (1, 1068, 1068)}, [3, 980, 980], 1_927_907, 142_653_986_432),
    ],
)
def test_counts(lull, shared, name, shapes, output, parameters, multiply_adds):
    facts = inspect(lull, shared / "graphs" / name, **shapes)
    assert (facts["parameters"], facts["multiply_adds"]) == (parameters, multiply_adds)
    assert facts["running_statistics"] == {VAE: 1792, APPEARANCE: 384, MITO: 2816}.get(name, 0)
    assert facts["outputs"][0]["shape"] == output
    assert facts["unknown_layers"] == []
    assert facts["engine"]["accepts"] == (name == AID)


def test_aid_8_streams(lull, shared):
    facts = inspect(lull, shared / "graphs" / AID)
    stream = facts["streaming"]
    assert (stream["hop"], stream["look_ahead"], stream["latency"]) == (40, 280, 359)
    assert stream["receptive_field"] == 80 + 40 * (3 * 2 * 255 + 1)
    assert (len(stream["states"]), sum(np.prod(state["shape"]) for state in stream["states"])) == (30, 395_680)
    assert (facts["operators"]["convolution"], facts["operators"]["transpose"]) == (51, 98)


def assert_agreement(outputs, expected):
    assert outputs.keys() == expected.keys()
    for name, wanted in expected.items():
        assert outputs[name].shape == wanted.shape
        assert wanted.std() > 0
        assert snr_db(outputs[name], wanted) > 80, name


@pytest.mark.parametrize(
    ("name", "size"),
    [
        (AID, SMALL[AID]),
        (AID, (4, 480)),
        (VAE, SMALL[VAE]),
        (APPEARANCE, SMALL[APPEARANCE]),
        (APPEARANCE, (2, 3, 12, 20)),
    ],
)
def test_it_agrees_with_pytorch(lull, shared, tmp_path, name, size):
    case = make_case(shared / "graphs" / name, tmp_path, size)
    assert_agreement(run(lull, case.graph, tmp_path, case.inputs), case.expected())


@pytest.mark.parametrize("file", ["in300_fp32.onnx", "in1068_fp16.onnx"])
def test_the_manifest_agrees_with_pytorch_for_whichever_file_is_there(lull, shared, tmp_path, file):
    case = make_case(shared / "graphs" / MITO, tmp_path, SMALL[MITO], file)
    assert_agreement(run(lull, case.graph, tmp_path, case.inputs), case.expected())


def test_the_video_network_agrees_with_pytorch(lull, shared, tmp_path):
    """One value that rounds the other way would cost more than 80 dB, so the planes are compared before that too."""
    case = make_case(shared / "graphs" / VIDEO, tmp_path, SMALL[VIDEO])
    for name, frame in run(lull, case.graph, tmp_path, case.inputs).items():
        difference = np.abs(frame - case.expected()[name])
        assert difference.max() <= 1
        assert difference.sum() <= 3

    graph = json.loads(case.graph.read_text())
    graph["layers"] = [layer for layer in graph["layers"] if "output_four_cc" not in layer]
    (folder := tmp_path / "planes").mkdir()
    case.graph.write_text(json.dumps(graph))
    case = make_case(case.graph, folder, SMALL[VIDEO])
    assert_agreement(run(lull, case.graph, folder, case.inputs), case.expected())


@pytest.mark.parametrize(
    ("name", "inputs"),
    [(AID, ["audio"]), (VIDEO, frames()), (VAE, ["z"]), (APPEARANCE, ["image"]), (MITO, ["input"])],
)
def test_random_weights_are_well_scaled(lull, shared, tmp_path, name, inputs):
    random = np.random.default_rng(0)
    shape, scale = ((24, 16), 255) if name == VIDEO else ((1, 4, 2, 2), 1) if name == VAE else (SMALL[name], 1)
    shape = (4, 800) if name == AID else shape
    words = run_words(shared / "graphs" / name, tmp_path, {key: scale * random.random(shape) for key in inputs})
    result = model(lull, *words, "--random-weights", 1)
    assert "only show shapes and cost" in result.stderr
    assert 0.01 < np.load(result.stdout.split(" [")[0]).std() / scale < 100
