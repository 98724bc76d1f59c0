import numpy as np
import pytest

from Tests.Networks import small
from Tests.Networks.command import model, run_words


def refusal(lull, graph, inputs, *options):
    result = model(lull, *run_words(graph, graph.parent, inputs), *options, status=1)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert not (graph.parent / "out").exists()
    return result.stderr


def prepare(kind, folder):
    graph, weights, shape = small.FORMATS[kind](folder)
    return graph, weights, {"input" if kind == "offsets" else "x": np.ones(shape)}


@pytest.mark.parametrize(
    ("kind", "old", "new", "expected"),
    [
        ("espresso", '"layers": [', '"layers": [,', "line 1, column"),
        ("espresso", '"bottom": "deep"', '"bottom": "cut"', "layer 'c': it reads 'cut' before that is written"),
        ("espresso", '"bottom": "deep"', '"bottom": "typo"', "its input 'typo' is not given"),
        ("espresso", '"top": "p"', '"top": "c"', "'c' is defined twice"),
        ("espresso", '"K": 4', '"K": 6', "layer 'c': it needs 6 channels"),
        ("espresso", '"C": 4', '"C": 400000000', "layer 'c': the shape [400000000,2,3,3] holds more than the limit"),
        ("espresso", '"blob_weights": 3', '"blob_weights": 9', "it has no blob 9"),
        ("espresso", '"w.bin"', '"../w.bin"', "leaves the model's folder"),
        ("espresso", '"w.bin"', '"/w.bin"', "leaves the model's folder"),
        ("espresso", '"w.bin"', r'"a\\..\\..\\w.bin"', "leaves the model's folder"),
        ("mil", "program", "poem", "neither JSON nor a MIL program"),
        ("mil", "x = m, y", "x = m y", "line 10: expected ')', but found 'y'"),
        ("mil", '"y")];\n} -> (y);\n}', '"y', "line 15: a string does not end"),
        ("mil", "x = m, y", "x = s, y", "line 10, 'd': its input 's' is written later"),
        ("mil", "x = m, y", "x = typo, y", "line 10, 'd': its input 'typo' is missing"),
        ("mil", "-> (y)", "-> (typo)", "output 'typo'"),
        ("mil", "[1, 2, 16]> r", "[1, 2, 17]> r", "layer 'r': it declares the shape [1,2,17], but gives [1,2,16]"),
        ("mil", "[0x1.8p-3, ", "[", "line 6, 'b': its 1 values do not fill"),
        ("mil", "[0, -1, 1]", "[0, 1, 1]", "layer 't': it needs an order"),
        ("mil", "(64)", "(6400)", "tensor 'w': 64 bytes at offset 6400 lie outside the file"),
        ("mil", "(64)", "(8)", "tensor 'w': no blob starts at offset 8"),
        ("mil", "weights/", "weights/../../", "line 5, 'w': the weights path"),
        ("mil", "softmax", "erf", "layer 's' of type 'erf' cannot be run"),
        ("onnx-json", '["n", "r"]', '["n", "y"]', "layer 'y': it reads 'y' before that is written"),
        ("onnx-json", '["n", "r"]', '["n", "typo"]', "layer 'y': its input 'typo' is missing"),
        ("onnx-json", '["n", "r"]', '["n", "c"]', "layer 'y': it needs shapes that agree"),
        ("onnx-json", '"key b"', '"key typo"', "tensor 'b': 'key typo' is missing"),
        ("onnx-json", '"key b"', '"key gain"', "tensor 'b': the graph gives it the shape [4]"),
        ("onnx-json", '"strides": [1, 1]', '"strides": [1, 0]', "layer 'c': its strides"),
        ("onnx-json", '"schema_version": 1', '"schema_version": 2', "'schema_version' must be 1"),
        ("offsets", '"offset": 3,', '"offset": 30000,', "tensor 'upconv0.c.weight': 32 bytes at offset 30000"),
        ("offsets", '"offset": 3,', '"offset": -1,', "tensor 'upconv0.c.weight': 'offset' must be"),
        ("offsets", '"nbytes": 32', '"nbytes": 30', "tensor 'upconv0.c.weight': 'nbytes' does not fit"),
        ("offsets", "bottleneck.bn2.bias", "typo", "'bottleneck.bn2.bias' is missing"),
        ("offsets", '"small_in20', '"../small_in20', "leaves the model's folder"),
    ],
)
def test_a_fault_in_the_graph_is_named(lull, tmp_path, kind, old, new, expected):
    graph, _, inputs = prepare(kind, tmp_path)
    assert old in graph.read_text()
    graph.write_text(graph.read_text().replace(old, new, 1))
    message = refusal(lull, graph, inputs)
    assert expected in message
    assert str(tmp_path) in message


@pytest.mark.parametrize("kind", small.FORMATS)
@pytest.mark.parametrize("part", ["graph", "weights"])
def test_a_file_cut_short_anywhere_is_named(lull, tmp_path, kind, part):
    graph, weights, inputs = prepare(kind, tmp_path)
    path = graph if part == "graph" else weights
    content = path.read_bytes()
    for length in [0, len(content) - 2, *np.random.default_rng(0).integers(len(content) - 2, size=10)]:
        path.write_bytes(content[:length])
        assert str(path) in refusal(lull, graph, inputs)


@pytest.mark.parametrize("kind", small.FORMATS)
def test_a_link_out_of_the_folder_is_followed_only_when_named(lull, tmp_path, kind):
    (tmp_path / "model").mkdir()
    graph, weights, inputs = prepare(kind, tmp_path / "model")
    weights.symlink_to(weights.rename(tmp_path / "outside"))
    assert "leaves the model's folder" in refusal(lull, graph, inputs)
    model(lull, *run_words(graph, tmp_path, inputs), "--weights", weights)


def test_a_manifest_is_not_applied_to_a_file_of_another_name(lull, tmp_path):
    graph, weights, inputs = prepare("offsets", tmp_path)
    assert "lists no file of this name" in refusal(
        lull, graph, inputs, "--weights", weights.rename(tmp_path / "a.onnx")
    )


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.ones((1, 3, 4, 4)), "layer 'c': it needs 2 channels, but is given [1,3,4,4]"),
        (np.ones((1, 2, 0, 4)), "input0.npy: the shape [1,2,0,4] holds nothing"),
        (np.full((1, 2, 4, 4), np.nan), "input0.npy: it holds a value that is not finite"),
        (np.ones((1, 2, 4, 4), np.complex64), "input0.npy: its numbers are of type 'c8'"),
        (np.array([{}]), "input0.npy: its .npy header"),
        (np.ones([1] * 7), "limit of 6 axes"),
    ],
)
def test_a_wrong_array_is_named(lull, tmp_path, array, expected):
    assert expected in refusal(lull, small.onnx_json(tmp_path)[0], {"x": array})


def test_part_of_a_hop_is_refused(lull, root):
    result = model(lull, "inspect", root / "Resources/Models/aid-8/lull.json", "--shape", "4,50", status=1)
    assert "multiple of the hop, 40" in result.stderr


@pytest.mark.parametrize(
    ("taps", "stride", "outputs", "expected"),
    [(1, 16384, 1, "limit of 536870912 values"), (1, 5000, 12, "the limit is 8192 MiB"), (4000, 4000, 1, "operations")],
)
def test_a_size_past_a_limit_is_refused_before_any_work(lull, tmp_path, taps, stride, outputs, expected):
    grow = ("ConvTranspose", ["x", "w"], "large", {"kernel_shape": [1, 1], "strides": [stride] * 2})
    pools = [("MaxPool", ["large"], f"y{n}", {"kernel_shape": [taps] * 2}) for n in range(outputs)]
    graph = small.onnx_graph([grow, *pools], {"w": [1, 1, 1, 1]}) | {"outputs": [pool[2] for pool in pools]}
    path = small.write_json(tmp_path / "graph.json", graph)
    assert expected in refusal(lull, path, {"x": np.ones((1, 1, 4, 4))}, "--random-weights", 0)


@pytest.mark.parametrize(
    "text", [" " * (16 << 20) + "{}", "[" * 1_000_000, "program(" + "(" * 1_000_000, "{}", "[]"], ids=len
)
def test_files_that_are_no_graph(lull, tmp_path, text):
    (tmp_path / "file").write_text(text)
    assert str(tmp_path / "file") in model(lull, "inspect", tmp_path / "file", status=1).stderr


def test_utf_16_with_half_of_a_pair_is_refused(lull, tmp_path):
    graph, _, inputs = prepare("onnx-json", tmp_path)
    graph.write_bytes(graph.read_text().replace('"name": "c"', '"name": "\ud83cc"').encode("utf-16", "surrogatepass"))
    assert "is not valid UTF-16" in refusal(lull, graph, inputs)
