"""How approaches and measures are named, coloured and ordered in all figures and pages."""

from collections.abc import Iterable

from nonet.approaches.catalog import APPROACHES

METRICS = {
    "aupr": "AUPR",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
    "accuracy": "Accuracy",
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
