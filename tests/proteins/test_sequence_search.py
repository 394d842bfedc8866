import shutil

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner
from proteins.made_sequences import mutant, protein

from nonet.errors import InputError
from nonet.proteins.homologues import sequence_hits
from nonet.proteins.search import extension, search
from nonet.proteins.search.encoding import Encoded
from nonet.proteins.search.hits import RANGES
from nonet.proteins.search.seeds import find_seeds

ORACLE = PairwiseAligner(scoring="blastp", mode="local")
needs_blast = pytest.mark.skipif(not shutil.which("blastp"), reason="BLAST+ is not installed")
THOROUGH = [pytest.param("blastp", marks=needs_blast), "smith-waterman"]


def hits_of(sequences, threads=1):
    return sequence_hits(pd.DataFrame({"sequence": sequences}), {"e_value": 1e-3}, threads=threads)


def unguarded(firsts, seconds):
    sequences = Encoded(firsts + seconds)
    seeds = find_seeds(sequences, queries=len(firsts), threads=1)
    hits = extension.extend_seeds(sequences, seeds, threads=1)
    return hits[hits["query"] + len(firsts) == hits["target"]]


def test_extension_equals_smith_waterman_without_the_guards():
    rng = np.random.default_rng(0)
    firsts = [protein(rng, length) for length in rng.integers(60, 400, 30)]
    seconds = [protein(rng, 25) + mutant(rng, first, 0.3, gaps=3) for first in firsts]
    hits = unguarded(firsts, seconds)
    best = [ORACLE.align(*pair)[0] for pair in zip(firsts, seconds, strict=True)]
    assert hits["score"].tolist() == [alignment.score for alignment in best]
    identity = [100 * alignment.counts().identities / alignment.length for alignment in best]
    # Alignments that tie for the best score can differ a little.
    assert np.abs(hits["identity"] - identity).mean() < 0.5


def test_compiled_kernels_hold_no_gap_cost(monkeypatch):
    first = protein(np.random.default_rng(0), 200)
    pair = [first], [first[:100] + first[101:]]
    before = unguarded(*pair)["score"].item()
    opening, extending, drop = extension._COSTS
    monkeypatch.setattr(extension, "_COSTS", (opening // 11 * 5, extending, drop))
    assert unguarded(*pair)["score"].item() == before + 6


@pytest.mark.parametrize("aligner", ["seeded", *THOROUGH])
def test_every_aligner_gives_the_range_of_a_shared_domain(aligner):
    rng = np.random.default_rng(5)
    domain = "WC" + protein(rng, 96) + "CW"
    query, target = "D" * 3 + domain, protein(rng, 200) + "L" * 3 + domain + protein(rng, 40)
    others = [protein(rng, 300), "", target.lower()]
    hits = search(["", query], [target, *others], ranges=True, aligner=aligner)
    assert hits[["query", "target", "identity", *RANGES]].to_numpy().tolist() == [
        [1, copy, 100, 4, 103, 204, 303] for copy in (0, 3)
    ]
    assert hits["bits"].tolist() == pytest.approx([0.385 * ORACLE.score(domain, domain)] * 2, 0.1)


def test_all_against_all_reports_each_direction():
    rng = np.random.default_rng(6)
    domain = "WC" + protein(rng, 96) + "CW"
    hits = search([domain, protein(rng, 50) + domain], ranges=True)
    assert hits[RANGES].to_numpy().tolist() == [[1, 100, 51, 150], [51, 150, 1, 100]]


def test_families_are_found_whatever_the_order_and_threads():
    rng = np.random.default_rng(1)
    ancestors = [protein(rng, 400) for _ in range(60)]
    sequences = np.array([mutant(rng, a, 0.35, gaps=2) for a in ancestors for _ in range(3)])
    family = np.arange(180) // 3
    bits = hits_of(sequences)["bits"].toarray()
    assert np.array_equal(bits > 0, (family[:, None] == family) & ~np.eye(180, dtype=bool))
    order = rng.permutation(180)
    assert np.array_equal(hits_of(sequences[order], 2)["bits"].toarray(), bits[order][:, order])


def test_unrelated_sequences_of_biased_composition_stay_within_their_e_values():
    rng = np.random.default_rng(7)

    def biased():
        letters = rng.choice(["EEKKRQLASD", "PPSSGATQRE", "LLIVFAGSTM", "CCGPDSNETK"])
        return protein(rng, 100) + "".join(rng.choice(list(letters), 200)) + protein(rng, 100)

    queries, targets = ([biased() for _ in range(count)] for count in (200, 400))
    assert len(search(queries, targets, e_value=0.05)) <= 0.05 * 200
    # Plain scores are fooled, so the guards did the work.
    assert len(search(queries[:5], targets, e_value=0.05, aligner="smith-waterman")) > 50


def test_copies_missing_sequences_and_low_complexity():
    rng = np.random.default_rng(2)
    twin = protein(rng, 100)
    repeats = [protein(rng, 80) + "Q" * 60 + protein(rng, 80) for _ in range(2)]
    hits = hits_of([twin, "", twin, *repeats, "XU", twin[:50]])
    assert np.argwhere(np.triu(hits["bits"].toarray())).tolist() == [[0, 2], [0, 6], [2, 6]]
    assert hits["bits"][0, 2] == hits["self_bits"][0] > hits["bits"][0, 6]
    assert hits["self_bits"][1] == 0


def test_no_sequences_and_no_hits():
    hits = hits_of(["", ""])
    assert (hits["bits"].shape, hits["bits"].nnz, hits["self_bits"].tolist()) == ((2, 2), 0, [0, 0])
    for queries, targets in ([], ["MKV"]), (["MKV"], []), (["MKV"], ["W"]), (["M", "W"], None):
        assert search(queries, targets, ranges=True).shape == (0, 10)


def test_overlong_sequence_is_refused():
    with pytest.raises(InputError, match="100,000 residues"):
        hits_of(["A" * 100_001])


@pytest.mark.parametrize("aligner", THOROUGH)
def test_best_hits_equal_those_of_a_full_search(aligner):
    rng = np.random.default_rng(3)
    whole, crowded, remote = (protein(rng, 300) for _ in range(3))
    queries = [whole, crowded, remote, protein(rng, 200)]
    targets = [whole[:45], mutant(rng, whole, 0.6), mutant(rng, remote, 0.5, gaps=4), "X" * 30]
    targets += [crowded + "W" * extra for extra in range(40)]
    full = search(queries, targets, aligner=aligner, e_value=1e-5)
    full = full[full["score"] == full.groupby("query")["score"].transform("max")]
    found = search(queries, targets, aligner=aligner, e_value=1e-5, within=1)
    columns = ["query", "target", "score"]
    assert found[columns].to_numpy().tolist() == full[columns].to_numpy().tolist()
    assert found["target"][0] == 1
    assert set(found["query"]) == {0, 1, 2}
    if aligner == "smith-waterman":
        assert found["score"][0] == ORACLE.score(whole, targets[1])


def test_missing_blastp_names_the_alternative(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="aligner: seeded"):
        search(["MKV"], ["MKV"], aligner="blastp")


def test_a_bare_sequence_is_not_searched_letter_by_letter():
    with pytest.raises(InputError, match="lists of sequences"):
        search(["MKTAYIAKQR"], "MKTAYIAKQR")
