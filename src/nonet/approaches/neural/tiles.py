"""Inner networks of any sizes, laid out for batched dense products.

Each network is cut into tiles of equally many nodes, and only its last tile is padded. A product
within each network is then one batched product over tiles, and a sum of each network's tiles.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from nonet.approaches.neural import devices
from nonet.approaches.neural.operators import Operator, Rows

# What one more tile costs, in nodes.
_TILE_OVERHEAD = 16


@dataclass(frozen=True)
class Tiles:
    """A chunk of networks.

    `features` is `(tiles, tile size, width)` and zero in the padding, `owner` gives each tile's
    network, `sizes` each network's nodes (at least 1), and `matrix` acts on the padded nodes.
    """

    features: Tensor
    owner: Tensor
    sizes: Tensor
    membership: Operator
    matrix: Operator | None

    def total(self, values: Tensor) -> Tensor:
        """Sum `(models, tiles, ...)` to `(models, networks, ...)`."""
        return (self.membership @ values.flatten(2)).unflatten(2, values.shape[2:])

    def propagate(self, values: Tensor) -> Tensor:
        """Multiply `(models, tiles, tile size, width)` by the networks' matrix."""
        assert self.matrix is not None
        return (self.matrix @ values.flatten(1, 2)).view_as(values)

    @cached_property
    def inverse_degree(self) -> Tensor:
        """It is `(tiles, tile size, 1)`, and 1 at a node without neighbours."""
        return 1 / self.propagate(torch.ones_like(self.features[None, :, :, :1]))[0].clamp(min=1)


@dataclass(frozen=True)
class InnerNetworks:
    """Network `i` has the rows `offsets[i]:offsets[i + 1]` of `features` and of `matrix`.

    `matrix` is symmetric and block-diagonal; leave it out if no features are to be propagated.
    """

    features: np.ndarray
    offsets: np.ndarray
    matrix: sparse.csr_array | None
    device: torch.device

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def tile_size(self) -> int:
        def cost(size: int) -> float:
            return float(np.ceil(self.sizes / size).sum() * (size + _TILE_OVERHEAD))

        return min((8, 16, 24, 32, 40, 48, 64), key=cost)

    def tiles(self, networks: np.ndarray) -> np.ndarray:
        """How many tiles each network takes. An empty one takes a tile of padding."""
        return np.maximum(-(-self.sizes[networks] // self.tile_size), 1)

    def rows(self, networks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the offsets of `networks` once they are put end to end, and their rows."""
        sizes = self.sizes[networks]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        shifts = np.repeat(self.offsets[networks] - offsets[:-1], sizes)
        return offsets, np.arange(offsets[-1]) + shifts

    def chunks(self, networks: np.ndarray, *, with_matrix: bool = True) -> list[Tiles]:
        """Lay out `networks`, in order, in chunks of the size that suits the device."""
        if not len(networks):
            return []
        ends = np.cumsum(self.tiles(networks)) * self.tile_size
        count = -(-ends[-1] // devices.chunk_rows(self.device))
        chunk_of = (ends - 1) * count // ends[-1]
        parts = np.split(networks, np.flatnonzero(np.diff(chunk_of)) + 1)
        return [self._chunk(part, with_matrix) for part in parts]

    def _chunk(self, networks: np.ndarray, with_matrix: bool) -> Tiles:
        sizes, tiles = self.sizes[networks], self.tiles(networks)
        first_tiles = np.concatenate([[0], np.cumsum(tiles)])
        count, width = first_tiles[-1], self.features.shape[1]
        _, nodes = self.rows(networks)
        shifts = first_tiles[:-1] * self.tile_size - self.offsets[networks]
        places = nodes + np.repeat(shifts, sizes)

        features = np.zeros((count * self.tile_size, width), np.float32)
        features[places] = self.features.take(nodes, axis=0)
        owner = np.repeat(np.arange(len(networks)), tiles)
        return Tiles(
            torch.as_tensor(features, device=self.device).view(count, self.tile_size, width),
            torch.as_tensor(owner, device=self.device),
            torch.as_tensor(np.maximum(sizes, 1), dtype=torch.float32, device=self.device),
            Operator(
                Rows.of(first_tiles, np.arange(count), None, self.device),
                Rows.of(np.arange(count + 1), owner, None, self.device),
            ),
            self._matrix(nodes, places, len(features)) if with_matrix else None,
        )

    def _matrix(self, nodes: np.ndarray, places: np.ndarray, padded: int) -> Operator:
        assert self.matrix is not None
        picked = self.matrix[nodes]
        degrees = np.diff(picked.indptr)
        lengths = np.zeros(padded + 1, np.int32)
        lengths[places + 1] = degrees
        indices = picked.indices + np.repeat((places - nodes).astype(np.int32), degrees)
        values = None if picked.dtype == bool else picked.data
        rows = Rows.of(np.cumsum(lengths), indices, values, self.device)
        return Operator(rows, rows)
