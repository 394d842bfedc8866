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
    REPLACED,
    REPLACED_TWICE,
    ROOT,
    SPLIT,
    TRANSPORT,
    gaf_row,
)

from nonet.errors import InputError
from nonet.io.ledger import Ledger
from nonet.proteins.identifiers import ELSEWHERE
from nonet.proteins.labels import earlier_table, node_annotations
from nonet.providers.go import read_ontology

KEYS = {f"UniProtKB:P{node}": node for node in range(9)}
KEYS |= {"UniProtKB:Q1": ELSEWHERE, "symbol:EIGHT": 8}
NOT = "NOT|involved_in"


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "obo").write_bytes(samples.ONTOLOGY)
    return read_ontology(tmp_path / "obo")


@pytest.fixture
def annotate(tmp_path, ontology):
    def annotate(*rows, ledger=None):
        (tmp_path / "gaf").write_bytes(samples.gaf(*rows))
        keys = pd.DataFrame(KEYS.items(), columns=["gene", "node"])
        settings = {"taxon": 9606, "evidence": ["IDA", "IMP"], "ledger": ledger or Ledger("test")}
        return node_annotations(tmp_path / "gaf", keys, ontology, **settings)

    return annotate


def listed(table):
    return table[["node", "term", "trusted", "negated"]].drop_duplicates().to_numpy().tolist()


def test_rows_reach_their_node_and_the_current_term(annotate):
    rows = [
        gaf_row("P0", MERGED),
        gaf_row("P0", EXPORT),
        gaf_row("P1", REPLACED),
        gaf_row("P2", REPLACED_TWICE),
        gaf_row("P3", EXPORT, "IEA"),
        gaf_row("P4", EXPORT, relation=NOT),
        gaf_row("P5", OBSOLETE, relation=NOT),
        gaf_row("P6", "GO:9999999"),
        gaf_row("P7", BINDING, aspect="F", reference="SGD_REF:9|PMID:77", day="20260203"),
        gaf_row("A0A000", GATING, symbol="EIGHT"),
        gaf_row("Q1", REGULATION, symbol="EIGHT"),
    ]
    ledger = Ledger("test")
    release = annotate(*rows, ledger=ledger)
    assert listed(release.table) == [
        *([node, EXPORT, True, False] for node in range(3)),
        [3, EXPORT, False, False],
        [4, EXPORT, True, True],
        [5, ROOT, False, False],
        [6, ROOT, False, False],
        [7, BINDING, True, False],
        [8, GATING, True, False],
    ]
    assert (release.date, release.last_paper) == ("2026-02-03", 77)
    assert sorted(item for _, item in ledger.dropped) == ["", "", OBSOLETE, "GO:9999999"]
    assert annotate(*rows[::-1]).table.equals(release.table)


def test_what_a_retired_term_may_now_mean_is_masked(annotate, ontology):
    earlier = annotate(
        gaf_row("P0", SPLIT),
        gaf_row("P1", OBSOLETE, reference="PMID:5"),
        gaf_row("P2", SPLIT, relation=NOT),
    )
    later = annotate(
        gaf_row("P1", TRANSPORT, reference="PMID:5"),
        gaf_row("P1", BINDING, aspect="F", reference="PMID:5"),
        gaf_row("P1", REGULATION, reference="PMID:6"),
        gaf_row("P3", TRANSPORT, reference="PMID:5"),
    )
    table = earlier_table(earlier, later, ontology, "earlier.gaf")
    assert not (table["trusted"] | table["negated"]).any()
    assert table.groupby("node")["term"].agg(list).to_dict() == {
        0: [ROOT, GATING, REGULATION],
        1: [ROOT, TRANSPORT],
        2: [ROOT],
    }


def test_files_that_do_not_belong_together(annotate, ontology):
    with pytest.raises(InputError, match=r"annotates none .* FB:FBgn1"):
        annotate(gaf_row(("FB", "FBgn1"), EXPORT))
    with pytest.raises(InputError, match=r"67% of its annotations are to terms that .* lacks"):
        annotate(gaf_row("P0", "GO:9999998"), gaf_row("P0", "GO:9999999"), gaf_row("P1", EXPORT))
    older, newer = (annotate(gaf_row("P0", EXPORT, day=day)) for day in ("20260101", "20270101"))
    assert earlier_table(older, newer, ontology, "earlier.gaf").equals(older.table)
    with pytest.raises(InputError, match=r"earlier\.gaf: .* runs to 2027-01-01"):
        earlier_table(newer, older, ontology, "earlier.gaf")
