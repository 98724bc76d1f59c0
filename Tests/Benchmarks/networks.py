"""python -m Tests.Benchmarks.networks GRAPHS [NAME...]: runs the published graphs at their native sizes, by
`lull model run` and by PyTorch on one thread, and prints their times, lull's memory and how well they agree."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

from Tests.Networks.command import read_outputs, run_words
from Tests.Networks.published import NATIVE, VAE, make_case
from Tests.Support.measures import snr_db

LULL = Path(__file__).resolve().parents[2] / "build/bin/lull"


def measure(source, folder):
    case = make_case(source, folder, NATIVE[source.name])
    command = ["time", "-f", "%M", LULL, "model", *run_words(case.graph, folder, case.inputs)]
    rounds = []
    for _ in range(1 if source.name == VAE else 5):
        started = time.perf_counter()
        expected = case.expected()
        between = time.perf_counter()
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        running = float(re.search(r"in ([\d.]+) s$", result.stdout)[1])
        rounds.append((between - started, running, running / (between - started), time.perf_counter() - between))

    theirs, ours, ratio, whole = map(statistics.median, zip(*rounds, strict=True))
    agreement = min(snr_db(output, expected[name]) for name, output in read_outputs(folder).items())
    print(
        f"{source.name}: PyTorch {theirs:.3f} s, lull {ours:.3f} s, ratio {ratio:.2f}; the whole command {whole:.2f} s"
        f" and {int(result.stderr) * 1024 / 1e6:.0f} MB; they agree to {agreement:.0f} dB",
        flush=True,
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name in sys.argv[2:] or NATIVE:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(sys.argv[1], name), Path(scratch))
