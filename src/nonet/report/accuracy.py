"""Tables and figures of accuracy, for the synthetic study and other tasks with classes."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nonet.report.comparison import sides
from nonet.report.style import INK, new_figure, styled
from nonet.report.words import colour, in_order, title

SETTING = ["across", "rewire"]
_PAPER_HIGH_NOISE = 75


def mean_accuracy(scores: pd.DataFrame) -> pd.DataFrame:
    """Return `dataset approach mean sem` over the splits."""
    values = scores[scores["metric"] == "accuracy"].groupby(["dataset", "approach"])["value"]
    return values.agg(["mean", "sem"]).reset_index()


def synthetic_accuracy(scores: pd.DataFrame, amounts: Mapping[str, list[int]]) -> pd.DataFrame:
    """As `mean_accuracy`, with each synthetic dataset's across-edge and rewire-noise `amounts`."""
    settings = pd.DataFrame(
        [(name, *pair) for name, pair in amounts.items()], columns=["dataset", *SETTING]
    )
    return settings.merge(mean_accuracy(scores))


def verdicts(accuracy: pd.DataFrame, *, tie: float) -> pd.DataFrame:
    """Set the best combined-level approach against the best single-level one, in each setting.

    `by_tie` calls a gap of up to `tie` a tie; `by_error` one of up to two standard errors too.
    """
    best = []
    for side, names in zip(("single", "combined"), sides(accuracy["approach"]), strict=True):
        ranked = accuracy[accuracy["approach"].isin(names)].sort_values("mean", kind="stable")
        leaders = ranked.drop_duplicates(SETTING, keep="last").set_index(SETTING)
        best.append(leaders[["approach", "mean", "sem"]].add_prefix(f"{side}_"))
    table = best[0].join(best[1], how="inner").sort_index()
    gap = table["combined_mean"] - table["single_mean"]
    error = np.hypot(table.pop("single_sem"), table.pop("combined_sem"))
    return table.assign(
        gap=gap,
        error=error,
        by_tie=_outcome(gap, tie),
        by_error=_outcome(gap, np.fmax(2 * error, tie)),
    ).reset_index()


def _outcome(gap: pd.Series, margin: float | pd.Series) -> np.ndarray:
    return np.where(gap.abs() <= margin + 1e-9, "tie", np.where(gap > 0, "win", "loss"))


def synthetic_figures(accuracy: pd.DataFrame, *, classes: int) -> Iterator[tuple[str, Figure]]:
    """Yield the grid's corners and, if it has more, an overview and each across-edge amount."""
    across, rewire = accuracy["across"], accuracy["rewire"]
    noisy = _PAPER_HIGH_NOISE if (rewire == _PAPER_HIGH_NOISE).any() else rewire.max()
    corners = across.isin([across.min(), across.max()]) & rewire.isin([rewire.min(), noisy])
    yield "corners", bar_figure(_panels(accuracy[corners]), columns=2, chance=1 / classes)
    if not corners.all():
        yield "overview", overview_figure(accuracy)
        for amount, rows in accuracy.groupby("across"):
            yield f"across_{amount:02}", bar_figure(_panels(rows), columns=3, chance=1 / classes)


def _panels(accuracy: pd.DataFrame) -> dict[str, pd.DataFrame]:
    settings = accuracy.groupby(SETTING)
    return {f"{across}% across, {rewire}% rewired": rows for (across, rewire), rows in settings}


@styled()
def bar_figure(panels: Mapping[str, pd.DataFrame], *, columns: int, chance: float | None) -> Figure:
    """Draw each titled table of `approach mean sem`."""
    names = in_order(name for table in panels.values() for name in table["approach"])
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    figure = new_figure(min(9, 3 + 3 * columns), 0.5 + rows * (0.4 + 0.21 * len(names)))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, (heading, table) in zip(grid.flat, panels.items(), strict=False):
        shown = table.set_index("approach").reindex(names)
        mean, error, places = shown["mean"], shown["sem"].fillna(0), range(len(names))
        axes.barh(places, mean, color=list(map(colour, names)))
        axes.hlines(places, mean - error, mean + error, color=INK, linewidth=1)
        for place, value, end in zip(places, mean, mean + error, strict=True):
            axes.text(end + 0.02, place, f"{value:.2f}", va="center", size=8, in_layout=False)
        if chance:
            axes.axvline(chance, color=INK, linestyle=":", linewidth=1)
        axes.set_title(heading)
    for axes in grid.flat[len(panels) :]:
        axes.set_visible(False)
    grid[0, 0].set_yticks(range(len(names)), list(map(title, names)))
    grid[0, 0].set(xlim=(0, 1.18), xticks=[0, 0.5, 1], ylim=(len(names) - 0.5, -0.5))
    note = f" (dotted: chance, {chance:.2f})" if chance else ""
    figure.supxlabel(f"Accuracy, with its standard error{note}", size=9)
    return figure


@styled()
def overview_figure(accuracy: pd.DataFrame) -> Figure:
    """A heat map over the grid for each approach."""
    names = in_order(accuracy["approach"])
    columns = min(3, len(names))
    rows = -(-len(names) // columns)
    cells = accuracy.set_index(["approach", *SETTING])["mean"]
    figure = new_figure(3 * columns, 0.5 + rows * (0.5 + 0.26 * accuracy["across"].nunique()))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, name in zip(grid.flat, names, strict=False):
        values = cells[name].unstack()
        axes.pcolormesh(values, cmap="Greys", vmin=0.1, vmax=1.1, edgecolors="white")
        for (row, column), value in np.ndenumerate(values):
            look = {"color": "white" if value > 0.65 else INK, "size": 8, "in_layout": False}
            axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", **look)
        axes.set(title=title(name), frame_on=False)
        axes.tick_params(length=0)
    for axes in grid.flat[len(names) :]:
        axes.set_visible(False)
    grid[0, 0].set_xticks(np.arange(values.shape[1]) + 0.5, values.columns)
    grid[0, 0].set_yticks(np.arange(len(values)) + 0.5, values.index)
    grid[0, 0].invert_yaxis()
    figure.supxlabel("Rewired edges (%)", size=9)
    figure.supylabel("Across edges (%)", size=9)
    return figure
