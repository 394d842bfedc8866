"""The arguments and options that several commands share."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from nonet.io.atomic import is_stream

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PICTURES = (".png", ".pdf", ".svg")

evidence_option = click.option(
    "--evidence",
    metavar="A,B",
    help="Use only these kinds of evidence: network, structure, sequence, annotations, literature, "
    "own.  [default: all]",
)


class _Input(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return super().convert("/dev/stdin" if value == "-" else value, param, ctx)


class _Output(click.Path):
    """Fails before the work is done, if the result could not be written."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        path = super().convert("/dev/stdout" if value == "-" else value, param, ctx)
        assert isinstance(path, Path)
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip") or str(value)[-1:] in "/":
            self.fail(f"{value}: name a file such as x.tsv, x.csv, x.tsv.gz or x.parquet.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not is_stream(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
            self.fail(f"{folder} is not a folder that you can write in.")
        return path


class _Picture(_Output):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if Path(value).suffix.lower() not in PICTURES:
            self.fail(f"end it in {', '.join(PICTURES)}.")
        return super().convert(value, param, ctx)


INPUT_FILE = _Input(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = _Output(dir_okay=False, readable=False, writable=True, path_type=Path)
RESULTS_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def output_option(what: str) -> Decorator:
    text = f"{what} Its suffix sets the format; - is standard output."
    return click.option("-o", "--output", required=True, type=OUTPUT_FILE, help=text)


def picture_option(what: str) -> Decorator:
    text = f"Also draw {what}: a file that ends in {', '.join(PICTURES)}."
    file = _Picture(dir_okay=False, readable=False, writable=True, path_type=Path)
    return click.option("--picture", type=file, help=text)


def columns_option(*roles: str, name: str = "--columns") -> Decorator:
    text = f"The headings or numbers of the columns that hold {', '.join(roles)}."
    return click.option(name, metavar="A,B", help=f"{text}  [default: by their headings]")


def gene_table_options(prefix: str = "--", of: str = "--genes") -> Decorator:
    """Add `columns`, `threshold` and `top-genes`, as `read_gene_lists` takes them."""
    columns = columns_option("gene", "score", "set", name=f"{prefix}columns")
    threshold = click.option(
        f"{prefix}threshold",
        type=float,
        help=f"In {of}, keep adjusted p-values up to this, or other scores from this on.",
    )
    text = f"In {of}, keep the N rows that score best."
    top = click.option(f"{prefix}top-genes", type=click.IntRange(min=1), help=text)
    return lambda command: columns(threshold(top(command)))


def refuse_overwriting(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Stop before an output replaces an input or another output. None is a file not asked for.

    An input folder is a study's results, whose models and datasets are kept safe, or a model.
    """
    read, written = list(filter(None, inputs)), list(filter(None, outputs))
    files = [path.resolve() for path in written if path != Path(os.devnull)]
    is_input = any(out.is_file() and out.samefile(path) for out in written for path in read)
    if is_input or len(set(files)) < len(files):
        raise click.UsageError("each output needs a file of its own, and none may be an input.")
    for folder in filter(Path.is_dir, read):
        parts = [folder / name for name in ("model", "own/model", "datasets")]
        for kept in list(filter(Path.is_dir, parts)) or [folder]:
            if any(path.is_relative_to(kept.resolve()) for path in files):
                raise click.UsageError(f"{kept} is read by this command. Write somewhere else.")
