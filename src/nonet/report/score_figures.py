"""Figures of how well each approach scores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nonet.evaluation.verdicts import Standing
from nonet.report.style import GREY, INK, new_figure, styled
from nonet.report.words import METRICS, colour, in_order, score, title


@styled()
def interval_figure(
    standings: Mapping[str, Standing], *, columns: int, shared: bool = True
) -> Figure:
    """Draw a titled panel for each of `standings`, all on one scale if it is `shared`."""
    names = in_order(name for standing in standings.values() for name in standing.approaches)
    columns = min(columns, len(standings))
    rows, places = -(-len(standings) // columns), range(len(names))
    figure = new_figure(min(9, 3 + 2.5 * columns), 0.5 + rows * (0.4 + 0.22 * len(names)))
    grid = figure.subplots(rows, columns, sharex=shared, sharey=True, squeeze=False)
    for axes, (heading, standing) in zip(grid.flat, standings.items(), strict=False):
        shown = standing.levels.reindex(names)
        ends = shown[["value", "high"]].max(axis=1)
        axes.barh(places, shown["value"], color=list(map(colour, names)))
        axes.hlines(places, shown["low"], shown["high"], color=GREY, linewidth=1.2)
        for place, value, end in zip(places, shown["value"], ends, strict=True):
            if np.isfinite(value):
                axes.text(end, place, f" {score(value)}", va="center", size=8, in_layout=False)
        axes.axvline(standing.chance, color=INK, linestyle=":", linewidth=1)
        axes.set(
            title=heading, xlim=(0, 1.25 * (1 if shared else max(ends.max(), standing.chance)))
        )
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
    for axes in grid.flat[len(standings) :]:
        axes.set_visible(False)
    name_rows(grid[0, 0], names)
    figure.supxlabel(f"{METRICS[standing.metric]}, with its 95% interval (dotted: chance)", size=9)
    return figure


def name_rows(axes: Axes, approaches: list[str]) -> None:
    axes.set_yticks(range(len(approaches)), list(map(title, approaches)))
    axes.set_ylim(len(approaches) - 0.5, -0.5)


def jitter(count: int) -> np.ndarray:
    """Offsets that spread dots evenly across a row, and are the same on every run."""
    return 0.56 * (np.arange(count) * 0.618 % 1 - 0.5)


def by_term(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """One metric's `column`, with a row for each term and a column for each approach."""
    return rows.pivot(index="task", columns="approach", values=column)[in_order(rows["approach"])]


@styled()
def aupr_figure(comparison: pd.DataFrame) -> Figure:
    """Draw every approach's AUPR on every term, in a panel for each dataset."""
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
        axes.set_title(f"The paper's protocol: {rows['task'].nunique()} terms ({dataset})")
    return figure


def _draw_terms(axes: Axes, rows: pd.DataFrame) -> None:
    scores = by_term(rows, "mean")
    places = np.arange(scores.shape[1])
    offsets = jitter(len(scores))
    for place, name in enumerate(scores):
        axes.scatter(scores[name], place + offsets, s=12, color=colour(name), linewidths=0)
    means, random = scores.mean(), rows["random"].mean()
    axes.vlines(means, places - 0.4, places + 0.4, color=INK, linewidth=2)
    axes.axvline(random, color=INK, linestyle=":", linewidth=1)
    for place, mean in enumerate(means):
        axes.text(1.03, place, f"{mean:.2f}", va="center")
    name_rows(axes, list(scores))
    axes.set_xlim(0, 1.02)
    axes.set_xlabel(f"AUPR (dots: terms; bar and number: mean; dotted: random, {random:.2f})")
