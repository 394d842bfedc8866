"""Exact local alignment with pyopal: slower than the seeded search, but it misses nothing."""

import re

import numpy as np
import pandas as pd
import pyopal

from nonet.proteins.search.encoding import Encoded
from nonet.proteins.search.extension import extend_seeds
from nonet.proteins.search.hits import hit_table, near_best
from nonet.proteins.search.scoring import AMINO_ACIDS, GAP_EXTEND, GAP_OPEN, e_values
from nonet.proteins.search.seeds import find_seeds

_UNUSUAL = re.compile(f"[^{AMINO_ACIDS}]")
# Seeded alignments can fall short of exact ones, so the shortlist reaches this much further down.
_SHORTLIST_MARGIN = 0.8


def exact_aligner() -> pyopal.Aligner:
    # pyopal's opening cost includes the gap's first residue.
    return pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN + GAP_EXTEND, gap_extend=GAP_EXTEND)


def standard_letters(sequence: str) -> str:
    return _UNUSUAL.sub("X", sequence.upper())


def smith_waterman(
    queries: list[str], targets: list[str], e_value: float, within: float, *, quick: bool
) -> pd.DataFrame:
    """Score each query against all targets or, if `quick`, against those with the best seeds."""
    queries, targets = (list(map(standard_letters, part)) for part in (queries, targets))
    aligner = exact_aligner()
    database = pyopal.Database(targets, alphabet=aligner.alphabet)
    lengths = np.array([len(text) for text in targets])
    if quick:
        shortlists = _shortlists(queries, targets, _SHORTLIST_MARGIN * within)
    else:
        shortlists = dict.fromkeys(range(len(queries)), np.arange(len(targets)))
    rows = []
    for query, chosen in shortlists.items():
        text, among = queries[query], database.extract(chosen.tolist()) if quick else database
        scores = np.array([hit.score for hit in aligner.align(text, among, algorithm="sw")])
        chances = e_values(scores, np.array(len(text)), lengths[chosen], lengths.sum())
        wanted = (scores > 0) & (scores >= within * scores.max()) & (chances <= e_value)
        for target, chance in zip(chosen[wanted].tolist(), chances[wanted], strict=True):
            hit = aligner.align(text, database.extract([target]), mode="full", algorithm="sw")[0]
            identity = round(100 * hit.alignment.count("M") / len(hit.alignment), 3)
            ends = hit.query_start, hit.query_end, hit.target_start, hit.target_end
            rows.append((query, target, hit.score, chance, identity, *np.add(ends, 1)))
    return hit_table(rows)


def _shortlists(queries: list[str], targets: list[str], within: float) -> dict[int, np.ndarray]:
    sequences = Encoded(queries + targets)
    seeds = find_seeds(sequences, queries=len(queries), threads=1)
    hits = near_best(extend_seeds(sequences, seeds, threads=1), within)
    by_query = hits.groupby("query")["target"]
    return {query: found.to_numpy() - len(queries) for query, found in by_query}
