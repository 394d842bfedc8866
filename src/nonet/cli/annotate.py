"""`nonet annotate`."""

from pathlib import Path

import click

from nonet.cli.options import (
    OUTPUT_FILE,
    RESULTS_FOLDER,
    evidence_option,
    output_option,
    refuse_overwriting,
)

_SENTENCES_SHOWN = 20


@click.command()
@click.argument("results", type=RESULTS_FOLDER)
@click.argument("queries", nargs=-1, required=True, metavar="QUERY...")
@output_option("The table `query term term_name aspect score status because`.")
@click.option(
    "--top",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    help="Predictions for each protein in each aspect.",
)
@click.option("--report", type=OUTPUT_FILE, help="Also write one self-contained HTML page.")
@evidence_option
def annotate(
    results: Path,
    queries: tuple[str, ...],
    output: Path,
    top: int,
    report: Path | None,
    evidence: str | None,
) -> None:
    """Say what proteins do: what is known, and what is predicted.

    RESULTS is a study's folder, or a copy of the `model` folder in it. A QUERY is any name of a
    protein, or a FASTA or structure file of proteins of any species.
    """
    from nonet.io.atomic import write_text
    from nonet.io.tables import write_table
    from nonet.prediction.annotation import is_file
    from nonet.prediction.folder import Model

    queries = tuple("/dev/stdin" if query == "-" else query for query in queries)
    refuse_overwriting([results, *map(Path, filter(is_file, queries))], [output, report])
    model = Model.load(results)
    table = model.annotate(*queries, top=top, evidence=evidence)
    trust = table.attrs.pop("trust")
    write_table(table, output)
    if report:
        from nonet.report.annotation import annotation_page

        write_text(annotation_page(table, trust, simulated=model.data.simulated), report)
    lines = list(trust.values())
    if len(lines) > _SENTENCES_SHOWN:
        unknown = sum(line.startswith("Nothing is known") for line in lines)
        lines = [
            f"{len(lines):,} proteins; nothing is known of {unknown:,}, which have no homologue "
            "here. --report says how far to trust each."
        ]
    click.echo("\n".join(lines), err=True)
