"""Rank all nodes by how well they fit a list of genes."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from nonet.approaches.adjacency import regression_scores
from nonet.errors import InputError
from nonet.evaluation.measures import average_precision
from nonet.evaluation.problem import Labelled
from nonet.graph.edges import edges_of
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN
from nonet.io.atomic import PathLike
from nonet.io.names import listing
from nonet.io.streams import read_text
from nonet.io.user_tables import parse_table
from nonet.prediction.folder import Model
from nonet.proteins.names import place, placed_nodes
from nonet.seeds import generator

MIN_GENES = 3
MAX_NAMES = 500_000
_FOLDS = 5
_HEADINGS = (
    *("genes", "symbol", "symbols", "gene symbol", "gene name", "gene id", "hgnc symbol"),
    *("name", "id", "identifier", "node", "protein", "proteins", "accession", "uniprot", "entry"),
    *("entrez", "entrez id", "entrezgene", "ensembl", "ensembl id", "ensembl gene id", "x"),
)


@dataclass(frozen=True)
class Ranking:
    """`table` has all nodes, the best first, indexed by node; listed ones are scored left out.

    `aupr` holds the cross-validated AUPR of this `ranking`, and that of `degree` and of `chance`.
    """

    table: pd.DataFrame
    placements: pd.DataFrame
    aupr: dict[str, float]
    similar_terms: pd.DataFrame


def read_genes(path: PathLike) -> list[str]:
    """Read a list of names: one a line, all on one line, or the gene column of a table."""
    text = read_text(path)
    if len(text.strip().splitlines()) == 1:
        return re.findall(r"[^\s,;\"']+", text)
    table = parse_table(text, path, {"gene": _HEADINGS}, required=1)
    if table.attrs["width"] > 1 and not table.attrs["headed"]:
        logging.warning("%s: no column is headed `gene`, so only the first one is read.", path)
    return table["gene"].tolist()


def rank_genes(
    model: Model, genes: Iterable[str], negatives: Iterable[str] | None = None
) -> Ranking:
    """Learn what sets `genes` apart from `negatives`, or from all other nodes."""
    nodes = model.data.nodes
    everyone = np.arange(len(nodes))
    placements = _place(genes, nodes, "genes")
    members = placed_nodes(placements)
    unlisted = NEGATIVE if negatives is None else UNKNOWN
    labels = np.full(len(nodes), unlisted, np.int8)
    labels[members] = POSITIVE
    if negatives is None:
        if len(members) > len(nodes) - MIN_GENES:
            raise InputError("the list holds the whole network, so there is nothing to rank.")
    else:
        against = _place(negatives, nodes, "negatives")
        placements = pd.concat([placements, against], ignore_index=True)
        if (both := np.intersect1d(members, placed_nodes(against))).size:
            raise InputError(
                f"both a gene and a negative: {listing(nodes['symbol'].iloc[both], 8)}."
            )
        labels[placed_nodes(against)] = NEGATIVE

    log_odds = _regression(model, labels, unlisted)
    degree = np.diff(model.data.network.top.adjacency.indptr)
    rankings = {"ranking": log_odds, "degree": degree, "chance": np.zeros(len(nodes))}
    aupr = {name: float(average_precision(labels, values)) for name, values in rankings.items()}
    table = nodes[["accession", "symbol"]].assign(
        score=expit(log_odds), known=labels == POSITIVE, description=nodes["description"]
    )
    if negatives is not None:
        table.insert(4, "negative", labels == NEGATIVE)
    table = table.iloc[np.argsort(-log_odds, kind="stable")]
    table.insert(0, "rank", everyone + 1)
    return Ranking(table, placements, aupr, similar_terms(model, members))


def similar_terms(model: Model, members: np.ndarray, count: int = 5) -> pd.DataFrame:
    """Return the terms whose nodes, by any evidence, overlap `members` most (Jaccard's index)."""
    evidence, hierarchy = model.data.known, model.data.hierarchy
    implied = (evidence.trusted + evidence.weak) @ hierarchy.ancestors
    shared, size = implied[members].sum(0), implied.sum(0)
    jaccard = shared / (size + len(members) - shared)
    # Of terms with the same nodes, the most specific comes first.
    best = np.lexsort((-np.diff(hierarchy.ancestors.indptr), -jaccard))
    best = best[shared[best] > 1][:count]
    columns = {"term": hierarchy.terms, "term_name": hierarchy.titles, "shared": shared}
    columns |= {"term_size": size, "jaccard": jaccard}
    return pd.DataFrame({name: values[best] for name, values in columns.items()})


def subnetwork(model: Model, ranking: Ranking, hits: int = 50) -> pd.DataFrame:
    """Return the interactions among the list and its best `hits`, for Cytoscape's table import.

    A node without any has a row of its own, with no target.
    """
    table = ranking.table
    shown = pd.concat([table[table["known"]], table[~table["known"]].head(hits)])
    links = model.data.network.top.adjacency[shown.index][:, shown.index]
    source, target = edges_of(links).T
    alone = np.flatnonzero(np.diff(links.indptr) == 0)
    ends = []
    for end, rows in (("source", np.r_[source, alone]), ("target", target)):
        facts = shown.iloc[rows].reset_index()[["symbol", "rank", "score", "known"]]
        facts = facts.astype({"rank": "Int64", "known": "boolean"}).add_prefix(f"{end}_")
        ends.append(facts.rename(columns={f"{end}_symbol": end}))
    edges = pd.concat(ends, axis=1)
    return edges[["source", "target", *edges.columns.drop(["source", "target"])]]


def _regression(model: Model, labels: np.ndarray, unlisted: int) -> np.ndarray:
    """Return the `adjacency` baseline's log-odds, with each listed node scored as if unlisted.

    Fusion's judge has learnt from GO terms, so it would put paralogues before a complex's own
    subunits. This learns from the list alone.
    """
    fold = np.full(len(labels), _FOLDS)
    for label in {POSITIVE, NEGATIVE} - {unlisted}:
        listed = generator(model.seed, "list").permutation(np.flatnonzero(labels == label))
        fold[listed] = np.arange(len(listed)) % _FOLDS
    by_fold = np.c_[np.where(fold[:, None] == np.arange(_FOLDS), unlisted, labels[:, None]), labels]
    known, everyone = np.flatnonzero(labels != UNKNOWN), np.arange(len(labels))
    adjacency = model.data.network.top.weighted
    # A long list needs a firmer penalty to converge in a second.
    choice = {"damping": 0.25, "penalty": max(0.1, (labels == POSITIVE).sum() / 1000)}
    (scores,) = regression_scores(adjacency, Labelled(known, by_fold[known]), [choice], everyone)
    return scores[everyone, fold]


def _place(names: Iterable[str], nodes: pd.DataFrame, role: str) -> pd.DataFrame:
    given = list(dict.fromkeys([names] if isinstance(names, str) else names))
    if len(given) > MAX_NAMES:
        raise InputError(f"{len(given):,} {role}: the limit is {MAX_NAMES:,}.")
    placements = place(given, nodes)
    if (count := len(placed_nodes(placements))) < MIN_GENES:
        lost = placements[placements["node"] < 0]
        causes = "".join(
            f" {how.capitalize()}: {listing(rows, 8)}."
            for how, rows in lost.groupby("how")["given"]
        )
        raise InputError(
            f"only {count} of the {len(given)} {role} could be placed in the network, and "
            f"{MIN_GENES} are needed.{causes} Give one name a line, "
            f"such as {nodes['symbol'].iloc[0]}."
        )
    return placements.assign(list=role)
