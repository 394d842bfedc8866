"""`nonet explain`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nonet.cli.files import (
    INPUT_FILE,
    OUTPUT_FILE,
    RESULTS_FOLDER,
    gene_table_options,
    refuse_overwriting,
)
from nonet.cli.gene_files import only_list, read_lists

if TYPE_CHECKING:
    from nonet.prediction.explanation import Explanation

_PICTURES = (".png", ".pdf", ".svg")
_STATUS_TEXT = {
    "new": "new: no annotation says so",
    "unmapped": "its annotations are unknown, as no UniProt entry was found for it",
    "electronic": "annotated electronically",
    "curated": "annotated by a curator, without an experiment",
    "NOT": "annotated as NOT so",
    "listed": "in the list; scored as if it were not",
    "unlisted": "not in the list",
    "known": "known; scored as if the protein had no annotation",
}

evidence_option = click.option(
    "--evidence",
    metavar="A,B",
    help="Use only these kinds of evidence: network, structure, sequence, annotations, literature, "
    "own.  [default: all]",
)


@click.command()
@click.argument("results", type=RESULTS_FOLDER)
@click.argument("protein")
@click.argument("term", required=False)
@click.option("--genes", type=INPUT_FILE, help="A gene list, in place of TERM.")
@click.option(
    "--top",
    type=click.IntRange(1, 50),
    default=5,
    show_default=True,
    help="Annotated proteins to list for each source.",
)
@click.option(
    "--picture",
    type=OUTPUT_FILE,
    help=f"Also draw it: a file that ends in {', '.join(_PICTURES)}.",
)
@evidence_option
@gene_table_options()
def explain(
    results: Path,
    protein: str,
    term: str | None,
    genes: Path | None,
    top: int,
    picture: Path | None,
    evidence: str | None,
    columns: str | None,
    threshold: float | None,
    top_genes: int | None,
) -> None:
    """Say why a protein has its score for a term, or for a gene list.

    RESULTS is a study's folder, or a copy of the `model` folder in it. PROTEIN is any of its names,
    and TERM an id or a name, such as GO:0006281 or "DNA repair".
    """
    from nonet.prediction.folder import Model

    refuse_overwriting([results, genes], [picture])
    if picture and picture.suffix.lower() not in _PICTURES:
        raise click.BadParameter(f"end it in {', '.join(_PICTURES)}.", param_hint="--picture")
    if genes and not term:
        listed = only_list(
            read_lists(genes, click.echo, columns, threshold=threshold, top=top_genes), genes
        )
        found = Model.load(results).explain_gene(protein, listed, top, evidence)
    elif term and not genes:
        found = Model.load(results).explain(protein, term, top, evidence)
    else:
        raise click.UsageError("give either TERM or --genes.")
    click.echo(_text(found))
    if picture:
        from nonet.report.explanation_figure import draw_explanation

        draw_explanation(found, picture)


def _text(found: "Explanation") -> str:
    who = " ".join(dict.fromkeys(filter(None, (found.symbol, found.accession))))
    what = " ".join(dict.fromkeys((found.term, found.term_name)))
    lines = [f"{who}, {what}", f"Score {found.score:.3g} ({_STATUS_TEXT[found.status]})"]
    lines.append(f"\nLog-odds {sum(found.parts.values()):+.2f}, the sum of:")
    lines += [f"  {part:+6.2f}  {name}" for name, part in found.parts.items()]
    for source, drivers in found.drivers.groupby("source", sort=False):
        kind = "Listed genes" if found.status.endswith("listed") else "Annotated proteins"
        lines.append(f"\n{kind} that raised it most, by {source}:")
        for row in drivers.itertuples():
            cited = " ".join(filter(None, (row.evidence, row.reference))).replace("|", ", ")
            lines.append(f"  {row.log_odds:+6.2f}  {row.symbol} ({row.link})")
            if row.term_name:
                lines.append(f"          {row.term_name}" + (f" [{cited}]" if cited else ""))
    return "\n".join(lines)
