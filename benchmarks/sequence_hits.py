"""The sequence search on one core, beside DIAMOND --sensitive: speed, recall and false hits."""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from costs import timed

from nonet.proteins.search import search

E_VALUE = 1e-3
Searcher = Callable[[list[str], list[str] | None, float], pd.DataFrame]


def nonet(queries: list[str], targets: list[str] | None, e_value: float) -> pd.DataFrame:
    return search(queries, targets, e_value=e_value)


def diamond(queries: list[str], targets: list[str] | None, e_value: float) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        for name, sequences in {"queries": queries, "targets": targets or queries}.items():
            records = (f">{number}\n{text}\n" for number, text in enumerate(sequences))
            Path(folder, name).write_text("".join(records))
        command = (
            f"diamond blastp -q queries -d targets -o hits -e {e_value} --sensitive -k 0 "
            "--threads 1 --quiet -f 6 qseqid sseqid evalue"
        )
        subprocess.run(command.split(), cwd=folder, check=True)
        hits = pd.read_csv(Path(folder, "hits"), sep="\t", names=["query", "target", "e_value"])
    return hits if targets else hits[hits["query"] != hits["target"]]


def reported(searcher: Searcher, queries: list[str], targets: list[str] | None) -> pd.DataFrame:
    hits, costs = timed(searcher, queries, targets, E_VALUE)
    print(f"  {searcher.__name__:8}{costs.cpu_s:6.1f} CPU s, {len(hits):,} hits")
    return hits


def compare(queries: list[str], targets: list[str] | None) -> None:
    ours, theirs = (reported(searcher, queries, targets) for searcher in (nonet, diamond))
    both = theirs.merge(ours, on=["query", "target"], how="left", suffixes=("", "_ours"))
    found = both["e_value_ours"].notna()
    for limit in (1e-20, 1e-10, E_VALUE):
        share = found[both["e_value"] <= limit].mean()
        print(f"  nonet finds {share:.1%} of DIAMOND's hits with E <= {limit:g}")
    print(f"  for the mean query it finds {found.groupby(both['query']).mean().mean():.1%}")
    print(f"  DIAMOND finds {found.sum() / len(ours):.1%} of nonet's")


def decoys(sequences: list[str]) -> dict[str, list[str]]:
    """Shuffling keeps a sequence's composition. Reversal keeps its repeats and local bias too."""
    rng = np.random.default_rng(0)
    return {
        "reversed": [text[::-1] for text in sequences],
        "shuffled": ["".join(rng.permutation(list(text))) for text in sequences],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", type=Path, help="a dataset's nodes.parquet")
    parser.add_argument("--proteins", type=int, default=100_000, help="how many to draw from it")
    parser.add_argument("--decoys", type=int, default=3000, help="how many of each kind")
    arguments = parser.parse_args()
    if not shutil.which("diamond"):
        parser.error("DIAMOND is not installed (`apt install diamond-aligner`)")
    known = pd.read_parquet(arguments.nodes).query("sequence != ''")["sequence"].drop_duplicates()
    sequences = list(known.sample(frac=1, random_state=0)[: arguments.proteins])
    search(sequences[:3])  # Loads the kernels.

    print(f"{len(sequences):,} proteins, all against all")
    compare(sequences, None)
    print("100 of them against the others")
    compare(sequences[:100], sequences[100:])
    for kind, queries in decoys(sequences[: arguments.decoys]).items():
        print(f"{len(queries):,} decoys, {kind}")
        for searcher in (nonet, diamond):
            e_values = searcher(queries, sequences, 0.1)["e_value"]
            counts = (
                f"{(e_values <= limit).sum()} at E <= {limit:g} ({limit * len(queries):g} allowed)"
                for limit in (0.1, 0.01, E_VALUE)
            )
            print(f"  {searcher.__name__:8}{', '.join(counts)}")


if __name__ == "__main__":
    main()
