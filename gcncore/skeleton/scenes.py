"""Skeletons for the stage."""

from collections.abc import Sequence

import numpy as np

from gcncore.arrays import Booleans, Floats, Integers
from gcncore.skeleton.body import Body
from gcncore.skeleton.clips import FRAMES, clip
from gcncore.skeleton.config import KERNEL
from gcncore.skeleton.partitions import PARTITIONS, membership
from gcncore.skeleton.spacetime import rebuilt, space_time_graph
from gcncore.visual.scene import Colouring, Mark, Panel, Scene, Timeline

SECONDS = 3
"""How long a clip plays."""


def playing(body: Body, motion: Floats, parts: Floats | None = None) -> Scene:
    """The clip, lit by each joint's part in a prediction or else by its speed."""
    x = clip(body, motion)
    if parts is None:
        speed = np.linalg.norm(np.gradient(x, axis=0), axis=-1)
        colouring = Colouring("amount", "speed (bones a frame)", speed, limits=(0, float(speed.max()) or 1))
    else:
        so_far = parts.cumsum(axis=0)
        most = float(np.abs(so_far).max()) or 1
        colouring = Colouring("signed", "part in the prediction so far", so_far, limits=(-most, most))
    return _scene(body, x, [Panel(colouring, positions=x)], "A moving skeleton")


def partitioned(body: Body, motion: Floats, root: int, partitions: Sequence[str]) -> Scene:
    """The clip in a panel for each partition, coloured by the sets around one joint."""
    x = clip(body, motion)
    ring = (Mark("root", "ring", np.arange(body.graph.node_count) == root),)
    panels = [
        Panel(_sets(membership(body, name)[root], name), PARTITIONS[name].title, x, marks=ring)
        for name in partitions
    ]
    return _scene(body, x, panels, "The sets of a joint's neighbours")


def space_time(body: Body, motion: Floats, root: int, partition: str) -> Scene:
    """KERNEL frames side by side, sliding through the clip. In colour is all that one unit gives the root."""
    x, joints = clip(body, motion)[..., :2], body.graph.node_count
    windows = x[np.arange(FRAMES - KERNEL + 1)[:, None] + np.arange(KERNEL)]
    windows[..., 0] += 0.5 * np.ptp(x[..., 1]) * np.arange(KERNEL)[:, None]
    positions = windows.reshape(len(windows), -1, 2)
    middle: Booleans = np.arange(KERNEL * joints) == KERNEL // 2 * joints + root
    sets = _sets(np.tile(membership(body, partition)[root], KERNEL), partition)
    return Scene(
        space_time_graph(body, KERNEL),
        positions[0],
        (Panel(sets, positions=positions, axes=("time", "height"), marks=(Mark("root", "ring", middle),)),),
        _timeline([f"frames {t + 1} to {t + KERNEL}" for t in range(len(windows))]),
        description=f"The space-time graph of {KERNEL} frames",
    )


def from_modes(body: Body, motion: Floats, modes: int) -> Scene:
    """The clip beside what its lowest modes keep, coloured by how far each joint is from its place."""
    x = clip(body, motion)
    smooth = rebuilt(body, x, modes)
    error = np.linalg.norm(x - smooth, axis=-1)
    colouring = Colouring("amount", "error (bones)", error, limits=(0, max(float(error.max()), 1)))
    title = "From the lowest mode" if modes == 1 else f"From the lowest {modes} modes"
    panels = [Panel(None, "Original", x), Panel(colouring, title, smooth)]
    return _scene(body, x, panels, "A motion rebuilt from graph modes")


def _sets(sets: Integers, partition: str) -> Colouring:
    return Colouring("classes", PARTITIONS[partition].title, sets, PARTITIONS[partition].sets)


def _scene(body: Body, x: Floats, panels: Sequence[Panel], description: str) -> Scene:
    timeline = _timeline([f"frame {t + 1}" for t in range(FRAMES)])
    return Scene(body.graph, x[0], tuple(panels), timeline, description=description)


def _timeline(labels: Sequence[str]) -> Timeline:
    return Timeline(tuple(labels), rate=FRAMES / SECONDS, playing=True, loop=True)
