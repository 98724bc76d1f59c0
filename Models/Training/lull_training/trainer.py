"""The training loop: timed, validated, and saved often."""

import io
import math
import pickle
import statistics
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from tqdm import tqdm

from .audio import RATE, InputError
from .cluster import Cluster
from .export import export_model, write_whole
from .history import Point, write_history
from .loss import Loss, Terms
from .mixer import Mixer
from .network import MASK_STRIDE, Network
from .optimiser import Optimiser

CHECKPOINT_VERSION = 2
# Short segments teach the start from a fresh state, and long ones the full 3.8 s of history.
SEGMENT_SECONDS = (3, 4, 3, 6)
WARM_UP_STEPS = 20
DECAY_SHARE = 0.8
FINAL_BATCH_GROWTH = 2
# A larger batch is taken in parts of this much, which keeps its tensors in the cache.
PART_SECONDS = 24


@dataclass(frozen=True)
class Plan:
    folder: Path
    name: str
    seconds: float
    learning_rate: float
    batch_seconds: float
    save_seconds: float
    validation_segments: int


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    audio_seconds: float = 0
    history: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    def __init__(self, network: Network, plan: Plan, cluster: Cluster) -> None:
        self._network, self._plan, self._cluster = network.to(cluster.device), plan, cluster
        self._loss = Loss().to(cluster.device)
        self._optimiser = Optimiser(network)
        self._checkpoint = plan.folder / "checkpoint.pt"
        self.progress = Progress()
        if self._checkpoint.exists():
            self._resume()

    def run(self, training: Mixer, validation: Mixer) -> None:
        plan, progress = self._plan, self.progress
        held_out = torch.from_numpy(validation.batch(plan.validation_segments, 4 * RATE)).to(self._cluster.device)
        losses: list[float] = []
        if not progress.history:
            self._save(held_out, losses)
        saved_at = progress.seconds

        layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
        hidden = None if self._cluster.leads else True
        with tqdm(total=plan.seconds, initial=min(saved_at, plan.seconds), bar_format=layout, disable=hidden) as bar:
            while progress.seconds < plan.seconds:
                started, cpu_started = time.monotonic(), time.process_time()
                losses.append(self._step(training))
                progress.seconds += self._cluster.leaders_value(time.monotonic() - started)
                progress.cpu_seconds += (time.process_time() - cpu_started) * self._cluster.size
                bar.set_postfix_str(f"loss {statistics.fmean(losses[-50:]):.3f}", refresh=False)
                bar.update(min(progress.seconds, plan.seconds) - bar.n)
                if progress.seconds >= min(saved_at + plan.save_seconds, plan.seconds):
                    self._save(held_out, losses)
                    saved_at, losses = progress.seconds, []

    def _evaluate(self, pairs: torch.Tensor) -> Terms:
        terms: Terms = self._loss(self._network(pairs[0], MASK_STRIDE), pairs[1])
        return terms

    def _step(self, mixer: Mixer) -> float:
        plan, progress = self._plan, self.progress
        done = progress.seconds / plan.seconds
        seconds = min(SEGMENT_SECONDS[progress.steps % len(SEGMENT_SECONDS)], plan.batch_seconds)
        is_cpu = self._cluster.device.type == "cpu"
        parts = max(1, round(plan.batch_seconds / PART_SECONDS)) if is_cpu else 1
        size = max(1, round(plan.batch_seconds / parts / seconds))
        parts *= 1 + int(done * FINAL_BATCH_GROWTH)

        self._network.zero_grad()
        loss = 0.0
        for index in reversed(range(parts)):
            # The filterbank's gradient is dear and changes it little, so one part is enough.
            self._network.encoder.requires_grad_(index == 0)
            self._network.decoder.requires_grad_(index == 0)
            pairs = torch.from_numpy(mixer.batch(size, 160 * round(seconds * RATE / 160))).to(self._cluster.device)
            part = self._evaluate(pairs).total / parts
            torch.autograd.backward(part)
            loss += part.item()
        self._network.drop_fixed_gradients()
        self._cluster.average_gradients(self._network.parameters())
        if not torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0).isfinite():
            raise FloatingPointError("training has diverged; run it again with a lower --learning-rate")

        progress.steps += 1
        progress.audio_seconds += parts * size * seconds * self._cluster.size
        self._optimiser.step(plan.learning_rate * min(progress.steps / WARM_UP_STEPS, 1, (1 - done) / DECAY_SHARE))
        return loss

    @torch.no_grad()
    def _save(self, held_out: torch.Tensor, losses: list[float]) -> None:
        if not self._cluster.leads:
            return
        progress = self.progress
        terms = torch.stack([torch.stack(self._evaluate(pairs)) for pairs in held_out.split(4, dim=1)]).mean(0)  # type: ignore[no-untyped-call]
        spent = progress.seconds / 60, progress.cpu_seconds / 60, progress.audio_seconds / 3600
        point = Point(*spent, statistics.fmean(losses or [math.nan]), *terms.tolist())
        progress.history.append(asdict(point))

        export_model(self._network.card, self._network.weights(), self._plan.folder, self._plan.name)
        state = {"version": CHECKPOINT_VERSION, "card": asdict(self._network.card), "progress": asdict(progress)}
        state |= {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
        content = io.BytesIO()
        torch.save(state, content)
        write_whole(self._checkpoint, content.getvalue())
        write_history([Point(**fields) for fields in progress.history], self._plan.folder)
        tqdm.write(
            f"{point.minutes:6.1f} min: validation loss {point.validation_loss:.4f},"
            f" SNR {point.validation_snr_db:.2f} dB"
            f" ({progress.audio_seconds / max(progress.cpu_seconds, 1e-9):.0f} s of audio a CPU-second)"
        )

    def _resume(self) -> None:
        try:
            state = torch.load(self._checkpoint, map_location=self._cluster.device, weights_only=True)
            if state["version"] != CHECKPOINT_VERSION or state["card"] != asdict(self._network.card):
                raise InputError(
                    f"{self._checkpoint}: is of another model or release; give the same --start, or another --out"
                )
            self._network.load_state_dict(state["network"])
        except (RuntimeError, LookupError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{self._checkpoint}: cannot be resumed; move it, or give another --out") from error
        self._optimiser.load_state_dict(state["optimiser"])
        self.progress = Progress(**state["progress"])
        if self._cluster.leads:
            print(f"resuming after {self.progress.seconds / 60:.1f} min")
