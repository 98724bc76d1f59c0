"""The model that a run starts from: an untrained one, a built-in one, or any card."""

from dataclasses import replace
from pathlib import Path

from .audio import InputError
from .bands import network as bands
from .bands import weights
from .files import read_card
from .model import Model
from .tcn import initial, restore
from .tcn import network as tcn

_BUILT_IN_FOLDER = Path(__file__).resolve().parents[3] / "Resources/Models"
BUILT_IN = {"studio": "studio/studio.json", "live": "live/live.json", "aid-8": "aid-8/lull.json"}
NETWORKS = ("aid-8", "bands")
NEWEST_CARD_VERSION = 3


def card_path(name_or_path: str) -> Path:
    return _BUILT_IN_FOLDER / BUILT_IN[name_or_path] if name_or_path in BUILT_IN else Path(name_or_path)


def read_model(path: Path) -> Model:
    fields = read_card(path)
    if fields.get("format_version") not in range(1, NEWEST_CARD_VERSION + 1):
        raise InputError(f"{path}: not a model's card of format version 1 to {NEWEST_CARD_VERSION}")
    if fields.get("architecture") == "bands":
        return bands.Network(*weights.read_model(path, fields))
    return tcn.Network(*restore.read_model(path, fields))


def starting_model(start: Path | None, network: str | None, timing: dict[str, int], widths: dict[str, int]) -> Model:
    """`timing` and `widths` change a band model's card and sizes."""
    if start:
        model = read_model(start)
    elif network == "bands":
        model = bands.Network(weights.Card(), weights.initial_tensors(weights.Card(), weights.Sizes(**widths)))
    else:
        model = tcn.Network(*initial.initial_model())
    if network and (network == "bands") != isinstance(model, bands.Network):
        raise InputError(f"{start}: is not of the network {network}")
    if not timing and not widths:
        return model
    if not isinstance(model, bands.Network):
        raise InputError(f"--{next(iter(timing | widths))} is for the band network only")
    card = weights.Card(timing.get("hop", model.card.hop), timing.get("window", model.card.window), model.card.stack)
    tensors = {name: tensor.detach() for name, tensor in model.tensors().items()}
    return bands.Network(card, weights.grown(card, tensors, replace(weights.Sizes.of(card, tensors), **widths)))
