"""A run's figures over time, as a table and a plot."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path

from matplotlib.figure import Figure

from .files import write_whole


@dataclass
class Point:
    minutes: float
    cpu_minutes: float
    audio_hours: float
    training_loss: float
    validation_loss: float
    validation_snr_db: float


def write_history(points: list[Point], folder: Path) -> None:
    rows = [[field.name for field in fields(Point)], *([f"{value:.4f}" for value in astuple(p)] for p in points)]
    write_whole(folder / "history.tsv", "".join("\t".join(row) + "\n" for row in rows).encode())

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    minutes = [point.minutes for point in points]
    axes.plot(minutes, [point.training_loss for point in points], label="training")
    axes.plot(minutes, [point.validation_loss for point in points], marker=".", label="validation")
    axes.set(xlabel="minutes", ylabel="loss")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(folder / "loss.png")
