"""How the built-in `studio` and `live` are trained. docs/training.md says what CORPUS holds.

Options that are not listed here go to lull_training.train, and override the recipe's.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
from lull_training import train
from lull_training.audio import RATE, find_recordings, read_mono
from lull_training.command import run_command
from lull_training.corpus import Pool, Source
from lull_training.singing import sing

SPEECH_SHARES = {
    "librispeech": 40,
    "vctk": 18,
    "commonvoice": 13,
    "speechocean762": 10,
    "rhasspy": 5,
    "emodb": 3,
    "arctic": 1.5,
    "laughter": 1.2,
    "shouting": 0.8,
    "breath": 0.3,
    "sdap": 0.2,
    "songs": 11,
    "vocobox": 1,
}
NOISE_SHARES = {"everyday": 34, "sudden": 26, "other": 36, "music": 4}
NOISE_KINDS = {
    "everyday": {
        *("air_conditioner", "babble", "bus_interior", "construction", "engine", "handling", "machine", "rain"),
        *("outdoor_ambience", "room_tone", "traffic", "train", "vacuum_cleaner", "washing_machine", "wind"),
    },
    "sudden": {
        *("car_horn", "chair_dragging", "coughing", "crackling_fire", "dishes", "dog", "door_knock"),
        *("door_wood_creaks", "glass_breaking", "keyboard_typing", "mouse_click", "sneezing"),
    },
    "music": {"music"},
}
HELD_OUT_ROOMS = ("office", "kitchen", "basement", "bathroom")
SINGERS = ("librispeech", "vctk", "commonvoice", "rhasspy", "emodb", "arctic")
SONGS, SPOKEN_SECONDS = 500, 1.5

OPTIONS = {
    "studio": "--start studio --learning-rate 0.0035",
    "live": "--start studio --hop 96 --window 160 --learning-rate 0.003",
}


def _write(path: Path, samples: np.ndarray, subtype: str = "PCM_16") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE, subtype)


def _join(folder: Path, path: Path) -> None:
    """One file at 16 kHz for each speaker or kind of noise loads in a moment."""
    _write(path, np.concatenate([group.samples for group in Pool.load([Source(folder)]).groups]))


def _write_songs(speech: Path) -> None:
    random = np.random.default_rng(0)
    voices = Pool.load([Source(speech / name, SPEECH_SHARES[name]) for name in SINGERS])
    pieces = []
    for _ in range(SONGS):
        # Talk between the songs, or the network takes a high note that follows speech for a siren.
        words = voices.cut(random, int(SPOKEN_SECONDS * RATE))
        pieces += [words if random.random() < 0.5 else voices.cut(random, len(words)), sing(random, words)]
    _write(speech / "songs/songs.wav", 0.03 * np.concatenate(pieces))


def prepare(corpus: Path, data: Path) -> None:
    joined = {}
    for folder in (corpus / "speech/train").iterdir():
        joined[folder] = data / "speech" / folder.name.split("-")[0] / f"{folder.name}.wav"
    for folder in (corpus / "noise/train").iterdir():
        kind = next((kind for kind, names in NOISE_KINDS.items() if folder.name in names), "other")
        joined[folder] = data / "noise" / kind / f"{folder.name}.wav"
    for kind in ("speech", "noise"):
        for folder in (corpus / kind / "valid").iterdir():
            joined[folder] = data / f"valid-{kind}" / f"{folder.name}.wav"
    with ProcessPoolExecutor() as workers:
        list(workers.map(_join, joined, joined.values()))
    for path in find_recordings(corpus / "rooms"):
        is_held_out = any(room in path.name for room in HELD_OUT_ROOMS)
        _write(data / ("valid-rooms" if is_held_out else "rooms") / f"{path.stem}.wav", read_mono(path), "FLOAT")
    _write_songs(data / "speech")


def _data_options(data: Path) -> list[str]:
    options = [f"--{name}={data / name}" for name in ("valid-speech", "valid-noise", "rooms")]
    for kind, shares in (("speech", SPEECH_SHARES), ("noise", NOISE_SHARES)):
        for name, share in shares.items():
            options += [f"--{kind}", str(data / kind / name), str(share)]
    return options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing = steps.add_parser("prepare", help="sort CORPUS into DATA at 16 kHz, and add songs")
    preparing.add_argument("corpus", type=Path, metavar="CORPUS")
    for step in (preparing, *(steps.add_parser(name, help=f"train {name} on DATA") for name in OPTIONS)):
        step.add_argument("data", type=Path, metavar="DATA")
    arguments, others = parser.parse_known_args()
    if arguments.step == "prepare":
        prepare(parser.parse_args().corpus, arguments.data)
    else:
        train.main(
            [*_data_options(arguments.data), "--name", arguments.step, *OPTIONS[arguments.step].split(), *others]
        )


if __name__ == "__main__":
    run_command(main)
