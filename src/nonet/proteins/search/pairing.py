"""Which residue of one sequence stands for which of another."""

from collections.abc import Sequence

import numpy as np
import pyopal

from nonet.proteins.search.smith_waterman import exact_aligner, standard_letters


def paired_positions(query: str, targets: Sequence[str]) -> np.ndarray:
    """Return `(targets, query positions)`: the position in the target, or -1 where none aligns."""
    if list(targets) == [query]:  # The traceback of a giant protein would not fit in memory.
        return np.arange(len(query))[None]
    paired = np.full((len(targets), len(query)), -1)
    aligner, text = exact_aligner(), standard_letters(query)
    database = pyopal.Database(list(map(standard_letters, targets)), alphabet=aligner.alphabet)
    for hit in aligner.align(text, database, mode="full", algorithm="sw"):
        columns = np.frombuffer(hit.alignment.encode(), "S1")
        in_query, in_target = columns != b"I", columns != b"D"
        both = in_query & in_target
        ours, theirs = hit.query_start + in_query.cumsum(), hit.target_start + in_target.cumsum()
        paired[hit.target_index, ours[both] - 1] = theirs[both] - 1
    return paired
