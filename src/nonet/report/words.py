"""How things are named, ordered and put into sentences, in all figures and pages."""

import math
from collections.abc import Iterable, Sequence

from nonet.approaches.catalog import APPROACHES

METRICS = {
    "aupr": "AUPR",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
    "accuracy": "Accuracy",
}
# A user's own labels have no aspect.
ASPECTS = {"F": "Molecular function", "P": "Biological process", "C": "Cellular component", "": ""}
# How a pair is annotated, for each status of predictions.parquet that says it is.
STATUSES = {
    "known": "known",
    "curated": "curated, without an experiment",
    "electronic": "inferred by a program",
    "NOT": "ruled out",
}


def colour(approach: str) -> str:
    return APPROACHES[approach].colour


def title(approach: str) -> str:
    return APPROACHES[approach].title


def in_order(approaches: Iterable[str]) -> list[str]:
    """Return each approach once: level 1, level 2, both levels, baselines, and nonet's own."""

    def place(name: str) -> tuple:
        family, levels = APPROACHES[name].family, APPROACHES[name].levels
        return family == "ours", (3,) if family == "baseline" else (len(levels), *levels)

    chosen = set(approaches)
    return sorted((name for name in APPROACHES if name in chosen), key=place)


def listed(items: Sequence[str]) -> str:
    """Return `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return `1 term` or `1,200 terms`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def score(value: float, sign: str = "") -> str:
    """Three decimals, or more if it takes them to show two digits. `sign` may be `+`."""
    if not math.isfinite(value):
        return "–"
    decimals = 1 - math.floor(math.log10(abs(value))) if abs(value) > 1e-6 else 3
    return f"{value:{sign}.{max(decimals, 3)}f}".replace("-", "\N{MINUS SIGN}")


def percent(share: float) -> str:
    """Return `31%`, `3.1%` or `0.031%`."""
    return f"{share:.0%}" if share >= 0.0995 else f"{100 * share:.2g}%"
