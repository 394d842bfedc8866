"""Fusion's views of further evidence: one recipe for networks, one for sets and one for vectors."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from nonet.dataset.layout import PROVIDED
from nonet.errors import InputError
from nonet.features.fusion_views import alike, neighbourhoods, scaled, z_scores
from nonet.features.similarity import leading_components, nearest, scaled_columns, unit_rows
from nonet.features.views import View, Views, lacking, pack, unpack, without_hindsight
from nonet.graph.annotations import Annotations
from nonet.graph.evidence import GROUPS, Evidence, source_name
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import Arrays

# A paper about more genes is a screen, and a term with more proteins says little about any.
LARGEST_PAPER, _LARGEST_TERM = 100, 1500


def evidence_views(
    network: NetworkOfNetworks, evidence: Mapping[str, Evidence], *, threads: int | None = None
) -> Arrays:
    views: Views = {}
    with threadpool_limits(1):  # The order of sums must not depend on the cores.
        for name, source in sorted(evidence.items()):
            if abs(source.values).sum():
                recipe = _RECIPES[source.kind]
                if source.kind == "sets" and source.group == "literature":
                    recipe = _paper_views
                made = recipe(source.values, {source_name(name): source.group}, threads)
                views |= {f"evidence/{name}/{key}": view for key, view in made.items()}
    return pack(views)


def all_views(
    inputs: Mapping[str, Any],
    known: Annotations | None,
    without: Collection[str] = (),
    threads: int | None = 1,
) -> Views:
    """Return the views among fusion's `inputs`, `without` some sources or groups.

    Only a forecast gives the `known` annotations, and only it gets the views with hindsight.
    """
    views = unpack(inputs["fusion_views"]) | unpack(inputs["evidence_views"])
    offered = dict.fromkeys([*GROUPS, *(name for view in views.values() for name in view.sources)])
    for name in without:
        if name not in offered and not re.fullmatch(PROVIDED, name):
            raise InputError(f"`fusion.without`: `{name}` is none of {', '.join(offered)}.")
    if not without_hindsight(lacking(views, without)):
        raise InputError("`fusion.without` leaves no source that cross-validation may use.")
    if known is None:
        views = without_hindsight(views)
    elif "annotations" not in without:
        views |= unpack(pack(_annotation_views(known, inputs["hierarchy"], threads)))
    return lacking(views, without)


def _annotation_views(known: Annotations, hierarchy: Hierarchy, threads: int | None) -> Views:
    """Describe each node by its own annotations, in all aspects and under any evidence."""
    listed, sources = known.listed, {"annotations": "annotations"}
    profile = _profile(listed @ hierarchy.ancestors, _LARGEST_TERM)
    counts = [
        np.log1p(matrix @ (hierarchy.aspects == aspect).astype(np.float32))
        for aspect in np.unique(hierarchy.aspects)
        for matrix in (listed, known.trusted)
    ]
    itself = sparse.eye_array(listed.shape[0], dtype=np.float32, format="csr")
    link, sizes = "similar annotations", listed.sum(0)
    direct = leading_components(_profile(listed, _LARGEST_TERM), 256)
    return {
        "annotations/own": View(itself, sources, "its own annotations", z_scores(*counts)),
        "annotations/near": View(nearest(profile, 100, threads).power(3), sources, link),
        "annotations/block": View(scaled(direct, 2), sources, link),
        "annotations/rules": View(
            listed[:, (sizes > 1) & (sizes < 2 * _LARGEST_TERM)], sources, link
        ),
    }


def _network_views(weights: sparse.csr_array, sources: dict, threads: int | None) -> Views:
    partners, profile = neighbourhoods(weights / weights.data.mean())
    linked = np.flatnonzero(np.diff(weights.indptr))
    position = np.zeros((weights.shape[0], min(len(linked), 192)), np.float32)
    position[linked] = unit_rows(leading_components(profile[linked][:, linked], 192))
    return {
        "partners": View(scaled(partners, 0.5), sources, "linked"),
        "position": View(scaled(position, 8), sources, "placed alike"),
    }


def _set_views(members: sparse.csr_array, sources: dict, threads: int | None) -> Views:
    profile, link = _profile(members, members.shape[0]), "shared sets"
    views = {"near": View(nearest(profile, 100, threads).power(2), sources, link)}
    if profile.nnz:
        views["block"] = View(scaled(leading_components(profile, 128), 2), sources, link)
    return views


def _paper_views(papers: sparse.csr_array, sources: dict, threads: int | None) -> Views:
    sizes, link = papers.sum(0), "cited together"
    shared = (sizes > 1) & (sizes <= LARGEST_PAPER)
    cited = papers[:, shared].astype(np.float32)
    # A paper gives each of its genes one vote, to share among the others.
    together = nearest(scaled_columns(cited, (sizes[shared] - 1) ** -0.5), 150, threads)
    profile = scaled_columns(together.sqrt(), (together.sum(0) + 1) ** -0.25)
    position = unit_rows(leading_components(unit_rows(profile), 256))
    counts = (np.log1p(papers @ (sizes <= most).astype(float)) for most in (3, LARGEST_PAPER))
    cosines = nearest(unit_rows(scaled_columns(cited, sizes[shared] ** -0.25)), 100, threads)
    return {
        "together": View(scaled(together.power(0.7), 2), sources, link, z_scores(*counts)),
        "near": View(scaled(cosines, 0.3), sources, link),
        "block": View(scaled(position, 5), sources, "cited with the same genes"),
    }


def _vector_views(vectors: np.ndarray, sources: dict, threads: int | None) -> Views:
    present = vectors.any(1)
    values = vectors[present].astype(np.float32)
    values = (values - values.mean(0)) / np.maximum(values.std(0), 1e-12)
    directions = np.zeros((len(vectors), min(values.shape[1], 384)), np.float32)
    components = leading_components(values, 384)
    # In a few dimensions, the length of a vector says as much as its direction.
    typical = np.sqrt(np.square(components).sum(1).mean())
    directions[present] = unit_rows(components, max(typical, 1e-6))
    return {
        "near": View(
            scaled(alike(unit_rows(directions), 30, threads), 1), sources, "similar vector"
        ),
        "block": View(scaled(directions, 1), sources, "similar vector"),
    }


def _profile(members: sparse.csr_array, largest: int) -> sparse.csr_array:
    """Return each node's sets as a unit row, in which a rare set weighs more."""
    sizes = members.sum(0)
    kept = (sizes > 1) & (sizes <= largest)
    rarity = np.log(members.shape[0] / sizes[kept])
    return unit_rows(scaled_columns(members[:, kept].astype(np.float32), rarity))


_RECIPES = {"network": _network_views, "sets": _set_views, "vectors": _vector_views}
