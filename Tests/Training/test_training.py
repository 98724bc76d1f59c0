import csv
import random
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
import soxr
import torch
from lull_training.audio import FULL_RATE, InputError, read_mono, rms
from lull_training.cluster import Cluster
from lull_training.corpus import Group, Pool, Source
from lull_training.floors import without_floor
from lull_training.mixer import MIXTURE_RMS, Mixer, unburied
from lull_training.singing import scream, sing
from lull_training.start import card_path, read_model, starting_model
from lull_training.tcn.initial import initial_model
from lull_training.tcn.network import Network
from lull_training.trainer import Plan, Trainer
from lull_training.upper.mixer import UpperMixer
from lull_training.upper.widening import is_full_band, widened

from Tests.Support.measures import snr_db


def mixer_for(data, seed, rate=16000):
    pools = [Pool.load([Source(data / kind)], rate) for kind in ("speech", "noise")]
    return (UpperMixer if rate == FULL_RATE else Mixer)(*pools, [], np.random.default_rng(seed))


def arguments_for(data, out):
    folders = ["--speech", data / "speech", "--noise", data / "noise", "2", "--out", out]
    return ["lull_training.train", *folders, "--batch-seconds", "1", "--validation-segments", "1"]


def history_of(folder):
    with (folder / "history.tsv").open() as table:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(table, delimiter="\t")]


@torch.no_grad()
def unseen_loss(trainer, network, data):
    """Of the voice in plain noise. A few of the mixer's hardest examples would hold most of a loss, and hardly fall."""
    chance, length = np.random.default_rng(1), 2 * network.rate
    pools = (Pool.load([Source(data / kind)], network.rate) for kind in ("speech", "noise"))
    voice, noise = (MIXTURE_RMS * np.stack([pool.cut(chance, length) for _ in range(8)]) for pool in pools)
    examples = np.stack([voice + 0.3 * noise, voice, voice, np.ones_like(voice)])
    return trainer._evaluate(network, torch.from_numpy(examples)).total.item()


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
    network = starting_model(None, None, {}, {"channels": 16, "hidden": 8})
    trainer = Trainer(network, Plan(tmp_path, "model", 60, 0.008, 4, 60, 1), Cluster())
    before = unseen_loss(trainer, network, data)
    mixer = mixer_for(data, 0)
    for _ in range(100):  # After fewer, the result hangs on which examples the mixer happens to draw.
        trainer._step(mixer)
    assert unseen_loss(trainer, network, data) < 0.6 * before


def test_the_upper_networks_loss_falls_and_the_lower_ones_stay(data, tmp_path):
    torch.manual_seed(0)
    random.seed(0)
    torch.set_num_threads(1)
    network = starting_model(None, "upper", {}, {})
    trainer = Trainer(network, Plan(tmp_path, "model", 60, 0.008, 2, 60, 1), Cluster())
    before = unseen_loss(trainer, network.eval(), data)
    mixer = mixer_for(data, 0, FULL_RATE)
    network.train()
    for _ in range(30):
        trainer._step(mixer)
    assert unseen_loss(trainer, network.eval(), data) < 0.6 * before
    assert torch.equal(network._lowers[0].encoder.own["first"], read_model(card_path("studio")).encoder.own["first"])


def test_a_narrow_recording_is_given_a_top_that_follows_its_words(root):
    speech = np.pad(read_mono(root / "Tests/Data/speech.wav")[:48000], (0, 16000))
    wide = widened(np.random.default_rng(0), speech)
    assert is_full_band(wide) and not is_full_band(soxr.resample(speech, 16000, FULL_RATE))
    assert snr_db(soxr.resample(wide, FULL_RATE, 8000), soxr.resample(speech, 16000, 8000)) > 40
    assert rms(wide[-24000:-4800]) < 1e-3 * rms(wide)


def test_a_recording_loses_its_floor_and_keeps_its_voice(root):
    voice = np.pad(read_mono(root / "Tests/Data/speech.wav")[:48000], (0, 16000))
    voice /= rms(voice)
    hiss = 0.01 * np.random.default_rng(0).standard_normal(len(voice), np.float32)
    result = without_floor(voice + hiss)
    assert rms(result[-12000:]) < 0.1 * rms(hiss) and snr_db(result, voice) > 38


def test_a_scream_is_far_above_speech(data):
    speech = Pool.load([Source(data / "speech")]).cut(np.random.default_rng(0), 24000)
    for seed in range(5):
        power = np.abs(np.fft.rfft(scream(np.random.default_rng(seed), speech), 48000)) ** 2
        assert power[: 3 * 250].sum() < 0.05 * power.sum()


def test_what_only_ffmpeg_reads_has_its_channels_averaged(tmp_path):
    tone = ["-f", "lavfi", "-i", "aevalsrc=0.5*sin(2000*t)|0.5*sin(2000*t):s=16000:d=1"]
    subprocess.run(["ffmpeg", "-v", "error", *tone, tmp_path / "pair.m4a"], check=True)
    assert rms(read_mono(tmp_path / "pair.m4a")[:16000]) == pytest.approx(0.5 / 2**0.5, rel=0.05)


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
    assert np.median(np.sqrt(np.square(batch[0] * batch[3]).mean(axis=1))) == pytest.approx(MIXTURE_RMS, rel=1e-3)
    assert np.array_equal(batch[:, :5], mixer_for(data, 3).batch(5, 8000))


def test_a_held_note_starts_after_its_example_more_often_than_pauses_alone_would_have_it():
    note = Pool([Group(np.int16(2000 * np.sin(np.arange(160000) * (2 * np.pi / 80))), 1)])
    mixer = Mixer(note, note, [], np.random.default_rng(0))
    starts_late = [rms(mixer._voice(48000, None, 0, is_listening=False)[0, 400:1200]) < 0.05 for _ in range(200)]
    assert 0.35 < np.mean(starts_late) < 0.6  # pauses give 0.22


def test_a_recordings_own_hiss_leaves_the_target_only_where_noise_buries_it():
    chance = np.random.default_rng(0)
    voice = chance.standard_normal(64000, np.float32) * np.repeat(np.float32([1, 0.01, 0.01, 1]), 16000)
    noise = chance.standard_normal(64000, np.float32)
    kept = unburied(voice, 0.3 * noise)
    assert kept[:17000] == pytest.approx(1) and kept[47000:] == pytest.approx(1)
    assert kept[20000:44000] == pytest.approx(0)
    assert unburied(voice, 0.01 * noise) == pytest.approx(1)
