"""The trainer's network, its exported files and the engine are one model."""

import random
import shutil
import subprocess

import pytest
import soundfile
import torch
from lull_training.audio import InputError
from lull_training.bands import network as bands
from lull_training.bands.weights import Card, Sizes, initial_tensors
from lull_training.files import read_card
from lull_training.start import card_path, read_model, starting_model
from lull_training.tcn import restore
from lull_training.tcn.export import export_model
from lull_training.tcn.network import MASK_STRIDE

from Tests.Support.measures import snr_db

CARDS = ["Resources/Models/aid-8/lull.json", "Tests/Data/Reference/reference.json"]


@pytest.fixture
def recording(root):
    return root / "Tests/Data/Reference/input.wav"


@pytest.mark.parametrize("card", [*CARDS, None])
def test_the_engine_gives_the_trainers_samples(root, lull, recording, tmp_path, card):
    torch.manual_seed(0)
    trained = starting_model(card and root / card, None, {}, {})
    exported = trained.export(tmp_path, "my room é")
    options = ["--model", exported, "--reduction", "60", "--precision", "float"]
    subprocess.run([lull, recording, "-o", tmp_path / "out.wav", *options], check=True)

    audio = torch.tensor(soundfile.read(recording, dtype="float32")[0])[None]
    with torch.no_grad():
        rounded = read_model(exported)(audio)[0].numpy()
        assert snr_db(trained(audio)[0].numpy(), rounded) > 45
    assert snr_db(soundfile.read(tmp_path / "out.wav")[0], rounded) > 80


@pytest.mark.parametrize("card", CARDS)
def test_exporting_a_restored_model_changes_no_weight(root, tmp_path, card):
    export_model(*restore.read_model(root / card, read_card(root / card)), tmp_path, "copy")
    assert (tmp_path / "copy.espresso.weights").read_bytes() == (root / card).with_suffix(
        ".espresso.weights"
    ).read_bytes()


def random_band_network(seed):
    chance = random.Random(seed)
    torch.manual_seed(seed)
    hop = chance.randrange(48, 257)
    card = Card(hop, hop + chance.randint(1, hop), tuple(chance.sample(["bands", "time", "whole"] * 2, 5)))
    sizes = Sizes(16 << seed % 3, *(8 * chance.randint(1, 5) for _ in range(3)), 4 * chance.randint(1, 3))
    tensors = initial_tensors(card, sizes)
    return bands.Network(card, {name: each + 0.05 * torch.randn(each.shape) for name, each in tensors.items()})


@pytest.mark.parametrize("source", ["studio", "live", 0, 1, 2])
def test_the_engine_gives_the_band_trainers_samples(lull, recording, tmp_path, source):
    network = read_model(card_path(source)) if isinstance(source, str) else random_band_network(source)
    exported = network.export(tmp_path, "model")
    audio = torch.tensor(soundfile.read(recording, dtype="float32", frames=32000)[0])[None]
    soundfile.write(tmp_path / "in.wav", audio[0].numpy(), 16000, "FLOAT")
    with torch.no_grad():
        expected = read_model(exported)(audio).numpy()
    for dereverb, samples in zip(("0", "100"), expected, strict=True):
        options = ["--model", exported, "--reduction", "60", "--dereverb", dereverb, "--overwrite"]
        subprocess.run([lull, tmp_path / "in.wav", "-o", tmp_path / "out.wav", *options], check=True)
        assert snr_db(soundfile.read(tmp_path / "out.wav")[0], samples) > 70


def test_a_grown_band_network_starts_with_the_same_output(root, recording):
    card = root / "Tests/Data/Bands/small.json"
    audio = torch.tensor(soundfile.read(recording, dtype="float32", frames=8000)[0])[None]
    with torch.no_grad():
        grown = starting_model(card, None, {}, {"channels": 24, "hidden": 16})(audio)
        assert snr_db(grown.numpy(), read_model(card)(audio).numpy()) > 60


def test_a_card_is_read_as_editors_save_it(root, tmp_path):
    shutil.copytree(root / "Tests/Data/Tiny", tmp_path, dirs_exist_ok=True)
    expected = read_model(tmp_path / "tiny.json").description()
    text = "// my room\r\n" + (tmp_path / "tiny.json").read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "tiny.json").write_text(text, encoding)
        assert read_model(tmp_path / "tiny.json").description() == expected


def test_masks_at_quarter_rate_are_the_full_graphs(root):
    torch.manual_seed(0)
    network = read_model(root / CARDS[0])
    encoded = torch.rand(2, 601, 256)
    with torch.no_grad():
        assert snr_db(network._masks(encoded, MASK_STRIDE), network._masks(encoded, 1)[:, ::MASK_STRIDE]) > 90


def test_a_file_that_is_no_model_is_named(root, tmp_path):
    with pytest.raises(InputError, match=r"absent\.json: No such file"):
        read_model(tmp_path / "absent.json")
    with pytest.raises(InputError, match=r"pyproject\.toml: not a model"):
        read_model(root / "pyproject.toml")
