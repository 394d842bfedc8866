"""An explanation as a picture."""

import textwrap
from itertools import cycle

from nonet.io.atomic import PathLike
from nonet.prediction.explanation import Explanation
from nonet.report.style import GREY, PALETTE, mark_simulated, new_figure, styled, write_figure


@styled()
def draw_explanation(explanation: Explanation, path: PathLike, *, simulated: bool = False) -> None:
    """Draw how the parts add up, beside the nodes that drove them. The suffix sets the format."""
    drivers = explanation.drivers
    colour_of = dict(zip(explanation.sources, cycle(PALETTE)))
    figure = new_figure(11, 1.4 + 0.25 * max(len(drivers), len(explanation.parts)))
    title = f"{explanation.symbol}: {explanation.term_name}, score {explanation.score:.3g}"
    figure.suptitle(textwrap.fill(title, 100))
    steps, bars = figure.subplots(1, 2)

    total = 0.0
    for name, part in explanation.parts.items():
        drawn = steps.barh(name, part, left=total, color=colour_of.get(name, GREY))
        steps.bar_label(drawn, [f"{part:+.2f}"], padding=3)
        total += part
    steps.use_sticky_edges = False
    steps.margins(x=0.3)
    steps.set(title="Sources, added up", xlabel="Log-odds")

    labels = [
        f"{row.symbol} ({textwrap.shorten(row.link, 45, placeholder='…')})"
        for row in drivers.itertuples()
    ]
    colours = [colour_of[source] for source in drivers["source"]]
    bars.barh(range(len(drivers)), drivers["log_odds"], color=colours)
    bars.set_yticks(range(len(drivers)), labels)
    bars.set(title="Annotated nodes", xlabel="Log-odds added")
    for axes in (steps, bars):
        axes.invert_yaxis()
    if simulated:
        mark_simulated(figure)
    write_figure(figure, path)
