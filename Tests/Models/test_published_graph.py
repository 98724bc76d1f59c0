import json
import subprocess

import numpy as np
import soundfile


def test_the_published_graph_loads_unchanged(root, lull, shared, tmp_path):
    """It differs from the reference graph in its names, its empty padding layers and its PReLU slopes."""
    reference = root / "Tests/Data/Reference"
    published = shared / "graphs/aid-8.espresso.net"
    slopes = iter(layer["alpha"] for layer in json.loads(published.read_text())["layers"] if layer.get("mode") == 2)
    twin = json.loads((reference / "reference.espresso.net").read_text())
    for layer in twin["layers"]:
        if layer.get("mode") == 2:
            layer["alpha"] = next(slopes)
    (tmp_path / "twin.net").write_text(json.dumps(twin))

    outputs = []
    for graph in (published, tmp_path / "twin.net", reference / "reference.espresso.net"):
        card = json.loads((reference / "reference.json").read_text())
        card |= {"graph": str(graph), "weights": str(reference / "reference.espresso.weights")}
        (tmp_path / "card.json").write_text(json.dumps(card))
        options = ["--model", tmp_path / "card.json", "--overwrite"]
        subprocess.run([lull, reference / "input.wav", "-o", tmp_path / "out.wav", *options], check=True)
        outputs.append(soundfile.read(tmp_path / "out.wav")[0])
    assert np.array_equal(outputs[0], outputs[1])
    assert not np.array_equal(outputs[0], outputs[2])
