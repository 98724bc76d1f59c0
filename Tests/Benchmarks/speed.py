"""Times the engine beside its rivals, in interleaved rounds on one core, and prints ratios with their spread."""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from lull_training.restore import read_model
from onnx_twin import HOP, OnnxTwin

ROOT = Path(__file__).resolve().parents[2]
FILE_SECONDS = 20


class Engine:
    def __init__(self, build):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([build / "tests/engine_benchmark"], text=True, bufsize=1, **pipes)

    def ask(self, kind="stream", precision="auto", economy=0, rate=16000, channels=1, block=HOP, streams=1, seconds=4):
        print(kind, precision, economy, rate, channels, block, streams, seconds, file=self.process.stdin)
        return np.array(self.process.stdout.readline().split(), float)

    def load(self, seconds=4, **request):
        """A job that returns the share of one core."""
        return lambda: self.ask(seconds=seconds, **request).sum() / 1e6 / seconds


def compare(title, jobs, pairs, rounds):
    """Each job returns a share of one core. Prints the medians, then each pair's ratio within a round."""
    table = np.array([[job() for job in jobs.values()] for _ in range(rounds)])
    shares = dict(zip(jobs, table.T, strict=True))
    print(f"\n{title}")
    for name, share in shares.items():
        print(f"  {name:28} {100 * np.median(share):6.2f}% of a core {2500 * np.median(share):8.1f} us a hop")
    for slow, fast in pairs:
        ratios = shares[slow] / shares[fast]
        print(f"  {slow + ' / ' + fast:52} {np.median(ratios):6.2f}  ({ratios.min():.2f} to {ratios.max():.2f})")


def checked_twin(lull, folder, hops):
    """A job for the faster of the two layouts, each checked to give our samples."""
    card, weights = read_model(ROOT / "Resources/Models/aid-8/lull.json")
    source = ROOT / "Tests/Data/Reference/input.wav"
    options = ["--reduction", "60", "--precision", "float", "--overwrite", "--quiet"]
    subprocess.run([lull, source, "-o", folder / "ours.wav", *options], check=True)
    audio = soundfile.read(source, dtype="float32", frames=16000 if hops == 1 else 64000)[0]
    delay = (sum(block.skip_delay for block in weights.blocks) + 1) * HOP + card.output_delay
    ours = soundfile.read(folder / "ours.wav")[0][: len(audio) - delay]

    timed = []
    for channels_last in (False, True):
        twin = OnnxTwin(card, weights, hops, channels_last)
        error = twin.run(audio)[0][delay:] - ours
        assert np.square(error).sum() < 1e-8 * np.square(ours).sum(), "ONNX Runtime does not give our samples"
        timed.append((twin.run(audio)[1], channels_last, twin))
    best = min(timed)[2]
    return lambda: best.run(audio)[1] * 16000 / len(audio)


def against_onnx(engine, lull, folder, rounds):
    for hops in (1, 4, 400):
        jobs, pairs = {"ONNX Runtime": checked_twin(lull, folder, hops)}, []
        for precision in ("auto", "float"):
            jobs[precision] = engine.load(precision=precision, block=hops * HOP)
            jobs[f"{precision} floor"] = engine.load(kind="floor", precision=precision, block=min(hops, 48) * HOP)
            pairs += [("ONNX Runtime", precision), (precision, f"{precision} floor")]
        jobs["economy"] = engine.load(economy=1, block=hops * HOP)
        pairs.append(("auto", "economy"))
        if hops == 1:
            jobs["interpreter"] = engine.load(kind="interpreter", seconds=0.1)
            jobs["stereo"] = engine.load(channels=2)
            jobs["denormal input"] = engine.load(kind="denormals")
            pairs += [("interpreter", "auto"), ("interpreter", "float"), ("stereo", "auto"), ("denormal input", "auto")]
        compare(f"{hops} hops a call at 16 kHz", jobs, pairs, rounds)


def against_peers(engine, lull, folder, arguments):
    sample, rate = soundfile.read(ROOT / "Resources/sample.wav")
    paths = {"wav": folder / "in.wav", "raw": folder / "in.raw", "out": folder / "out.wav"}
    for kind in ("wav", "raw"):
        soundfile.write(paths[kind], np.resize(sample, FILE_SECONDS * rate), rate, "PCM_16")

    def run(command):
        words = [word.format(**paths) for word in command]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    def timed(command):
        start = time.perf_counter()
        run(command)
        return (time.perf_counter() - start) / FILE_SECONDS

    ours = [str(lull), "{wav}", "-o", "{out}", "--overwrite", "--quiet"]
    jobs = {"lull": lambda: timed(ours), "lull --economy": lambda: timed([*ours, "--economy"])}
    pairs = [(peer, name) for peer, _ in arguments.peer for name in jobs]
    jobs |= {name: lambda command=command: timed(shlex.split(command)) for name, command in arguments.peer}
    compare(f"A {FILE_SECONDS} s file at 48 kHz, whole commands", jobs, pairs, arguments.rounds)

    jobs = {"lull": engine.load(rate=48000, block=128), "economy": engine.load(rate=48000, block=128, economy=1)}
    pairs = [(peer, name) for peer, _ in arguments.live_peer for name in jobs]
    for name, command in arguments.live_peer:
        jobs[name] = lambda command=command: float(run(shlex.split(command))) / FILE_SECONDS
    compare("Live at 48 kHz in blocks of 128", jobs, pairs, arguments.rounds)


def callbacks(engine):
    print("\nCallbacks at 48 kHz, as a share of the block's duration: median, 99.9th percentile, worst")
    cases = [(block, 1, 60) for block in (32, 64, 128, 256, 512, 1024)] + [(256, count, 10) for count in (2, 8, 32)]
    for block, streams, seconds in cases:
        shares = engine.ask(rate=48000, block=block, streams=streams, seconds=seconds) / (block / 0.048)
        figures = "  ".join(f"{100 * share:6.1f}%" for share in np.percentile(shares, [50, 99.9, 100]))
        print(f"  {block:5} samples, {streams:2} streams  {figures}")
    for rate in (44100, 48000):
        times = [engine.ask("load", rate=rate)[0] / 1000 for _ in range(9)]
        print(f"Load the model and prepare a stream at {rate} Hz: {np.median(times):.1f} ms (worst {max(times):.1f})")
    print(f"Memory for each mono stream: {engine.ask('bytes', rate=48000)[0] / 1e6:.2f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=7)
    peer = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "COMMAND")}
    parser.add_argument("--peer", **peer, help="timed whole; {wav} or {raw} (s16le) is 48 kHz mono input, {out} output")
    parser.add_argument("--live-peer", **peer, help="the same, but it prints the seconds that its streaming loop took")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    lull, engine = arguments.build / "bin/lull", Engine(arguments.build)
    subprocess.run([lull, "--version"], check=True)
    with engine.process, tempfile.TemporaryDirectory() as folder:
        against_onnx(engine, lull, Path(folder), arguments.rounds)
        against_peers(engine, lull, Path(folder), arguments)
        callbacks(engine)


if __name__ == "__main__":
    main()
