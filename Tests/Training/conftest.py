import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile


@pytest.fixture(scope="session")
def data(root, tmp_path_factory):
    """Two speakers and two noises."""
    folder = tmp_path_factory.mktemp("data")
    speech, rate = soundfile.read(root / "Tests/Data/speech.wav")
    random = np.random.default_rng(0)
    for index, half in enumerate(np.array_split(speech, 2)):
        for kind, samples in (("speech", half), ("noise", 0.1 * random.standard_normal(3 * rate))):
            (folder / kind / f"group {index}").mkdir(parents=True)
            soundfile.write(folder / kind / f"group {index}" / "clip.wav", samples, rate)
    return folder


@pytest.fixture(scope="session")
def start_python(root):
    def start(*arguments):
        environment = os.environ | {"PYTHONPATH": str(root / "Models/Training"), "CUDA_VISIBLE_DEVICES": ""}
        command = [sys.executable, "-u", "-m", *map(str, arguments)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    return start
