"""What `nonet align` and `nonet similarity` share: two networks, and how to compare them."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nonet.cli.options import INPUT_FILE, columns_option, output_option, refuse_overwriting

if TYPE_CHECKING:
    from nonet.multilayer import NetworkPair

_PARAMETERS = (
    click.argument("source", type=INPUT_FILE),
    click.argument("target", type=INPUT_FILE),
    output_option("The table to write."),
    click.option(
        "--method",
        type=click.Choice(["consensus", "gin", "node2vec", "features"]),
        default="consensus",
        show_default=True,
        help="Ours; pyMulSim's; its comparison; or the GIN's input, untrained.",
    ),
    click.option("--known", type=INPUT_FILE, help="Sure matches: a table `source target`."),
    click.option(
        "--prior",
        type=INPUT_FILE,
        multiple=True,
        help="A table `source target score`, higher if alike, or BLAST's table. Given twice: the "
        "FASTA files of SOURCE and TARGET.",
    ),
    columns_option("source", "target", "score", name="--prior-columns"),
    click.option(
        "--prior-weight", default=1.0, show_default=True, help="How much the prior counts."
    ),
    click.option(
        "--effort", default=1.0, show_default=True, help="Multiplies the time for searching."
    ),
    click.option(
        "--layout",
        type=click.Choice(["auto", "multiplex", "separate", "single"]),
        default="auto",
        show_default=True,
        help="Whether the layers share their nodes, each has its own, or all are merged.",
    ),
    click.option(
        "--interlayer",
        multiple=True,
        metavar="LABEL[=A,B]",
        help="The label of edges between layers, and the layers of their two columns. Repeatable.",
    ),
    click.option("--node-layers", type=INPUT_FILE, help="A table `node layer`, for both networks."),
    columns_option("source", "target", "weight", "layer"),
    click.option("--seed", default=0, show_default=True, help="Of all random choices."),
    click.option(
        "--threads", type=click.IntRange(1), help="Never changes results.  [default: all cores]"
    ),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
)


def comparing(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def read_pair(
    outputs: Sequence[Path | None],
    models: Sequence[Path | None],
    source: Path,
    target: Path,
    prior: Sequence[Path],
    quiet: bool,
    **options: Any,
) -> "NetworkPair":
    """Read both networks, once it is clear that no output would replace an input."""
    from nonet.multilayer import NetworkPair, read_network

    inputs = source, target, options["known"], options["node_layers"], *prior, *models
    refuse_overwriting(inputs, outputs)
    logging.getLogger("nonet.multilayer").setLevel(logging.WARNING if quiet else logging.INFO)
    reading = {key: options.pop(key) for key in ("columns", "layout", "interlayer", "node_layers")}
    networks = [read_network(path, **reading) for path in (source, target)]
    return NetworkPair(*networks, prior=prior or None, **options)
