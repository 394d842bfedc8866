"""`nonet init`: a config to start from."""

import shlex
from pathlib import Path

import click

from nonet.cli.run import WORKFLOW
from nonet.errors import InputError

_OWN = {"studies": ["own"], "own": {"edges": "edges.tsv", "labels": "labels.tsv"}}


@click.command()
@click.argument("file", default="study.yaml", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--study",
    type=click.Choice(["human", "mouse", "yeast", "own", "synthetic", "alignment"]),
    default="human",
    show_default=True,
    help="What to study. `own` is for your own network and labels.",
)
@click.option("--name", help="The folder under results/.  [default: as FILE]")
@click.option("--list", "list_keys", is_flag=True, help="Only print every key, with its default.")
def init(file: Path, study: str, name: str | None, list_keys: bool) -> None:
    """Write a commented config to start from. FILE is study.yaml unless you name another."""
    import yaml

    from nonet.config.reference import reference_files, starter
    from nonet.io.atomic import write_text

    if list_keys:
        click.echo(reference_files()["reference.yaml"], nl=False)
        return
    if file.exists():
        raise InputError(f"{file} exists. Name another file.")
    shipped = WORKFLOW / f"config/{study}.yaml"
    keys = _OWN if study == "own" else yaml.safe_load(shipped.read_bytes())
    command = f"nonet run --configfile {shlex.quote(str(file))}"
    write_text(
        f"# Run this study with: {command}\n{starter(keys | {'name': name or file.stem})}", file
    )
    click.echo(f"Wrote {file}. Edit it, and then run:\n  {command}")
