import copy

import torch
from lull_training.optimiser import Optimiser
from lull_training.start import read_model


def test_a_resumed_optimiser_takes_the_steps_that_it_would_have(root):
    def steps(network, optimiser, seeds):
        for seed in seeds:
            torch.manual_seed(seed)
            for parameter in network.parameters():
                parameter.grad = torch.randn_like(parameter)
            optimiser.step(0.01)
        return network.bottleneck.detach().clone()

    network = read_model(root / "Tests/Data/Tiny/tiny.json")
    optimiser = Optimiser(network)
    halfway = steps(network, optimiser, range(10))
    twin = copy.deepcopy(network)
    resumed = Optimiser(twin)
    resumed.load_state_dict(copy.deepcopy(optimiser.state_dict()))

    final = steps(network, optimiser, range(10, 20))
    assert torch.equal(steps(twin, resumed, range(10, 20)), final)
    assert not torch.equal(final, halfway)
