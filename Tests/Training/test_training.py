import csv
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
import torch
from lull_training.audio import InputError
from lull_training.cluster import Cluster
from lull_training.corpus import Pool, Source
from lull_training.mixer import MIXTURE_RMS, Mixer, _unburied
from lull_training.singing import sing
from lull_training.start import starting_model
from lull_training.tcn.initial import initial_model
from lull_training.tcn.network import Network
from lull_training.trainer import Plan, Trainer


def mixer_for(data, seed):
    pools = [Pool.load([Source(data / kind)]) for kind in ("speech", "noise")]
    return Mixer(*pools, [], np.random.default_rng(seed))


def arguments_for(data, out):
    folders = ["--speech", data / "speech", "--noise", data / "noise", "2", "--out", out]
    return ["lull_training.train", *folders, "--batch-seconds", "1", "--validation-segments", "1"]


def history_of(folder):
    with (folder / "history.tsv").open() as table:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(table, delimiter="\t")]


@torch.no_grad()
def unseen_loss(trainer, network, data):
    """Of many examples, since a few hard ones can hold most of it."""
    batches = (torch.from_numpy(mixer_for(data, seed).batch(32, 32000)) for seed in (1, 2, 3))
    return sum(trainer._evaluate(network, batch).total.item() for batch in batches)


def test_the_loss_falls_and_fixed_weights_stay(data, tmp_path):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    network = Network(*initial_model())
    trainer = Trainer(network, Plan(tmp_path, "model", 60, 0.008, 4, 60, 1), Cluster())
    before = unseen_loss(trainer, network, data)
    mixer = mixer_for(data, 0)
    for _ in range(50):
        trainer._step(mixer)
    assert unseen_loss(trainer, network, data) < 0.85 * before

    untrained = initial_model()[1]
    assert torch.equal(network.weights().encoder[:, 3], untrained.encoder[:, 3])
    assert not network.weights().decoder[-40:].any()
    assert [i for i, block in enumerate(network.blocks) if not block.vectors[2:4].any()] == [8, 9, 16, 17]


def test_a_band_networks_loss_falls(data, tmp_path):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    network = starting_model(None, "bands", {}, {"channels": 16, "hidden": 8})
    trainer = Trainer(network, Plan(tmp_path, "model", 60, 0.008, 4, 60, 1), Cluster())
    before = unseen_loss(trainer, network, data)
    mixer = mixer_for(data, 0)
    for _ in range(40):
        trainer._step(mixer)
    assert unseen_loss(trainer, network, data) < 0.9 * before


def test_a_song_holds_its_vowels(data):
    speech = Pool.load([Source(data / "speech")]).cut(np.random.default_rng(0), 24000)
    song = sing(np.random.default_rng(0), speech)
    assert np.isfinite(song).all() and len(song) > 1.5 * len(speech)


def test_a_killed_run_resumes_and_its_model_runs(root, lull, data, start_python, tmp_path):
    arguments = [
        *arguments_for(data, tmp_path),
        "--start",
        root / "Tests/Data/Bands/small.json",
        "--save-minutes",
        "0.01",
    ]
    with start_python(*arguments, "--minutes", "60") as first:
        saves = (line for line in first.stdout if "validation loss" in line)
        next(saves), next(saves)
        first.kill()
    reached = history_of(tmp_path)[-1]["minutes"]

    second = start_python(*arguments, "--minutes", reached + 0.05)
    output = second.communicate()[0]
    assert second.returncode == 0, output
    assert "resuming after" in output
    minutes = [point["minutes"] for point in history_of(tmp_path)]
    assert minutes == sorted(set(minutes)) and reached in minutes[1:-1]
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")
    sample = root / "Resources/sample.wav"
    subprocess.run([lull, sample, "-o", tmp_path / "out.wav", "--model", tmp_path / "model.json"], check=True)


@pytest.mark.parametrize("model", ["live", pytest.param("aid-8", marks=pytest.mark.slow)])
def test_two_processes_train_together(data, start_python, tmp_path, model):
    launch = ["torch.distributed.run", "--nproc-per-node", "2", "--rdzv-backend", "c10d", "--rdzv-endpoint"]
    launch += ["127.0.0.1:0", "--local-addr", "127.0.0.1", "-m", "--"]
    start = ["--start", model]
    job = start_python(*launch, *arguments_for(data, tmp_path), *start, "--minutes", "1e-9")
    output = job.communicate()[0]
    assert job.returncode == 0, output
    progress = torch.load(tmp_path / "checkpoint.pt")["progress"]
    assert (progress["steps"], progress["audio_seconds"]) == (1, 2)


def test_unusable_files_are_named_and_skipped(data, tmp_path, capsys):
    shutil.copy(data / "speech/group 0/clip.wav", tmp_path / "GOOD.WAV")
    (tmp_path / "broken.wav").write_text("not audio")
    (tmp_path / "notes.txt").write_text("not audio")
    soundfile.write(tmp_path / "silent.flac", np.zeros(1000), 16000)
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 44100)
    assert len(Pool.load([Source(tmp_path)]).groups) == 1
    messages = capsys.readouterr().err
    assert "broken.wav: cannot be read" in messages
    assert "silent.flac: is silent" in messages and "empty.wav: is silent" in messages
    assert "notes.txt" not in messages


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(InputError, match="holds no audio files"):
        Pool.load([Source(tmp_path)])


def test_validation_holds_out_whole_speakers(data):
    pool = Pool.load([Source(data / "speech")])
    kept, held_out = pool.split()
    assert sorted(map(id, kept.groups + held_out.groups)) == sorted(map(id, pool.groups))
    assert kept.groups and held_out.groups


def test_mixtures_are_finite_levelled_and_seeded(data):
    batch = mixer_for(data, 3).batch(150, 8000)
    assert np.isfinite(batch).all()
    assert np.median(np.sqrt(np.square(batch[0]).mean(axis=1))) == pytest.approx(MIXTURE_RMS, rel=1e-3)
    assert np.array_equal(batch[:, :5], mixer_for(data, 3).batch(5, 8000))


def test_a_recordings_own_hiss_leaves_the_target_only_where_noise_buries_it():
    random = np.random.default_rng(0)
    voice = random.standard_normal(64000, np.float32) * np.repeat(np.float32([1, 0.01, 0.01, 1]), 16000)
    noise = random.standard_normal(64000, np.float32)
    kept = _unburied(voice, 0.3 * noise)
    assert kept[:17000] == pytest.approx(1) and kept[47000:] == pytest.approx(1)
    assert kept[20000:44000] == pytest.approx(0)
    assert _unburied(voice, 0.01 * noise) == pytest.approx(1)
