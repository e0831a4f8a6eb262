import numpy as np
import pytest
from scipy.sparse import eye_array

import gcncore as gc
from gcncore.tasks.task import make_task
from gcncore.visual.replay import drawn_closer, training_marks


@pytest.mark.parametrize(("nodes", "ringed"), [(1000, [600]), (2000, [])])
def test_training_nodes_are_ringed_unless_the_rings_would_hide_the_colours(nodes, ringed):
    graph = gc.Graph.from_scipy(eye_array(nodes, k=1), labels=np.arange(nodes) % 2)
    marks = training_marks(graph, make_task(graph, gc.TrainConfig()))
    assert [mark.mask.sum() for mark in marks] == ringed


@pytest.mark.parametrize("nodes", [1000, 120_000])
def test_only_the_far_nodes_of_each_picture_are_drawn_closer(nodes):
    pictures = np.random.default_rng(0).standard_normal((2, nodes, 2)) * [[[1]], [[100]]]
    before, after = np.linalg.norm(pictures, axis=-1), np.linalg.norm(drawn_closer(pictures), axis=-1)
    np.testing.assert_allclose((after < before).mean(axis=1), 0.03, atol=0.003)
    assert (after <= before).all()
