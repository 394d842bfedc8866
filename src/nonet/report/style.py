"""The look that all figures share: one colour an approach, colour-blind safe."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler

from nonet.approaches.catalog import APPROACHES
from nonet.io.atomic import PathLike, atomic_path

INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"

# Okabe and Ito's colours, for things other than approaches.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")

# In display order. Level 1 is yellow to brown, level 2 blue, both levels red to purple, and
# baselines grey or green; within a hue, lightness tells approaches apart.
_COLOURS = {
    "l1_gdvm": "#EECC66",
    "l1_gcm": "#FFB000",
    "l1_diffpool": "#B39400",
    "l2_gdv": "#88CCEE",
    "l2_sign": "#0072B2",
    "l2_node2vec": "#33BBBB",
    "l1_gdvm+l2_gdv": "#EE8899",
    "l1_gcm+l2_gdv": "#EE6677",
    "l1_gcm+l2_node2vec": "#FFCCEE",
    "l1_diffpool+l2_sign": "#AA2200",
    "combined_gdvm": "#882255",
    "combined_gcm": "#661133",
    "gcn2": "#9944DD",
    "gcn3": "#332288",
    "random": "#E5E5E5",
    "degree": "#BBBBBB",
    "adjacency": "#666677",
    "propagation": "#BBEE99",
    "homology": "#111111",
    "adjacency+homology": "#445522",
    "cocitation": "#77CC55",
    "fusion": "#008855",
}

METRICS = {
    "aupr": "AUPR",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
    "accuracy": "Accuracy",
}

mpl.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=PALETTE),
        "grid.color": PALE,
        "grid.linewidth": 0.6,
        "legend.frameon": False,
        "text.color": INK,
        "text.parse_math": False,  # A "$" in a label is text. Log axes need a plain formatter.
        "savefig.dpi": 130,
        "pdf.fonttype": 42,  # Journals ask for text that stays text.
    }
)


def colour(approach: str) -> str:
    return _COLOURS.get(approach, GREY)


def title(approach: str) -> str:
    return APPROACHES[approach].title if approach in APPROACHES else approach


def in_order(approaches: Iterable[str]) -> list[str]:
    """Return each approach once, in the order of all figures and tables."""
    known = list(_COLOURS)
    return sorted(set(approaches), key=lambda a: (known.index(a) if a in known else len(known), a))


def new_figure(width: float, height: float) -> Figure:
    """Return an empty figure, in inches, that lays itself out. No pyplot, so no display needed."""
    return Figure((width, height), layout="constrained")


def save_figure(figure: Figure, path: PathLike, *, simulated: bool = False) -> None:
    """Write `path` twice, with the suffixes `.png` and `.pdf`."""
    if simulated:  # A figure may travel without its report.
        if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
            strip = 0.12 / figure.get_figheight()
            engine.set(rect=(0, strip, 1, 1 - strip))
        figure.text(1, 0, "simulated data ", ha="right", va="bottom", size=7, color=GREY)
    for suffix, metadata in ((".png", None), (".pdf", {"CreationDate": None})):
        with atomic_path(Path(path).with_suffix(suffix)) as partial:
            figure.savefig(partial, metadata=metadata)
        figure.set_layout_engine("none")  # The first drawing has settled the layout.


def save_figures(
    figures: Iterable[tuple[str, Figure]], folder: PathLike, *, simulated: bool = False
) -> None:
    """Write each figure into `folder`, under its name."""
    for name, figure in figures:
        save_figure(figure, Path(folder, name), simulated=simulated)
