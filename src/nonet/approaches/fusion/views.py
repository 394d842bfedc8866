"""Label-free views of the top nodes: who resembles whom, and coordinates for each.

`graphs/<name>` are sparse weights without a diagonal, and `blocks/<name>` dense rows. A view that
a dataset has no data for is left out, and a node without that data has an empty or zero row.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from nonet.approaches.fusion.descriptors import composition, contact_profiles, orbit_summary
from nonet.approaches.fusion.linear import leading_components, unit_rows
from nonet.errors import InputError
from nonet.features.blocks import design_matrices
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays
from nonet.parallel import map_threads

if TYPE_CHECKING:
    import pandas as pd

MAX_NODES = 250_000
_CELLS_A_BATCH = 2**22


def build_views(
    non: NetworkOfNetworks,
    nodes: "pd.DataFrame",
    sequence_hits: Arrays,
    l1_gdv: Arrays,
    l1_gcm: Arrays,
    l2_gdv: Arrays,
    *,
    threads: int | None = None,
) -> Arrays:
    if non.top.nodes > MAX_NODES:
        raise InputError(f"fusion takes up to {MAX_NODES:,} nodes, not {non.top.nodes:,}.")
    with threadpool_limits(1):  # The order of sums must not depend on the cores.
        adjacency = non.top.adjacency.astype(np.float32)
        views = _network_views(adjacency, l2_gdv, threads)
        partners = views["graphs/partners"]
        if non.inner.nodes:
            parts = [orbit_summary(l1_gdv), l1_gcm["values"], *contact_profiles(non)]
            shape = unit_rows(leading_components(_standardised(parts, l1_gcm["present"]), 128))
            views["blocks/structure"] = shape
            views["graphs/similar_structures"] = _alike(shape, 30, threads)
            views["blocks/partner_structures"] = unit_rows(partners @ shape[:, :64])
        if (has_sequence := (nodes["sequence"] != "").to_numpy()).any():
            letters = _standardised(composition(nodes["sequence"].tolist()), has_sequence)
            views |= _sequence_views(sequence_hits, letters, views, threads)
    return {name: v.astype("f4" if sparse.issparse(v) else "f2") for name, v in views.items()}


def _network_views(adjacency: sparse.csr_array, l2_gdv: Arrays, threads: int | None) -> Arrays:
    degree = adjacency.sum(1) + 1
    # Sharing a hub says little, so hubs weigh less.
    closed = adjacency + sparse.eye_array(len(degree), dtype=np.float32)
    profile = unit_rows(closed @ sparse.diags_array(degree**-0.25))
    columns = profile.T.tocsr()
    shared = _nearest(lambda rows: profile[rows] @ columns, len(degree), 100, threads)
    return {
        "graphs/partners": adjacency @ sparse.diags_array(degree**-0.5),
        "graphs/shared_partners": shared.power(2),
        "blocks/position": unit_rows(leading_components(profile, 512)),
        "blocks/wiring": _standardised([l2_gdv["values"]], l2_gdv["present"]),
    }


def _sequence_views(
    hits: Arrays, letters: np.ndarray, views: Arrays, threads: int | None
) -> Arrays:
    letters = unit_rows(leading_components(letters, 128))
    profile = hits["bits"] + sparse.diags_array(hits["self_bits"])
    # Nodes outside the large families stay near the origin.
    family = unit_rows(leading_components(unit_rows(profile.sqrt()), 320), shortest=0.3)
    homologues = sparse.diags_array(1 / np.maximum(profile.sum(1), 1)) @ profile
    return {
        "graphs/homologues": (hits["bits"] / 100).sqrt(),
        "graphs/close_homologues": (hits["bits"] / 100).power(2),
        "graphs/similar_composition": _alike(letters, 100, threads),
        "blocks/sequence": np.hstack([family, 0.7 * letters]),
        "blocks/partner_sequences": np.hstack(
            [unit_rows(views["graphs/partners"] @ p) for p in (family[:, :160], letters[:, :48])]
        ),
        "blocks/homologue_positions": homologues @ views["blocks/position"],
    }


def _standardised(parts: list[np.ndarray], present: np.ndarray) -> np.ndarray:
    blocks = ({"values": values, "present": present} for values in parts)
    return design_matrices(blocks, np.arange(len(present)))[0]


def _alike(directions: np.ndarray, count: int, threads: int | None) -> sparse.csr_array:
    """Link each nonzero row to the `count` others with the highest cosine."""
    present = np.flatnonzero(directions.any(1))
    kept = directions[present]
    near = _nearest(lambda rows: kept[rows] @ kept.T, len(kept), count, threads).tocoo()
    weights = np.expm1(3 * near.data) / np.float32(np.expm1(3))
    shape = (len(directions),) * 2
    return sparse.csr_array((weights, (present[near.row], present[near.col])), shape)


def _nearest(
    similarities: Callable[[np.ndarray], Any], nodes: int, count: int, threads: int | None
) -> sparse.csr_array:
    """Keep each row's `count` highest positive similarities; a tie at the cut is dropped whole."""

    def best(rows: np.ndarray) -> sparse.csr_array:
        values, columns = _candidates(similarities(rows))
        values[columns == rows[:, None]] = 0
        width = values.shape[1]
        place = max(width - count - 1, 0)
        cut = np.maximum(np.partition(values, place, axis=1)[:, place, None], 0)
        row, at = np.divmod(np.flatnonzero(values > cut).astype(np.int32), width)
        return sparse.csr_array((values[row, at], (row, columns[row, at])), (len(rows), nodes))

    if not nodes:
        return sparse.csr_array((0, 0), dtype=np.float32)
    batches = np.array_split(np.arange(nodes), 1 + nodes * nodes // _CELLS_A_BATCH)
    return sparse.vstack(map_threads(best, batches, threads), format="csr")


def _candidates(similarities: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's values and their columns. Sparse rows stay short, and end in zeros."""
    if not sparse.issparse(similarities):
        every = np.arange(similarities.shape[1], dtype=np.int32)
        return similarities, np.broadcast_to(every, similarities.shape)
    lengths = np.diff(similarities.indptr)[:, None]
    stored = np.arange(min(lengths.max() + 1, similarities.shape[1])) < lengths
    values, columns = np.zeros(stored.shape, np.float32), np.zeros(stored.shape, np.int32)
    values[stored], columns[stored] = similarities.data, similarities.indices
    return values, columns
