"""nonet's own aligner, which needs no system program: seeds, then gapped extension."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from nonet.proteins.search.encoding import Encoded
from nonet.proteins.search.extension import extend_seeds
from nonet.proteins.search.hits import RANGES, hit_table
from nonet.proteins.search.scoring import bit_scores, e_values
from nonet.proteins.search.seeds import find_seeds

# The formula counts every chance alignment, but most have no seed or do not survive the guards.
# At most this share is reported, as benchmarks/sequence_hits.py checks with decoys.
_REPORTED = 0.5
_SWAPPED = {
    "query": "target",
    "target": "query",
    **dict(zip(RANGES, RANGES[2:] + RANGES[:2], strict=True)),
}


def seeded(
    queries: list[str], targets: list[str] | None, e_value: float, threads: int
) -> pd.DataFrame:
    """Search distinct sequences. Without `targets`, each pair of queries is aligned once."""
    count = len(queries)
    sequences = Encoded(queries + (targets or []))
    sequences.guard(np.arange(count), threads)
    seeds = find_seeds(sequences, queries=None if targets is None else count, threads=threads)
    # A few queries meet few targets, and guarding all would take longer than the search.
    sequences.guard(np.unique(seeds[seeds[:, 1] >= count, 1]), threads)
    hits = extend_seeds(sequences, seeds, threads=threads)

    query_lengths = target_lengths = sequences.lengths[:count]
    if targets is None:
        hits = pd.concat([hits, hits.rename(columns=_SWAPPED)])
    else:
        hits["target"] -= count
        target_lengths = sequences.lengths[count:]
    lengths = query_lengths[hits["query"]], target_lengths[hits["target"]]
    hits["e_value"] = _REPORTED * e_values(hits["score"].to_numpy(), *lengths, target_lengths.sum())
    copies = _copies(queries, targets or queries, sequences.self_scores(count))
    hits = pd.concat([copies, hits[hits["e_value"] <= e_value]], ignore_index=True)
    return hits.drop_duplicates(["query", "target"])


def self_bits(sequences: Iterable[str], *, threads: int = 1) -> np.ndarray:
    """Each sequence's bit score against itself, which is 0 for an empty one."""
    encoded = Encoded(list(sequences))
    count = len(encoded.lengths)
    encoded.guard(np.arange(count), threads)
    return np.where(encoded.lengths > 0, bit_scores(encoded.self_scores(count)), 0)


def _copies(queries: list[str], targets: list[str], scores: np.ndarray) -> pd.DataFrame:
    """A sequence always matches itself, however much of it is masked."""
    place = {text: target for target, text in enumerate(targets)}
    return hit_table(
        (query, place[text], scores[query], 0, 100, 1, len(text), 1, len(text))
        for query, text in enumerate(queries)
        if text in place
    )
