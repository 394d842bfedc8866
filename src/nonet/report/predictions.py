"""The report's section on predictions: the calibration curve, and a search of the candidates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nonet.io.atomic import PathLike
from nonet.io.tables import load_table
from nonet.report.html import render
from nonet.report.section import Section
from nonet.report.style import GREY, new_figure, styled
from nonet.report.words import colour

# With about 15 bytes a pair, the page stays small enough to mail.
_OF_TERM, _OF_PROTEIN, _MOST_PAIRS = 10, 3, 120_000


def load_calibration(path: PathLike) -> pd.DataFrame:
    return load_table(path, numbers=("low", "high", "pairs", "score", "known"))


@styled()
def calibration_figure(bands: pd.DataFrame) -> Figure:
    figure = new_figure(7, 3.2)
    curve, counts = figure.subplots(1, 2)
    curve.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    curve.plot(bands["score"], bands["known"], "o-", color=colour("fusion"), markersize=4)
    curve.set(title="Calibration", xlabel="Out-of-fold score", ylabel="Share known to be right")
    widths = bands["high"] - bands["low"]
    counts.bar(bands["low"], bands["pairs"], widths, align="edge", color=GREY, log=True)
    counts.yaxis.set(major_formatter="{x:,.0f}", minor_formatter="")
    counts.set(title="Pairs in each band", xlabel="Out-of-fold score")
    return figure


def section(files: Mapping[str, str], config: Mapping[str, Any]) -> Section:
    terms = load_table(files["terms"], numbers=("term_size", "term_precision", "chance"))
    candidates = load_table(files["candidates"], numbers=("score",))
    answer = (
        f"Fusion scored every protein for {len(terms):,} terms, with a median cross-validated "
        f"precision of {terms['term_precision'].median():.2g} "
        f"(chance {terms['chance'].median():.2g})."
    )
    for band in load_calibration(files["calibration"]).query("low < 0.5 < high").itertuples():
        answer += (
            f" Of the {band.pairs:,} pairs that score {band.low:g} to {band.high:g}, "
            f"{band.known:.0%} are known to be right."
        )
    index = _index(candidates, terms)
    body = render("predictions.html", figure=files["figure"], index=index)
    return Section("Predictions", [answer], body)


def _index(candidates: pd.DataFrame, terms: pd.DataFrame) -> dict[str, Any]:
    """What the page searches: names once, and each pair as protein, term and thousandths."""
    best = (candidates.groupby("term").cumcount() < _OF_TERM) | (
        candidates.groupby("symbol").cumcount() < _OF_PROTEIN
    )
    shown = candidates[best].head(_MOST_PAIRS)
    protein, names = pd.MultiIndex.from_frame(shown[["symbol", "accession"]]).factorize()
    term = pd.Index(terms["term"]).get_indexer(shown["term"])
    return {
        "proteins": names.tolist(),
        "terms": terms[["term", "term_name", "term_precision"]].fillna(0).to_numpy().tolist(),
        "pairs": " ".join(
            map(str, np.c_[protein, term, (1000 * shown["score"]).round()].astype(int).flat)
        ),
    }
