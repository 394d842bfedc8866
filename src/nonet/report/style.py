"""The look that all figures share, and how they are saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler

from nonet.io.atomic import PathLike, atomic_path

INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"

# Okabe and Ito's colours, for things other than approaches.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")

_LOOK = {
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
    "svg.fonttype": "none",
    "svg.hashsalt": "nonet",
}
# Without dates, a figure is the same file every time.
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def styled() -> Iterator[None]:
    """Give nonet's look to what is drawn inside. As `@styled()`, it wraps a drawing function."""
    with style.context(_LOOK, after_reset=True):
        yield


def new_figure(width: float, height: float) -> Figure:
    """Return an empty figure, in inches, that lays itself out. No pyplot, so no display needed."""
    return Figure((width, height), layout="constrained")


def mark_simulated(figure: Figure) -> None:
    """Say so in the figure itself, which may travel without its page."""
    figure.text(1, 0, "simulated data ", ha="right", va="bottom", size=7, color=GREY)


@styled()
def image(figure: Figure, suffix: str) -> bytes:
    """Return the figure as the content of a `png`, `pdf`, `svg` or other image file."""
    figure.savefig(content := BytesIO(), format=suffix, metadata=_UNDATED.get(suffix))
    return content.getvalue()


def write_figure(figure: Figure, path: PathLike) -> None:
    """Write one file, in the format that its suffix names."""
    with atomic_path(path) as partial:
        partial.write_bytes(image(figure, Path(path).suffix[1:].lower()))


@styled()
def save_figure(figure: Figure, path: PathLike, *, simulated: bool = False) -> bytes:
    """Write `path` twice, with the suffixes `.png` and `.pdf`, and return the PNG."""
    if simulated:
        mark_simulated(figure)
    if figure.axes and isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
        strip = simulated * 0.12 / figure.get_figheight()
        engine.set(rect=(0, strip, 1, 1 - strip))
        engine.execute(figure)
        figure.set_layout_engine(None)  # With an engine, each file would be drawn twice.
    for suffix in (".pdf", ".png"):
        write_figure(figure, Path(path).with_suffix(suffix))
    return Path(path).with_suffix(".png").read_bytes()
