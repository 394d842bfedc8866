"""Every feature: what the workflow knows of them without importing them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Feature:
    """Label-free arrays of a dataset, made once by `function(**needs, **settings, threads=)`.

    `needs` are parts of the dataset or other features; `evidence` is all of its sources, by name.
    Take the top level from `network` and not from `non`, as only the former has an earlier version.
    `settings` are top-level config keys.
    """

    function: str
    needs: tuple[str, ...]
    settings: tuple[str, ...] = ()
    threads: int = 1


_INITIAL = ("initial_features", "seed")

FEATURES = {
    "l2_gdv": Feature("nonet.graphlets.gdv:top_gdvs", ("network",), threads=4),
    "l1_gdv": Feature("nonet.graphlets.gdv:inner_gdvs", ("non",), threads=4),
    "l1_gdvm": Feature("nonet.graphlets.gdvm:gdv_matrices", ("l1_gdv",)),
    "l1_gcm": Feature("nonet.graphlets.gcm:correlation_matrices", ("l1_gdv",), threads=4),
    "sign_operators": Feature(
        "nonet.features.diffusion:sign_operators", ("network",), ("pagerank",), threads=4
    ),
    "diffpool_inputs": Feature(
        "nonet.features.initial:diffpool_inputs", ("non", "l1_gdv"), _INITIAL
    ),
    "gcn_inputs": Feature(
        "nonet.features.initial:gcn_inputs", ("network", "non", "l1_gdv", "l2_gdv"), _INITIAL
    ),
    "l2_node2vec": Feature(
        "nonet.features.embedding:top_embedding", ("network",), ("node2vec", "seed")
    ),
    "sequence_hits": Feature(
        "nonet.proteins.homologues:sequence_hits", ("nodes",), ("homologues",), threads=8
    ),
    "structure_vectors": Feature(
        "nonet.features.descriptors:structure_vectors", ("non", "l1_gdv", "l1_gcm")
    ),
    "fusion_views": Feature(
        "nonet.features.fusion_views:fusion_views",
        ("network", "nodes", "sequence_hits", "structure_vectors", "l2_gdv"),
        threads=4,
    ),
    "evidence_views": Feature(
        "nonet.features.evidence_views:evidence_views", ("network", "evidence"), threads=4
    ),
}


FUSION_NEEDS = ("fusion_views", "evidence_views", "hierarchy", "nodes")


def stored_as(needs: Iterable[str], parts: Collection[str], earlier: bool) -> dict[str, str]:
    """Return the name under which a dataset with these `parts` keeps each of `needs`.

    At the `earlier` date that is `earlier/<name>` for all that has changed since.
    """
    sources = sorted(part for part in parts if part.startswith("evidence/"))
    names = [name for need in needs for name in (sources if need == "evidence" else [need])]
    return {n: f"earlier/{n}" if earlier and _is_dated(n, parts) else n for n in names}


def _is_dated(name: str, parts: Collection[str]) -> bool:
    if name not in FEATURES:
        return f"earlier/{name}" in parts
    behind = stored_as(FEATURES[name].needs, parts, earlier=True)
    return any(need != stored for need, stored in behind.items())
