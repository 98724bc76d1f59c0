"""Writes Resources/sample.wav and Tests/Data/speech.wav: text to speech, and noise made from random numbers.

Needs piper-tts, huggingface_hub, numpy, scipy, soundfile and soxr. The voice was trained on LJ Speech, which is in the
public domain.
"""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperVoice
from scipy.signal import lfilter

ROOT = Path(__file__).resolve().parent.parent
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE_RATE = 22050
SAMPLE_RATE = 48000
SPEECH_RMS = 0.05

Signal = NDArray[np.float64]


def speak(voice: PiperVoice, text: str) -> Signal:
    pause = np.zeros(VOICE_RATE // 4)
    sentences = [np.concatenate([pause, chunk.audio_float_array]) for chunk in voice.synthesize(text)]
    speech: Signal = np.concatenate([*sentences, pause])
    return speech * float(SPEECH_RMS / speech.std())


def room_noise(length: int) -> Signal:
    """A fan, mains hum and hiss."""
    random = np.random.default_rng(0)
    fan = lfilter([1], [1, -0.97], random.standard_normal(length))
    seconds = np.arange(length) / SAMPLE_RATE
    hum = sum(np.sin(2 * np.pi * 50 * harmonic * seconds) / harmonic for harmonic in (1, 2, 3, 5))
    noise: Signal = fan / fan.std() + 0.5 * hum + 0.25 * random.standard_normal(length)
    return noise / float(noise.std())


def main() -> None:
    hf_hub_download("rhasspy/piper-voices", VOICE + ".json")
    voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", VOICE))

    text = "Tall pines sway past the station. Please take six paper cups. Some people talk softly, so listen closely."
    soundfile.write(ROOT / "Tests/Data/speech.wav", speak(voice, text), VOICE_RATE, "PCM_16")

    speech = soxr.resample(
        speak(voice, "This is Lull. It keeps the voice, and drops the noise."), VOICE_RATE, SAMPLE_RATE
    )
    noisy = speech + room_noise(len(speech)) * SPEECH_RMS * 10 ** (-8 / 20)
    soundfile.write(ROOT / "Resources/sample.wav", 1.5 * noisy, SAMPLE_RATE, "PCM_16")


if __name__ == "__main__":
    main()
