import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from Tests.Networks import small
from Tests.Networks.command import inspect, model, read_outputs, run, run_words

HOSTILE = [
    'a"];x[label="b',
    "\\N &amp; <b>",
    "../../up",
    "/abs",
    "\x1b[2J\n\x9b",
    "é🎤",
    "CON",
    "con",
    "-f",
    "..",
    "a=b",
]


def input_name(kind):
    return "input" if kind == "offsets" else "x"


def passing_on(folder, names):
    nodes = [("Relu", ["x"], name, {}) for name in names]
    return small.write_json(folder / "graph.json", small.onnx_graph(nodes, {}) | {"outputs": names})


def test_a_card_gives_the_latency_that_the_engine_has(lull, root):
    facts = inspect(lull, root / "Resources/Models/aid-8/lull.json")
    assert facts["engine"] == {"accepts": True, "reason": None}
    assert (facts["streaming"]["latency"], facts["streaming"]["sample_rate"]) == (479, 16000)
    text = model(lull, "inspect", root / "Resources/Models/aid-8/lull.json").stdout
    assert "479 samples, 29.9 ms" in text
    assert "1,784,578" in text


def test_it_names_the_layer_that_stops_the_engine(lull, root, tmp_path):
    graph = json.loads((root / "Resources/Models/aid-8/lull.espresso.net").read_text())
    changed = next(layer for layer in graph["layers"] if layer.get("mode") == 3)
    changed["mode"] = 0
    facts = inspect(lull, small.write_json(tmp_path / "changed.net", graph))
    assert not facts["engine"]["accepts"]
    assert changed["name"] in facts["engine"]["reason"]
    assert facts["streaming"]["latency"] == 359


def test_states_carry_a_stream_from_one_run_to_the_next(lull, root, tmp_path):
    card = root / "Resources/Models/aid-8/lull.json"
    facts = inspect(lull, card)
    [source], [result] = ([tensor["name"] for tensor in facts[side]] for side in ("inputs", "outputs"))
    audio = np.random.default_rng(0).standard_normal((4, 1200), np.float32)
    whole = run(lull, card, tmp_path, {source: audio})[result]
    first = run(lull, card, tmp_path, {source: audio[:, :400]})
    states = {state["input"]: first[state["output"]] for state in facts["streaming"]["states"]}
    second = run(lull, card, tmp_path, {source: audio[:, 400:]} | states)
    assert whole.std() > 0
    np.testing.assert_allclose(np.concatenate([first[result], second[result]], -1), whole, atol=1e-3 * whole.std())


def test_unknown_layers_are_listed_and_a_shape_file_bridges_them(lull, tmp_path):
    (folder := tmp_path / "small.mlmodelc").mkdir()
    graph = json.loads(small.espresso(folder)[0].read_text())
    graph["layers"][1]["type"] = "mystery"
    graph["layers"][3]["pad_pad_mode"] = 7
    small.write_json(folder / "model.espresso.net", graph)
    assert inspect(lull, folder, x=(6, 4))["outputs"] == [{"name": "y", "shape": None}]

    stated = {"x": (1, 6, 4), "deep": (4, 2, 2), "c": (4, 2, 2), "p": (4, 3, 4), "y": (7, 2, 2)}
    shapes = {
        name: dict(zip("khw", shape, strict=True), n=1, _rank=2 if name == "x" else 3) for name, shape in stated.items()
    }
    small.write_json(folder / "model.espresso.shape", {"layer_shapes": shapes})
    facts = inspect(lull, folder)
    assert [layer["name"] for layer in facts["unknown_layers"]] == ["deep", "p"]
    assert facts["outputs"] == [{"name": "y", "shape": [6, 2, 2]}]
    assert facts["shape_file"] == {"compared": 2, "differing": ["y"]}
    assert "'pad_pad_mode' 7" in model(lull, "inspect", folder).stdout
    assert (
        "'deep' of type 'mystery'" in model(lull, *run_words(folder, tmp_path, {"x": np.ones((6, 4))}), status=1).stderr
    )


@pytest.mark.parametrize("kind", small.FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(lull, tmp_path, kind, encoding):
    graph, _, _ = small.FORMATS[kind](tmp_path)
    expected = inspect(lull, graph)
    graph.write_text("\n " + graph.read_text().replace(", ", ",\n\t"), encoding, newline="\r\n")
    assert inspect(lull, graph) == expected
    assert expected["format"] == kind


@pytest.mark.parametrize("kind", small.FORMATS)
def test_weights_from_elsewhere_and_from_a_seed(lull, tmp_path, kind):
    graph, weights, shape = small.FORMATS[kind](tmp_path)
    inputs = {input_name(kind): np.random.default_rng(0).standard_normal(shape)}
    [expected] = run(lull, graph, tmp_path, inputs).values()
    (tmp_path / "elsewhere").mkdir()
    moved = shutil.move(weights, tmp_path / "elsewhere")
    assert "--weights" in model(lull, *run_words(graph, tmp_path, inputs), status=1).stderr
    assert np.array_equal(*run(lull, graph, tmp_path, inputs, "--weights", moved).values(), expected)

    first, again, other = (run(lull, graph, tmp_path, inputs, "--random-weights", s).popitem()[1] for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8", "u1", "i1", ">i2", "<u2", "<i4", "<i8", "?"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_as_numpy_saves_them(lull, tmp_path, kind, order):
    array = np.arange(24).reshape(2, 1, 3, 4).astype(kind, order=order)
    assert np.array_equal(run(lull, passing_on(tmp_path, ["y"]), tmp_path, {"x": array})["y"], array)


@pytest.mark.parametrize("shape", [(), (5,)])
def test_scalars_and_vectors(lull, tmp_path, shape):
    assert run(lull, passing_on(tmp_path, ["y"]), tmp_path, {"x": np.ones(shape)})["y"].shape == shape


def test_names_stay_text(lull, tmp_path):
    graph = passing_on(tmp_path, HOSTILE)
    assert [output["name"] for output in inspect(lull, graph)["outputs"]] == HOSTILE
    for style in ([], ["--json"], ["--dot"]):
        assert model(lull, "inspect", graph, *style).stdout.replace("\n", "").isprintable()

    dot = model(lull, "inspect", graph, "--dot").stdout
    drawing = ElementTree.fromstring(
        subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    )
    assert len(drawing.findall(".//*[@class='node']")) == len(HOSTILE) + 1
    assert {name for name in HOSTILE if name.isprintable()} <= {text.text for text in drawing.findall(".//{*}text")}

    (folder := tmp_path / "a/b").mkdir(parents=True)
    printed = model(lull, *run_words(graph, folder, {"x": np.ones(2)})).stdout
    assert printed.replace("\n", "").isprintable()
    assert set(read_outputs(folder)) == set(HOSTILE)
    assert {path.parent for path in tmp_path.rglob("*.npy")} == {folder, folder / "out"}


def test_names_that_would_share_a_file_do_not(lull, tmp_path):
    names = ["y", "Y", "z" * 300, "z" * 301, ""]
    assert len({name.lower() for name in run(lull, passing_on(tmp_path, names), tmp_path, {"x": np.ones(2)})}) == 5


def test_nothing_is_overwritten_unasked_and_an_input_never(lull, tmp_path):
    graph = passing_on(tmp_path, ["first", "y"])
    np.save(tmp_path / "y.npy", -np.ones(2))
    np.save(tmp_path / "x.npy", np.ones(2))
    words = "run", graph, "--out-dir", tmp_path, "--input"
    assert "--overwrite" in model(lull, *words, tmp_path / "x.npy", status=1).stderr
    assert "one of the inputs" in model(lull, *words, tmp_path / "y.npy", "--overwrite", status=1).stderr
    assert np.load(tmp_path / "y.npy").tolist() == [-1, -1]
    assert {path.name for path in tmp_path.iterdir()} == {"graph.json", "x.npy", "y.npy"}


@pytest.mark.parametrize(
    "words",
    [
        "",
        "draw GRAPH",
        "inspect",
        "inspect GRAPH GRAPH",
        "inspect GRAPH --json --dot",
        "inspect GRAPH --shape",
        "inspect GRAPH --shape x=0,4",
        "inspect GRAPH --shape x=six",
        "inspect GRAPH --shape nobody=6,4",
        "inspect GRAPH --shape x=6,4 --shape x=6,4",
        "inspect GRAPH --overwrite",
        "run GRAPH",
        "run GRAPH --out-dir out --random-weights -1",
        "run GRAPH --out-dir out --random-weights 1 --weights w",
    ],
)
def test_wrong_usage(lull, tmp_path, words):
    graph = passing_on(tmp_path, ["y"])
    result = model(lull, *(graph if word == "GRAPH" else word for word in words.split()), status=2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
