"""Residue weights as a picture."""

import textwrap

from nonet.io.atomic import PathLike
from nonet.prediction.residues.weights import Residues
from nonet.report.style import GREY, PALETTE, mark_simulated, new_figure, styled, write_figure

_HOMOLOGUES, _NAMED_PEAKS = 8, 12


@styled()
def draw_residues(residues: Residues, path: PathLike, *, simulated: bool = False) -> None:
    """Draw the weights along the protein, over the homologues that have the term."""
    table, homologues = residues.table, residues.homologues[:_HOMOLOGUES]
    heights = [2.4, 0.5 + 0.22 * len(homologues)]
    figure = new_figure(9, 0.9 + sum(heights))
    figure.suptitle(textwrap.fill(f"{residues.symbol}: residues for {residues.term_name}", 100))
    peaks, ranges = figure.subplots(2, sharex=True, height_ratios=heights)
    peaks.vlines(table["position"], 0, table["weight"], color=PALETTE[0], linewidth=1)
    peaks.set(ylim=(0, 1.2), yticks=[0, 0.5, 1], ylabel="Weight")
    named: list[int] = []
    for row in table.nlargest(_NAMED_PEAKS, "weight").itertuples():
        if all(abs(row.position - other) > len(table) / 20 for other in named):
            label = f"{row.amino_acid}{row.position}"
            peaks.text(row.position, row.weight + 0.02, label, ha="center", fontsize="small")
            named.append(row.position)

    before, after = homologues["target_start"] - 1, homologues["length"] - homologues["target_end"]
    starts, ends = homologues["query_start"], homologues["query_end"]
    rows = range(len(homologues))
    ranges.hlines(rows, starts - before, ends + after, color=GREY, linewidth=2)
    ranges.hlines(rows, starts, ends, color=PALETTE[0], linewidth=7)
    ranges.set_yticks(rows, homologues["symbol"])
    # A giant homologue must not squeeze the protein.
    left, right = ranges.get_xlim()
    ranges.set(
        xlim=(max(left, -len(table) / 2), min(right, 2.2 * len(table))),
        ylim=(max(len(homologues), 1) - 0.5, -0.5),
        xlabel=f"Position in {residues.symbol}",
        title="Homologues with the term: the part that aligns (thick) and the rest (thin)"
        if len(homologues)
        else "No homologue has the term",
    )
    ranges.set_xticks([x for x in ranges.get_xticks() if 0 <= x <= len(table)])
    if simulated:
        mark_simulated(figure)
    write_figure(figure, path)
