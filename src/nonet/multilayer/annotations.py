"""Annotations carried across an alignment, and how far matched nodes' annotations agree."""

import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.annotations import by_evidence, only_columns
from nonet.graph.hierarchy import Hierarchy
from nonet.io.names import listing
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.result import Alignment
from nonet.prediction.folder import Model
from nonet.proteins.names import place

# Only a match that is more likely right than wrong carries annotations.
LIKELY = 0.5
_SHUFFLES = 20


class Annotated(NamedTuple):
    """A network's `(nodes, terms)` annotations: `direct`, with their ancestors, and denied."""

    hierarchy: Hierarchy
    direct: sparse.csr_array
    implied: sparse.csr_array
    denied: sparse.csr_array

    @classmethod
    def of(cls, network: MultilayerNetwork, model: Any) -> "Annotated":
        """Take the trusted annotations of a `Model`, of its folder, or of a `Dataset`."""
        model = Model.load(model) if isinstance(model, str | os.PathLike) else model
        data = model.data if isinstance(model, Model) else model
        nodes = place(network.names, data.nodes, data.outsiders)["node"].to_numpy()
        if (nodes >= 0).sum() < 0.2 * min(len(nodes), len(data.nodes)):
            raise InputError(
                f"The model knows only {(nodes >= 0).sum():,} of the network's {len(nodes):,} "
                f"nodes, and not {listing(network.names[nodes < 0])}. Is it the other network's?"
            )
        hierarchy = data.hierarchy
        # The row after the last is empty, for the names that the model lacks.
        found = by_evidence(data.annotations, len(data.nodes) + 1, hierarchy)
        direct = only_columns(found.trusted[nodes], ~hierarchy.is_root)
        implied = only_columns(direct @ hierarchy.ancestors, ~hierarchy.is_root)
        return cls(hierarchy, direct, implied, found.negated[nodes] @ hierarchy.ancestors.T)

    def has(self, matrix: sparse.csr_array, nodes: np.ndarray, terms: np.ndarray) -> np.ndarray:
        rows, columns = matrix.nonzero()
        listed = pd.MultiIndex.from_arrays([rows, self.hierarchy.terms[columns]])
        return pd.MultiIndex.from_arrays([nodes, terms]).isin(listed)


def carried(result: Alignment, source: Annotated | None, target: Annotated | None) -> pd.DataFrame:
    """Return each likely match with its nodes' annotations, which go `to` the other node.

    `status` says whether that node has it already: `known`, `NOT`, `new`, or with no model nothing.
    """
    likely = result.matches[result.scores[result.rows] >= LIKELY]
    rows, tables = result.rows[likely.index], []
    sides = {"target": (source, rows), "source": (target, result.match[rows])}
    for (to, (giver, givers)), (taker, takers) in zip(
        sides.items(), reversed(sides.values()), strict=True
    ):
        if giver is not None:
            at, columns = giver.direct[givers].nonzero()
            terms, status = giver.hierarchy.terms[columns], np.full(len(at), "")
            if taker is not None:
                has = [taker.has(kind, takers[at], terms) for kind in (taker.implied, taker.denied)]
                status = np.select(has, ["known", "NOT"], "new")
            described = {
                "term_name": giver.hierarchy.titles[columns],
                "aspect": giver.hierarchy.aspects[columns],
            }
            tables.append(likely.iloc[at].assign(to=to, term=terms, **described, status=status))
    order = [result.heading, "source", "to", "term"]
    return pd.concat(tables).sort_values(order, ascending=[False, *[True] * 3], ignore_index=True)


def agreement(result: Alignment, source: Annotated, target: Annotated) -> pd.DataFrame:
    """Compare matched nodes' annotations, for all matches and for the likely ones.

    `agreement` is the mean Jaccard index of two annotated nodes' terms, each weighted by its
    information content (simGIC, Pesquita et al. 2008). `chance` is that of shuffled partners.
    """
    _, *shared = np.intersect1d(source.hierarchy.terms, target.hierarchy.terms, return_indices=True)
    own, other = source.implied[:, shared[0]], target.implied[:, shared[1]]
    is_annotated = own.sum(axis=1) > 0, other.sum(axis=1) > 0
    counts = own.sum(axis=0) + other.sum(axis=0)
    information = np.log((1 + sum(map(np.sum, is_annotated))) / counts.clip(1))
    rng, rows = np.random.default_rng(0), result.rows
    rows = rows[is_annotated[0][rows] & is_annotated[1][result.match[rows]]]

    def mean(nodes: np.ndarray, partners: np.ndarray) -> float:
        both = (own[nodes] * other[partners]) @ information
        either = (own[nodes] + other[partners]) @ information
        return float(np.mean(both / either)) if len(nodes) else np.nan

    table = []
    for name, nodes in {"all": rows, "likely": rows[result.scores[rows] >= LIKELY]}.items():
        partners = result.match[nodes]
        chance = np.mean([mean(nodes, rng.permutation(partners)) for _ in range(_SHUFFLES)])
        table.append((name, len(nodes), mean(nodes, partners), chance))
    return pd.DataFrame(table, columns=["matches", "annotated", "agreement", "chance"])


def agreement_sentences(table: pd.DataFrame) -> list[str]:
    return [
        f"Annotations agree by {score:.3f} in {name} matches ({count:,} annotated pairs), "
        f"and by {chance:.3f} in shuffled ones."
        for name, count, score, chance in table.dropna().itertuples(index=False)
    ] or ["No match has annotations on both sides."]
