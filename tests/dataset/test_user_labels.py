"""A user's labels, as the programs of the field save them."""

# ruff: noqa: E501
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
    [
        CLASSES,
        "\ufeffMy genes\n\nGene;Class\r\n" + rows("{g};{l}") + "MARCH1;NA\n",
        *(f"{heading}\n" + rows("{g},{l}") for heading in ["gene,cluster", "V1,V2", ",0", "who,where"]),
        *("node,label\n" + rows("{g},{l}") + f"MARCH1,{gap}\n" for gap in ["", "#N/A", "NULL", "?"]),
        '"x"\n' + rows('"{g}" "{l}"'),
        '"","gene","module"\n' + rows('"{n}","{g}","{l}"'),
        rows("{n},{g},{l}"),
        rows("{l}\t{g}"),
        "gene,a,b\n" + rows("{g},{x},{y}"),
        "a b\n" + rows("{g} {x} {y}").replace(" 1", " TRUE").replace(" 0", " FALSE"),
        "Gene stable ID\tGene name\tGO term accession\tGO term name\n" + rows("ENSG{n}\t{g}\t{l}\tx, y") + "ENSG9\tMARCH1\t\t\n",
        "#tax_id\tGeneID\tGO_ID\tQualifier\tCategory\n" + rows("9606\t{g}\t{l}\tenables\tFunction") + "9606\tTP53\ta\tNOT enables\tFunction\n",
        "!gaf-version: 2.2\n" + rows("UniProtKB\tP{n}\t{g}\tenables\t{l}\tPMID:1\tIDA\t\tF\tname\t\tprotein\ttaxon:9606\t20200101\tUniProt"),
        "SUID,__mclCluster,name,selected,shared name\n" + rows("{n},{l},{g},false,{g}"),
        "Id,Label,modularity_class\n" + rows("{g},{g},{l}"),
    ],
)  # fmt: skip
def test_classes(read, text):
    parts = read(text)
    assert parts["facts"]["exclusive"]
    assert labels_of(parts) == classes()


def test_an_empty_column_is_no_label(read):
    parts = read("Id,Label,timeset,modularity_class\n" + rows("{g},{g},,{y}"))
    assert labels_of(parts) == classes("0", "1")


def test_numbers_are_one_class_however_they_are_written(read):
    assert labels_of(read(rows("{g},{l}", "1", "2.0") + "NA,1.0\n")) == classes("1", "2")
    assert labels_of(read(rows("{g};{l}", "1,0", "2,0"))) == classes("1", "2")


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        *((f"a{mark}b", ["a", "b"]) for mark in [";", " | ", ",", ", ", " /// "]),
        *((cell, ["a", "b"]) for cell in ["['a', 'b']", "{'b', 'a'}", 'c("a", "b")']),
        ("GO:01,GO:02", ["GO:01", "GO:02"]),
        ("[1, 7]", ["1", "7"]),
        ("transcription, DNA-templated;a", ["a", "transcription, DNA-templated"]),
        ("1,3-glucan (long; branched)", ["1,3-glucan (long; branched)"]),
    ],
)
def test_the_labels_in_a_cell(read, cell, labels):
    parts = read(f"node\tlabel\n{CLASSES}MARCH1\t{cell}\n", label_kind="many")
    assert labels_of(parts) == classes() | {"MARCH1": labels}


def test_a_row_of_zeros_in_a_matrix_is_still_labelled(read):
    parts = read("gene,a,b\nTP53,1,1\nEGFR,0,0\nNA,,\n")
    assert labels_of(parts) == {"TP53": ["a", "b"], "EGFR": ["none of these"]}


def test_gmt(read):
    assert labels_of(read("a\t\t007\tBRCA1\tNA\nb\t\t1E10\tEGFR\tTP53\n", "a.gmt")) == classes()


def test_options_settle_doubt(read):
    text = "gene\ttype\tclass\n" + rows("{g}\tx\t{l}", "a, x", "x,y")
    parts = read(text, label_columns="gene,class", label_separator="")
    assert labels_of(parts) == classes("a, x", "x,y")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("node,label\n" + rows("{g},{l}, DNA-templated"), {}, "3 cells under 2 headings"),
        ("node\tlabel\n" + CLASSES + "MARCH1\ta\tb\n", {}, "line 8: 3 cells under 2 headings"),
        ("gene,type,class\n" + rows("{g},x,{l}"), {}, "`class` or `type`|`type` or `class`"),
        (
            "gene,label,value\n" + rows("{g},a,{x}\n{g},b,{y}"),
            {},
            "`value` may say which of these labels hold",
        ),
        (CLASSES + "NA\ta, b\nNA\tc, mild\n", {}, "own.label_separator"),
        (CLASSES + "tp53\ta\n", {}, "line 7: tp53 is not a node of the network. Did you mean TP53"),
        (CLASSES + "1-Mar\ta\n", {}, "line 7: 1-Mar is not a node .* into dates"),
        (CLASSES + "MARCH1\tc\n", {}, "line 7: the class c has 1 of the 3 nodes"),
        (CLASSES + "NA\tb\n", {"label_kind": "classes"}, "line 7: a second class for NA"),
        ("tp53\trare\n" + CLASSES, {}, "line 1: tp53 is not a node"),
        (CLASSES + "NA\tKinase\nTP53\tkinase\n", {}, "line 8: the label kinase differs"),
        (rows("{g}\ta"), {}, "Add a second class"),
        ("X\ta\nY\ta\n", {"skip_unknown_nodes": True}, "X is not a node"),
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
        "a,b\nb,c\n": "Head the columns `term` and `parent`",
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
