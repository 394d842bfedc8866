"""The first figure of a study: every approach's AUPR on every term."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nonet.report.comparison import by_term
from nonet.report.style import INK, new_figure, styled
from nonet.report.words import colour, title


@styled()
def aupr_figure(comparison: pd.DataFrame, *, simulated: bool) -> Figure:
    """Draw a panel for each dataset of the comparison."""
    datasets = list(comparison[comparison["metric"] == "aupr"].groupby("dataset"))
    if not datasets:
        figure = new_figure(7, 0.6)
        figure.suptitle("Classes are scored by accuracy, not by AUPR: see scores.tsv.")
        return figure
    heights = [0.9 + 0.32 * rows["approach"].nunique() for _, rows in datasets]
    figure = new_figure(7.5, sum(heights))
    panels = figure.subplots(len(datasets), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (dataset, rows) in zip(panels, datasets, strict=True):
        _draw_terms(axes, rows)
        origin = ", simulated data" if simulated and dataset == "biological" else ""
        axes.set_title(f"The paper's protocol: {rows['task'].nunique()} terms ({dataset}{origin})")
    return figure


def _draw_terms(axes: Axes, rows: pd.DataFrame) -> None:
    scores = by_term(rows, "mean")
    places = np.arange(scores.shape[1])
    jitter = np.arange(len(scores)) * 0.618 % 1 * 0.56 - 0.28  # Even, and the same on every run.
    for place, name in enumerate(scores):
        axes.scatter(scores[name], place + jitter, s=12, color=colour(name), linewidths=0)
    means, random = scores.mean(), rows["random"].mean()
    axes.vlines(means, places - 0.4, places + 0.4, color=INK, linewidth=2)
    axes.axvline(random, color=INK, linestyle=":", linewidth=1)
    axes.set_yticks(places, [title(name) for name in scores])
    labels = axes.secondary_yaxis("right")
    labels.set_yticks(places, [f"{mean:.2f}" for mean in means])
    labels.tick_params(length=0)
    labels.spines[:].set_visible(False)
    axes.set(xlim=(0, 1.02), ylim=(len(places) - 0.4, -0.6))
    axes.set_xlabel(f"AUPR (dots: terms; bar and number: mean; dotted: random, {random:.2f})")
