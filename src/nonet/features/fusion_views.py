"""Fusion's views of the top network, the inner networks and the sequences."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from nonet.errors import InputError
from nonet.features.descriptors import composition, standardised
from nonet.features.similarity import (
    leading_components,
    nearest,
    principal_axes,
    scaled_columns,
    unit_rows,
)
from nonet.features.views import View, Views, pack
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays

if TYPE_CHECKING:
    import pandas as pd

MAX_NODES = 250_000
# Each view's sources, its pseudocount (graphs) or ridge penalty (blocks), and its link.
_VIEWS: dict[str, tuple[tuple[str, ...], float, str]] = {
    "partners": (("network",), 0.5, "interacts"),
    "shared_partners": (("network",), 0.15, "shared partners"),
    "position": (("network",), 8, "placed alike in the network"),
    "wiring": (("network",), 3, "wired alike"),
    "similar_structures": (("structure",), 1, "similar structure"),
    "structure": (("structure",), 5, "similar structure"),
    "partner_structures": (("network", "structure"), 8, "partners with similar structures"),
    "homologues": (("sequence",), 2, "homologue"),
    "close_homologues": (("sequence",), 5, "homologue"),
    "similar_composition": (("sequence",), 2, "similar composition"),
    "sequence": (("sequence",), 5, "related families"),
    "partner_sequences": (("network", "sequence"), 8, "partners from the same families"),
    "homologue_positions": (("network", "sequence"), 5, "homologues placed alike"),
}


def fusion_views(
    network: NetworkOfNetworks,
    nodes: "pd.DataFrame",
    sequence_hits: Arrays,
    structure_vectors: Arrays,
    l2_gdv: Arrays,
    *,
    threads: int | None = None,
) -> Arrays:
    if network.top.nodes > MAX_NODES:
        raise InputError(f"fusion takes up to {MAX_NODES:,} nodes, not {network.top.nodes:,}.")
    with threadpool_limits(1):  # The order of sums must not depend on the cores.
        partners, profile = neighbourhoods(network.top.weighted)
        found = {
            "partners": partners,
            "shared_partners": nearest(profile, 100, threads).power(2),
            "position": unit_rows(leading_components(profile, 512)),
            "wiring": standardised([l2_gdv["values"]], l2_gdv["present"]),
        }
        if (shape := structure_vectors["values"]).any():
            found["structure"] = shape
            found["similar_structures"] = alike(shape, 30, threads)
            found["partner_structures"] = unit_rows(partners @ shape[:, :64])
        if (has_sequence := (nodes["sequence"] != "").to_numpy()).any():
            letters = standardised(composition(nodes["sequence"].tolist()), has_sequence)
            found |= _sequence_views(sequence_hits, letters, found, threads)
        return pack(as_views(found))


def as_views(found: Arrays) -> Views:
    """Scale and describe the raw matrices of the views that a dataset has."""
    degree = np.log1p(np.diff(found["partners"].indptr))
    traits = {"wiring": z_scores(degree)}
    if "structure" in found:
        traits["structure"] = z_scores(found["structure"].any(1))
    return {
        name: View(scaled(found[name], shrinkage), {s: s for s in sources}, link, traits.get(name))
        for name, (sources, shrinkage, link) in _VIEWS.items()
        if name in found
    }


def scaled(values: Any, shrinkage: float) -> Any:
    """Put a graph with this pseudocount, or a block with this penalty, in the form of a `View`."""
    values = values.astype(np.float32)
    if sparse.issparse(values):
        return values * np.float32(1 / shrinkage)
    if (present := values.any(1)).any():
        values[present] -= values[present].mean(0)
    return principal_axes(values) / np.float32(np.sqrt(shrinkage))


def neighbourhoods(weights: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return each node's votes for its partners, and its closed neighbourhood as a unit row.

    Sharing a hub says little, so in both a hub weighs less.
    """
    degree = weights.sum(1) + 1
    closed = weights + sparse.eye_array(len(degree), dtype=np.float32)
    return scaled_columns(weights, degree**-0.5), unit_rows(scaled_columns(closed, degree**-0.25))


def alike(directions: np.ndarray, count: int, threads: int | None) -> sparse.csr_array:
    """Link each unit row to its `count` nearest, with weights that fall fast with the angle."""
    return (3 * nearest(directions, count, threads)).expm1() / np.float32(np.expm1(3))


def z_scores(*columns: np.ndarray) -> np.ndarray:
    values = np.column_stack(columns).astype(float)
    return (values - values.mean(0)) / np.maximum(values.std(0), 1e-3)


def _sequence_views(
    hits: Arrays, letters: np.ndarray, found: Arrays, threads: int | None
) -> Arrays:
    letters = unit_rows(leading_components(letters, 128))
    profile = hits["bits"] + sparse.diags_array(hits["self_bits"])
    # Nodes outside the large families stay near the origin.
    family = unit_rows(leading_components(unit_rows(profile.sqrt()), 320), shortest=0.3)
    homologues = sparse.diags_array(1 / np.maximum(profile.sum(1), 1)) @ profile
    return {
        "homologues": (hits["bits"] / 100).sqrt(),
        "close_homologues": (hits["bits"] / 100).power(2),
        "similar_composition": alike(letters, 100, threads),
        "sequence": np.hstack([family, 0.7 * letters]),
        "partner_sequences": np.hstack(
            [unit_rows(found["partners"] @ p) for p in (family[:, :160], letters[:, :48])]
        ),
        "homologue_positions": homologues @ found["position"],
    }


def homologue_bits(views: Views) -> sparse.csr_array | None:
    """Return the bit scores that the view `close_homologues` was made from."""
    if "close_homologues" not in views:
        return None
    return 100 * (views["close_homologues"].values * _VIEWS["close_homologues"][1]).sqrt()
