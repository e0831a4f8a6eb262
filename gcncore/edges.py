"""From edges as people list them (directed, repeated, with loops) to one symmetric matrix."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from gcncore.arrays import Floats, Integers
from gcncore.words import counted, look_up

DIRECTIONS = {
    "max": "keeping the larger weight",
    "sum": "adding the weights",
    "mean": "averaging the weights",
}
REPEATS = {"max": "keeping the largest weight", "sum": "counting them as weight"}


@dataclass(frozen=True, eq=False)
class MergedEdges:
    adjacency: csr_array
    self_loops: int
    notes: tuple[str, ...]


def merge_edges(
    node_count: int,
    sources: Integers,
    targets: Integers,
    weights: Floats,
    *,
    directions: str = "max",
    repeats: str = "max",
) -> MergedEdges:
    """The undirected simple graph of some edges with non-negative weights, and what that changed.

    An edge listed in one direction only keeps its weight under every rule.
    """
    direction_rule = look_up(DIRECTIONS, directions, "rule for directions")
    repeat_rule = look_up(REPEATS, repeats, "rule for repeats")
    is_zero = weights == 0
    is_loop = (sources == targets) & ~is_zero
    keep = ~is_loop & ~is_zero
    u, v = sources[keep].astype(np.int64), targets[keep].astype(np.int64)
    keys = 2 * (np.minimum(u, v) * node_count + np.maximum(u, v)) + (u > v)  # the last bit is the direction
    order = np.argsort(keys)
    arcs, arc_weights = _merge_runs(keys[order], weights[keep][order], repeats)
    pairs, pair_weights = _merge_runs(arcs // 2, arc_weights, directions)
    upper = coo_array((pair_weights, np.divmod(pairs, max(node_count, 1))), shape=(node_count, node_count))

    self_loops = len(np.unique(sources[is_loop]))
    changes = [
        (len(arcs) - len(pairs), "pair", f"Merged the two directions of {{}}, {direction_rule}."),
        (len(keys) - len(arcs), "repeated edge", f"Merged {{}}, {repeat_rule}."),
        (self_loops, "self-loop", "Set aside {}."),
        (int(is_zero.sum()), "edge", "Left out {} of weight 0."),
    ]
    notes = tuple(note.format(counted(number, noun)) for number, noun, note in changes if number)
    return MergedEdges(csr_array(upper + upper.T), self_loops, notes)


def _merge_runs(keys: Integers, weights: Floats, rule: str) -> tuple[Integers, Floats]:
    """One weight for each run of equal keys."""
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    merged = (np.maximum if rule == "max" else np.add).reduceat(weights, starts)
    if rule == "mean":
        merged = merged / np.diff(starts, append=len(keys))
    return keys[starts], merged
