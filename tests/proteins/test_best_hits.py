import shutil

import numpy as np
import pandas as pd
import pytest

from nonet.io.ledger import Ledger
from nonet.proteins.best_hits import (
    listed_best_hits,
    reciprocal_best_hits,
    search_from_chains,
    search_from_proteins,
)
from nonet.proteins.candidates import proteins_with_entries

needs_blast = pytest.mark.skipif(not shutil.which("blastp"), reason="BLAST+ is not installed")
pytestmark = pytest.mark.parametrize(
    "aligner", [pytest.param("blastp", marks=needs_blast), "seeded"]
)
LETTERS = list("ACDEFGHIKLMNPQRSTVWY")
ACTIN, CALMODULIN, OTHER, LONELY = map("".join, np.random.default_rng(4).choice(LETTERS, (4, 150)))
# Each protein's sequence, and the entries that UniProt lists for it.
PROTEINS = {
    "ACTA": (ACTIN, "2low 4cut 1nmr"),
    "ACTB": (ACTIN[:70] + "WW" + ACTIN[72:], "6mut"),
    "BORROWER": (OTHER, "1nmr"),
    "CALM1": (CALMODULIN, "7one"),
    "CALM2": (CALMODULIN, "8two"),
    "GELSOLIN": (LONELY, "3top 5far"),
    "UNSOLVED": (ACTIN, "9bad"),
}
NODES = pd.DataFrame([(a, s) for a, (s, _) in PROTEINS.items()], columns=["accession", "sequence"])
LISTED = pd.DataFrame(
    [(name, entry) for name, (_, entries) in PROTEINS.items() for entry in entries.split()],
    columns=["accession", "entry"],
)
CHAINS = pd.DataFrame(
    [
        ("1nmr", "A", np.nan, ACTIN),
        ("2low", "B", 2.5, ACTIN),
        ("2low", "A", 2.5, ACTIN),
        ("3top", "A", 1.5, ACTIN),
        ("4cut", "A", 1.0, ACTIN[:60]),
        ("5far", "A", 2.0, OTHER),
        ("6mut", "A", 2.0, ACTIN),
        ("7one", "A", 2.0, CALMODULIN),
        ("8two", "A", 1.0, CALMODULIN),
    ],
    columns=["entry", "chain", "resolution", "sequence"],
)
SEARCHED = proteins_with_entries(NODES, LISTED, CHAINS["entry"])


def shards(search, *tables, **options):
    found = (search(SEARCHED, CHAINS, *tables, shard=n, shards=2, **options) for n in range(2))
    return pd.concat(found)


def named(pairs):
    return (pairs["entry"] + pairs["chain"]).groupby(pairs["accession"]).agg(" ".join).to_dict()


def test_proteins_rank_the_entries_listed_for_them_and_paralogues_keep_their_own(aligner):
    hits = shards(search_from_chains, aligner=aligner, e_value=1e-5, listed_only=True)
    ledger = Ledger("test")
    pairs = listed_best_hits(SEARCHED, CHAINS, hits, LISTED, e_value=1e-5, ledger=ledger)
    assert named(pairs) == {
        "ACTA": "2lowA 1nmrA 4cutA",
        "ACTB": "6mutA",
        "CALM1": "7oneA",
        "CALM2": "8twoA",
    }
    assert pairs["identity"].round().tolist() == [100, 100, 100, 99, 100, 100]
    assert sorted(item for _, item in ledger.dropped) == ["BORROWER", "GELSOLIN"]


def test_the_papers_pairs_hit_each_other_best_whatever_is_listed(aligner):
    options = {"aligner": aligner, "e_value": 1e-5}
    back = shards(search_from_chains, listed_only=False, **options)
    forth = shards(search_from_proteins, back, **options)
    pairs = reciprocal_best_hits(SEARCHED, CHAINS, back, forth, ledger=Ledger("test"))
    assert named(pairs) == {"ACTA": "3topA", "BORROWER": "5farA", "CALM1": "8twoA"}


def test_a_construct_without_a_long_loop_stays_with_its_protein(aligner):
    construct = ACTIN + OTHER
    relative = "".join("A" if at % 8 == 0 else letter for at, letter in enumerate(construct))
    sequences = {"KINASE": ACTIN + LONELY[:90] + OTHER, "RELATIVE": relative}
    proteins = pd.DataFrame(sequences.items(), columns=["accession", "sequence"]).assign(
        node=[0, 1]
    )
    chains = pd.DataFrame([("1kin", "A", 2, construct)], columns=CHAINS.columns)
    listed = pd.DataFrame({"accession": ["KINASE"], "entry": ["1kin"]})
    options = {"aligner": aligner, "e_value": 1e-5, "listed_only": True}
    hits = search_from_chains(proteins, chains, shard=0, shards=1, **options)
    pairs = listed_best_hits(proteins, chains, hits, listed, e_value=1e-5, ledger=Ledger("test"))
    assert named(pairs) == {"KINASE": "1kinA"}
