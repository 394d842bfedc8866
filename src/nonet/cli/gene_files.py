"""The files that `--genes` and `--negatives` take."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from nonet.dataset.dataset import Dataset


def read_lists(
    path: Path, data: "Dataset", say: Callable[[str], None], *arguments: Any, **options: Any
) -> dict[str, Any]:
    """Read the sets of a file, and `say` what was read. A plain list is the one set called ""."""
    from nonet.io.fasta import SUFFIXES, read_fasta
    from nonet.io.gene_lists import read_gene_lists
    from nonet.io.streams import format_suffix
    from nonet.proteins.names import own_names

    if format_suffix(path) in SUFFIXES:
        from nonet.prediction.lists.placing import Sequences

        sequences = Sequences((r.header.split()[0], r.sequence) for r in read_fasta(path))
        say(f"{path}: {len(sequences):,} sequences.")
        return {"": sequences}
    lists = read_gene_lists(path, *arguments, nodes=own_names(data.nodes), **options)
    say(lists.account)
    return lists.sets


def only_list(sets: Mapping[str, Any], path: Path) -> Any:
    if len(sets) > 1:
        raise click.UsageError(f"{path} has {len(sets):,} sets, where one list is needed.")
    return next(iter(sets.values()))
