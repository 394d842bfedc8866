"""An alignment, and what one needs to judge and use it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.multilayer.consensus.prior import closeness_to_best
from nonet.multilayer.conservation import conservation, conserved_network
from nonet.multilayer.network import MultilayerNetwork

SURE = 0.9
_KINSHIPS = {
    "copies": "One network is a noisy copy of the other, or of a part of it.",
    "overlapping": "The networks overlap in part: nodes without a partner have no row.",
    "unrelated": "The edges single out almost no match. The networks may be unrelated, too noisy, "
    "or of two species, which need a prior or known matches.",
    "diverged": "The networks have diverged, as those of two species do. Matches of low confidence "
    "only serve to conserve edges, as they would in unrelated networks too.",
}


@dataclass(frozen=True, repr=False)
class Alignment:
    """`match` holds each source node's target, or -1, and `scores` its confidence or similarity.

    `kinship` is None for the methods that give no confidences. `prior` holds the user's scores.
    """

    source: MultilayerNetwork
    target: MultilayerNetwork
    match: np.ndarray
    scores: np.ndarray
    kinship: str | None
    prior: sparse.csr_array | None

    def __repr__(self) -> str:
        return "\n".join(self.sentences)

    @property
    def heading(self) -> str:
        return "confidence" if self.kinship else "similarity"

    @cached_property
    def rows(self) -> np.ndarray:
        """The matched source nodes, by layer and name."""
        order = np.lexsort((self.source.names, self.source.layer_of))
        return order[self.match[order] >= 0]

    @cached_property
    def matches(self) -> pd.DataFrame:
        pairs = self.rows, self.match[self.rows], self.scores[self.rows]
        return pair_table(self.source, self.target, *pairs, self.heading)

    @cached_property
    def measures(self) -> dict[str, float]:
        scores = self.scores[self.rows]
        measures: dict[str, float] = {"matches": len(scores)}
        if self.kinship:
            measures |= {"sure": int((scores > SURE).sum()), "expected": float(scores.sum())}
        measures |= conservation(self.source, self.target, self.match)
        if self.prior is not None:
            hits = self.prior.tocoo()
            is_best, is_kept = closeness_to_best(hits) == 1, self.match[hits.row] == hits.col
            measures["in_prior"] = int(is_kept.sum())
            # Of tied hits, only one can be kept.
            measures["best_hits"] = min(len(np.unique(end[is_best])) for end in hits.coords)
            measures["best_hits_kept"] = int((is_best & is_kept).sum())
        return measures

    @property
    def sentences(self) -> list[str]:
        """The measures in words."""
        lines = [f"{{matches:,}} of the source's {len(self.source):,} nodes are matched."]
        if self.kinship:
            lines[0] += f" {{sure:,}} have a confidence above {SURE}, and about {{expected:,.0f}} "
            lines[0] += "are expected to be right."
            lines.insert(0, _KINSHIPS[self.kinship])
        lines.append(
            "{conserved_edges:,} edges are conserved: edge correctness {edge_correctness:.3f}, S3 "
            "{s3:.3f}. The largest conserved component has {component_nodes:,} nodes and "
            "{component_edges:,} edges."
        )
        if self.prior is not None:
            lines.append(
                "{best_hits_kept:,} of the prior's {best_hits:,} reciprocal best hits are kept, "
                "and {in_prior:,} matches have a score in it."
            )
        return [line.format(**self.measures) for line in lines]

    @cached_property
    def conserved(self) -> MultilayerNetwork:
        return conserved_network(self.source, self.target, self.match)

    @cached_property
    def module_of(self) -> np.ndarray:
        """Each source node's module, or 0. Module 1 has the most edges between likely matches.

        Modules are the Louvain communities of the conserved edges, of three nodes or more.
        """
        import networkx as nx  # Slow to load, and a plain alignment does without.

        weights = self.conserved.flat * (self.scores[:, None] + 0.1) * (self.scores + 0.1)
        graph = nx.from_scipy_sparse_array(weights)
        # At a fixed resolution, communities would grow with the network.
        resolution = max(1, weights.nnz**0.5 / 30)
        groups = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
        modules = [sorted(group) for group in groups if len(group) > 2]
        modules.sort(key=lambda nodes: -graph.subgraph(nodes).size("weight"))
        module_of = np.zeros(len(self.source), int)
        for number, nodes in enumerate(modules, 1):
            module_of[nodes] = number
        return module_of

    @property
    def modules(self) -> pd.DataFrame:
        """The rows of `matches` that are in a module, after its number."""
        table = self.matches.copy()
        table.insert(0, "module", self.module_of[self.rows])
        table = table[table["module"] > 0]
        return table.sort_values(
            ["module", self.heading], ascending=[True, False], ignore_index=True
        )

    @property
    def conserved_edges(self) -> pd.DataFrame:
        """`source` and `target` are an edge of the source network, so that it reads as a network.

        `module` is 0 for an edge outside or between modules.
        """
        tables = []
        for relation, edges in self.conserved.edges().items():
            names, modules = self.source.names[edges], self.module_of[edges]
            partners = self.target.names[self.match[edges]]
            columns = {
                "source": names[:, 0],
                "target": names[:, 1],
                "layer": relation.name,
                "source_match": partners[:, 0],
                "target_match": partners[:, 1],
                "module": modules[:, 0] * (modules[:, 0] == modules[:, 1]),
            }
            tables.append(pd.DataFrame(columns))
        return pd.concat(tables).sort_values(["layer", "source", "target"], ignore_index=True)


def pair_table(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    heading: str,
) -> pd.DataFrame:
    """Name the pairs, and sort them by layer, source and falling value."""
    rank = np.argsort(np.lexsort((source.names, source.layer_of)))
    order = np.lexsort((columns, -values, rank[rows]))
    return pd.DataFrame(
        {
            "layer": pd.array(source.layers, dtype="str").take(source.layer_of[rows[order]]),
            "source": pd.array(source.names, dtype="str").take(rows[order]),
            "target": pd.array(target.names, dtype="str").take(columns[order]),
            heading: values[order].astype(float).round(6),
        }
    )
