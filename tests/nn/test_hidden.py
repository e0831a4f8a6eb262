import pytest
import torch
from scipy.sparse import random_array

from gcncore.nn.hidden import HiddenLayers
from gcncore.nn.sparse import Sparse

P = random_array((12, 12), density=0.4, rng=0, format="csr")


def inputs(count):
    random = torch.Generator().manual_seed(0)
    shapes = [(3, 12, 7), (3, 7, 5), *[(3, 5, 5)] * (count - 1)]
    H, *weights = (torch.randn(shape, generator=random).requires_grad_() for shape in shapes)
    return H, weights, HiddenLayers(Sparse.of(P, torch.device("cpu")), weights)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_values_and_gradients_are_those_of_the_dense_formula(count):
    H, weights, layers = inputs(count)
    expected = H
    for W in weights:
        expected = (torch.tensor(P.toarray()).float() @ expected @ W).relu()
    with torch.no_grad():
        torch.testing.assert_close(layers(H), expected, rtol=1e-4, atol=1e-4)
    ours, dense = (torch.autograd.grad(Y.square().mean(), [H, *weights]) for Y in (layers(H), expected))
    assert all(gradient.any() for gradient in dense)
    for one, other in zip(ours, dense, strict=True):
        torch.testing.assert_close(one, other, rtol=0, atol=1e-5 * other.abs().max().item())


def test_an_overwritten_pass_gives_no_gradients():
    H, _, layers = inputs(2)
    first = layers(H)
    layers(2 * H)
    with pytest.raises(RuntimeError, match="modified"):
        first.sum().backward()
