"""Hits from NCBI's BLASTP."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from nonet.errors import InputError
from nonet.proteins.search.hits import hit_table

_QUICK_TARGETS, _CLEAR_LEAD = 25, 0.9
_QUICK = ["-word_size", "4", "-threshold", "999", "-max_target_seqs", str(_QUICK_TARGETS)]
_THOROUGH = ["-max_target_seqs", "1000"]
_REPORT = ["-outfmt", "6 qseqid sseqid score evalue pident qstart qend sstart send"]


def blastp(
    queries: list[str], targets: list[str], e_value: float, within: float, *, quick: bool
) -> pd.DataFrame:
    """Return each pair's best alignment. The quick search seeds on identical words only."""
    if not (shutil.which("blastp") and shutil.which("makeblastdb")):
        raise InputError(
            "blastp is not installed. Install BLAST+ (`apt install ncbi-blast+`, "
            "`brew install blast`), or set `aligner: seeded`."
        )
    with tempfile.TemporaryDirectory() as folder:
        # BLAST+ rewrites ids that look like accessions, so sequences go by number.
        for name, sequences in {"queries": queries, "targets": targets}.items():
            records = (f">n{number}\n{text}\n" for number, text in enumerate(sequences))
            Path(folder, name).write_text("".join(records), encoding="ascii", errors="replace")
        _run(["makeblastdb", "-in", "targets", "-dbtype", "prot", "-blastdb_version", "4"], folder)
        search = ["blastp", "-query", "queries", "-db", "targets", "-evalue", str(e_value)]
        output = _run(search + _REPORT + (_QUICK if quick else _THOROUGH), folder)
    hits = hit_table(line.split() for line in output.replace("n", "").splitlines())
    hits = hits.sort_values("score", ascending=False, kind="stable")
    hits = hits.drop_duplicates(["query", "target"])
    if not quick:
        return hits
    # A full list that is close to its best all the way down may have lost a rival.
    scores = hits.groupby("query")["score"].transform
    return hits[
        (scores("size") < _QUICK_TARGETS) | (scores("min") < _CLEAR_LEAD * within * scores("max"))
    ]


def _run(command: list[str], folder: str) -> str:
    # Relative paths, because BLAST+ splits paths at spaces; and no usage report to NCBI.
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"{command[0]} failed with status {done.returncode}: {done.stderr[-500:]}")
    return done.stdout
