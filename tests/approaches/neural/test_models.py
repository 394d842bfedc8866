"""Outputs and gradients of the fast models against the plain ones."""

import numpy as np
import pytest
import torch
from approaches.neural.cases import awkward_non, in_memory
from approaches.neural.plain import PlainDiffPool, PlainGcn, classify

from nonet.approaches.neural import devices, gcn
from nonet.approaches.neural.concatenated import diffpool_encoder
from nonet.approaches.neural.first_layer import FirstLayer
from nonet.approaches.neural.model import Dropout, Model
from nonet.approaches.neural.sign import GAIN, Diffusion, SignOfRows, SignOfWeights
from nonet.approaches.neural.stack import Stack, Targets

POINT = {"hidden": 6, "output": 5}
NODES = np.array([39, 3, 17, 4, 0, 7, 10, 21])
CPU = torch.device("cpu")
NO_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@pytest.fixture(scope="module")
def data():
    data = in_memory(awkward_non())
    data.inputs(["diffpool_inputs", "gcn_inputs", "sign_operators"])
    return data


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=NO_CUDA)])
def device(request, monkeypatch):
    monkeypatch.setattr(devices, "chunk_rows", lambda device: 128)
    return torch.device(request.param)


def assert_same(model, nodes, plain, dropout=None, point=POINT):
    """Two models with different weights, as one stack, each against `plain(weights, index)`."""
    random = torch.Generator().manual_seed(0)
    weights = {
        name: (0.3 * torch.randn(2, *start.shape, generator=random)).requires_grad_()
        for name, start in model.weights(point, 3).items()
    }
    probe = torch.randn(len(nodes), 3, generator=random)
    moved = {name: weight.to(model.device) for name, weight in weights.items()}
    logits, penalty = model.logits(moved, model.prepare(nodes), dropout)
    loss = ((logits * probe.to(model.device)).sum((1, 2)) + penalty).cpu()

    expected_logits, expected_loss = [], []
    for index in range(2):
        own = {name: weight[index] for name, weight in weights.items()}
        codes, extra = plain(own, index)
        expected_logits.append(classify(own, codes))
        expected_loss.append((expected_logits[-1] * probe).sum() + extra)
    expected_logits, expected_loss = torch.stack(expected_logits), torch.stack(expected_loss)

    close = {"rtol": 1e-3, "atol": 1e-4}
    torch.testing.assert_close(logits.cpu(), expected_logits, **close)
    torch.testing.assert_close(loss, expected_loss, **close)
    found, expected = (
        dict(zip(weights, torch.autograd.grad(each.sum(), [*weights.values()]), strict=True))
        for each in (loss, expected_loss)
    )
    assert all(gradient.abs().max() > 1e-4 for gradient in expected.values())
    torch.testing.assert_close(found, expected, **close)
    if not dropout:
        with torch.no_grad():
            scored = model.logits(moved, model.prepare(nodes))[0]
        torch.testing.assert_close(scored.cpu(), expected_logits, **close)


def plain_gcn(data, depth):
    contents = data.contents
    counts = contents["l1_gdv"]["counts"], contents["l2_gdv"]["counts"]
    return PlainGcn(contents["non"], *counts, depth)


@pytest.mark.parametrize("per_network", [False, True])
@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(("depth", "kept"), [(1, 0), (2, 0), (3, 0), (3, 10**9), (4, 0)])
def test_gcn(data, device, monkeypatch, depth, kept, compiled, per_network):
    monkeypatch.setattr(gcn, "_KEPT_STATES", kept)
    plain, nodes = plain_gcn(data, depth), NODES[:5]
    encoder = gcn.NonGcn(data.contents, depth, per_network, device)
    encoder.compiled &= compiled
    assert_same(Model([encoder], device), nodes, lambda weights, _: (plain(weights)[nodes], 0))


def test_the_compiled_layer_takes_more_units_than_a_block_and_step_after_step():
    random = torch.Generator().manual_seed(0)
    features, spans = torch.randn(30, 15, generator=random), np.array([[7, 30], [0, 1], [2, 7]])
    layer = FirstLayer(features.numpy(), spans, which := np.array([3, 0, 2]))
    for _ in range(2):
        weights = torch.randn(2, 4, 15, 300, generator=random).requires_grad_()
        each = zip(spans, which, strict=True)
        plain = torch.stack(
            [(features[a:b] @ weights[:, n]).relu().mean(1) for (a, b), n in each], 1
        )
        found = layer.means(weights)
        slopes = (torch.autograd.grad(means.square().sum(), weights) for means in (found, plain))
        torch.testing.assert_close(found, plain)
        torch.testing.assert_close(*slopes, rtol=1e-4, atol=1e-4)


def test_gcn_drops_units_after_every_layer_of_both_levels(data, device, monkeypatch):
    class UnitDropout:
        """Its masks differ by call and model but not by node, so the nodes' order is no matter."""

        def __init__(self):
            self.masks = torch.rand(5, 2, 6, generator=torch.Generator().manual_seed(1)) + 0.5
            self.unused = iter(self.masks.to(device))

        def mask(self, rows, width):
            return next(self.unused)[:, None].expand(-1, rows, width)

    monkeypatch.setattr(gcn, "_KEPT_STATES", 0)
    dropout, plain = UnitDropout(), plain_gcn(data, 3)

    def expected(weights, index):
        masks = dropout.masks[:, index]
        return plain(weights, lambda level, k: masks[2 * k + (level == "inner")])[NODES], 0

    model = Model([gcn.NonGcn(data.contents, 3, False, device)], device)
    assert_same(model, NODES, expected, dropout)


def test_dropout_keeps_the_mean_at_each_models_rate():
    mask = Dropout(torch.tensor([0.0, 0.3]), np.random.default_rng(0)).mask(1000, 50)
    assert (mask == 0).float().mean((1, 2)).tolist() == pytest.approx([0, 0.3], abs=0.01)
    assert mask.mean((1, 2)).tolist() == pytest.approx([1, 1], abs=0.01)


@pytest.mark.parametrize(
    ("clusters", "hidden"), [([16, 4], 6), ([3], 6), ([8, 4, 2], 6), ([16, 4], 16), ([16], 32)]
)
def test_diffpool(data, device, clusters, hidden):
    """On a CPU, the last two are compiled."""
    settings = {"clusters": clusters, "link_weight": 3.0, "entropy_weight": 0.7}
    non, counts = data.contents["non"], data.contents["l1_gdv"]["counts"]
    nodes = np.array([4, 3, 1, 7, 5, 10])

    def expected(weights, _):
        each = [PlainDiffPool(non, counts, [node])(weights, clusters) for node in nodes]
        codes, link, entropy = zip(*each, strict=True)
        padded = PlainDiffPool(non, counts, nodes)(weights, clusters)[0]
        torch.testing.assert_close(padded, torch.cat(codes), rtol=1e-3, atol=1e-4)
        return padded, (3.0 * sum(link) + 0.7 * sum(entropy)) / len(nodes)

    model = Model([diffpool_encoder(data.contents, settings, device)], device, hidden_layer=True)
    assert_same(model, nodes, expected, point=POINT | {"hidden": hidden})


@pytest.mark.parametrize(("of_rows", "width"), [(False, 4), (True, 4), (True, 16)])
def test_sign(data, device, of_rows, width):
    powers = {"adjacency": [1, 2], "pagerank": [1], "triangle": [1, 3]}
    diffusion = Diffusion(data.contents["sign_operators"], powers, width, device)
    encoder = SignOfRows(diffusion, NODES) if of_rows else SignOfWeights(diffusion)

    def expected(weights, _):
        products = []
        for number, (name, power) in enumerate(diffusion.terms):
            operator = torch.as_tensor(diffusion.matrices[name].toarray())
            rows = torch.linalg.matrix_power(operator, power)[NODES]
            matrix = torch.zeros(len(operator), width)
            matrix[encoder.columns[number] if of_rows else ...] = weights[f"sign.{name}{power}"]
            products.append(GAIN * rows @ matrix)
        return (torch.cat(products, 1) + weights["sign.bias"]).relu(), 0

    assert_same(Model([encoder], device), NODES, expected)


@pytest.mark.parametrize("exclusive", [False, True])
def test_a_stack_learns_as_its_models_would_alone_under_torchs_adam(data, exclusive):
    labels = np.eye(3, dtype=np.int8)[np.arange(len(NODES)) % 3]
    if not exclusive:
        labels[::2, 1] = -1
    model = Model([gcn.NonGcn(data.contents, 2, False, CPU)], CPU)
    points = [POINT | {"learning_rate": rate} for rate in (0.1, 0.03, 0.01)]
    stack, plain = Stack(model, points, np.zeros(3, np.float32), seed=0), plain_gcn(data, 2)
    weights = {name: weight[0].requires_grad_() for name, weight in stack.copy_of(2).items()}
    optimiser = torch.optim.Adam(weights.values(), lr=0.01)
    for step in range(1, 5):
        stack.step(model.prepare(NODES), Targets.of(labels, exclusive, CPU))
        if step == 2:
            stack.keep([0, 2])
        logits, truth = classify(weights, plain(weights)[NODES]), torch.as_tensor(labels).float()
        if exclusive:
            loss = torch.nn.functional.cross_entropy(logits, truth)
        else:
            loss = torch.nn.BCEWithLogitsLoss()(logits[truth >= 0], truth[truth >= 0])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    found = {name: weight[1] for name, weight in stack.weights.items()}
    torch.testing.assert_close(found, weights, rtol=1e-3, atol=1e-4)
