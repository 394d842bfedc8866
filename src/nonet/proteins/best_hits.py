"""Pair proteins with PDB chains by reciprocal best hits.

`proteins` has the columns `node accession sequence`, and `chains` has `entry chain resolution
sequence`. Searches run on distinct sequences, which hits name by their rank in sorted order.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from nonet.io.ledger import Ledger
from nonet.proteins.search import Aligner, search
from nonet.proteins.search.scoring import plain_self_scores

CHOICE_COLUMNS = ["node", "accession", "entry", "chain", "identity", "length"]
# Among chains of one score, the best resolved comes first.
_PREFERENCE = ["resolution", "entry", "chain"]
# A chain may be a listed protein's although a paralogue scores this share better, by a mutation in
# the construct or by BLAST's correction for composition.
_NEAR_TIE = 0.9
# An exact alignment with this share of the chain's score against itself needs no search for rivals.
_NEAR_COPY = 0.8
_MAX_CHOICES = 10


def search_from_chains(
    proteins: pd.DataFrame,
    chains: pd.DataFrame,
    *,
    shard: int,
    shards: int,
    aligner: Aligner,
    e_value: float,
    listed_only: bool,
) -> pd.DataFrame:
    """Return the best protein sequences for one shard of the chain sequences."""
    queries = _distinct(chains)
    chosen = np.arange(len(queries))[shard::shards]
    within = _NEAR_TIE if listed_only else 1
    return _search(queries, chosen, _distinct(proteins), aligner, e_value, within)


def search_from_proteins(
    proteins: pd.DataFrame,
    chains: pd.DataFrame,
    from_chains: pd.DataFrame,
    *,
    shard: int,
    shards: int,
    aligner: Aligner,
    e_value: float,
) -> pd.DataFrame:
    """Return the best chain sequences for one shard of the proteins that some chain hit best."""
    chosen = np.unique(from_chains["target"])[shard::shards]
    return _search(_distinct(proteins), chosen, _distinct(chains), aligner, e_value, 1)


def reciprocal_best_hits(
    proteins: pd.DataFrame,
    chains: pd.DataFrame,
    from_chains: pd.DataFrame,
    from_proteins: pd.DataFrame,
    *,
    ledger: Ledger,
) -> pd.DataFrame:
    """The paper's pairs, as `CHOICE_COLUMNS`: a protein and a chain that hit each other best."""
    known = _ranked(proteins, "protein")
    chosen = _ranked(chains, "target").sort_values(_PREFERENCE).drop_duplicates("target")
    forward = (
        known.drop(columns="sequence")
        .merge(from_proteins, left_on="protein", right_on="query")
        .merge(chosen, on="target")
        .sort_values(_PREFERENCE)
        .drop_duplicates("node")
    )
    backward = (
        known.merge(from_chains, left_on="protein", right_on="target")
        .sort_values("accession")
        .drop_duplicates("query")
    )
    pairs = forward.merge(backward[["accession", "query"]].rename(columns={"query": "target"}))
    _account(proteins, forward, pairs, "its best PDB chain hits another protein better", ledger)
    return _choices(pairs)


def listed_best_hits(
    proteins: pd.DataFrame,
    chains: pd.DataFrame,
    from_chains: pd.DataFrame,
    listed: pd.DataFrame,
    *,
    e_value: float,
    ledger: Ledger,
) -> pd.DataFrame:
    """Each protein's chains in the entries `listed` for it, as `CHOICE_COLUMNS`, the best first.

    A chain goes to the protein that it hits best among those listed for its entry, and to all of
    them if they tie, as identical paralogues do.
    """
    hit = _ranked(proteins, "target").drop(columns="sequence").merge(from_chains)
    own = _ranked(chains, "query").merge(hit).merge(listed[["accession", "entry"]])
    best = own[own["score"] == own.groupby(["entry", "chain"])["score"].transform("max")]
    taken = pd.MultiIndex.from_frame(best[["entry", "chain"]])
    free = chains[~pd.MultiIndex.from_frame(chains[["entry", "chain"]]).isin(taken)]
    best = pd.concat([best, *_near_copies(proteins, best["node"], free.merge(listed), e_value)])
    ranked = best.sort_values(["score", *_PREFERENCE], ascending=[False, True, True, True])
    pairs = ranked.drop_duplicates(["node", "entry"]).groupby("node").head(_MAX_CHOICES)
    _account(proteins, hit, pairs, "no chain of the entries listed for it hits it best", ledger)
    return _choices(pairs)


def _near_copies(
    proteins: pd.DataFrame, paired: pd.Series, chains: pd.DataFrame, e_value: float
) -> Iterator[pd.DataFrame]:
    """Align the proteins that got no chain exactly with the `chains` listed for their accession.

    A fast search stops at a deleted loop, as in KIT's kinase domain, and misses some peptides.
    """
    residues = sum(map(len, _distinct(proteins)))
    left = proteins[~proteins["node"].isin(paired)].rename(columns={"sequence": "whole"})
    for _, rows in left.merge(chains, on="accession").groupby("node"):
        whole, texts = rows["whole"].iloc[0], rows["sequence"].tolist()
        # As strict as the search of all proteins.
        limit = e_value * len(whole) / residues
        hits = search(texts, [whole], e_value=limit, ranges=True, aligner="smith-waterman")
        hits = hits[hits["score"] >= _NEAR_COPY * plain_self_scores(texts)[hits["query"]]]
        if len(hits):
            yield rows.iloc[hits["query"]].assign(**hits[["score", "identity"]].to_dict("list"))


def _account(
    proteins: pd.DataFrame, hit: pd.DataFrame, paired: pd.DataFrame, reason: str, ledger: Ledger
) -> None:
    everyone, near = set(proteins["accession"]), set(hit["accession"])
    unpaired = everyone - set(paired["accession"])
    ledger.drop("no PDB chain has it as its best hit", unpaired - near)
    ledger.drop(reason, unpaired & near)


def _choices(pairs: pd.DataFrame) -> pd.DataFrame:
    table = pairs.assign(length=pairs["sequence"].str.len())[CHOICE_COLUMNS]
    return table.sort_values("node", kind="stable", ignore_index=True)


def _distinct(table: pd.DataFrame) -> np.ndarray:
    return np.array(sorted(set(table["sequence"])), object)


def _ranked(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Add each sequence's rank among the distinct ones."""
    return table.assign(**{column: pd.Index(_distinct(table)).get_indexer(table["sequence"])})


def _search(
    queries: np.ndarray,
    chosen: np.ndarray,
    targets: np.ndarray,
    aligner: Aligner,
    e_value: float,
    within: float,
) -> pd.DataFrame:
    hits = search(
        queries[chosen], targets, e_value=e_value, within=within, ranges=True, aligner=aligner
    )
    return hits.assign(query=chosen[hits["query"]])[["query", "target", "score", "identity"]]
