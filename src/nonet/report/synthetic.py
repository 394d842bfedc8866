"""The report's section on the grid of datasets with planted classes."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nonet.config.synthetic import dataset_names
from nonet.evaluation.verdicts import LOSS, TIE, WIN, Standing, level_contest
from nonet.report import claims
from nonet.report.html import render
from nonet.report.score_figures import interval_figure
from nonet.report.study import Section, Study
from nonet.report.style import INK, new_figure, styled
from nonet.report.toy import toy_figure
from nonet.report.words import in_order, score, sides, title
from nonet.synthetic.recipe import Recipe

_SETTING = ["across", "rewire"]
_PAPER_HIGH_NOISE = 75

# By the percentages of edges across groups and of rewired edges.
Grid = Mapping[tuple[int, int], Standing]


def sections(study: Study) -> Iterator[Section]:
    keys, grid, accuracy = study.config["synthetic"], {}, {}
    for name, (across, rewire) in dataset_names(keys).items():
        if name in study.plan.datasets and (standing := study.standings(name).get("paper")):
            grid[across, rewire] = standing
            means = study.means.loc[name, "paper", "accuracy"]
            accuracy[name, across, rewire] = means.join(standing.levels[["low", "high"]])
    if not grid:
        return
    single, combined = sides(next(iter(grid.values())).approaches)
    tie = study.config["evaluation"]["tie"]
    verdicts = pd.DataFrame(
        [
            dict(zip(_SETTING, setting, strict=True))
            | (level_contest(standing, single, combined, tie=tie) if single and combined else {})
            for setting, standing in sorted(grid.items())
        ]
    )
    study.save_table("synthetic_verdicts", verdicts)
    table = pd.concat(accuracy, names=["dataset", *_SETTING]).reset_index()
    study.save_table("synthetic_accuracy", table)
    drawn = [("toy", toy_figure(keys["models"], seed=study.config["seed"])), *grid_figures(grid)]
    body = render(
        "synthetic.html",
        figures={name: study.figure(f"synthetic/{name}", figure) for name, figure in drawn},
        recipe=Recipe.from_plain(keys | {"across": 0, "rewire": 0}),
        verdicts=verdicts,
        tie=tie,
    )
    yield Section("Synthetic study", _answers(grid, verdicts), body)


def _answers(grid: Grid, verdicts: pd.DataFrame) -> list[str]:
    first = next(iter(grid.values()))
    if len(grid) == 1:
        return [*claims.on_levels(first), claims.summary(first)]
    if "by_interval" not in verdicts:
        return []
    clear, by_tie = (verdicts[rule].value_counts().get for rule in ("by_interval", "by_tie"))
    return [
        f"Of {len(grid)} synthetic networks of networks, combining the levels is clearly better "
        f"than either level alone on {clear(WIN, 0)} and clearly worse on {clear(LOSS, 0)}; on "
        f"{clear(TIE, 0)} there is no clear difference. Guessing has an accuracy of about "
        f"{score(first.chance)}. The best approach of each kind is picked on the test scores, "
        "and these counts allow for that.",
        f"By the paper's rule, which compares means without a test, it wins on {by_tie(WIN, 0)} "
        f"and loses on {by_tie(LOSS, 0)}.",
    ]


def grid_figures(grid: Grid) -> Iterator[tuple[str, Figure]]:
    """Yield the grid's corners and, if it has more, an overview and each across-edge amount."""
    acrosses, rewires = (sorted(set(amounts)) for amounts in zip(*grid, strict=True))
    noisy = _PAPER_HIGH_NOISE if _PAPER_HIGH_NOISE in rewires else rewires[-1]

    def panels(some: list[int], noise: list[int]) -> dict[str, Standing]:
        return {f"{a}% across, {r}% rewired": grid[a, r] for a in some for r in noise}

    corners = panels([acrosses[0], acrosses[-1]], [rewires[0], noisy])
    yield "corners", interval_figure(corners, columns=2)
    if len(corners) < len(grid):
        yield "overview", overview_figure(grid)
        for amount in acrosses:
            yield f"across_{amount:02}", interval_figure(panels([amount], rewires), columns=3)


@styled()
def overview_figure(grid: Grid) -> Figure:
    """A heat map over the grid for each approach."""
    cells = pd.DataFrame({setting: found.levels["value"] for setting, found in grid.items()}).T
    names = in_order(cells.columns)
    columns = min(3, len(names))
    rows = -(-len(names) // columns)
    figure = new_figure(3 * columns, 0.5 + rows * (0.5 + 0.26 * len({a for a, _ in grid})))
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, name in zip(panels.flat, names, strict=False):
        values = cells[name].unstack()
        axes.pcolormesh(values, cmap="Greys", vmin=0.1, vmax=1.1, edgecolors="white")
        for (row, column), value in np.ndenumerate(values):
            look = {"color": "white" if value > 0.65 else INK, "size": 8, "in_layout": False}
            axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", **look)
        axes.set(title=title(name), frame_on=False)
        axes.tick_params(length=0)
    for axes in panels.flat[len(names) :]:
        axes.set_visible(False)
    panels[0, 0].set_xticks(np.arange(values.shape[1]) + 0.5, values.columns)
    panels[0, 0].set_yticks(np.arange(len(values)) + 0.5, values.index)
    panels[0, 0].invert_yaxis()
    figure.supxlabel("Rewired edges (%)", size=9)
    figure.supylabel("Across edges (%)", size=9)
    return figure
