"""`nonet align`."""

from pathlib import Path
from typing import Any

import click

from nonet.cli.comparing import comparing, read_pair
from nonet.cli.options import OUTPUT_FILE, RESULTS_FOLDER


@click.command()
@comparing
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Leave less certain nodes unmatched.",
)
@click.option("--complete", is_flag=True, help="Match each layer's smaller side in full.")
@click.option("--conserved", type=OUTPUT_FILE, help="Write the conserved edges.")
@click.option("--modules", type=OUTPUT_FILE, help="Write the matches by conserved module.")
@click.option("--source-model", type=RESULTS_FOLDER, help="A model with SOURCE's annotations.")
@click.option("--target-model", type=RESULTS_FOLDER, help="A model with TARGET's annotations.")
@click.option("--annotations", type=OUTPUT_FILE, help="Write the annotations carried across.")
@click.option("--report", type=OUTPUT_FILE, help="Write a page with the modules side by side.")
def align(
    output: Path,
    min_confidence: float,
    conserved: Path | None,
    modules: Path | None,
    source_model: Path | None,
    target_model: Path | None,
    annotations: Path | None,
    report: Path | None,
    **options: Any,
) -> None:
    """Match the nodes of two networks one to one.

    SOURCE and TARGET are tables of edges, with or without layers and weights, or files such as SIF
    and GraphML. The output has the columns layer, source, target and confidence, and no row for a
    node without a partner. For two species, give --prior.
    """
    from nonet.io.tables import write_table

    models = source_model, target_model
    if annotations and not any(models):
        raise click.UsageError("--annotations needs --source-model or --target-model.")
    if any(models) and not (all(models) or annotations or report):
        raise click.UsageError(
            "with one model, give --annotations or --report for what it carries."
        )
    pair = read_pair([output, conserved, modules, annotations, report], models, **options)
    if any(models):
        from nonet.multilayer import annotations as across

        source, target = (
            across.Annotated.of(network, model) if model else None
            for network, model in zip(pair.networks, models, strict=True)
        )
    result = pair.result(min_confidence)
    write_table(result.matches, output)
    sentences, carried = result.sentences, None
    if any(models):
        carried = across.carried(result, source, target)
        if source and target:
            sentences += across.agreement_sentences(across.agreement(result, source, target))
        if annotations:
            write_table(carried, annotations)
    click.echo("\n".join(sentences), err=True)
    if conserved:
        write_table(result.conserved_edges, conserved)
    if modules:
        write_table(result.modules, modules)
    if report:
        from nonet.io.atomic import write_text
        from nonet.report.aligned_pair import pair_page

        names = options["source"].name, options["target"].name
        write_text(pair_page(result, names, sentences, carried), report)
