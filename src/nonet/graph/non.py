"""A network of networks (NoN) and its file format."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.io.arrays import Arrays, group, load_arrays, prefixed, save_arrays
from nonet.io.atomic import PathLike

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Level:
    """All networks of one level, as the diagonal blocks of one matrix.

    `adjacency` is symmetric and boolean, with sorted indices and an empty diagonal. `parent` gives
    each node's node in the level above, in ascending order; at the top it is all zeros.
    `attributes` holds one value a node, such as `amino_acid` (an ASCII code). `weights`, if there
    are any, are positive and in the order of the entries of `adjacency`.
    """

    adjacency: sparse.csr_array
    parent: np.ndarray
    attributes: dict[str, np.ndarray] = field(default_factory=dict)
    weights: np.ndarray | None = None

    @classmethod
    def single(
        cls, adjacency: sparse.csr_array, weights: sparse.csr_array | None = None
    ) -> "Level":
        """A level of one network. `weights` has the same entries as `adjacency`."""
        values = None if weights is None else weights.sorted_indices().data.astype(np.float32)
        return cls(adjacency, np.zeros(adjacency.shape[0], np.int32), weights=values)

    @property
    def weighted(self) -> sparse.csr_array:
        """The float32 matrix of edge weights, scaled to a mean of 1. Without weights, all are 1."""
        matrix = self.adjacency.astype(np.float32)
        if self.weights is not None:
            matrix.data = self.weights / self.weights.mean()
        return matrix

    @property
    def nodes(self) -> int:
        return len(self.parent)

    @property
    def edges(self) -> int:
        return int(self.adjacency.nnz) // 2

    def offsets(self, networks: int) -> np.ndarray:
        """Network `i` has the nodes `offsets[i]:offsets[i + 1]`, which may be none."""
        return np.searchsorted(self.parent, np.arange(networks + 1))


@dataclass(frozen=True)
class NetworkOfNetworks:
    """`levels` run from level 1 up to the single top network, whose nodes have `names`."""

    levels: tuple[Level, ...]
    names: np.ndarray

    @property
    def top(self) -> Level:
        return self.levels[-1]

    @property
    def inner(self) -> Level:
        """The networks inside the top nodes; all empty if there is only one level."""
        if len(self.levels) == 1:
            return Level.single(sparse.csr_array((0, 0), dtype=bool))
        return self.levels[-2]

    @property
    def inner_offsets(self) -> np.ndarray:
        return self.inner.offsets(self.top.nodes)

    def top_only(self) -> "NetworkOfNetworks":
        return NetworkOfNetworks((self.top,), self.names)

    def save(self, path: PathLike) -> None:
        arrays: Arrays = {
            "format_version": FORMAT_VERSION,
            "levels": len(self.levels),
            "names": np.asarray(self.names, str),
        }
        for number, level in enumerate(self.levels, 1):
            parts = {"adjacency": level.adjacency, "parent": level.parent}
            if level.weights is not None:
                parts["weights"] = level.weights
            arrays |= prefixed(parts | prefixed(level.attributes, "attributes"), f"level{number}")
        # A proteome's inner networks shrink to a fifth. The top network alone is read often.
        save_arrays(arrays, path, compress=len(self.levels) > 1)

    @classmethod
    def load(cls, path: PathLike) -> "NetworkOfNetworks":
        arrays = load_arrays(path)
        if "levels" not in arrays:
            raise InputError(f"{path}: not a network of networks.")
        if arrays["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path}: format version {arrays['format_version']} needs a newer nonet; "
                f"this one reads up to version {FORMAT_VERSION}."
            )
        stored = (group(arrays, f"level{number + 1}") for number in range(arrays["levels"]))
        levels = (
            Level(s["adjacency"], s["parent"], group(s, "attributes"), s.get("weights"))
            for s in stored
        )
        return cls(tuple(levels), arrays["names"])
