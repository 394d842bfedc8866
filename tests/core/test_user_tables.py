import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.io.streams import read_bytes
from nonet.io.tables import load_table, write_table
from nonet.io.user_tables import read_edges, read_table

PAIRS = [("NA", "1E10"), ("007", "NA"), ("TP53", "007"), ("TP53", "MDM2"), ("MDM2", "NA")]


def lines(separator, end="\n"):
    return "".join(separator.join(pair) + end for pair in PAIRS)


def pairs_in(path):
    names, adjacency = read_edges(path)
    return {frozenset(names[edge]) for edge in edges_of(adjacency)}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        *(lines(separator) for separator in ["\t", ",", ", ", ";", " ", "   ", "|", " | "]),
        lines(",", "\r\n").encode("utf-8-sig"),
        lines("\t", "\r").encode("utf-16"),
        gzip.compress(lines("\t").encode()),
        "Source;TARGET\n" + lines(";"),
        "sep=;\nGene A;Gene B\n" + lines(";"),
        "My network, March\n\nprotein1,protein2\n" + lines(","),
        "My network of proteins\n" + lines(" "),
        "My network\n" + lines("\t"),
        "Résumé;\n".encode("cp1252") + lines(";").encode(),
        "# source target\n" + lines(" "),
        "# made by hand\n# in March\n" + lines(" ") + "# the end\n",
        "first,second,weight\n" + lines(",", ",0.5\n"),
        lines(" ", " 0,5\n"),
        lines(" ", " {'weight': 1}\n"),
        lines(" pp "),
        lines(",", ",,\n,,,\n\n"),
        "".join(f',"{u}","{v}"\n' for u, v in PAIRS),
        "score,to,from\n" + "".join(f"1,{u},{v}\n" for u, v in PAIRS),
        '"from" "to"\n' + "".join(f'"{n}" "{u}" "{v}"\n' for n, (u, v) in enumerate(PAIRS, 1)),
        "source,target\n" + lines(",") + "source,target\n" + lines(","),
    ],
)
def test_every_way_of_saving_gives_the_same_network(saved, content):
    assert pairs_in(saved(content)) == set(map(frozenset, PAIRS))


@pytest.mark.parametrize(
    "content",
    [
        "u v\nv w\n",
        "node1 node2\nnode3 node4\n",
        "sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n",
        "1,2\n2,3\n",
    ],
)
def test_a_first_row_of_data_is_kept(saved, content):
    assert len(pairs_in(saved(content))) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n\n", "is empty"),
        ("source,target\n", "no rows"),
        ("a,b\nb,c\nd\nc,e\n", "line 3: nothing in the column `target`"),
        ("a,b\nb,#N/A\n", "line 2: #N/A"),
        ("a b\nheat shock c\nb c\n", "line 2: 3 words"),
        ('a,b\n"b,c\nc,d\nd,e\ne,f\nf,g\n', "line 2: a quote is not closed"),
        ("a,b\nsource,target\nb,c\n", "line 1: data above the headings"),
        ("source,weight\na,1\nb,2\n", "line 1: no column `target`"),
        (b"PK\x03\x04rest", "workbook"),
        (gzip.compress(b"a b\n" * 1000)[:-12], "truncated"),
    ],
)
def test_bad_tables_name_line_and_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_edges(saved(content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["TGF-β", "NF-κB", "PKCδ"])
def test_greek_letters_in_names_survive(saved, name, encoding):
    names, _ = read_edges(saved(f"G830\t{name}\nG663\tTP53\nG788\tTP53\n".encode(encoding)))
    assert name in names


def test_a_list_keeps_its_line_numbers(saved):
    table = read_table(saved("My hits from March\nGene\n\nTP53\nNA\n"), {"gene": ()}, required=1)
    assert table["gene"].to_dict() == {4: "TP53", 5: "NA"}


def test_a_decompression_bomb_is_refused(saved):
    with pytest.raises(InputError, match="unpacks to more than 128 MB"):
        read_bytes(saved(gzip.compress(bytes(2**20)) * 400), limit=2**27)


@given(st.lists(st.text("ab=+-@1.(\"' ", min_size=1).map(lambda s: s.lstrip("'")), min_size=1))
def test_written_names_come_back_and_never_start_a_formula(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.tsv"
    write_table(pd.DataFrame({"name": names, "value": -1.5}), path)
    assert load_table(path, numbers=["value"])["name"].tolist() == names
    cells = pd.read_csv(path, sep="\t", dtype=str, na_filter=False)["name"]
    assert not cells.str.match(r"[=@]|[+-].*[a(]").any()


@given(st.text("ab1 ,;\t\n\"#|'{", max_size=60))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        names, adjacency = read_edges(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(names) and adjacency.shape == (len(names), len(names))
