import numpy as np
import pytest
from lull_training.audio import RATE
from lull_training.channels import gate
from lull_training.pauses import opens_on_held_note, remarks, with_pause

WORD, GAP = RATE // 4, RATE // 16


def words(count):
    return np.tile(np.r_[np.ones(WORD), np.zeros(GAP)], count).astype(np.float32)


def test_most_pauses_cut_no_word():
    random, voice = np.random.default_rng(0), words(16)
    whole = []
    for _ in range(200):
        paused = with_pause(random, voice, int(random.integers(2 * RATE)), RATE)
        kept = paused.reshape(16, -1)[:, :WORD].mean(1)
        assert 1 <= np.count_nonzero(kept == 0) <= 5
        whole.append(np.isin(kept, (0, 1)).all())
    assert 0.75 < np.mean(whole) < 0.95


@pytest.mark.parametrize("seed", range(5))
def test_a_pause_may_open_the_voice_or_outlast_it(seed):
    random = np.random.default_rng(seed)
    assert not with_pause(random, words(8), 0, RATE)[: RATE // 2].any()
    assert not with_pause(random, words(8), RATE, 9 * RATE)[-RATE:].any()


@pytest.mark.parametrize("seed", range(10))
def test_remarks_open_with_a_pause_and_leave_a_few_words_between_long_ones(seed):
    is_heard = remarks(np.random.default_rng(seed), words(96)).reshape(96, -1).any(1)
    assert not is_heard[0] and is_heard[-2:].any()
    assert np.count_nonzero(is_heard[1:] > is_heard[:-1]) >= 4
    assert is_heard.mean() < 0.5


@pytest.mark.parametrize("seed", range(10))
def test_a_gate_opens_with_a_word_and_closes_after_it(seed):
    sound = np.pad(words(1), RATE)
    gains = gate(np.random.default_rng(seed), sound, 0)
    assert not gains[: RATE - RATE // 30].any() and not gains[-RATE // 4 :].any()
    assert gains[RATE + RATE // 30 : RATE + WORD + RATE // 50] == pytest.approx(1)


def test_a_held_note_is_told_from_words_and_from_silence():
    note = np.sin(np.arange(2 * RATE, dtype=np.float32) * (2 * np.pi * 110 / RATE))
    assert opens_on_held_note(note)
    assert not opens_on_held_note(note * words(8)[: len(note)])
    assert not opens_on_held_note(0 * note)
