"""A user's labels, as the programs of the field save them."""

import numpy as np
import pytest

from nonet.dataset.user_labels import label_parts
from nonet.errors import InputError
from nonet.io.ledger import Ledger

NAMES = np.array(["007", "1E10", "BRCA1", "EGFR", "MARCH1", "NA", "TP53"])
CLASS_OF = {"007": "a", "1E10": "b", "BRCA1": "a", "EGFR": "b", "NA": "a", "TP53": "b"}


def rows(form, a="a", b="b"):
    """`form` may use the gene g, its label l, the row n, and x and y, which mark a and b."""
    return "".join(
        form.format(g=g, l={"a": a, "b": b}[c], n=n, x=int(c == "a"), y=int(c == "b")) + "\n"
        for n, (g, c) in enumerate(CLASS_OF.items(), 1)
    )


CLASSES = rows("{g}\t{l}")


@pytest.fixture
def ledger():
    return Ledger("labels")


@pytest.fixture
def read(tmp_path, ledger):
    def save_and_read(text, name="labels.txt", **options):
        (tmp_path / name).write_text(text)
        return label_parts(tmp_path / name, NAMES, ledger, min_label_size=3, **options)

    return save_and_read


def labels_of(parts):
    by_node = parts["annotations"].groupby("node")["term"].agg(list)
    return {NAMES[node]: labels for node, labels in by_node.items()}


def classes(a="a", b="b"):
    return {gene: [{"a": a, "b": b}[label]] for gene, label in CLASS_OF.items()}


@pytest.mark.parametrize(
    "text",
    [CLASSES, "\ufeffMy genes\n\nGene;Class\r\n" + rows("{g};{l}") + "MARCH1;NA\n"],
)
def test_classes(read, text):
    parts = read(text)
    assert parts["facts"]["exclusive"]
    assert labels_of(parts) == classes()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLASSES + "tp53\ta\n", {}, "line 7: tp53 is not a node of the network. Did you mean TP53"),
        (CLASSES + "1-Mar\ta\n", {}, "line 7: 1-Mar is not a node .* into dates"),
        (CLASSES + "MARCH1\tc\n", {}, "line 7: the class c has 1 of the 3 nodes"),
        (CLASSES + "NA\tb\n", {"label_kind": "classes"}, "line 7: a second class for NA"),
        (rows("{g}\ta"), {}, "Add a second class"),
        ("X\ta\nY\tb\n", {"skip_unknown_nodes": True}, "X is not a node"),
    ],
)
def test_bad_labels(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_unknown_nodes_can_be_skipped(read, ledger):
    assert labels_of(read(CLASSES + "MYC\tc\n", skip_unknown_nodes=True)) == classes()
    assert list(ledger.dropped) == [("not a node of the network", "MYC")]


def implied(hierarchy, term):
    return hierarchy.terms[hierarchy.ancestors.toarray()[hierarchy.index([term])[0]]].tolist()


def test_a_hierarchy_from_a_table(read, tmp_path):
    path = tmp_path / "tree.csv"
    path.write_text("parent,child\nenzyme,a\nany,enzyme\n,any\n")
    parts = read(CLASSES, hierarchy=path)
    assert not parts["facts"]["exclusive"]
    assert implied(parts["hierarchy"], "a") == ["a", "any", "enzyme"]
    assert implied(parts["hierarchy"], "b") == ["b"]
    for text, message in {
        "a,b\nb,c\n": "Head its columns",
        "term,parent\nb,a\na,c\nc,a\n": "line 3: a is its own ancestor",
        "term,parent\nx,y\n": "none of the labels",
    }.items():
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            read(CLASSES, hierarchy=path)


def test_a_hierarchy_from_the_gene_ontology(read, tmp_path, ledger):
    more = ["", "is_a: GO:0", "is_a: GO:1\nalt_id: GO:9", "is_a: GO:0", "is_obsolete: true"]
    form = "\n[Term]\nid: GO:{0}\nname: work {0}\nnamespace: molecular_function\n{1}\n"
    path = tmp_path / "go.obo"
    path.write_text("format-version: 1.2\n" + "".join(form.format(*t) for t in enumerate(more)))
    parts = read(rows("{g}\t{l}", "GO:1", "GO:9") + "TP53\tGO:4\n", hierarchy=path)
    assert labels_of(parts) == classes("GO:1", "GO:2")
    assert parts["hierarchy"].titles.tolist() == ["work 0", "work 1", "work 2"]
    assert implied(parts["hierarchy"], "GO:2") == ["GO:0", "GO:1", "GO:2"]
    assert [item for _, item in ledger.dropped] == ["GO:4"]
    with pytest.raises(InputError, match="not among its ids: a, b"):
        read(CLASSES, hierarchy=path)
