"""`nonet explain`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nonet.cli.gene_files import only_list, read_lists
from nonet.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    PICTURES,
    RESULTS_FOLDER,
    evidence_option,
    gene_table_options,
    picture_option,
    refuse_overwriting,
)
from nonet.io.atomic import is_stdout

if TYPE_CHECKING:
    from nonet.prediction.explanation import Explanation
    from nonet.prediction.residues.weights import Residues

_STRUCTURES = (".cif", ".pdb")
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
@picture_option("it")
@click.option(
    "--residues",
    type=OUTPUT_FILE,
    multiple=True,
    help="Write each residue's weight for TERM: as a table, a picture, or a copy of --structure to "
    "colour by B-factor (.cif, .pdb), as the suffix says. May be given several times.",
)
@click.option("--structure", type=INPUT_FILE, help="A structure file of PROTEIN, for --residues.")
@evidence_option
@gene_table_options()
def explain(
    results: Path,
    protein: str,
    term: str | None,
    genes: Path | None,
    top: int,
    picture: Path | None,
    residues: tuple[Path, ...],
    structure: Path | None,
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

    if bool(term) == bool(genes):
        raise click.UsageError("give either TERM or --genes.")
    if (residues and not term) or (structure and not residues):
        raise click.UsageError("--residues needs a TERM, and --structure needs --residues.")
    if not structure and any(path.suffix.lower() in _STRUCTURES for path in residues):
        raise click.UsageError(
            "a model holds no coordinates. Name the file to colour with --structure, such as the "
            "protein's model from AlphaFold DB."
        )
    refuse_overwriting([results, genes, structure], [picture, *residues])
    model, say = Model.load(results), partial(click.echo, err=any(map(is_stdout, residues)))
    if genes:
        lists = read_lists(genes, model.data, say, columns, threshold=threshold, top=top_genes)
        found = model.explain_gene(protein, only_list(lists, genes), top, evidence)
    else:
        found = model.explain(protein, str(term), top, evidence)
    say(_text(found))
    if residues:
        weighed = model.residues(protein, str(term), structure, evidence)
        say(_residue_text(weighed, top))
        for path in residues:
            _write_residues(weighed, structure, path, model.data.simulated)
    if picture:
        from nonet.report.explanation_figure import draw_explanation

        draw_explanation(found, picture, simulated=model.data.simulated)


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


def _residue_text(residues: "Residues", top: int) -> str:
    from nonet.prediction.explanation import alignment_words

    lines = [f"\nResidues with the highest weights: {', '.join(residues.highest(10))}"]
    lines.append(f"They rest on {'; '.join(residues.basis)}.")
    for row in residues.homologues[:top].itertuples():
        lines.append(f"  {row.symbol}: {alignment_words(row, len(residues.table), row.length)}")
    return "\n".join(lines)


def _write_residues(
    residues: "Residues", structure: Path | None, path: Path, simulated: bool
) -> None:
    from nonet.io.tables import write_table
    from nonet.prediction.residues.structure import write_coloured

    if path.suffix.lower() in PICTURES:
        from nonet.report.residue_figure import draw_residues

        draw_residues(residues, path, simulated=simulated)
    elif structure and path.suffix.lower() in _STRUCTURES:
        write_coloured(residues.table, structure, path)
    else:
        write_table(residues.table, path)
