"""How things are named, ordered and put into sentences, in all figures and pages."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from nonet.approaches.catalog import APPROACHES, COMBINED_LEVEL, SINGLE_LEVEL

if TYPE_CHECKING:
    from nonet.dataset.dataset import Dataset

METRICS = {
    "aupr": "AUPR",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
    "accuracy": "Accuracy",
    "auroc": "AUROC",
    "fmax": "Fmax",
}
# The test that is most like real use comes first, and gives the report its headline.
PROTOCOL_ORDER = ("temporal", "strict", "strict_grouped", "paper")
# A user's own labels have no aspect.
ASPECTS = {"F": "Molecular function", "P": "Biological process", "C": "Cellular component", "": ""}
# How a pair is annotated, for each status of predictions.parquet that says it is.
STATUSES = {
    "known": "known",
    "curated": "curated, without an experiment",
    "electronic": "inferred by a program",
    "NOT": "ruled out",
}


class Nouns(NamedTuple):
    """What to call the things in a dataset."""

    node: str
    nodes: str
    edge: str
    term: str
    terms: str

    @classmethod
    def of(cls, data: "Dataset") -> "Nouns":
        proteins = data.curated or (data.nodes["sequence"] != "").any()
        node = ("protein", "proteins", "interaction") if proteins else ("node", "nodes", "edge")
        term = ("class", "classes") if data.exclusive else ("label", "labels")
        return cls(*node, *(("function", "functions") if data.curated else term))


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


def sides(approaches: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the single-level and the combined-level ones of the paper's approaches."""
    names = in_order(approaches)
    return [a for a in names if a in SINGLE_LEVEL], [a for a in names if a in COMBINED_LEVEL]


def listed(items: Sequence[str]) -> str:
    """Return `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else name[: letters - 1] + "…"


def score(value: float, sign: str = "") -> str:
    """Three decimals, or more if it takes them to show two digits. `sign` may be `+`."""
    if not math.isfinite(value):
        return "–"
    decimals = 1 - math.floor(math.log10(abs(value))) if abs(value) > 1e-6 else 3
    return f"{value:{sign}.{max(decimals, 3)}f}".replace("-", "\N{MINUS SIGN}")


def percent(share: float) -> str:
    """Return `31%`, `3.1%` or `0.031%`."""
    return f"{share:.0%}" if share >= 0.0995 else f"{100 * share:.2g}%"
