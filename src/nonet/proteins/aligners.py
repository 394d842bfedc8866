"""Each query's best-scoring targets, by BLASTP or by Smith-Waterman.

Most queries have a nearly identical target, which a quick search cannot miss or outscore. Only the
others get the thorough search, which gives its answer for all at a fraction of its cost.
"""

import io
import os
import pkgutil
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scoring_matrices import ScoringMatrix

from nonet.errors import InputError

# `query` and `target` are positions in the lists; `score` is raw; `identity` is in percent.
HIT_COLUMNS = {"query": "int64", "target": "int64", "score": "int64", "identity": "float64"}
QUICK_TARGETS = 25

_SEARCHES = {
    "blastp": "nonet.proteins.aligners:blastp",
    "smith-waterman": "nonet.proteins.smith_waterman:smith_waterman",
}
# A quick hit is final if it has this share of the query's self-score, held between these scores:
# any better alignment is then full of identical words.
_SURE_SHARE, _SURE_SCORES = 0.5, (200, 700)
# A full list of quick hits may have lost a rival, unless its last hit is this far behind its first.
CLEAR_LEAD = 0.9
_QUICK = ["-word_size", "4", "-threshold", "999", "-max_target_seqs", str(QUICK_TARGETS)]
_THOROUGH = ["-max_target_seqs", "1000"]


def top_hits(
    queries: Sequence[str],
    targets: Sequence[str],
    *,
    aligner: str,
    e_value: float,
    within: float = 1,
) -> pd.DataFrame:
    """Return, for each query, the targets that reach `within` (0.9 to 1) of its best score."""
    if not len(queries) or not len(targets):
        return hit_table([])
    search = pkgutil.resolve_name(_SEARCHES[aligner])
    hits = search(queries, targets, e_value=e_value, quick=True)
    found = hits.groupby("query")["score"].agg(["max", "min", "size"]).reindex(range(len(queries)))
    strong = found["max"] >= np.clip(_SURE_SHARE * _self_scores(queries), *_SURE_SCORES)
    complete = (found["size"] < QUICK_TARGETS) | (found["min"] < CLEAR_LEAD * found["max"])
    unsure = np.flatnonzero(~(strong & complete))
    if len(unsure):
        again = search([queries[i] for i in unsure.tolist()], targets, e_value=e_value, quick=False)
        again["query"] = unsure[again["query"]]
        hits = pd.concat([hits[~hits["query"].isin(unsure)], again])
    best = hits["score"] >= within * hits.groupby("query")["score"].transform("max")
    return hits[best].sort_values(["query", "target"], ignore_index=True)


def hit_table(rows: Sequence[tuple[int, int, int, float]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(HIT_COLUMNS)).astype(HIT_COLUMNS)


def blastp(
    queries: Sequence[str], targets: Sequence[str], *, e_value: float, quick: bool
) -> pd.DataFrame:
    """Return each pair's best alignment. The quick search seeds on identical words only."""
    if not (shutil.which("blastp") and shutil.which("makeblastdb")):
        raise InputError(
            "blastp is not installed. Install BLAST+ (`apt install ncbi-blast+`, "
            "`brew install blast`), or set `aligner: smith-waterman`."
        )
    with tempfile.TemporaryDirectory() as folder:
        # BLAST+ rewrites ids that look like accessions, so sequences go by number.
        for name, sequences in {"queries": queries, "targets": targets}.items():
            records = (f">n{number}\n{text}\n" for number, text in enumerate(sequences))
            Path(folder, name).write_text("".join(records), encoding="ascii", errors="replace")
        _run(["makeblastdb", "-in", "targets", "-dbtype", "prot", "-blastdb_version", "4"], folder)
        search = ["blastp", "-query", "queries", "-db", "targets", "-evalue", str(e_value)]
        report = ["-outfmt", "6 qseqid sseqid score pident"]
        output = _run(search + report + (_QUICK if quick else _THOROUGH), folder)
    hits = pd.read_csv(
        io.StringIO(output.replace("n", "")), sep="\t", names=list(HIT_COLUMNS), dtype=HIT_COLUMNS
    )
    return hits.sort_values("score", ascending=False, kind="stable").drop_duplicates(
        ["query", "target"]
    )


def _run(command: list[str], folder: str) -> str:
    # Relative paths, because BLAST+ splits paths at spaces; and no usage report to NCBI.
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"{command[0]} failed with status {done.returncode}: {done.stderr[-500:]}")
    return done.stdout


def _self_scores(sequences: Sequence[str]) -> np.ndarray:
    matrix = ScoringMatrix.from_name("BLOSUM62")
    by_letter = np.zeros(256, np.int64)
    by_letter[list(matrix.alphabet.encode())] = np.asarray(matrix).diagonal()
    letters = (np.frombuffer(text.encode("ascii", "replace"), np.uint8) for text in sequences)
    return np.array([by_letter[codes].sum() for codes in letters])
