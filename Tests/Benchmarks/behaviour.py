"""Measures what a model does to pauses, first words, rooms and singing in held-out recordings, for docs/scores.md.

Usage: PYTHONPATH=Models/Training python Tests/Benchmarks/behaviour.py --help
"""

import argparse
from itertools import cycle
from pathlib import Path

import numpy as np
from lull_training.audio import RATE, find_recordings, gain, group_recordings, read_mono, rms, with_rms
from lull_training.metrics import wide_band_pesq
from lull_training.rooms import DIRECT_SECONDS
from rendering import MODELS, render
from scipy.signal import fftconvolve

VOICE_RMS = 0.05
TALK, PAUSE = 3 * RATE, 3 * RATE
# The first half second of a pause is left out, since the voice's own tail is in it.
MEASURED = slice(TALK + RATE // 2, TALK + PAUSE - RATE // 10)
WAIT, WORD, OPENING = 10 * RATE, RATE // 2, slice(RATE // 20)
CLIPS_OF_A_KIND, TALKERS = 3, 8
LEAST_CLEANED_KINDS = 8
SUDDEN_KINDS = ("keyboard_typing", "mouse_click", "crackling_fire", "dog", "door_wood_creaks", "glass_breaking")


def fall_db(before, after):
    return 20 * np.log10((rms(before) + 1e-12) / (rms(after) + 1e-12))


def windows(signal, seconds):
    size = int(seconds * RATE)
    return signal[: len(signal) // size * size].reshape(-1, size)


def is_steady(noise):
    loud, quiet = np.percentile(windows(noise, 0.1).std(1), [90, 10])
    return loud < gain(4) * quiet


def read_noises(folder):
    chosen = [(kind, path) for kind, paths in group_recordings(folder).items() for path in paths[:CLIPS_OF_A_KIND]]
    return [(kind, np.trim_zeros(read_mono(path))) for kind, path in chosen]


def around_a_pause(talk, noise):
    voice = np.concatenate([talk, np.zeros(PAUSE), talk])
    return voice + with_rms(np.resize(noise, len(voice)), VOICE_RMS * gain(-10))


def falls_in_pause(clips, options):
    results = render(clips, *options)
    return np.array([fall_db(a[MEASURED], b[MEASURED]) for a, b in zip(clips, results, strict=True)])


def pauses(talks, noises, options):
    clips = [around_a_pause(talk, noise) for (_, noise), talk in zip(noises, cycle(talks))]
    kinds = np.array([kind for kind, _ in noises])
    groups = {"all": np.full(len(clips), True), "steady": np.array([is_steady(clip[MEASURED]) for clip in clips])}
    for more in ([], ["--reduction", "60"]):
        falls = falls_in_pause(clips, [*options, *more])
        cells = [f"{name} ({rows.sum()}) {np.median(falls[rows]):.1f}" for name, rows in groups.items() if rows.any()]
        print(" ".join(["median fall in a pause", *more]) + ", dB:", ", ".join(cells))
        if not more:
            least = sorted((np.median(falls[kinds == kind]), kind) for kind in set(kinds))[:LEAST_CLEANED_KINDS]
            print("kinds that fall least, dB:", ", ".join(f"{kind} {fall:.1f}" for fall, kind in least))


def sudden_noises(talks, noises, options):
    """One clip can fall by 10 dB beside one talker and by 30 beside the next, so each is heard with several."""
    talkers = talks[:: max(1, len(talks) // TALKERS)][:TALKERS]
    for name in SUDDEN_KINDS:
        if clips := [around_a_pause(talk, noise) for kind, noise in noises if kind == name for talk in talkers]:
            falls = falls_in_pause(clips, options)
            print(f"{name} in {len(clips)} pauses falls, dB: median {np.median(falls):.1f}, least {falls.min():.1f}")


def opens_on_consonant(word):
    """A hiss or a burst changes faster than a vowel does. A smack of the lips has no vowel after it."""
    opening, after = word[OPENING], word[OPENING.stop : 3 * OPENING.stop]
    is_clear = rms(opening) > VOICE_RMS * gain(-15) and rms(after) > VOICE_RMS * gain(-6)
    return is_clear and rms(np.diff(opening)) > rms(opening) / 2


def first_word(speech):
    """Half a second from the first clear consonant that breaks a pause, if there is one."""
    frame, pause_frames = RATE // 200, 30
    is_heard = windows(speech[:-WORD], frame / RATE).std(1) > VOICE_RMS * gain(-22)
    starts = [
        at for at in np.flatnonzero(is_heard) if at >= pause_frames and not is_heard[at - pause_frames : at].any()
    ]
    return next(filter(opens_on_consonant, (speech[at * frame :][:WORD] for at in starts)), None)


def first_words(speech, noises, options):
    words = [word for clip in speech if (word := first_word(with_rms(clip, VOICE_RMS))) is not None]
    steady = [noise for _, noise in noises if is_steady(noise)]
    steady = [with_rms(np.resize(noise, WAIT + WORD), VOICE_RMS * gain(-20)) for noise in steady]
    for name, silence in (("noise", 0), ("silence", WAIT)):
        pairs = zip(words, cycle(steady))
        clips = [np.pad(word, (WAIT, 0)) + np.pad(noise[silence:], (silence, 0)) for word, noise in pairs]
        pairs = zip(words, render(clips, *options), strict=True)
        losses = [max(fall_db(word[OPENING], result[WAIT:][OPENING]), 0) for word, result in pairs]
        figures = f"mean {np.mean(losses):.1f}, 95th percentile {np.percentile(losses, 95):.1f}"
        print(f"{len(words)} opening consonants after {name} lose, dB: {figures}")


def long_noise(talks, noises, options):
    minute = np.concatenate([part for talk in talks[:10] for part in (talk, np.zeros(PAUSE, np.float32))])
    noise = with_rms(np.resize(next(noise for _, noise in noises if is_steady(noise)), len(minute)), VOICE_RMS / 3)
    errors = np.split(render([np.tile(minute + noise, 10)], *options)[0], 10) - minute
    second, last = (fall_db(minute, errors[number]) for number in (1, 9))
    print(f"SNR in ten minutes of one noise, dB: second minute {second:.1f}, last {last:.1f}")


def balanced(response):
    """The direct sound, and the whole response with its reflections made equally strong."""
    is_direct = np.arange(len(response)) <= np.abs(response).argmax() + DIRECT_SECONDS * RATE / 2
    direct, reflected = response * is_direct, response * ~is_direct
    return direct / np.linalg.norm(direct), direct / np.linalg.norm(direct) + reflected / np.linalg.norm(reflected)


def rooms(talks, responses, options):
    tail = slice(TALK + RATE // 10, TALK + RATE * 35 // 100)
    pairs = [
        [fftconvolve(np.pad(talk, (0, RATE)), part)[: TALK + RATE].astype(np.float32) for part in balanced(response)]
        for response, talk in zip(responses, cycle(talks))
    ]
    untreated = [wide_band_pesq(dry, wet) for dry, wet in pairs]
    for amount in ("0", "100"):
        results = render([wet for _, wet in pairs], *options, "--dereverb", amount)
        rows = [
            (wide_band_pesq(dry, result) - before, fall_db(wet[tail], result[tail]))
            for (dry, wet), before, result in zip(pairs, untreated, results, strict=True)
        ]
        gained, fall = np.nanmean(rows, 0)
        change = -np.mean(list(map(fall_db, talks, render(talks, *options, "--dereverb", amount))))
        print(f"--dereverb {amount}: PESQ gains {gained:.2f}, tails fall {fall:.1f} dB, dry speech {change:+.2f} dB")


def singing(songs, options):
    shares = []
    for song, result in zip(songs, render(songs, *options), strict=True):
        before, after = (windows(signal, 0.2).std(1) for signal in (song, result))
        shares.append(np.mean((after < gain(-6) * before)[before > gain(-15) * before.max()]))
    print("loud moments of a song that lose over 6 dB:", ", ".join(f"{share:.0%}" for share in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("speech", "noise", "rooms", "songs"):
        parser.add_argument(f"--{name}", type=Path, required=True, metavar="DIR")
    parser.add_argument("--models", nargs="+", default=MODELS, metavar="MODEL")
    arguments = parser.parse_args()

    speech, responses, songs = (
        [read_mono(path) for path in find_recordings(folder)]
        for folder in (arguments.speech, arguments.rooms, arguments.songs)
    )
    talks = [with_rms(clip[:TALK], VOICE_RMS) for clip in speech if len(clip) > 2 * TALK]
    talks = talks[:: max(1, len(talks) // 30)]
    noises = read_noises(arguments.noise)
    for model in arguments.models:
        print(f"\n{model}")
        options = ["--model", model]
        pauses(talks, noises, options)
        sudden_noises(talks, noises, options)
        first_words(speech, noises, options)
        long_noise(talks, noises, options)
        singing(songs, options)
        if model != "aid-8":
            rooms(talks, responses, options)


if __name__ == "__main__":
    main()
