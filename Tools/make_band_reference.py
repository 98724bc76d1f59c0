"""Writes Tests/Data/Bands: a small band model with random weights, an input, and what plain PyTorch makes of it.

Run it with Models/Training on PYTHONPATH.
"""

from pathlib import Path

import soundfile
import torch
from lull_training.audio import RATE, read_mono
from lull_training.bands.network import Network
from lull_training.bands.weights import Card, Sizes, export_model, initial_tensors

DATA = Path(__file__).resolve().parent.parent / "Tests/Data"


def main() -> None:
    torch.manual_seed(0)
    card = Card(hop=96, window=160, stack=("bands", "time", "whole", "bands"))
    tensors = initial_tensors(card, Sizes(bands=32, channels=16, hidden=8, whole=24, squeezed=4))
    # No two bands, and neither set of gains, may be alike.
    tensors = {name: tensor + 0.1 * torch.randn(tensor.shape) for name, tensor in tensors.items()}
    export_model(card, tensors, DATA / "Bands", "small", torch.float32)

    # With an offset, and a fall in level that is deep enough for the running level to jump after it.
    audio = torch.tensor(read_mono(DATA / "speech.wav")[: 2 * RATE]) + 0.005 * torch.randn(2 * RATE) + 0.01
    audio[3 * RATE // 2 :] *= 1e-3
    with torch.no_grad():
        kept, dry = Network(card, tensors).double()(audio[None].double())
    for name, samples in (("input", audio), ("kept", kept), ("dry", dry)):
        soundfile.write(DATA / f"Bands/{name}.wav", samples.numpy(), RATE, "FLOAT")


if __name__ == "__main__":
    main()
