"""Runs `lull model` as a user would."""

import json
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np


def model(lull, *words, status=0):
    result = subprocess.run([lull, "model", *map(str, words)], capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result


def inspect(lull, graph, **shapes):
    options = [f"--shape={name}={','.join(map(str, shape))}" for name, shape in shapes.items()]
    return json.loads(model(lull, "inspect", graph, "--json", *options).stdout)


def run_words(graph, folder, inputs):
    words = ["run", graph, "--out-dir", folder / "out", "--overwrite"]
    for number, (name, array) in enumerate(inputs.items()):
        np.save(folder / f"input{number}.npy", array)
        words += ["--input", f"{name}={folder / f'input{number}.npy'}"]
    return words


def read_outputs(folder):
    return {unquote(path.stem): np.load(path) for path in Path(folder, "out").iterdir()}


def run(lull, graph, folder, inputs, *options):
    model(lull, *run_words(graph, folder, inputs), *options)
    return read_outputs(folder)
