"""Draws docs/images/spectrograms.png: hiss, echo and singing, before and after each model.

Usage: PYTHONPATH=Models/Training python Tests/Benchmarks/spectrograms.py
"""

import matplotlib.pyplot as plt
import numpy as np
from lull_training.audio import RATE, gain, read_mono, with_rms
from lull_training.singing import sing
from matplotlib import mlab
from rendering import MODELS, ROOT, render
from scipy.signal import fftconvolve

SECONDS, FULL_RATE, VOICE_RMS = 4, 48000, 0.05
REVERBERATION_SECONDS = 0.6


def cases():
    """Each is a title, a clip, its rate and the options that it needs."""
    random = np.random.default_rng(0)
    voice = with_rms(read_mono(ROOT / "Tests/Data/speech.wav")[: SECONDS * RATE], VOICE_RMS)
    wide = with_rms(read_mono(ROOT / "Tests/Data/speech.wav", FULL_RATE)[: SECONDS * FULL_RATE], VOICE_RMS)
    yield "Hiss", wide + random.normal(0, VOICE_RMS * gain(-15), len(wide)), FULL_RATE, []

    response = random.standard_normal(RATE) * 1000 ** (-np.arange(RATE) / RATE / REVERBERATION_SECONDS)
    response[0] = np.linalg.norm(response)
    echo = with_rms(fftconvolve(voice, response)[: len(voice)], VOICE_RMS)
    yield "Echo, at --dereverb 100", echo, RATE, ["--dereverb", "100"]

    song = with_rms(np.resize(sing(random, voice[RATE // 2 : 2 * RATE]), len(voice)), VOICE_RMS)
    yield "Singing", song + random.normal(0, VOICE_RMS * gain(-20), len(song)), RATE, []


def main():
    figure, rows = plt.subplots(3, 1 + len(MODELS), figsize=(11, 6), sharex=True, sharey="row", layout="constrained")
    for row, (title, clip, rate, options) in zip(rows, cases(), strict=True):
        results = {model: render([clip], "--model", model, *options, rate=rate)[0] for model in MODELS}
        for axes, (name, signal) in zip(row, ({title: clip} | results).items(), strict=True):
            size = rate * 32 // 1000
            power, hertz, _ = mlab.specgram(signal, size, rate, noverlap=size * 3 // 4)
            extent = (0, SECONDS, 0, hertz[-1] / 1000)
            levels = 10 * np.log10(power + 1e-20)
            axes.imshow(levels, "magma", aspect="auto", origin="lower", extent=extent, vmin=-110, vmax=-50)
            axes.set_title(name, fontsize=10)
        row[0].set(ylabel="kHz", ylim=(0, min(20, rate / 2000)))
    for axes in rows[-1]:
        axes.set_xlabel("seconds")
    figure.savefig(ROOT / "docs/images/spectrograms.png")


if __name__ == "__main__":
    main()
