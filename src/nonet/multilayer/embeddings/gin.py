"""pyMulSim as its paper describes it (Cinaglia 2024): one GIN embeds both networks, layer by layer.

The paper names no training objective. Here each node must find itself in a noisy copy of its own
network, so training never sees how the two networks correspond.
"""

import warnings
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, softplus
from torch_geometric.nn import GINConv

from nonet.device import torch_threads
from nonet.multilayer.embeddings.vectors import Embedded, layer_features, layer_graphs, node_vectors
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.noise import rewired
from nonet.multilayer.profiles import WIDTH
from nonet.seeds import derive_seed, generator

_NOISE = 0.02, 0.25
_EDGE_BUDGET = 100_000
_STEPS = 50
_RATE = 0.02
_BATCH = 512


class _Layers(NamedTuple):
    """A network's layers as the blocks of one graph."""

    network: MultilayerNetwork
    features: Tensor
    adjacency: Tensor


class GIN(nn.Module):
    """A first layer, an intermediate one, and a last, whose output is made non-negative."""

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            # Sums grow with the degree, and hubs would swamp an MLP without the normalisation.
            GINConv(
                nn.Sequential(
                    nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH)
                ),
                train_eps=True,
            )
            for _ in range(3)
        )
        self.readout = nn.Linear(WIDTH, WIDTH)

    def forward(self, features: Tensor, adjacency: Tensor) -> Tensor:
        for convolution in self.convolutions:
            features = features + 0.3 * convolution(features, adjacency)
        return softplus(self.readout(features) + 2)


def by_gin(source: MultilayerNetwork, target: MultilayerNetwork, seed: int) -> Embedded:
    # More threads would change the order of sums, and with it the training.
    with torch_threads(1), torch.random.fork_rng(devices=[]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse (CSR|invariant)")
        torch.default_generator.manual_seed(derive_seed(seed, "gin"))
        return Embedded(source, target, *_embeddings(source, target, generator(seed, "gin")))


def _embeddings(
    source: MultilayerNetwork, target: MultilayerNetwork, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    # Small networks need many copies, or the GIN learns each by heart.
    count = np.clip(_EDGE_BUDGET // (source.flat.nnz + target.flat.nnz), 4, _STEPS // 2)
    shares = rng.permutation(np.linspace(*_NOISE, count))
    copies = [rewired(each, share, rng) for share in shares for each in (source, target)]
    first, second, *noisy = _prepare([source, target, *copies])
    model = GIN()
    optimiser = torch.optim.Adam(model.parameters(), _RATE, fused=True)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * min(1, 2 * (1 - step / _STEPS))
        original, copy = (first, second)[step % 2], noisy[step % len(noisy)]
        batch = rng.permutation(len(original.network))[:_BATCH]
        layer_of = torch.from_numpy(original.network.layer_of[batch])
        loss = _contrast(_embed(model, original)[batch], _embed(model, copy)[batch], layer_of)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    with torch.no_grad():
        return _embed(model, first).numpy(), _embed(model, second).numpy()


def _prepare(networks: list[MultilayerNetwork]) -> list[_Layers]:
    features = [values.reshape(-1, WIDTH) for values in layer_features(networks)]
    inputs = np.vstack(features[:2])
    # The features are strongly correlated, and a short training needs them whitened.
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    standard = torch.from_numpy((inputs - centre) / spread).double()
    variances, axes = torch.linalg.eigh(standard.T @ standard / len(standard))
    whitening = (axes / (variances + 0.05).sqrt()).float()
    prepared = []
    for network, values in zip(networks, features, strict=True):
        graph = sparse.block_diag(layer_graphs(network), format="csr")
        adjacency = torch.sparse_csr_tensor(graph.indptr, graph.indices, graph.data, graph.shape)
        prepared.append(
            _Layers(network, torch.from_numpy((values - centre) / spread) @ whitening, adjacency)
        )
    return prepared


def _embed(model: GIN, layers: _Layers) -> Tensor:
    output = model(layers.features, layers.adjacency)
    return node_vectors(layers.network, output.view(-1, len(layers.network), WIDTH))


def _contrast(originals: Tensor, copies: Tensor, layer_of: Tensor) -> Tensor:
    """The cross-entropy of finding each node's own copy among its layer's."""
    logits = -torch.cdist(originals, copies)
    logits = logits.masked_fill(layer_of[:, None] != layer_of, -torch.inf)
    itself = torch.arange(len(logits))
    return cross_entropy(logits, itself) + cross_entropy(logits.T, itself)
