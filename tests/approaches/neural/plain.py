"""The models written the plain way, from torch-geometric's layers. The benchmarks time them too.

Each takes one model's weights, named as nonet names them, without the axis of models.
"""

import numpy as np
import torch
from torch.func import functional_call
from torch_geometric.nn import DenseSAGEConv, GCNConv, dense_diff_pool
from torch_geometric.utils import scatter, to_dense_adj, to_dense_batch


def edge_index(adjacency):
    return torch.as_tensor(np.stack(adjacency.nonzero())).long()


def gdv_features(counts):
    logs = np.log1p(counts.astype(float))
    return torch.as_tensor((logs - logs.mean(0)) / np.maximum(logs.std(0), 1e-9)).float()


def classify(weights, codes):
    if "hidden" in weights:
        codes = (codes @ weights["hidden"] + weights["hidden.bias"]).relu()
    return codes @ weights["output"] + weights["output.bias"]


class PlainGcn:
    """Equations 3 and 4 on the whole NoN."""

    def __init__(self, non, inner_counts, top_counts, depth):
        self.depth = depth
        self.inner, self.top = gdv_features(inner_counts), gdv_features(top_counts)
        self.parent = torch.as_tensor(non.inner.parent).long()
        self.edges = {
            "inner": edge_index(non.inner.adjacency),
            "top": edge_index(non.top.adjacency),
        }
        self.layers = {level: GCNConv(1, 1, bias=False, cached=True) for level in self.edges}

    def convolve(self, level, states, matrix):
        if matrix.dim() == 3:
            own = matrix[self.parent.unique(return_inverse=True)[1]]
            states, matrix = torch.einsum("ni,nio->no", states, own), torch.eye(matrix.shape[2])
        arguments = states, self.edges[level]
        return functional_call(self.layers[level], {"lin.weight": matrix.T}, arguments).relu()

    def __call__(self, weights, dropout=lambda level, layer: 1):
        inner, top = self.inner, self.top
        for layer in range(self.depth):
            means = scatter(inner, self.parent, dim_size=len(top), reduce="mean")
            if layer < self.depth - 1:
                inner = self.convolve("inner", inner + top[self.parent], weights[f"inner{layer}"])
                inner = inner * dropout("inner", layer)
            top = self.convolve("top", top + means, weights[f"top{layer}"]) * dropout("top", layer)
        return top


class PlainDiffPool:
    """Inner networks as one dense batch, padded to the largest."""

    def __init__(self, non, inner_counts, networks):
        members = [np.flatnonzero(non.inner.parent == network) for network in networks]
        nodes = np.concatenate(members)
        batch = torch.as_tensor(np.repeat(np.arange(len(members)), list(map(len, members))))
        self.features, self.mask = to_dense_batch(gdv_features(inner_counts)[nodes], batch)
        self.adjacency = to_dense_adj(edge_index(non.inner.adjacency[nodes][:, nodes]), batch)
        self.layer = DenseSAGEConv(1, 1)

    def sage(self, weights, name, features, adjacency, mask):
        matrix, width = weights[name], features.shape[2]
        bias = weights[f"{name}.bias"] if f"{name}.bias" in weights else matrix[-1:]
        parameters = {
            "lin_rel.weight": matrix[:width].T,
            "lin_root.weight": matrix[width : 2 * width].T,
            "lin_root.bias": bias[0],
        }
        return functional_call(self.layer, parameters, (features, adjacency, mask))

    def block(self, weights, name, features, *network):
        hidden = self.sage(weights, f"{name}.first", features, *network).relu()
        return self.sage(weights, f"{name}.second", hidden, *network)

    def __call__(self, weights, clusters):
        """Return the codes, and the link and entropy losses, which are nonet's for one network."""
        features, adjacency, mask = self.features, self.adjacency, self.mask
        nodes = mask.sum(1)[:, None, None]
        weight = adjacency.sum((1, 2), keepdim=True).clamp(min=1)
        link = entropy = 0
        for stage, count in enumerate(clusters):
            embedded = self.block(weights, f"embed{stage}", features, adjacency, mask)
            assigned = self.block(weights, f"assign{stage}", features, adjacency, mask)
            features, adjacency, error, disorder = dense_diff_pool(
                embedded, adjacency, assigned, mask, normalize=False
            )
            link, entropy = link + error / embedded.shape[1], entropy + disorder
            features, adjacency = features * count / nodes, adjacency * count / weight
            mask, nodes, weight = None, count, count
        codes = self.block(weights, f"embed{len(clusters)}", features, adjacency, None).mean(1)
        return codes, link, entropy
