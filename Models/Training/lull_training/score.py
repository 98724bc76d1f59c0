"""Scores the lull command, and other tools' results, on pairs of clean and noisy files with the same names.

Arguments after -- go to lull.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from .audio import RATE, InputError, Signal, find_recordings, read_mono
from .command import run_command
from .metrics import FILE_METRICS, Estimate, WordErrors, estimate

METRICS = [*FILE_METRICS, "wer"]
LENGTH_TOLERANCE = RATE // 20


def _read_matching(folder: Path, clean: dict[Path, Signal]) -> list[Signal]:
    """Finds each clean file's partner, whatever its extension."""
    found = {path.relative_to(folder).with_suffix(""): path for path in find_recordings(folder)}
    results = []
    for name, reference in clean.items():
        if name not in found:
            raise InputError(f"{folder}: has no file for {name}")
        result = read_mono(found[name])
        if abs(len(result) - len(reference)) > LENGTH_TOLERANCE:
            raise InputError(f"{found[name]}: differs in length from its clean recording")
        results.append(result[: len(reference)].copy())
        results[-1].resize(len(reference), refcheck=False)
    return results


def _run_lull(lull: Path, noisy: Path, options: list[str], clean: dict[Path, Signal]) -> list[Signal]:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(lull.resolve()), str(noisy.resolve()), "--out-dir", folder, "--quiet", *options]
        if subprocess.run(command).returncode != 0:
            raise InputError(f"{lull}: failed on {noisy}")
        return _read_matching(Path(folder), clean)


def _mean_score(metric: str, name: str, clean: dict[Path, Signal], results: list[Signal]) -> Estimate:
    scores = list(map(FILE_METRICS[metric], clean.values(), results))
    if missing := sum(map(math.isnan, scores)):
        print(f"{name}: {missing} files have no {metric} score and are left out", file=sys.stderr)
    return estimate(scores)


def _parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(prog="python -m lull_training.score", description=__doc__)
    parser.add_argument("pairs", type=Path, help="a folder that holds clean/ and noisy/")
    parser.add_argument("--lull", type=Path, metavar="PROGRAM", help="such as build/bin/lull")
    parser.add_argument(
        "--results", type=Path, nargs="+", default=[], metavar="DIR", help="other tools' aligned output"
    )
    parser.add_argument("--metrics", nargs="+", choices=[*METRICS, "wer-rise"], default=METRICS)
    parser.add_argument("--no-baseline", action="store_true", help="leave out the noisy files' own scores")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    return parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]


def main() -> None:
    arguments, lull_options = _parse_arguments()
    folder, noisy = arguments.pairs / "clean", arguments.pairs / "noisy"
    clean = {path.relative_to(folder).with_suffix(""): read_mono(path) for path in find_recordings(folder)}
    wants_rise = "wer-rise" in arguments.metrics
    untouched = _read_matching(noisy, clean) if wants_rise or not arguments.no_baseline else []
    systems = [] if arguments.no_baseline else [("noisy", untouched)]
    if arguments.lull:
        systems.append(("lull", _run_lull(arguments.lull, noisy, lull_options, clean)))
    systems += [(str(results), _read_matching(results, clean)) for results in arguments.results]
    word_errors = WordErrors(list(clean.values())) if wants_rise or "wer" in arguments.metrics else None
    wrong_before = word_errors.count(untouched) if word_errors and wants_rise else np.zeros(1)

    print(f"{len(clean)} pairs; means with 95% confidence intervals")
    print("\t".join(["", *arguments.metrics]))
    for name, results in systems:
        scores = {
            metric: _mean_score(metric, name, clean, results) for metric in arguments.metrics if metric in FILE_METRICS
        }
        if word_errors:
            wrong = wrong_before if wants_rise and results is untouched else word_errors.count(results)
            scores |= {"wer": word_errors.percent(wrong), "wer-rise": word_errors.percent(wrong - wrong_before)}
        cells = [f"{scores[metric].mean:.3f} +/- {scores[metric].margin:.3f}" for metric in arguments.metrics]
        print("\t".join([name, *cells]), flush=True)


if __name__ == "__main__":
    run_command(main)
