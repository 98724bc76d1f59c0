import sys
from unittest.mock import Mock

import numpy as np
import pytest
from lull_training.audio import RATE
from lull_training.metrics import WHISPER_SECONDS, WordErrors, _passages, estimate, si_sdr


def test_si_sdr_ignores_gain():
    clean, noise = np.random.default_rng(0).standard_normal((2, 100000)).astype(np.float32)
    assert si_sdr(clean, 3 * (clean + 0.1 * noise)) == pytest.approx(20, abs=0.1)


def test_the_interval_is_that_of_a_mean():
    score = estimate([*np.random.default_rng(0).normal(5, 1, 400), np.nan])
    assert score.mean == pytest.approx(5, abs=0.1)
    assert score.margin == pytest.approx(1.96 / 20, rel=0.1)
    assert estimate([10, 50], [1, 9]).mean == 6


def test_word_errors_are_counted_over_the_passages_that_hold_words(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", Mock())
    monkeypatch.setattr(WordErrors, "_transcribe", lambda _self, texts: texts)
    errors = WordErrors(["one two three four five six", "", "seven eight"])
    wrong = errors.count(["one too three five six", "hiss", "seven eight nine"])
    assert wrong == pytest.approx([2, 1])
    assert errors.percent(wrong).mean == pytest.approx(100 * 3 / 8)
    assert errors.count(["one two three four five six", "", "seven " * 50]) == pytest.approx([0, 2])


def test_passages_hold_every_sample_in_order_and_fit_whisper():
    random = np.random.default_rng(0)
    clips = [random.random(length, np.float32) for length in random.integers(1, 40 * RATE, 12)]
    passages = list(_passages(clips))
    assert all(0 < len(passage) <= WHISPER_SECONDS * RATE for passage in passages)
    assert np.array_equal(np.concatenate(passages), np.concatenate(clips))


def test_lull_and_other_results_are_scored_on_the_same_pairs(lull, data, start_python, tmp_path):
    folders = ["--speech", data / "speech", "--noise", data / "noise", "--out", tmp_path]
    mixing = start_python("lull_training.mixtures", *folders, "--count", "2", "--snr", "5", "5")
    assert (mixing.communicate()[0], mixing.returncode) == ("", 0)

    options = ["--lull", lull, "--results", tmp_path / "clean", "--metrics", "si-sdr", "pesq", "stoi"]
    scoring = start_python("lull_training.score", tmp_path, *options, "--", "--reduction", "40")
    output = scoring.communicate()[0]
    assert scoring.returncode == 0, output
    rows = [line.split("\t")[1:] for line in output.splitlines()[-3:]]
    noisy, cleaned, perfect = np.array([[float(cell.split()[0]) for cell in row] for row in rows])
    assert noisy[0] == pytest.approx(5, abs=0.2)
    assert (noisy < cleaned).all() and (cleaned < perfect).all()
    assert perfect[1:] == pytest.approx([4.64, 1], abs=0.01)
