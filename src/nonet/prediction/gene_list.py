"""Rank all nodes by how well they fit a list of genes."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from nonet.dataset.dataset import Dataset
from nonet.evaluation.measures import average_precision, random_aupr
from nonet.graph.edges import edges_of
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN
from nonet.io.arrays import group
from nonet.parallel import map_threads
from nonet.prediction.groups import Choice
from nonet.prediction.lists.enrichment import Terms
from nonet.prediction.lists.placing import GeneList, Genes, placed_lists
from nonet.prediction.lists.ranker import Ranker, Scores
from nonet.prediction.lists.reasons import reasons
from nonet.prediction.lists.verdict import SIGNIFICANT, best_cut, beyond_degree
from nonet.wording import counted

if TYPE_CHECKING:
    from nonet.prediction.folder import Model

# So many new hits are given a reason. Further down there is little to give.
EXPLAINED = 500
_LISTS_A_BATCH = 4
WITHOUT_HINDSIGHT = "without literature and annotations"


@dataclass(frozen=True)
class Ranking:
    """`table` has the nodes, the best first, indexed by node; listed ones are scored left out.

    `aupr` holds the cross-validated AUPR of this `ranking`, of `degree` and of `chance`, and where
    that differs, of the ranking `without literature and annotations`. `p_value` tests whether
    degree is all that marks the list out. `cut` is the last rank worth a look, or 0 if none is.
    `placements` says how each name was read, and `enriched` has the list's enriched terms.
    """

    table: pd.DataFrame
    placements: pd.DataFrame
    aupr: dict[str, float]
    p_value: float
    cut: int
    enriched: pd.DataFrame

    @property
    def beats_degree(self) -> bool:
        return self.cut > 0

    @property
    def hits(self) -> pd.DataFrame:
        """The rows of `table` that are neither listed nor negatives."""
        return self.table[~(self.table["known"] | self.table.get("negative", False))]

    @property
    def summary(self) -> dict[str, float]:
        return {
            "genes": int(self.table["known"].sum()),
            "aupr": self.aupr["ranking"],
            "degree_aupr": self.aupr["degree"],
            "chance_aupr": self.aupr["chance"],
            "aupr_without_literature_and_annotations": self.aupr.get(WITHOUT_HINDSIGHT, np.nan),
            "p_value": self.p_value,
            "beats_degree": self.beats_degree,
            "cut": self.cut,
        }

    @property
    def verdict(self) -> list[str]:
        """Say in sentences how far to trust the ranking."""
        aupr, known = self.aupr, self.table["known"]
        lines = [
            f"Cross-validated AUPR {aupr['ranking']:.3f}; degree alone {aupr['degree']:.3f}; "
            f"chance {aupr['chance']:.2g}."
        ]
        if not self.beats_degree:
            test = f" (p = {self.p_value:.2g})" * (self.p_value >= SIGNIFICANT)
            return [
                *lines,
                f"That is no better than degree alone{test}: do not rely on this ranking.",
            ]
        test = f"= {self.p_value:.2g}" if self.p_value > 1e-6 else "< 1e-06"
        lines.append(f"That is better than degree alone (p {test}).")
        if WITHOUT_HINDSIGHT in aupr:
            share = max(1 - aupr[WITHOUT_HINDSIGHT] / aupr["ranking"], 0)
            lines.append(
                f"Without literature and annotations it is {aupr[WITHOUT_HINDSIGHT]:.3f}, so "
                f"{share:.0%} comes from them. If the list was drawn from them, trust this figure."
            )
        # A table that was cut short lacks some new hits, but has every listed node.
        listed = self.table.drop(self.hits.index).query("above_cut")
        found, new = listed["known"].sum(), self.cut - len(listed)
        lines.append(
            f"Cut after rank {self.cut:,}: that keeps {counted(new, 'new hit')}, and finds "
            f"{found:,} of the {known.sum():,} listed genes again when they are left out."
        )
        return lines

    def __repr__(self) -> str:
        figures = f"AUPR {self.aupr['ranking']:.3f}, by degree {self.aupr['degree']:.3f}"
        return f"<Ranking for {self.table['known'].sum():,} genes: {figures}>"


def rank_genes(
    known: "Model | Dataset",
    genes: Genes,
    negatives: Genes | None = None,
    *,
    evidence: Choice = None,
    rows: int | None = None,
) -> Ranking:
    """Learn what sets `genes` apart from `negatives`, or from all other nodes.

    A dataset needs no labels, but only a model can use sequences, structures and vectors.
    `evidence` names the groups of sources to use. With `rows`, the table has only the listed nodes
    and that many others.
    """
    return rank_sets(known, {"": genes}, negatives, evidence=evidence, rows=rows)[""]


@threadpool_limits.wrap(1)  # The order of sums must not depend on the cores.
def rank_sets(
    known: "Model | Dataset",
    sets: Mapping[str, Genes],
    negatives: Genes | None = None,
    *,
    evidence: Choice = None,
    rows: int | None = None,
    threads: int | None = None,
) -> dict[str, Ranking]:
    """Return the ranking of each set, much faster than one by one.

    Among several sets, one with too few genes in the network is skipped, with a warning.
    """
    data = known if isinstance(known, Dataset) else known.data
    lists = placed_lists(sets, negatives, data)
    ranker = Ranker(known, np.concatenate([one.listed for one in lists.values()]), evidence)
    terms = Terms(group(ranker.arrays, "terms"))

    def ranked(names: list[str]) -> list[Ranking]:
        some = [lists[name] for name in names]
        scored = zip(some, ranker.scores(some), strict=True)
        return [_ranking(ranker, terms, one, scores, rows) for one, scores in scored]

    batches = [list(lists)[at : at + _LISTS_A_BATCH] for at in range(0, len(lists), _LISTS_A_BATCH)]
    return dict(zip(lists, chain(*map_threads(ranked, batches, threads)), strict=True))


def subnetwork(data: Dataset, ranking: Ranking, hits: int = 50) -> pd.DataFrame:
    """Return the interactions among the list and its best `hits`, for Cytoscape's table import.

    A node without any has a row of its own, with no target.
    """
    table = ranking.table
    shown = pd.concat([table[table["known"]], ranking.hits.head(hits)])
    links = data.network.top.adjacency[shown.index][:, shown.index]
    source, target = edges_of(links).T
    alone = np.flatnonzero(np.diff(links.indptr) == 0)
    ends = []
    for end, rows in (("source", np.r_[source, alone]), ("target", target)):
        facts = shown.iloc[rows].reset_index()[["symbol", "rank", "score", "known"]]
        facts = facts.astype({"rank": "Int64", "known": "boolean"}).add_prefix(f"{end}_")
        ends.append(facts.rename(columns={f"{end}_symbol": end}))
    edges = pd.concat(ends, axis=1)
    return edges[["source", "target", *edges.columns.drop(["source", "target"])]]


def _ranking(
    ranker: Ranker, terms: Terms, one: GeneList, scores: Scores, rows: int | None
) -> Ranking:
    nodes, genes = ranker.data.nodes, one.genes
    labels = np.full(len(nodes), NEGATIVE if one.negatives is None else UNKNOWN, np.int8)
    labels[one.listed], labels[genes] = NEGATIVE, POSITIVE
    is_gene, judged = labels == POSITIVE, labels != UNKNOWN
    degrees = np.diff(ranker.data.network.top.adjacency.indptr)
    rankings = {"ranking": scores.log_odds, "degree": degrees}
    if scores.without_hindsight is not None:
        rankings[WITHOUT_HINDSIGHT] = scores.without_hindsight
    aupr = {name: float(average_precision(labels, values)) for name, values in rankings.items()}
    aupr["chance"] = random_aupr(len(genes), int(judged.sum()))
    p_value = beyond_degree(scores.log_odds, genes, np.flatnonzero(labels == NEGATIVE), degrees)
    order = np.argsort(-scores.log_odds, kind="stable")
    is_useful = p_value < SIGNIFICANT and aupr["ranking"] > aupr["degree"]
    cut = best_cut(is_gene[order], judged[order]) if is_useful else 0

    is_listed = np.isin(order, one.listed)
    ranks = np.flatnonzero(
        is_listed | ((~is_listed).cumsum() <= (len(nodes) if rows is None else rows))
    )
    shown, symbols = order[ranks], nodes["symbol"].array
    explained = shown[is_gene[shown] | ((~is_listed).cumsum()[ranks] <= EXPLAINED)]
    why = reasons(ranker.sources, scores.shares, genes, explained, np.array(symbols[genes]))
    columns = {
        "rank": ranks + 1,
        "accession": nodes["accession"].array.take(shown),
        "symbol": symbols.take(shown),
        "score": expit(scores.log_odds[shown]),
        "known": is_gene[shown],
        **({} if one.negatives is None else {"negative": labels[shown] == NEGATIVE}),
        "description": nodes["description"].array.take(shown),
        **{name: cells.array for name, cells in why.reindex(shown, fill_value="").items()},
        "above_cut": ranks < cut,
    }
    enriched = terms.enriched(genes, one.negatives, symbols)
    return Ranking(pd.DataFrame(columns, shown), one.placements, aupr, p_value, cut, enriched)
