import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nonet.errors import InputError
from nonet.graph.edge_tables import EDGE_ROLES
from nonet.io.delimited import read_table
from nonet.io.gene_lists import GENE_HEADINGS
from nonet.io.headings import known_headings
from nonet.io.streams import read_bytes
from nonet.io.tables import load_table, write_table


def test_rows_keep_their_line_numbers(tmp_path):
    (tmp_path / "a").write_text("My layers\n\nLayer,Note,Node\n# first\nx,,TP53\n\ny,,NA\n")
    table = read_table(tmp_path / "a", {"node": (), "layer": (), "weight": ()}, required=2)
    assert table.to_dict() == {"node": {5: "TP53", 7: "NA"}, "layer": {5: "x", 7: "y"}}


def test_no_human_gene_is_a_known_heading(real_data):
    genes = pd.read_csv(real_data / "human/uniprot_human_reviewed.tsv.gz", sep="\t")
    symbols = genes.filter(regex=r"Gene Names \(primary").iloc[:, 0].dropna().unique().tolist()
    assert len(symbols) > 19_000
    roles = {**EDGE_ROLES, "gene": GENE_HEADINGS}
    assert not [name for name in symbols if known_headings([name], [], roles)]


def test_a_file_past_the_limit_is_refused_as_it_unpacks(tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(bytes(2**20)) * 400)
    with pytest.raises(InputError, match="unpacks to more than 8 MB"):
        read_bytes(tmp_path / "a", limit=2**23)


@given(st.lists(st.text("ab=+-@1.(\"' ", min_size=1).map(lambda s: s.lstrip("'")), min_size=1))
def test_written_names_come_back_and_never_start_a_formula(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.tsv"
    write_table(pd.DataFrame({"name": names, "value": -1.5}), path)
    assert load_table(path, numbers=["value"])["name"].tolist() == names
    cells = pd.read_csv(path, sep="\t", dtype=str, na_filter=False)["name"]
    assert not cells.str.match(r"[=@]|[+-].*[a(]").any()


def test_other_names_and_numbers_are_written_as_they_are(tmp_path):
    names = ["NA", "007", "SEPT2", "5'-nucleotidase", "-", "-1e-05", "HLA-A", "(+)-catechin"]
    write_table(pd.DataFrame({"=name": names}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text().split() == ["'=name", *names]
