import pytest
import torch
from lull_training.gradients import LIMIT, ClippedSum


def summed(parts):
    """Each part is a gradient and its seconds."""
    weight = torch.zeros(2, requires_grad=True)
    total = ClippedSum([weight])
    for gradient, seconds in parts:
        weight.grad = torch.tensor(gradient)
        total.take(seconds, 1)
    total.hand_back()
    return weight.grad.tolist()


def test_ordinary_gradients_add_up_unchanged():
    assert summed([([1.0, 0.0], 4), ([0.0, 1.2], 4), ([0.5, 0.0], 16)]) == pytest.approx([1.5, 1.2])


def test_an_outlier_keeps_its_direction_and_loses_its_size():
    usual, outlier = summed([([1.0, 0.0], 4)] * 300 + [([0.0, -1000.0], 4)])
    assert usual == pytest.approx(300)
    assert outlier == pytest.approx(-LIMIT, rel=0.05)


def test_a_gradient_that_is_not_finite_stops_the_run():
    with pytest.raises(FloatingPointError, match="lower --learning-rate"):
        summed([([float("nan"), 0.0], 4)])
