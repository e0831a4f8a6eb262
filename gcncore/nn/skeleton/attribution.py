"""Each joint's part in a prediction, by integrated gradients (Sundararajan, Taly and Yan 2017)."""

import numpy as np
import torch

from gcncore.nn.devices import choose_device, memory_explained
from gcncore.nn.loop import as_array
from gcncore.nn.skeleton.network import STGCN
from gcncore.skeleton.clips import clip
from gcncore.skeleton.run import Attribution, SkeletonRun
from gcncore.skeleton.sequences import Sequences

STEPS = 32


def restored(sequences: Sequences, run: SkeletonRun, device: torch.device) -> STGCN:
    """The network as it was at the run's best epoch."""
    network = STGCN(sequences, run.config, device)
    network.load_state_dict({name: network.tensor(values) for name, values in run.weights.items()})
    return network.eval().requires_grad_(False)


def attribute(
    sequences: Sequences, run: SkeletonRun, number: int, device: str = "auto", steps: int = STEPS
) -> Attribution:
    """(x − x̄) · ∫₀¹ ∇s(x̄ + α(x − x̄)) dα for each joint in each frame, where x̄ is the first pose held still.

    The score s is the likeliest class's logit less the mean logit. The parts add up to s(x) − s(x̄).
    """
    with memory_explained(), torch.enable_grad():
        network = restored(sequences, run, choose_device(device))
        x = network.tensor(clip(sequences.body, sequences.motions[number]))
        still = x[0]
        alphas = network.tensor([*(np.arange(steps) + 0.5) / steps, 0, 1]).view(-1, 1, 1, 1)
        path = (still + alphas * (x - still)).requires_grad_()
        logits = network(path)
        scores = logits[:, logits[-1].argmax()] - logits.mean(dim=1)
        (gradients,) = torch.autograd.grad(scores.sum(), path)
        parts = (gradients[:steps].mean(dim=0) * (x - still)).sum(dim=2)
        still_score, score = scores[steps:].tolist()
        probabilities = as_array(logits[-1].double().softmax(dim=0))
        return Attribution(as_array(parts), probabilities, score - still_score)
