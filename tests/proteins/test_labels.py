import pandas as pd
import pytest
from providers import samples
from providers.samples import (
    BINDING,
    EXPORT,
    GATING,
    MERGED,
    OBSOLETE,
    REGULATION,
    ROOT,
    gaf_row,
)

from nonet.errors import InputError
from nonet.proteins.labels import check_precedes, node_annotations
from nonet.providers.go import read_ontology
from nonet.providers.ledger import Ledger

NODES = 13
KEYS = pd.DataFrame({"gene": [f"UniProtKB:P{node}" for node in range(NODES)], "node": range(NODES)})
ROWS = [
    gaf_row("P0", EXPORT),
    gaf_row("P0", EXPORT, "IMP"),
    gaf_row("P1", MERGED),
    gaf_row("P2", GATING),
    gaf_row("P3", EXPORT, "IEA"),
    gaf_row("P4", EXPORT, relation="NOT|involved_in"),
    gaf_row("P5", OBSOLETE),
    gaf_row("P6", ROOT, "ND"),
    gaf_row("P7", REGULATION),
    gaf_row("P8", BINDING, aspect="F"),
    gaf_row("P11", EXPORT),  # This and the last node have no structure.
    gaf_row("Q1", EXPORT),
]


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "obo").write_bytes(samples.ONTOLOGY)
    return read_ontology(tmp_path / "obo", "biological_process")


@pytest.fixture
def annotate(tmp_path, ontology):
    def annotate(rows, ledger=None):
        (tmp_path / "gaf").write_bytes(samples.gaf(*rows))
        settings = {"taxon": 9606, "aspect": "biological_process", "evidence": ["IDA", "IMP"]}
        return node_annotations(
            tmp_path / "gaf", KEYS, ontology, **settings, ledger=ledger or Ledger("test")
        )

    return annotate


def test_annotations_keep_weak_and_negated_rows_and_account_for_the_rest(annotate):
    ledger = Ledger("test")
    annotations, _ = annotate(ROWS, ledger)
    by_node = annotations.set_index("node")[["term", "trusted", "negated"]]
    assert by_node.loc[[1, 3, 4]].to_numpy().tolist() == [
        [EXPORT, True, False],
        [EXPORT, False, False],
        [EXPORT, True, True],
    ]
    assert ledger.dropped["annotation to an obsolete term", OBSOLETE] == 1
    assert len(annotations) + sum(ledger.dropped.values()) == len(ROWS)
    assert annotate(ROWS[::-1])[0].equals(annotations)


def test_files_that_do_not_belong_together(annotate, caplog):
    with pytest.raises(InputError, match=r"annotates none .* FB:FBgn1"):
        annotate([gaf_row(("FB", "FBgn1"), EXPORT)])
    _, newer = annotate([gaf_row("P0", "GO:9999999", day="20270101"), *ROWS[:3]])
    assert "25% of the annotations" in caplog.text
    _, older = annotate(ROWS)
    check_precedes(older, newer, "earlier.gaf")
    with pytest.raises(InputError, match=r"earlier\.gaf: .* runs to 20270101"):
        check_precedes(newer, older, "earlier.gaf")
