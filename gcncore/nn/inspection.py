"""Everything inside a network at its current epoch, for measurements by layer."""

from collections import deque
from dataclasses import dataclass

import torch

from gcncore.arrays import Floats, frozen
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
        gradients = torch.autograd.grad(_loss(training, layers[-1]), [*layers, *weights.values()])
    names = network.layer_names()
    return Insides(
        dict(zip(names, map(_uncopied, layers), strict=True)),
        dict(zip(names, map(_uncopied, gradients[: len(layers)]), strict=True)),
        {name: as_array(weight) for name, weight in weights.items()},
        dict(zip(weights, map(as_array, gradients[len(layers) :]), strict=True)),
    )


def first_gradient(training: Training) -> Floats:
    """That of the first weights, as in `look_inside`, without the memory for every layer's."""
    network = training.network.eval()
    with torch.enable_grad():
        return as_array(torch.autograd.grad(_loss(training, network()), next(network.parameters()))[0])


def embedding_and_logits(training: Training) -> tuple[Floats, Floats]:
    """The last hidden layer, if there is one, and the output, as they are now."""
    with torch.no_grad():
        last_two = deque(training.network.eval().layers(), maxlen=2)
    return _uncopied(last_two[0]), _uncopied(last_two[-1])


def _loss(training: Training, logits: torch.Tensor) -> torch.Tensor:
    return training.scores.training_loss(logits.index_select(0, training.network.train_nodes))


def _uncopied(result: torch.Tensor) -> Floats:
    """For what a pass has made, which nothing changes afterwards."""
    return frozen(result.detach().cpu().numpy())
