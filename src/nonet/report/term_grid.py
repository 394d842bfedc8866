"""A small bar chart for every term.

All charts share one set of axes, in inches, and all bars are one collection: with axes for each
term, 131 terms would take a minute to draw.
"""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from nonet.report.score_figures import by_term
from nonet.report.style import INK, PALE, styled
from nonet.report.words import METRICS, colour, title

MAX_TERMS = 280

_COLUMNS, _LEGEND_COLUMNS = 6, 4
_WIDTH, _MARGIN = 9.0, 0.3
_CELL_WIDTH, _CELL_HEIGHT = (_WIDTH - _MARGIN) / _COLUMNS, 1.05
_CHART_WIDTH, _CHART_HEIGHT = _CELL_WIDTH - 0.15, 0.55
_HEADING_HEIGHT = 0.28


@styled()
def term_grid(rows: pd.DataFrame, terms: pd.DataFrame) -> Figure:
    """Draw one metric's `rows` in the order of `terms`: at most the `MAX_TERMS` largest of them."""
    shown = terms[terms["positives"].rank(method="first", ascending=False) <= MAX_TERMS]
    means = by_term(rows, "mean").loc[shown["task"]]
    significant = by_term(rows, "significant").loc[shown["task"]].to_numpy(bool)
    legend_height = 0.2 * -(-means.shape[1] // _LEGEND_COLUMNS)

    left, base, headings, depth = [], [], [], 0.45 + legend_height
    for group, members in shown.groupby("group", sort=False):
        depth += _HEADING_HEIGHT
        headings.append((depth - 0.05, f"{group} ({len(members)})"))
        row, column = np.divmod(np.arange(len(members)), _COLUMNS)
        left += list(_MARGIN + column * _CELL_WIDTH)
        base += list(depth + (row + 1) * _CELL_HEIGHT - 0.1)
        depth += (row[-1] + 1) * _CELL_HEIGHT
    x, y = np.array(left), np.array(base)

    figure = Figure((_WIDTH, depth))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(depth, 0))
    axes.set_axis_off()
    axes.add_collection(_levels(x, y, np.zeros(len(x)), colors=PALE))
    axes.add_collection(_levels(x, y, np.ones(len(x)), colors=PALE))
    axes.add_collection(_bars(x, y, means, significant))
    axes.add_collection(_levels(x, y, shown["random"].to_numpy(), colors=INK, linestyles=":"))
    for at_x, at_y, term in zip(x, y, shown.itertuples(), strict=True):
        name = textwrap.fill(f"{term.title} ({term.positives})", 28, max_lines=3, placeholder="…")
        axes.text(at_x, at_y - _CHART_HEIGHT - 0.03, name, size=6.5, va="bottom", linespacing=1)
    for at_y, heading in headings:
        axes.text(_MARGIN, at_y, heading, size=10, weight="bold")
        for value in (0, 1):
            level = at_y + _CELL_HEIGHT - 0.05 - value * _CHART_HEIGHT
            axes.text(_MARGIN - 0.05, level, str(value), size=7, ha="right", va="center")

    part = f"the {len(shown)} largest of {len(terms)} terms" if len(shown) < len(terms) else "term"
    heading = f"{METRICS[rows['metric'].iloc[0]]} by {part} (positives)."
    axes.text(_MARGIN, 0.22, f"{heading} Pale: not significant. Dotted: random.", size=10)
    keys = [Patch(color=colour(name), label=title(name)) for name in means]
    anchor = {"bbox_to_anchor": (_MARGIN - 0.1, 0.27), "bbox_transform": axes.transData}
    axes.legend(handles=keys, ncols=_LEGEND_COLUMNS, loc="upper left", fontsize=8, **anchor)
    return figure


def _levels(x: np.ndarray, y: np.ndarray, values: np.ndarray, **look: Any) -> LineCollection:
    level = y - values * _CHART_HEIGHT
    ends = np.stack([x, level, x + _CHART_WIDTH, level], axis=1).reshape(-1, 2, 2)
    return LineCollection(list(ends), linewidths=0.7, **look)


def _bars(
    x: np.ndarray, y: np.ndarray, means: pd.DataFrame, significant: np.ndarray
) -> PolyCollection:
    step = _CHART_WIDTH / means.shape[1]
    left = x[:, None] + step * np.arange(means.shape[1])
    right, base = left + 0.88 * step, np.broadcast_to(y[:, None], left.shape)
    top = base - means.to_numpy() * _CHART_HEIGHT
    corners = np.stack([left, base, left, top, right, top, right, base], axis=-1).reshape(-1, 4, 2)
    shades = np.tile(to_rgba_array(list(map(colour, means))), (len(x), 1))
    shades[~significant.ravel(), 3] = 0.25
    return PolyCollection(list(corners), facecolors=shades, linewidths=0)
