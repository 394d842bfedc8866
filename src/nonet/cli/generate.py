"""`nonet generate`."""

from pathlib import Path

import click

from nonet.synthetic.recipe import MODELS, Recipe, Size


@click.command(context_settings={"show_default": True})
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write.",
)
@click.option("--models", default=",".join(Recipe.models), help=f"Any of {','.join(MODELS)}.")
@click.option("--regions", default=Recipe.regions, help="Groups of top nodes for each class.")
@click.option("--nodes", default=Recipe.nodes, help="Nodes of the top network.")
@click.option("--edges", default=Recipe.edges, help="Edges of the top network.")
@click.option(
    "--inner",
    type=(int, int),
    multiple=True,
    default=[(Size.nodes, Size.edges)],
    show_default=f"{Size.nodes} {Size.edges}",
    metavar="NODES EDGES",
    help="The networks inside the top nodes. Repeat it for a further level inside those.",
)
@click.option("--spread", default=0.0, help="Percentage by which inner sizes vary.")
@click.option(
    "--across", type=float, default=Recipe.across, help="Percentage of edges across groups."
)
@click.option("--rewire", type=float, default=Recipe.rewire, help="Percentage of edges rewired.")
@click.option("--seed", default=0, help="All randomness comes from this.")
@click.option("--inner-tables", is_flag=True, help="Write the inner levels as TSV too.")
@click.option("--threads", type=click.IntRange(min=1), show_default="all cores")
def generate(
    output: Path,
    models: str,
    inner: tuple[tuple[int, int], ...],
    spread: float,
    seed: int,
    inner_tables: bool,
    threads: int | None,
    **numbers: int,
) -> None:
    """Generate a synthetic network of networks.

    Each top node's class is its combination of random graph models, one for each level. The folder
    gets non.npz and tasks.npz for nonet, and edges.tsv and labels.tsv for other programs.
    """
    if str(output) == "-":
        raise click.UsageError("this command writes several files, so name a folder with -o.")
    for table in (output / "edges.tsv", output / "labels.tsv"):
        if table.exists() and not (output / "non.npz").exists():
            raise click.UsageError(f"{table} was not generated, and would be lost. Move it first.")
    recipe = Recipe(
        models=tuple(models.lower().replace(",", " ").split()),
        inner=tuple(Size(nodes, edges, spread) for nodes, edges in inner),
        **numbers,
    )

    from nonet.synthetic import files, generator

    generated = generator.generate(recipe, seed=seed, threads=threads)
    files.save_folder(generated, output, inner_tables=inner_tables)
    for number, level in enumerate(generated.non.levels, 1):
        click.echo(f"Level {number}: {level.nodes:,} nodes, {level.edges:,} edges", err=True)
