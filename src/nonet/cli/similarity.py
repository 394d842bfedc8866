"""`nonet similarity`."""

from pathlib import Path
from typing import Any

import click

from nonet.cli.comparing import comparing, read_pair


@click.command()
@comparing
@click.option(
    "-k",
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="Targets a source node.",
)
@click.option("--all", "every", is_flag=True, help="Write all pairs within each layer.")
def similarity(output: Path, top: int, every: bool, **options: Any) -> None:
    """Score how alike the nodes of two networks are.

    SOURCE and TARGET are tables of edges, with or without layers and weights, or files such as SIF
    and GraphML. The output has the columns layer, source, target and similarity. Above 0.5 two
    nodes may be the same; below it, the score says how related their surroundings are.
    """
    from nonet.io.tables import write_table

    write_table(read_pair([output], [], **options).similarities(None if every else top), output)
