"""Times the lull command on folders: two jobs against one, and many short files against one long one.

Run it on an idle machine with at least two cores: python Tests/Benchmarks/batch.py build/bin/lull
"""

import argparse
import filecmp
import resource
import shutil
import subprocess
import tempfile
import time
import wave
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "Resources" / "sample.wav"


def write_files(folder, count, seconds):
    folder.mkdir()
    with wave.open(str(SAMPLE)) as sample:
        parameters, second = sample.getparams(), sample.readframes(sample.getframerate())
    for index in range(count):
        with wave.open(str(folder / f"{index}.wav"), "wb") as file:
            file.setparams(parameters)
            file.writeframes(second * seconds)
    return folder


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(lull, folder, output, jobs):
    """Seconds by the clock, and of the processor."""
    shutil.rmtree(output, ignore_errors=True)
    clock, cpu = time.perf_counter(), cpu_seconds()
    subprocess.run([lull, folder, "--out-dir", output, "--jobs", str(jobs), "--quiet"], check=True)
    return time.perf_counter() - clock, cpu_seconds() - cpu


def compare_jobs(lull, scratch):
    folder = write_files(scratch / "folder", 16, 30)
    rounds = [[timed(lull, folder, scratch / f"jobs{jobs}", jobs)[0] for jobs in (1, 2)] for _ in range(3)]
    one, two = map(min, zip(*rounds, strict=True))
    names = [path.name for path in folder.iterdir()]
    same = filecmp.cmpfiles(scratch / "jobs1", scratch / "jobs2", names, shallow=False)[0]
    print(f"16 files of 30 s, best of 3: one job {one:.2f} s, two jobs {two:.2f} s, {one / two:.2f} times as fast")
    print(f"{len(same)} of {len(names)} outputs are byte-identical")


def compare_lengths(lull, scratch):
    many = timed(lull, write_files(scratch / "many", 2000, 1), scratch / "out", 1)
    one = timed(lull, write_files(scratch / "one", 1, 2000), scratch / "out", 1)
    for kind, short, long in zip(("clock", "processor"), many, one, strict=True):
        print(
            f"{kind}, one job: 2,000 files of 1 s {short:.1f} s, one of 2,000 s {long:.1f} s, ratio {short / long:.2f}"
        )


def main():
    comparisons = {"jobs": compare_jobs, "short-files": compare_lengths}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lull", type=Path)
    parser.add_argument("--only", choices=comparisons)
    arguments = parser.parse_args()
    for name, compare in comparisons.items():
        if arguments.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                compare(arguments.lull.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
