"""Random changes that leave an action what it is, so that a few performers stand for many."""

import torch
from torch import Tensor

TRIM = 0.15
"""The largest share of a clip that is cut from each end."""
SKEW = 0.1
"""The spread of the entries of a random linear map about the identity."""
SHIFT = 0.15
"""The spread, in bone lengths, of a fixed offset for each joint: another build or stance."""


def distorted(clips: Tensor, generator: torch.Generator) -> Tensor:
    """Each clip trimmed and stretched back to its length, mapped linearly, and with its joints shifted."""
    n, frames, joints, axes = clips.shape
    device = clips.device

    def normal(*shape: int) -> Tensor:
        return torch.randn(shape, generator=generator, device=device)

    start, end = TRIM * torch.rand((2, n, 1), generator=generator, device=device)
    times = (frames - 1) * torch.lerp(start, 1 - end, torch.linspace(0, 1, frames, device=device))
    interpolation = (1 - (times.unsqueeze(2) - torch.arange(frames, device=device)).abs()).relu()
    points = (interpolation @ clips.flatten(2)).view(n, -1, axes)
    mapped = points @ (torch.eye(axes, device=device) + SKEW * normal(n, axes, axes))
    return mapped.view_as(clips) + SHIFT * normal(n, 1, joints, axes)
