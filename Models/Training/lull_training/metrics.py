"""Scores of a set of results against its clean recordings, each with a 95% confidence interval."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .audio import RATE, Signal

WHISPER = "openai/whisper-base"
WHISPER_SECONDS = 28
RESAMPLINGS = 2000


class Estimate(NamedTuple):
    mean: float
    margin: float


def estimate(totals: Sequence[float], counts: Sequence[int] | None = None) -> Estimate:
    """The ratio of two sums, and half the width of its bootstrap interval. NaN stands for a file without a score."""
    table = np.array([totals, counts or [1] * len(totals)], dtype=float)
    table = table[:, ~np.isnan(table[0])]
    if not table.size:
        return Estimate(np.nan, np.nan)
    sums = table[:, np.random.default_rng(0).integers(table.shape[1], size=(RESAMPLINGS, table.shape[1]))].sum(axis=2)
    low, high = np.percentile(sums[0] / sums[1], [2.5, 97.5])
    return Estimate(float(table[0].sum() / table[1].sum()), float(high - low) / 2)


def si_sdr(clean: Signal, result: Signal) -> float:
    reference, heard = clean.astype(float) - clean.mean(), result.astype(float) - result.mean()
    target = reference * (heard @ reference) / (reference @ reference + 1e-20)
    return float(10 * np.log10((target @ target + 1e-20) / (np.square(heard - target).sum() + 1e-20)))


# The scoring libraries take seconds to import, so each is loaded only when its score is asked for.
def wide_band_pesq(clean: Signal, result: Signal) -> float:
    import pesq

    try:
        return float(pesq.pesq(RATE, clean, result, "wb"))
    except (pesq.PesqError, ValueError):
        return np.nan


def stoi(clean: Signal, result: Signal) -> float:
    import pystoi

    return float(pystoi.stoi(clean, result, RATE))


def dnsmos(_clean: Signal, result: Signal) -> float:
    import speechmos.dnsmos

    return float(speechmos.dnsmos.run(np.clip(result, -1, 1), RATE)["ovrl_mos"])


FILE_METRICS: dict[str, Callable[[Signal, Signal], float]] = {
    "pesq": wide_band_pesq,
    "stoi": stoi,
    "si-sdr": si_sdr,
    "dnsmos": dnsmos,
}


class WordErrors:
    """The words that Whisper hears otherwise than in the clean recordings."""

    def __init__(self, clean: Sequence[Signal]) -> None:
        import torch
        from transformers import AutoModelForSpeechSeq2Seq, AutoProcessor

        torch.set_float32_matmul_precision("medium")  # nearly twice as fast on a CPU with BF16
        self._processor = AutoProcessor.from_pretrained(WHISPER)  # type: ignore[no-untyped-call,unused-ignore]
        self._model = AutoModelForSpeechSeq2Seq.from_pretrained(WHISPER)
        self._references = self._transcribe(clean)
        self.words = [len(reference.split()) for reference in self._references if reference]

    def count(self, results: Sequence[Signal]) -> NDArray[np.float64]:
        """The wrong words of each passage. Whisper can repeat a phrase without end, so at most all are wrong."""
        import jiwer

        pairs = [pair for pair in zip(self._references, self._transcribe(results), strict=True) if pair[0]]
        return np.array([min(jiwer.wer(*pair), 1) * words for pair, words in zip(pairs, self.words, strict=True)])

    def percent(self, counts: NDArray[np.float64]) -> Estimate:
        return estimate(list(100 * counts), self.words)

    def _transcribe(self, clips: Sequence[Signal]) -> list[str]:
        texts = []
        for passage in _passages(clips):
            features = self._processor(passage, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True)
            tokens = self._model.generate(**features, language="en", task="transcribe", max_length=200)
            text = self._processor.batch_decode(tokens, skip_special_tokens=True)[0]
            texts.append(self._processor.tokenizer.normalize(text).strip())
        return texts


def _passages(clips: Sequence[Signal]) -> Iterator[Signal]:
    """Long clips are split. Short ones are not joined, since Whisper then skips some of them whole."""
    longest = WHISPER_SECONDS * RATE
    return (clip[start : start + longest] for clip in clips for start in range(0, len(clip), longest))
