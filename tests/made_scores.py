"""Comparisons and intervals with known winners."""

from itertools import permutations

import pandas as pd

from nonet.evaluation.comparison import compare
from nonet.evaluation.intervals import INTERVAL_COLUMNS
from nonet.evaluation.term_tables import term_tables

SINGLE, COMBINED = ["l1_gcm", "l2_sign"], ["l1_gcm+l2_gdv", "gcn2"]
APPROACHES = [*SINGLE, *COMBINED, "degree"]
MARKUP = '<script>document.title = "run"</script> & $\\frac{'

# Random is 0.4, so a mean of 0.4 is not significant. Each term's name says who wins.
TERMS = [
    ("single", "lipid transport", 90, 2, [0.40, 0.80, 0.40, 0.40, 0.60]),
    ("single-ahead", "cell cycle", 80, 3, [0.50, 0.90, 0.70, 0.40, 0.60]),
    ("tie", "DNA repair", 70, 3, [0.40, 0.80, 0.80, 0.40, 0.60]),
    ("combined-ahead", "proteolysis", 30, 4, [0.60, 0.50, 0.90, 0.90, 0.60]),
    ("combined", MARKUP, 20, 5, [0.40, 0.40, 0.80, 0.40, 0.90]),
    ("$nobody_{$", "apoptosis", 25, 4, [0.40, 0.40, 0.40, 0.40, 0.40]),
]


def compared(approaches=APPROACHES, metrics=("aupr",), terms=TERMS):
    """Return the rows of comparison.tsv, and the paper's tables on them."""
    scores = pd.DataFrame(
        [
            (task, approach, metric, mean + noise)
            for task, *_, means in terms
            for approach, mean in zip(APPROACHES, means, strict=True)
            for metric in metrics
            for noise in (-0.01, 0, 0.01)
            if approach in approaches
        ],
        columns=["task", "approach", "metric", "value"],
    )
    chance = scores[["task", "metric"]].drop_duplicates().assign(random=0.4)
    table = compare(scores, chance, single=SINGLE, combined=COMBINED, alpha=0.05, tie=0.01)
    facts = pd.DataFrame([t[:4] for t in terms], columns=["task", "title", "positives", "depth"])
    rows = facts.merge(table).assign(dataset="biological")
    return rows, term_tables(rows, SINGLE, COMBINED)


def intervals(levels, *, chance=0.1, margin=0.05, metric="aupr"):
    """A table of intervals in which every level and difference is known to within `margin`."""
    levels = levels | {"random": chance}
    rows = [(name, "", metric, at, at - margin, at + margin) for name, at in levels.items()]
    for (ours, high), (theirs, low) in permutations(levels.items(), 2):
        ends = high, high - margin, high + margin
        rows.append((ours, theirs, "difference", *(end - low for end in ends)))
        rows.append((ours, theirs, "ratio", *(end / low for end in ends)))
    return pd.DataFrame(rows, columns=INTERVAL_COLUMNS)
