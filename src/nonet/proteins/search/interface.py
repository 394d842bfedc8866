"""The search itself: distinct sequences go to an aligner, and its hits go to all their copies."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.proteins.search.blastp import blastp
from nonet.proteins.search.hits import RANGES, hit_table, near_best
from nonet.proteins.search.scoring import bit_scores, plain_self_scores
from nonet.proteins.search.seeded import seeded
from nonet.proteins.search.smith_waterman import smith_waterman

Aligner = Literal["seeded", "blastp", "smith-waterman"]

_THOROUGH = {"blastp": blastp, "smith-waterman": smith_waterman}
# A quick search finds all that comes this close to a query's best hit, if that hit is a sure one.
_QUICK_WITHIN = 0.9
# A sure hit has this share of the query's self-score, held between these scores: any alignment as
# good is then full of identical words.
_SURE_SHARE, _SURE_SCORES = 0.5, (200, 700)


def search(
    queries: Iterable[str],
    targets: Iterable[str] | None = None,
    *,
    e_value: float = 1e-3,
    within: float = 0,
    ranges: bool = False,
    aligner: Aligner = "seeded",
    threads: int = 1,
) -> pd.DataFrame:
    """Return the best local alignment of each related pair, each query's best first.

    The columns are `query` and `target` (positions in the lists), `score`, `bits` and `e_value`.
    `ranges` adds `identity` in percent, and `query_start`, `query_end`, `target_start` and
    `target_end`, which count from 1. Hits must reach the share `within` of their query's best
    score. Without `targets`, each query is compared with all the others.
    """
    if isinstance(queries, str) or isinstance(targets, str):
        raise InputError("The queries and the targets are lists of sequences, even if only of one.")
    queries = list(queries)
    asked, query_copies = _distinct(queries, "query")
    offered, target_copies = _distinct(queries if targets is None else targets, "target")
    if not asked or not offered:
        hits = hit_table([])
    elif aligner == "seeded":
        hits = seeded(asked, None if targets is None else offered, e_value, threads)
    elif targets is None:
        hits = _THOROUGH[aligner](asked, asked, e_value, 0, quick=False)
    else:
        hits = _quick_first(asked, offered, aligner, e_value, within)

    hits = hits.merge(query_copies).merge(target_copies)
    hits = hits.assign(query=hits["query_copy"], target=hits["target_copy"])
    if targets is None:
        hits = hits[hits["query"] != hits["target"]]
    hits = near_best(hits, within).assign(bits=lambda kept: bit_scores(kept["score"]))
    columns = ["query", "target", "score", "bits", "e_value"]
    return hits[columns + ["identity", *RANGES] * ranges].sort_values(
        ["query", "score", "target"], ascending=[True, False, True], ignore_index=True
    )


def _distinct(sequences: Iterable[str], role: str) -> tuple[list[str], pd.DataFrame]:
    """Return the distinct sequences, sorted so that order cannot matter, and where each occurs."""
    given = pd.Series([sequence.upper() for sequence in sequences], dtype=object)
    given = given[given != ""]
    which, distinct = pd.factorize(given, sort=True)
    return list(distinct), pd.DataFrame({role: which, f"{role}_copy": given.index.to_numpy()})


def _quick_first(
    queries: list[str], targets: list[str], aligner: str, e_value: float, within: float
) -> pd.DataFrame:
    """Where only the best hits are wanted, a quick search settles most queries."""
    align, settled = _THOROUGH[aligner], hit_table([])
    if within >= _QUICK_WITHIN:
        hits = align(queries, targets, e_value, within, quick=True)
        sure = np.clip(_SURE_SHARE * plain_self_scores(queries), *_SURE_SCORES)
        settled = hits[hits.groupby("query")["score"].transform("max") >= sure[hits["query"]]]
    rest = np.setdiff1d(np.arange(len(queries)), settled["query"])
    if not len(rest):
        return settled
    hits = align([queries[i] for i in rest], targets, e_value, within, quick=False)
    return pd.concat([settled, hits.assign(query=rest[hits["query"]])], ignore_index=True)
