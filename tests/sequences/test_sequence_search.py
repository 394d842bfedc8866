import shutil

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner

from nonet.errors import InputError
from nonet.proteins.aligners import blastp, top_hits
from nonet.proteins.homologues import sequence_hits
from nonet.proteins.search.extension import extend_seeds
from nonet.proteins.search.scoring import AMINO_ACIDS, Encoded
from nonet.proteins.search.seeds import find_seeds

ORACLE = PairwiseAligner(scoring="blastp", mode="local")
needs_blast = pytest.mark.skipif(not shutil.which("blastp"), reason="BLAST+ is not installed")
ALIGNERS = [pytest.param("blastp", marks=needs_blast), "smith-waterman"]


def protein(rng, length):
    return "".join(rng.choice(list(AMINO_ACIDS), length))


def mutant(rng, sequence, share, gaps=0):
    letters = [protein(rng, 1) if rng.random() < share else letter for letter in sequence]
    for place in rng.integers(len(letters), size=gaps):
        letters[place] = protein(rng, rng.integers(5))
    return "".join(letters)


def hits_of(sequences, threads=1):
    return sequence_hits(pd.DataFrame({"sequence": sequences}), {"e_value": 1e-3}, threads=threads)


def test_extension_equals_smith_waterman_without_the_bias():
    rng = np.random.default_rng(0)
    firsts = [protein(rng, length) for length in rng.integers(60, 400, 30)]
    seconds = [protein(rng, 25) + mutant(rng, first, 0.3, gaps=3) for first in firsts]
    sequences = Encoded.of(firsts + seconds)
    sequences.bias[:] = 0
    seeds = find_seeds(sequences, queries=30, threads=1)
    seeds = seeds[seeds[:, 0] + 30 == seeds[:, 1]]
    score, identity = extend_seeds(sequences, seeds, threads=1)
    best = [ORACLE.align(firsts[i], seconds[i])[0] for i in seeds[:, 0]]
    assert len(best) == 30
    assert score.tolist() == [alignment.score for alignment in best]
    assert identity == pytest.approx([a.counts().identities / a.length for a in best], abs=0.025)


def test_families_are_found_whatever_the_order_and_threads():
    rng = np.random.default_rng(1)
    ancestors = [protein(rng, 400) for _ in range(60)]
    sequences = np.array([mutant(rng, a, 0.35, gaps=2) for a in ancestors for _ in range(3)])
    family = np.arange(180) // 3
    bits = hits_of(sequences)["bits"].toarray()
    assert np.array_equal(bits > 0, (family[:, None] == family) & ~np.eye(180, dtype=bool))
    order = rng.permutation(180)
    assert np.array_equal(hits_of(sequences[order], 2)["bits"].toarray(), bits[order][:, order])


def test_copies_missing_sequences_and_low_complexity():
    rng = np.random.default_rng(2)
    twin = protein(rng, 100)
    repeats = [protein(rng, 80) + "Q" * 60 + protein(rng, 80) for _ in range(2)]
    hits = hits_of([twin, "", twin, *repeats, "XU", twin[:50]])
    assert np.argwhere(np.triu(hits["bits"].toarray())).tolist() == [[0, 2], [0, 6], [2, 6]]
    assert hits["identity"].data.tolist() == [1] * 6
    assert hits["bits"][0, 2] == hits["self_bits"][0] > hits["bits"][0, 6]
    assert hits["self_bits"][1] == 0


def test_no_sequences():
    hits = hits_of(["", ""])
    assert (hits["bits"].shape, hits["bits"].nnz, hits["self_bits"].tolist()) == ((2, 2), 0, [0, 0])


def test_overlong_sequence_is_refused():
    with pytest.raises(InputError, match="100,000 residues"):
        hits_of(["A" * 100_001])


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_top_hits_equal_a_full_search(aligner):
    rng = np.random.default_rng(3)
    whole, crowded, remote = (protein(rng, 300) for _ in range(3))
    queries = [whole, crowded, remote, protein(rng, 200)]
    targets = [whole[:45], mutant(rng, whole, 0.6), mutant(rng, remote, 0.5, gaps=4), "X" * 30]
    targets += [crowded + "W" * extra for extra in range(40)]
    if aligner == "blastp":
        full = blastp(queries, targets, e_value=1e-5, quick=False)
    else:
        scores = [[ORACLE.score(query, target) for target in targets] for query in queries[:3]]
        full = pd.DataFrame(scores).rename_axis(index="query", columns="target").stack()
        full = full.reset_index(name="score")
    full = full[full["score"] == full.groupby("query")["score"].transform("max")]
    found = top_hits(queries, targets, aligner=aligner, e_value=1e-5)
    columns = ["query", "target", "score"]
    assert found[columns].to_numpy().tolist() == sorted(full[columns].to_numpy().tolist())
    assert found["target"].tolist()[:2] == [1, 4]


def test_missing_blastp_names_the_alternative(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="aligner: smith-waterman"):
        top_hits(["MKV"], ["MKV"], aligner="blastp", e_value=1)
