"""The paper's summaries over terms: ranks, overlaps, and what the six groups' terms are like."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, ScalarFormatter

from nonet.evaluation.term_tables import SIGN, WON_BY_COMBINED, by_metric
from nonet.report.score_figures import jitter, name_rows
from nonet.report.style import GREY, INK, PALE, new_figure, styled
from nonet.report.term_grid import term_grid
from nonet.report.words import METRICS, colour, sides, title


def term_figures(
    comparison: pd.DataFrame, tables: Mapping[str, pd.DataFrame]
) -> Iterator[tuple[str, Figure]]:
    """Yield each figure that `tables` allow, with its name."""
    metrics = by_metric(comparison)
    for metric, rows in metrics.items():
        yield f"terms_{metric}", term_grid(rows, tables[f"terms_{metric}"])
    if "ranks" in tables:
        yield "ranks_aupr", rank_figure(tables["ranks"].query("metric == 'aupr'"))
        yield "ranks", rank_figure(tables["ranks"])
    if "overlap_sign" in tables:
        yield "overlap_sign", sign_figure(tables["overlap_sign"])
    if "groups" in tables:
        combined = sides(comparison["approach"])[1]
        yield "overlap_combined", winners_figure(tables["overlap_combined"], [*metrics], combined)
        terms = {metric: tables[f"terms_{metric}"] for metric in metrics}
        yield "group_properties", property_figure(terms, tables["groups"]["group"].tolist())


@styled()
def rank_figure(ranks: pd.DataFrame) -> Figure:
    metrics = by_metric(ranks)
    names = ranks["approach"].unique()
    columns = min(2, len(metrics))
    rows = -(-len(metrics) // columns)
    figure = new_figure(7 + columns, 0.9 + rows * (0.4 + 0.27 * len(names)))
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    shades = [*colormaps["cividis"](np.linspace(0, 1, len(names))), PALE]
    for axes, (metric, table) in zip(panels.flat, metrics.items(), strict=False):
        counts = table.drop(columns=["metric", "approach"]).to_numpy()
        shares = counts / counts.sum(axis=1, keepdims=True)
        starts = shares.cumsum(axis=1) - shares
        for rank, shade in enumerate(shades):
            axes.barh(range(len(names)), shares[:, rank], left=starts[:, rank], color=shade)
        for place in np.flatnonzero(shares[:, 0] > 0.04):
            middle = shares[place, 0] / 2, place
            axes.text(*middle, counts[place, 0], color="white", ha="center", va="center", size=8)
        axes.set(title=METRICS[metric], xlim=(0, 1))
    for axes in panels[-1]:
        axes.set_xlabel(f"Share of the {counts[0].sum()} terms")
    name_rows(panels[0, 0], list(names))
    labels = [*(f"Rank {rank}" for rank in range(1, len(shades))), "Not significant"]
    keys = [bars[0] for bars in panels[0, 0].containers]
    figure.legend(
        keys,
        labels,
        loc="outside lower center",
        ncols=min(len(labels), 9),
        columnspacing=1,
        handlelength=1,
        handletextpad=0.4,
    )
    return figure


@styled()
def sign_figure(overlaps: pd.DataFrame) -> Figure:
    metrics = by_metric(overlaps)
    names = list(overlaps["approach"].unique())
    figure = new_figure(9, 1.3 + 0.32 * len(names))
    panels = figure.subplots(1, len(metrics), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (metric, table) in zip(panels, metrics.items(), strict=True):
        left = np.zeros(len(names))
        parts = {"sign_only": colour(SIGN), "both": INK, "approach_only": list(map(colour, names))}
        for column, shade in parts.items():
            bars = axes.barh(range(len(names)), table[column], left=left, color=shade)
            left = left + table[column].to_numpy()
        counts = table[list(parts)].to_numpy()
        axes.bar_label(bars, ["/".join(map(str, row)) for row in counts], padding=2, size=8)
        axes.set_title(METRICS[metric])
    widest = overlaps[list(parts)].sum(axis=1).max()
    panels[0].set_xlim(0, 1.6 * max(widest, 1))
    panels[0].xaxis.set_major_locator(MaxNLocator(3, integer=True))
    name_rows(panels[0], names)
    figure.supxlabel(
        f"Terms with rank 1: {title(SIGN)} alone (blue) / both (black) / the other alone", size=9
    )
    return figure


@styled()
def winners_figure(overlaps: pd.DataFrame, metrics: list[str], combined: list[str]) -> Figure:
    """An UpSet plot for each metric and group, which stays legible where a Venn diagram fails."""
    figure = new_figure(9, 0.3 + len(metrics) * (1.1 + 0.17 * len(combined)))
    panels = figure.subplots(len(metrics), 2, sharey=True, squeeze=False)
    places = -1 - np.arange(len(combined))
    tallest = max(overlaps["terms"], default=1)
    widest = max(overlaps.groupby(["metric", "group"]).size().max() if len(overlaps) else 0, 4)
    for (row, column), axes in np.ndenumerate(panels):
        metric, group = metrics[row], WON_BY_COMBINED[column]
        sets = overlaps[(overlaps["metric"] == metric) & (overlaps["group"] == group)]
        terms = sets["terms"].to_numpy(int)
        bars = axes.bar(range(len(sets)), 3.5 * terms / tallest, 0.6, bottom=-0.3, color=GREY)
        axes.bar_label(bars, terms, size=8)
        for x, members in enumerate(sets["approaches"]):
            dots = [colour(name) if name in members.split("|") else "#EEEEEE" for name in combined]
            axes.scatter(np.full(len(places), x), places, s=55, color=dots)
        axes.set(title=f"{METRICS[metric]}, {group}: {terms.sum()} terms", xticks=[])
        axes.set(xlim=(-0.6, widest - 0.4), ylim=(places[-1] - 0.7, 4.4), frame_on=False)
        axes.tick_params(length=0)
    panels[0, 0].set_yticks(places, list(map(title, combined)))
    return figure


@styled()
def property_figure(terms: Mapping[str, pd.DataFrame], groups: list[str]) -> Figure:
    figure = new_figure(9, 4.4)
    panels = figure.subplots(2, len(terms), sharex="row", sharey=True, squeeze=False)
    for (row, column), axes in np.ndenumerate(panels):
        metric, table = list(terms.items())[column]
        values, places = table[("positives", "depth")[row]], table["group"].map(groups.index)
        axes.scatter(values, places + jitter(len(table)), s=9, color=GREY, linewidths=0)
        medians = values.groupby(places).median()
        axes.vlines(medians, medians.index - 0.4, medians.index + 0.4, color=INK, linewidth=2)
        axes.set(xlabel=("Positives", "Depth")[row], title="" if row else METRICS[metric])
    panels[0, 0].set_xscale("log", base=2)
    panels[0, 0].xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    panels[1, 0].xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    panels[0, 0].set_yticks(range(len(groups)), groups)
    panels[0, 0].set_ylim(len(groups) - 0.4, -0.6)
    return figure
