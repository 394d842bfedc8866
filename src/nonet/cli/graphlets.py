"""`nonet graphlets`."""

from pathlib import Path

import click

from nonet.cli.options import INPUT_FILE, columns_option, output_option, refuse_overwriting


@click.command()
@click.argument("edges", type=INPUT_FILE)
@output_option("The table to write: node, orbit_0 ... orbit_14.")
@columns_option("source", "target", "weight")
@click.option("--threads", type=click.IntRange(min=1), show_default="all cores")
def graphlets(edges: Path, output: Path, columns: str | None, threads: int | None) -> None:
    """Count each node's 15 graphlet orbits.

    EDGES is a table with two node names a line, or a SIF, GML, GraphML, LEDA or Pajek file.
    Directions, repeats and loops are ignored, and a weight of 0 is no edge. Orbits are numbered as
    in ORCA.
    """
    import pandas as pd

    from nonet.graph.files import read_graph
    from nonet.graphlets import count_orbits
    from nonet.io.tables import write_table

    refuse_overwriting([edges], [output])
    network = read_graph(edges, columns)
    click.echo(network.account, err=True)
    table = pd.DataFrame(count_orbits(network.adjacency, threads=threads)).add_prefix("orbit_")
    table.insert(0, "node", network.names)
    write_table(table, output)
