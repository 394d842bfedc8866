"""One small network, as the programs of the field save it."""

# ruff: noqa: E501
import gzip
import json

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.graph.files import read_graph

PAIRS = [("SRC", "DST"), ("ID1", "ID2"), ("HLA-A", "B2M"), ("B2M", "SRC"), ("TAP1", "HLA-A")]
EDGES = set(map(frozenset, PAIRS))
WEIGHTS = [0.5, 0.25, 2.0, 1.5, 0.75]
GRAPH = nx.Graph((u, v, {"weight": w}) for (u, v), w in zip(PAIRS, WEIGHTS, strict=True))
NUMBER = {name: number for number, name in enumerate(GRAPH, 1)}


def lines(form, end="\n"):
    """`form` may use the ends u and v, their numbers i and j, the weight w and the row n."""
    rows = enumerate(zip(PAIRS, WEIGHTS, strict=True), 1)
    return "".join(
        form.format(u=u, v=v, w=w, n=3 * n, i=NUMBER[u], j=NUMBER[v]) + end
        for n, ((u, v), w) in rows
    )


def nodes(form):
    return "".join(form.format(name=name, i=i) + "\n" for name, i in NUMBER.items())


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="network.txt", columns=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_graph(path, columns)

    return save_and_read


def pairs(network):
    return {frozenset(network.names[edge].tolist()) for edge in edges_of(network.adjacency)}


def weights(network):
    at = {name: number for number, name in enumerate(network.names)}
    return [network.weights[at[u], at[v]] for u, v in PAIRS]


@pytest.mark.parametrize(
    "content",
    [
        *(lines("{u}" + mark + "{v}") for mark in ["\t", ",", ", ", ";", " ", "   ", "|", " | "]),
        lines("{u},{v}", "\r\n").encode("utf-8-sig"),
        lines("{u}\t{v}", "\r").encode("utf-16"),
        gzip.compress(lines("{u}\t{v}").encode()),
        "sep=;\nGene A;Gene B\n" + lines("{u};{v}"),
        "My network, March\n\nprotein1,protein2\n" + lines("{u},{v}"),
        "My network of proteins\n" + lines("{u} {v}"),
        "My network\n" + lines("{u}\t{v}"),
        "Résumé;\n".encode("cp1252") + ("from;to\n" + lines("{u};{v}")).encode(),
        '# "made by hand\n#TP53 MDM2\n' + lines("{u} {v}") + "# the end\n",
        "% sym unweighted\n" + lines("{u} {v}"),
        "# Nodes: 7 Edges: 5\n# FromNodeId\tToNodeId\n" + lines("{u}\t{v}"),
        lines("{u},{v},,", "\n,,,\n\n"),
        lines(',"{u}","{v}"'),
        lines("{u} pp {v}"),
        lines("{u}\tbinds\t{v}"),
        lines("{u}\t{v}\tphysical"),
        lines("{n}\t{u}\t{v}"),
        lines("{u} {v} {{}}"),
        "source,target\n" + lines("{u},{v}") + "source,target\n" + lines("{v},{u}"),
        *(f"{heading}\n" + lines("{u},{v}") for heading in [
            '"V1","V2"', "X1,X2", "0,1", "Column1,Column2", "src,dst", "u,v", "id1,id2", "gene,gene",
            "TF,Target", "bait_gene,prey_gene", "regulatoryGene,targetGene", "ligand,receptor",
            "HOST,VIRUS", "Gene.x,Gene.y", "kinase,target", "#Gene_A,Gene_B",
        ]),
        '"","V1","V2"\n' + lines('"{n}","{u}","{v}"'),
        '"V1" "V2"\n' + lines('"{n}" "{u}" "{v}"'),
        "from\tto\n" + lines("{n}\t{u}\t{v}"),
        ",0,1\n" + lines("{n},{u},{v}"),
        "Unnamed: 0,a,b\n" + lines("{n},{u},{v}"),
        "tf,confidence,target,mor\n" + lines("{u},A,{v},-1"),
        "Source,Target,Type,Id,Label\n" + lines("{u},{v},Undirected,{n},"),
        "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\n" + lines("{u}\tbinds\t{v}"),
        "SUID,interaction,name,selected\n" + lines("{n},pp,{u} (interacts with) {v},false"),
        "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t"
        "Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System\tScore\n"
        + lines("{n}\t{i}\t{j}\t{u}\t{v}\tTwo-hybrid\t-"),
        "#ID(s) interactor A\tID(s) interactor B\tInteraction type(s)\tNegative\n"
        + lines('uniprotkb:{u}\tuniprotkb:{v}\tpsi-mi:"MI:0915"(physical association)\tfalse')
        + "uniprotkb:SRC\t-\t-\tfalse\nuniprotkb:SRC\tuniprotkb:B2M2\t-\ttrue\n",
        lines('uniprotkb:{u}\tuniprotkb:{v}\tintact:EBI-{i}\tintact:EBI-{j}\t-\t-\tpsi-mi:"MI:0018"(two hybrid)\tLi (2004)'),
        "Gene_A\tGene_B\tSource\n" + lines("{u}\t{v}\tBioGRID"),
        "source,target,ligand,receptor\n" + lines("T cell,B cell,{u},{v}"),
        "SUID,name,source,target\n" + lines("{n},{u} (pp) {v},{i},{j}"),
        *(f"{heading}\n" + lines("{u},{v}") for heading in ["A,B", "x,y", "ID_A,ID_B", "PROT1,PROT2", "KINASE,SUBSTRATE"]),
        *(lines(form) for form in ["('{u}', '{v}')", "“{u}”,“{v}”", "{u}\t\t{v}", "{u} {v} # a note"]),
        "head\trelation\ttail\n" + lines("{u}\tbinds\t{v}"),
        ":START_ID,:END_ID,:TYPE\n" + lines("{u},{v},BINDS"),
        "| source | target |\n|:--|---|\n" + lines("| {u} | {v} |"),
        "Symbol.A,Symbol.B,Score\n" + lines("{u},{v},-"),
        "X V1 V2\n" + lines("{n} {u} {v}"),
        "from,to,notes\n" + lines('{u},{v},"two\nlines"'),
        lines("{u}\t{v}\tActivation\t12{n}"),
        lines("{u},{v}") + "Total,5\n",
        nx.to_pandas_edgelist(GRAPH).drop(columns="weight").to_csv(header=False),
        (nx.to_pandas_adjacency(GRAPH) > 0).to_csv(),
        "GeneA\tGeneB\tUniprotA\tUniprotB\tSymbolA\tSymbolB\n" + lines("{i}\t{j}\tP{i}\tP{j}\t{u}\t{v}"),
    ],
)  # fmt: skip
def test_tables_without_weights(read, content):
    network = read(content)
    assert pairs(network) == EDGES
    assert network.weights is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", lines("{u} {v} {w}")),
        ("a.txt", lines("{u} {v} {w}").replace(".", ",")),
        ("a.txt", lines("{u} {v} {{'kind': 'a b', 'weight': {w}}}")),
        ("a.csv", lines("{u};{v};-{w}").replace(".", ",")),
        ("a.csv", "score,to,from\n" + lines("{w},{u},{v}") + "0.1,DST,SRC\n0,SRC,TAP1\n"),
        ("a.csv", '"","Var1","Var2","value"\n' + lines('"{n}","{u}","{v}",{w}')),
        ("a.csv", "level_0,level_1,0\n" + lines("{u},{v},{w}")),
        ("a.tsv", "sce\tspo\tscore\n" + lines("{u}\t{v}\t{w}")),
        ("a.tsv", "fromNode\ttoNode\tweight\tfromAltName\ttoAltName\n" + lines("{u}\t{v}\t{w}\tNA\tNA")),
        ("a.tsv", "#node1\tnode2\tnode1_string_id\tnode2_string_id\tcoexpression\tcombined_score\n"
         + lines("{u}\t{v}\t9606.P{i}\t9606.P{j}\t0\t{w}")),
        ("a.tsv", "stringId_A\tstringId_B\tpreferredName_A\tpreferredName_B\tscore\tnscore\n"
         + lines("9606.P{i}\t9606.P{j}\t{u}\t{v}\t{w}\t0")),
        ("a.csv", nx.to_pandas_adjacency(GRAPH).to_csv()),
        ("a.csv", nx.to_pandas_adjacency(GRAPH).to_csv(index=False)),
        ("a.csv", nx.to_pandas_adjacency(GRAPH).to_csv(index_label="gene")),
        ("a.txt", nx.to_pandas_adjacency(GRAPH).to_csv(sep=" ").lstrip().replace("-A", ".A", 1)),
        ("a.parquet", nx.to_pandas_edgelist(GRAPH).to_parquet()),
        ("a.gml", "\n".join(nx.generate_gml(GRAPH))),
        ("a.gml", 'Creator "igraph"\nVersion 1\ngraph\n[\n' + nodes('node [ id {i} name "{name}" ]')
         + 2 * lines("edge [ source {i} target {j} weight {w} ]") + "]"),
        ("a.gml", "graph [\n" + nodes('node [ id {i} name "{name}" x NaN ]')
         + lines("edge [ source {i} target {j} weight {w} ]").replace("0.25", "25e-02") + "]"),
        ("a.csv", "name,stringdb::score\n" + lines("{u} (pp) {v},{w}")),
        ("a.graphml", "\n".join(nx.generate_graphml(GRAPH))),
        ("a.GraphML", "\n".join(nx.generate_graphml(nx.convert_node_labels_to_integers(GRAPH, label_attribute="name")))),
        ("a.gexf", "\n".join(nx.generate_gexf(GRAPH))),
        ("a.cyjs", json.dumps(nx.cytoscape_data(GRAPH))),
        ("a.net", "\n".join(nx.generate_pajek(GRAPH))),
        ("a.net", "*Vertices 7\n" + nodes(' {i} "{name}" 0.1 0.2') + '*Arcs\n*Edges :1 "x"\n' + lines("{i} {j} {w} c Red")),
        ("a.net", lines("{u} {v} {w}")),
        ("a.csv", ",,0\n" + lines("{u},{v},{w}")),
        ("a.paj", "*Network a\n*Vertices 7\n" + nodes("{i} {name}") + "*Edges\n" + lines("1: {i} {j} {w}") + "*Partition b\n*Vertices 7\n" + nodes("1")),
        ("a.txt", "\n".join(nx.generate_gml(GRAPH))),
        ("a.xml", "\n".join(nx.generate_graphml(GRAPH))),
        ("a.sif", lines("{u}\t{v}\t{w}")),
    ],
)  # fmt: skip
def test_weighted_networks(read, name, content):
    network = read(content, name)
    assert pairs(network) == EDGES
    assert weights(network) == WEIGHTS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sif", "SRC\tcontrols state of\tDST\tB2M\nMYC\n" + lines("{u}\t1\t{v}")),
        ("a.sif", "SRC pp DST B2M\nMYC\n" + lines("{u} binds {v}")),
        ("a.sif", lines("{u}\tpp\t{v}") + "MYC\n\nPARTICIPANT\tPARTICIPANT_TYPE\tPARTICIPANT_NAME\nSRC\tProtein\tSRC_HUMAN\n"),
        ("a.sif.gz", gzip.compress((lines("{u}\tpp\t{v}") + "MYC\t\t\n").encode())),
        ("a.tsv", lines("{u}\t{v}\t1") + "MYC\tSRC\t0\n"),
        ("a.gw", "LEDA.GRAPH\nstring\nshort\n8\n" + nodes("|{{{name}}}|") + "|{MYC}|\n5\n" + lines("{i} {j} 0 |{{}}|")),
        ("a.paj", "*Vertices 8\n" + nodes("{i} {name}") + "8 MYC\n*Edgeslist\n1 2 6\n" + lines("{i} {j}")),
    ],
)  # fmt: skip
def test_nodes_without_edges_stay(read, name, content):
    network = read(content, name)
    assert pairs(network) == EDGES
    assert network.names.tolist() == sorted([*GRAPH, "MYC"])


@pytest.mark.parametrize(
    "content",
    [
        "u v\nv w\n",
        "(+)-catechin,COMT\n(S)-warfarin,COMT\n",
        "node1 node2\nnode3 node4\n",
        "GeneA,GeneB\nGeneC,GeneD\n",
        "V2,V1\nV3,V4\n",
        "V1,V2,0.5\nV2,V3,1\n",
        "source,target\nsource,a\na,target\n",
        "TP53,NA\nTP53,MDM2\n",
        "sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n",
        "0,1\n2,3\n",
        "0 1 5\n1 2 7\n",
        "Src\tDst\nTrp53\tMdm2\n",
        "Tnfrsf1a\tPdgfra\nTrp53\tMdm2\n",
        "C1orf112\tC9orf72\nTP53\tMDM2\n",
        "ID1\tID2\nTP53\tMDM2\n",
        "NA\t1E10\n007\tNA\n",
        "NA\t7\n007\tNA\n",
        "TGF-β\tNF-κB\nTP53\tNF-κB\n",
        "heat shock protein,cell cycle\ncell cycle,DNA repair\n",
    ],
)
def test_a_first_row_of_data_is_kept(read, content):
    assert len(pairs(read(content))) == 2


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("kinase,substrate\n" + lines("{u},{v}"), "kinase,substrate"),
        ("p,kinase,substrate,site\n" + lines("0,{u},{v},S{n}"), "target=Substrate, source=kinase"),
        ("source,target,a,b\n" + lines("{i},{j},{u},{v}"), ["a", "b"]),
        ("source,target,weight\n" + lines("{u},{v},NA"), "source,target"),
        ("bait,prey,spectra,fold\n" + lines("{u},{v},0,{w}"), "weight=fold"),
        (lines("1 {u} {v} 1"), "2,3"),
        (lines("1 {u} {v} 1"), [2, 3, 4]),
        (lines("1 {u} {v} 1"), "layer,source,target,weight"),
        (lines("{u}\t{i}\t{v}\t{j}"), "source,-,target"),
    ],
)
def test_columns_settle_it(read, content, columns):
    assert pairs(read(content, columns=columns)) == EDGES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", "\n\n", "is empty"),
        ("a", "source,target\n", "no rows"),
        ("a", "a,b\nb,c\nd\nc,e\n", "line 3: nothing in column 2"),
        ("a", "a,b\nb,#N/A\n", "line 2: #N/A"),
        ("a", "a,b\n#N/A,b\n", "line 2: #N/A"),
        ("a", '"from","to"\n"a","b"\n"b",NA\n', "line 3: NA in `to`"),
        ("a", "a b\nheat shock c\nb c\n", "line 2: 3 words"),
        ("a", 'a,b\n"b,c\nc,d\nd,e\ne,f\nf,g\n', "line 2: a quote is not closed"),
        ("a", "a,b\nsource,target\nb,c\n", "line 1: data above the headings"),
        ("a", "source,weight\na,1\nb,2\n", "two columns of nodes"),
        ("a", "gene,logFC\na,1.5\nb,-12.25\n", "holds numbers, not nodes"),
        ("a", "source,target\n" + lines("{u},{v},{w}"), "3 cells under 2 headings"),
        ("a", "writer,reader\n" + lines("{u},{v}"), "(?s)may be headings.*--columns.*SRC,DST"),
        ("a", "src,dst\ntp53,mdm2\nkras,braf\n", "may be headings"),
        ("a", lines("1 {i} {j} 1"), "any of 4 columns"),
        ("a", "A\tB\tC\nB\tC\tD\nD\tA\tE\nE\tF\tB\n", "any of 3 columns"),
        ("a", "0 1 1\n1 0 0\n1 0 0\n", "adjacency matrix without names"),
        ("a", "4 3\n0 1\n1 2\n2 3\n", "may count the nodes"),
        ("a", "source,target,weight\na,b,1\nb,c,\n", "line 3: no finite weight"),
        ("a", 'source,target,weight\na,b,1\nb,c,"1,250"\n', "line 3: `1,250`"),
        ("a", "source,target,target\na,b,c\nb,c,d\n", "two columns are headed `target`"),
        ("a", "TP53,EGFR\nTP53,2-Sep\n", r"dates as nodes \(2-Sep\)"),
        ("a", lines("{u},{v}") + "SRC,44806\n", r"dates as nodes \(44806\)"),
        ("a", lines("{i},{j}") + "NA,1\n", "`NA` looks like a missing name"),
        ("a", lines("{u},{v}") + "NA,SRC\nNA,NA\n", "`NA` looks like a missing name"),
        ("a", "Drug,Target,Source\n" + lines("{u},{v},ChEMBL"), "where an edge was found"),
        ("a", ",asthma,gout\nSRC,1,0\nDST,1,1\nB2M,0,1\n", "two columns of nodes"),
        ("a", "V1,V2\nV1,V3\nV2,V3\n", "line 1: this row may be headings"),
        ("a", '"X1","X2"\n"X3","X4"\n', "line 1: this row may be headings"),
        ("a", lines("{u},{v}") + "NA,SRC\nTAP1,NA\n", "`NA` looks like a missing name"),
        ("a.sif", "Zoë pp b\nZoé pp c\n".encode("cp1252"), "a name is not in UTF-8"),
        ("a", "TF,TG\n" + lines("{u},{v}"), "first row may be headings"),
        ("a", "gene1 gene2\n" + lines("gene1{i} gene1{j}"), "first row may be headings"),
        ("a", "0,0,1\n1,0,2\n2,1,2\n3,2,3\n", "any of 3 columns"),
        ("a", lines("{u} {v} 1020304{n}"), "PubMed ids"),
        ("a", lines("{u},{v}") + "SRC,MYC///MAX\n", "looks like several nodes"),
        ("a", "u,v,label,split\n" + lines("{u},{v},1,a") + "SRC,TAP1,0,b\n", "which pairs are"),
        ("a", "Zoë,b\nb,c\n".encode("cp1252"), "line 1: a name is not in UTF-8"),
        ("a", b"PK\x03\x04rest", "workbook"),
        ("a", gzip.compress(b"a b\n" * 1000)[:-12], "truncated"),
        ("a", '{"nodes": [1, 2],\n"links": [1, 2]}', "JSON, XML, HTML"),
        ("a", "gene,partners\nSRC,DST;B2M\nID1,ID2\n", "`DST;B2M` looks like several nodes"),
        ("a", lines("{u},{v}") + lines("{u},NA"), "`NA` looks like a missing name"),
        ("a", lines("{u},{v}") + "SRC,None\n", "`None` looks like a missing name"),
        (
            "a",
            "source,target,label\n" + lines("{u},{v},1") + "SRC,TAP1,0\n",
            "which pairs are edges",
        ),
        ("a", lines("{u} {v} 1e-{n}"), "E-values"),
        (
            "a",
            "TF,TG\n" + "".join(f"G{n},G{n + 1}\n" for n in range(60)),
            "first row may be headings",
        ),
        ("a", "A1,B1,human,human\nA2,B2,human,human\nA3,B3,human,human\n", "any of 4 columns"),
        (
            "a",
            nx.to_pandas_adjacency(GRAPH).iloc[:3, 2:].to_csv(),
            "same nodes in its rows and columns",
        ),
        ("a.sif", "a pp b\nb pp\n", "line 2: a SIF line"),
        ("a.sif", "a pp b 0.9\n", "a number where SIF has a target"),
        ("a.gml", "graph [ node [", "not valid GML"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "not valid Pajek"),
        ("a.xgmml", "<graph/>", "Export GraphML"),
    ],
)
def test_doubt_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize("columns", ["1,3", "1,1", "x,y", "kind=1"])
def test_columns_that_are_not_there(read, columns):
    with pytest.raises(InputError, match="--columns"):
        read(lines("{u},{v}"), columns=columns)


def test_columns_say_whether_numbered_headings_are_nodes(read):
    text = "V1,V2\nV1,V3\nV2,V3\n"
    assert [len(pairs(read(text, columns=c))) for c in ("V1,V2", "source,target")] == [2, 3]


def test_na_is_a_name_beside_others_that_were_kept_as_text(read):
    assert len(pairs(read(lines("{u},{v}") + "NA,SRC\nTAP1,NA\n007,SRC\n"))) == len(EDGES) + 3


def test_nodes_that_share_a_label_stay_apart(read):
    network = read("*Vertices 3\n1 SRC\n2 SRC\n3 DST\n*Edges\n1 3\n2 3\n", "a.net")
    assert network.names.tolist() == ["DST", "SRC (1)", "SRC (2)"]


def test_numbers_from_pandas_are_names(read):
    table = pd.DataFrame([[7157, 4193.0], [4193, 1029.0]])
    assert read(table.to_csv(index=False)).names.tolist() == ["1029", "4193", "7157"]


@given(st.text("ab1 ,;\t\n\"#|'{", max_size=60), st.sampled_from(["txt", "sif"]))
def test_any_text_is_read_or_refused(tmp_path_factory, text, suffix):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    path.write_text(text)
    try:
        network = read_graph(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(network.names) and network.adjacency.nnz
