"""`nonet psn`."""

from pathlib import Path

import click

from nonet.cli.options import INPUT_FILE, output_option, refuse_overwriting


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option("--chain", help="Author chain id.  [default: the first protein chain]")
@click.option(
    "--cutoff", type=float, default=6.0, show_default=True, help="Largest contact distance in Å."
)
@click.option(
    "--min-plddt",
    type=click.FloatRange(0, 100),
    default=0,
    help="For predicted models: leave out residues with a lower pLDDT.",
)
@output_option("The table of contacts.")
def psn(file: Path, chain: str | None, cutoff: float, min_plddt: float, output: Path) -> None:
    """Write a protein chain's residue contact network.

    FILE is mmCIF or PDB, plain or compressed. The output is a TSV `source target`, with residues
    named like A:GLY:60B (chain, amino acid, number and insertion code).
    """
    import pandas as pd

    from nonet.graph.edges import edges_of
    from nonet.io.names import listing
    from nonet.io.tables import write_table
    from nonet.proteins.psn import chain_network
    from nonet.proteins.structure_files import StructureFile

    refuse_overwriting([file], [output])
    structure = StructureFile(file)
    residues, adjacency = chain_network(structure, chain, cutoff=cutoff, min_plddt=min_plddt)
    edges = residues[edges_of(adjacency)]
    write_table(pd.DataFrame(edges, columns=["source", "target"]), output)
    used = residues[0].partition(":")[0]
    others = [other.name for other in structure.chains() if other.name != used] if not chain else []
    rest = f" Its other protein chains: {listing(others, 8)}." if others else ""
    name = f"Chain {used}" if used else "The chain"
    click.echo(f"{name}: {len(residues):,} residues, {len(edges):,} contacts.{rest}", err=True)
