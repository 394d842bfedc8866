"""The report's section and figure on the fair protocols."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nonet.approaches.catalog import APPROACHES
from nonet.evaluation.scores import RANDOM
from nonet.io.atomic import PathLike
from nonet.io.tables import load_table
from nonet.report.html import render
from nonet.report.section import Section
from nonet.report.style import GREY, new_figure, styled
from nonet.report.words import colour, in_order, title

_METRICS = ["aupr_ratio", "auroc", "fmax"]


def load_intervals(path: PathLike) -> pd.DataFrame:
    return load_table(path, numbers=("value", "low", "high"))


@styled()
def interval_figure(intervals: Mapping[str, pd.DataFrame]) -> Figure:
    """Draw a panel for each protocol's table of intervals."""
    levels = {protocol: _rows(table, "aupr") for protocol, table in intervals.items()}
    approaches = in_order(name for rows in levels.values() for name in rows.index.drop(RANDOM))
    figure = new_figure(1.8 + 2.4 * len(levels), 1 + 0.25 * len(approaches))
    panels = figure.subplots(1, len(levels), sharey=True, squeeze=False)[0]
    for axes, (protocol, rows) in zip(panels, levels.items(), strict=True):
        shown = rows.reindex(approaches)
        axes.barh(range(len(shown)), shown["value"], color=list(map(colour, approaches)))
        axes.hlines(range(len(shown)), shown["low"], shown["high"], color=GREY, linewidth=1)
        axes.axvline(rows.at[RANDOM, "value"], color=GREY, linestyle="--", linewidth=1)
        axes.set(title=protocol, xlabel="Mean AUPR")
        axes.set_xlim(left=0)
        axes.locator_params(axis="x", nbins=4)
    panels[0].set_yticks(range(len(approaches)), list(map(title, approaches)))
    panels[0].invert_yaxis()
    return figure


def section(files: Mapping[str, str], config: Mapping[str, Any]) -> Section:
    datasets: dict[str, dict[str, Any]] = {}
    answers = []
    for name, path in files.items():
        if name.startswith("intervals/"):
            _, dataset, protocol = name.split("/")
            intervals = load_intervals(path)
            scores = load_table(files[f"scores/{dataset}/{protocol}"], numbers=("value",))
            table = _summary(intervals, scores)
            datasets.setdefault(dataset, {})[protocol] = table
            if len(datasets[dataset]) == 1 and table["value"].notna().any():
                answers.append(_answer(protocol, table, intervals))
    body = render("fair.html", datasets=datasets, files=files, fair=config["fair"])
    return Section("Fair protocols", answers, body)


def _rows(intervals: pd.DataFrame, quantity: str, versus: str = "") -> pd.DataFrame:
    chosen = intervals[(intervals["quantity"] == quantity) & (intervals["versus"] == versus)]
    return chosen.set_index("approach")[["value", "low", "high"]]


def _summary(intervals: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """One row an approach, the best first, with its difference from the best."""
    table = _rows(intervals, "aupr").drop(RANDOM).sort_values("value", ascending=False)
    behind = _rows(intervals, "difference", table.index[0]).add_prefix("gap_")
    means = scores.pivot_table("value", "approach", "metric").reindex(columns=_METRICS)
    return table.join(behind).join(means)


def _answer(protocol: str, table: pd.DataFrame, intervals: pd.DataFrame) -> str:
    best, chance = table.index[0], _rows(intervals, "aupr").at[RANDOM, "value"]
    answer = (
        f"Under the {protocol} protocol {title(best)} has the highest AUPR, "
        f"{table.at[best, 'value']:.3g} (chance {chance:.2g})"
    )
    baselines = [name for name in table.index if APPROACHES[name].family == "baseline"]
    if not baselines or best in baselines:
        return answer + "."
    value, low, high = _rows(intervals, "ratio", baselines[0]).loc[best]
    return (
        f"{answer}: {value:.2f} times that of the best baseline, {title(baselines[0])} "
        f"(95% interval {low:.2f} to {high:.2f})."
    )
