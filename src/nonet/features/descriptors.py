"""Label-free descriptions of each top node's inner network and sequence."""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from nonet.features.blocks import design_matrices
from nonet.features.similarity import leading_components, unit_rows
from nonet.graph.edges import edges_of
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays

_AMINO_ACIDS = b"ACDEFGHIKLMNPQRSTVWY"
_KINDS = len(_AMINO_ACIDS) + 1  # The last is any other letter.
_KIND_OF = np.full(256, _KINDS - 1, np.int32)
_KIND_OF[list(_AMINO_ACIDS)] = np.arange(len(_AMINO_ACIDS))
_SEPARATIONS = np.array([2, 3, 4, 5, 6, 8, 11, 15, 20, 27, 36, 48, 64, 90, 128, 180, 256])
_LONG_RANGE = 6


def structure_vectors(
    non: NetworkOfNetworks, l1_gdv: Arrays, l1_gcm: Arrays, *, threads: int | None = None
) -> Arrays:
    """Return a unit vector for each top node that holds a network, and zeros for the others."""
    if not non.inner.nodes:
        return {"values": np.zeros((non.top.nodes, 0), np.float32)}
    parts = [orbit_summary(l1_gdv), l1_gcm["values"], *contact_profiles(non)]
    with threadpool_limits(1):  # The order of sums must not depend on the cores.
        return {
            "values": unit_rows(leading_components(standardised(parts, l1_gcm["present"]), 128))
        }


def standardised(parts: list[np.ndarray], present: np.ndarray) -> np.ndarray:
    """Return `parts` side by side, each with the same total variance over the `present` rows."""
    blocks = ({"values": values, "present": present} for values in parts)
    return design_matrices(blocks, np.arange(len(present)))[0]


def orbit_summary(l1_gdv: Arrays) -> np.ndarray:
    """Return the log size of each inner network, and the mean and spread of its log counts."""
    offsets, logs = l1_gdv["offsets"], np.log1p(l1_gdv["counts"], dtype=np.float32)
    sizes = np.diff(offsets)
    share = np.repeat(1 / np.maximum(sizes, 1), sizes).astype(np.float32)
    average = sparse.csr_array((share, np.arange(len(logs)), offsets), (len(sizes), len(logs)))
    mean = average @ logs
    spread = np.sqrt(np.maximum(average @ np.square(logs, out=logs) - mean**2, 0))
    return np.column_stack([np.log1p(sizes, dtype=np.float32), mean, spread])


def contact_profiles(non: NetworkOfNetworks) -> list[np.ndarray]:
    """Count contacts by separation along the chain and by amino acids, if the level has them."""
    inner, tops = non.inner, non.top.nodes
    if not {"amino_acid", "position"} <= inner.attributes.keys():
        return []
    first, second = edges_of(inner.adjacency).T
    kind, position = _KIND_OF[inner.attributes["amino_acid"]], inner.attributes["position"]
    owner, separation = inner.parent[first], np.abs(position[first] - position[second])
    band = np.searchsorted(_SEPARATIONS, separation, "right")
    far = separation >= _LONG_RANGE
    low, high = np.minimum(kind[first], kind[second]), np.maximum(kind[first], kind[second])
    pair, pairs = high * (high + 1) // 2 + low, _KINDS * (_KINDS + 1) // 2
    # A residue's surroundings: how buried it is, and whether it sits in a helix.
    far_contacts = np.bincount(np.r_[first[far], second[far]], minlength=inner.nodes)
    helical = np.bincount(first[(separation == 3) | (separation == 4)], minlength=inner.nodes) > 1
    state = 2 * np.minimum(far_contacts // 3, 3) + helical
    return [
        _profile(owner, band, (tops, len(_SEPARATIONS) + 1)),
        _profile(owner[far], pair[far], (tops, pairs)),
        _profile(inner.parent, state * _KINDS + kind, (tops, 8 * _KINDS)),
    ]


def composition(sequences: list[str]) -> list[np.ndarray]:
    """Return the shares of amino acids, with the log length, and those of adjacent pairs."""
    lengths = np.array(list(map(len, sequences)))
    kind = _KIND_OF[np.frombuffer("".join(sequences).encode("ascii", "replace"), np.uint8)]
    owner = np.repeat(np.arange(len(sequences)), lengths)
    same = owner[1:] == owner[:-1]
    pair = kind[:-1] * _KINDS + kind[1:]
    return [
        np.column_stack([_profile(owner, kind, (len(lengths), _KINDS)), np.log1p(lengths)]),
        _profile(owner[1:][same], pair[same], (len(lengths), _KINDS**2)),
    ]


def _profile(owner: np.ndarray, kind: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The root of each kind's share, which evens out the noise of rare and common kinds."""
    cell = owner.astype(np.int64) * shape[1] + kind
    counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)
    return np.sqrt(counts / np.maximum(counts.sum(1, keepdims=True), 1))
