"""What `nonet align` and `nonet similarity` share: two networks, and how to compare them."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nonet.cli.files import INPUT_FILE, columns_option, output_option, refuse_overwriting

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
        "--prior", type=INPUT_FILE, help="A table `source target score`, higher if alike."
    ),
    columns_option("source", "target", "score", name="--prior-columns"),
    click.option(
        "--prior-weight", default=1.0, show_default=True, help="How much the prior counts."
    ),
    click.option(
        "--effort", default=1.0, show_default=True, help="Multiplies the time for sampling."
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
)


def comparing(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def write_comparison(
    function: Callable[..., Any],
    source: Path,
    target: Path,
    output: Path,
    columns: str | None,
    **options: Any,
) -> None:
    """Read both networks, and write the table that `function` makes of them."""
    from nonet.io.tables import write_table
    from nonet.multilayer.reading.networks import read_network

    inputs = source, target, options["known"], options["prior"], options["node_layers"]
    refuse_overwriting(inputs, [output])
    reading = {name: options.pop(name) for name in ("layout", "interlayer", "node_layers")}
    logging.getLogger("nonet.multilayer").setLevel(logging.INFO)
    networks = [read_network(path, columns=columns, **reading) for path in (source, target)]
    write_table(function(*networks, **options), output)
