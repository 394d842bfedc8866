"""`nonet predict`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nonet.cli.files import INPUT_FILE, OUTPUT_FILE, RESULTS_FOLDER, refuse_overwriting

if TYPE_CHECKING:
    from nonet.prediction.gene_list import Ranking

_SHOWN = 10


@click.command()
@click.argument("results", type=RESULTS_FOLDER)
@click.option("--genes", required=True, type=INPUT_FILE, help="The gene list, one name a line.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=OUTPUT_FILE,
    help="The table to write: rank, accession, symbol, score, known.",
)
@click.option(
    "--negatives", type=INPUT_FILE, help="Genes known not to belong. Default: all others."
)
@click.option("--names", type=OUTPUT_FILE, help="Also write how every name was placed.")
@click.option("--network", type=OUTPUT_FILE, help="Also write the top subnetwork, for Cytoscape.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    default=50,
    show_default=True,
    help="New hits in the subnetwork.",
)
def predict(
    results: Path,
    genes: Path,
    output: Path,
    negatives: Path | None,
    names: Path | None,
    network: Path | None,
    top: int,
) -> None:
    """Rank all proteins for a gene list.

    RESULTS is a study's folder, or a copy of the `model` folder in it. Genes are symbols, old
    symbols, accessions, or Entrez or Ensembl ids, in any case.
    """
    from nonet.io.tables import write_table
    from nonet.prediction.folder import Model
    from nonet.prediction.gene_list import rank_genes, read_genes, subnetwork

    refuse_overwriting([genes, negatives], [output, names, network])
    lists = read_genes(genes), read_genes(negatives) if negatives else None
    model = Model.load(results)
    ranking = rank_genes(model, *lists)
    click.echo(_summary(ranking), err=output == Path("/dev/stdout"))
    write_table(ranking.table, output)
    if names:
        write_table(ranking.placements.drop(columns="node"), names)
    if network:
        write_table(subnetwork(model, ranking, top), network)


def _summary(ranking: "Ranking") -> str:
    from nonet.io.names import DATE_ADVICE
    from nonet.proteins.names import DATE

    lines = []
    for role, rows in ranking.placements.groupby("list"):
        placed = rows["node"] >= 0
        lines.append(f"Placed {placed.sum():,} of {len(rows):,} {role}:")
        for how, same in sorted(rows.groupby("how"), key=lambda item: item[1]["node"].min() < 0):
            left_out = same["node"].min() < 0
            shown = [
                f"{given} ({symbol})" if symbol and symbol != given else given
                for given, symbol in same[["given", "symbol"]].head(_SHOWN).itertuples(index=False)
            ]
            more = [f"and {len(same) - _SHOWN:,} more (see --names)"] * (len(same) > _SHOWN)
            label = f"left out, {how}" if left_out else f"by {how}"
            lines.append(f"  {len(same):,} {label}: {', '.join(shown + more)}")
    if (ranking.placements["how"] == DATE).any():
        lines.append(DATE_ADVICE)
    aupr = ranking.aupr
    lines.append(
        f"\nCross-validated AUPR {aupr['ranking']:.3f}; degree alone {aupr['degree']:.3f}; "
        f"chance {aupr['chance']:.2g}"
    )
    if aupr["ranking"] < aupr["degree"] + 0.05:
        lines.append("That is little or no better than degree alone: do not rely on this ranking.")
    if len(ranking.similar_terms):
        lines.append("\nTerms most like the list:")
    for term in ranking.similar_terms.itertuples():
        name = " ".join(dict.fromkeys((term.term, term.term_name)))
        lines.append(f"  {name} ({term.shared:,} of its {term.term_size:,} are listed)")
    lines.append("\nBest new hits:")
    for hit in ranking.table[~ranking.table["known"]].head(_SHOWN).itertuples():
        lines.append(
            f"  {hit.rank:>4}  {hit.score:.3f}  {hit.symbol:<10} {hit.description}".rstrip()
        )
    return "\n".join(lines)
