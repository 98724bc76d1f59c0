"""The trainer's network, its exported files and the engine are one model."""

import subprocess

import pytest
import soundfile
import torch
from lull_training.audio import InputError
from lull_training.export import export_model
from lull_training.initial import initial_model
from lull_training.network import MASK_STRIDE, Network
from lull_training.restore import read_model

from Tests.Support.measures import snr_db

CARDS = ["Resources/Models/aid-8/lull.json", "Tests/Data/Reference/reference.json"]


@pytest.fixture
def recording(root):
    return root / "Tests/Data/Reference/input.wav"


@pytest.mark.parametrize("card", [*CARDS, None])
def test_the_engine_gives_the_trainers_samples(root, lull, recording, tmp_path, card):
    torch.manual_seed(0)
    trained = Network(*(read_model(root / card) if card else initial_model()))
    exported = export_model(trained.card, trained.weights(), tmp_path, "my room é")
    options = ["--model", exported, "--reduction", "60", "--precision", "float"]
    subprocess.run([lull, recording, "-o", tmp_path / "out.wav", *options], check=True)

    audio = torch.tensor(soundfile.read(recording, dtype="float32")[0])[None]
    with torch.no_grad():
        rounded = Network(*read_model(exported))(audio)[0].numpy()
        assert snr_db(trained(audio)[0].numpy(), rounded) > 45
    assert snr_db(soundfile.read(tmp_path / "out.wav")[0], rounded) > 80


@pytest.mark.parametrize("card", CARDS)
def test_exporting_a_restored_model_changes_no_weight(root, tmp_path, card):
    export_model(*read_model(root / card), tmp_path, "copy")
    assert (tmp_path / "copy.espresso.weights").read_bytes() == (root / card).with_suffix(
        ".espresso.weights"
    ).read_bytes()


def test_masks_at_quarter_rate_are_the_full_graphs(root):
    torch.manual_seed(0)
    network = Network(*read_model(root / CARDS[0]))
    encoded = torch.rand(2, 601, 256)
    with torch.no_grad():
        assert snr_db(network._masks(encoded, MASK_STRIDE), network._masks(encoded, 1)[:, ::MASK_STRIDE]) > 90


def test_a_file_that_is_no_model_is_named(root, tmp_path):
    with pytest.raises(InputError, match=r"absent\.json: No such file"):
        read_model(tmp_path / "absent.json")
    with pytest.raises(InputError, match=r"pyproject\.toml: not a model"):
        read_model(root / "pyproject.toml")
