"""Exact local alignment with pyopal, for machines without BLAST+."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyopal

from nonet.proteins.aligners import CLEAR_LEAD, QUICK_TARGETS, hit_table
from nonet.proteins.search.extension import extend_seeds
from nonet.proteins.search.scoring import AMINO_ACIDS, GAP_EXTEND, GAP_OPEN, Encoded, least_score
from nonet.proteins.search.seeds import FIRST, SECOND, find_seeds

_UNUSUAL = re.compile(f"[^{AMINO_ACIDS}]")


def smith_waterman(
    queries: Sequence[str], targets: Sequence[str], *, e_value: float, quick: bool
) -> pd.DataFrame:
    """Score each query against all targets or, if `quick`, against those with the best seeds.

    Identity needs a slow traceback, so only hits near each query's best have one.
    """
    queries, targets = ([_UNUSUAL.sub("X", text) for text in part] for part in (queries, targets))
    # pyopal's opening cost includes the gap's first residue.
    aligner = pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN + GAP_EXTEND, gap_extend=GAP_EXTEND)
    database = pyopal.Database(targets, alphabet=aligner.alphabet)
    residues = sum(map(len, targets))
    everything = np.arange(len(targets))
    shortlists = _shortlists(queries, targets) if quick else dict.fromkeys(range(len(queries)))
    rows = []
    for query, shortlist in shortlists.items():
        text, chosen = queries[query], everything if shortlist is None else shortlist
        among = database if shortlist is None else database.extract(shortlist.tolist())
        scores = np.array([hit.score for hit in aligner.align(text, among, algorithm="sw")])
        near, least = CLEAR_LEAD * scores.max(), least_score(e_value, len(text) * residues)
        for i in np.flatnonzero(scores >= max(least, 0 if quick else near)):
            identity = _identity(aligner, text, targets[chosen[i]]) if scores[i] >= near else np.nan
            rows.append((query, chosen[i], scores[i], identity))
    return hit_table(rows)


def _shortlists(queries: Sequence[str], targets: Sequence[str]) -> dict[int, np.ndarray]:
    sequences = Encoded.of([*queries, *targets])
    seeds = find_seeds(sequences, queries=len(queries), threads=1)
    score, _ = extend_seeds(sequences, seeds, threads=1)
    pairs = pd.DataFrame({"query": seeds[:, FIRST], "target": seeds[:, SECOND] - len(queries)})
    by_query = pairs.iloc[np.argsort(-score, kind="stable")].groupby("query")["target"]
    return {query: found.to_numpy()[:QUICK_TARGETS] for query, found in by_query}


def _identity(aligner: pyopal.Aligner, query: str, target: str) -> float:
    single = pyopal.Database([target], alphabet=aligner.alphabet)
    columns = aligner.align(query, single, mode="full", algorithm="sw")[0].alignment
    return round(100 * columns.count("M") / len(columns), 3)
