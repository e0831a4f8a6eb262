"""Everything inside a network at its current epoch, for measurements by layer."""

from dataclasses import dataclass

import torch

from gcncore.arrays import Floats
from gcncore.nn.training import Training, as_array


@dataclass(frozen=True, eq=False)
class Insides:
    """By layer name and by weight name. Gradients are of the training loss, without dropout or decay."""

    activations: dict[str, Floats]
    activation_gradients: dict[str, Floats]
    weights: dict[str, Floats]
    weight_gradients: dict[str, Floats]


def look_inside(training: Training) -> Insides:
    """Call it between epochs, such as when `training.at_frame`. It changes nothing that follows."""
    network = training.network.eval()
    weights = dict(network.named_parameters())
    with torch.enable_grad():
        layers = list(network.layers())
        loss = training.scores.training_loss(layers[-1].index_select(0, network.train_nodes))
        gradients = torch.autograd.grad(loss, [*layers, *weights.values()])
    names = network.layer_names()
    return Insides(
        dict(zip(names, map(as_array, layers), strict=True)),
        dict(zip(names, map(as_array, gradients[: len(layers)]), strict=True)),
        {name: as_array(weight) for name, weight in weights.items()},
        dict(zip(weights, map(as_array, gradients[len(layers) :]), strict=True)),
    )
