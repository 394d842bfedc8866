import networkx as nx
import pytest

from nonet.errors import InputError
from nonet.multilayer import align, from_networkx, read_network
from nonet.multilayer.reading import layout
from nonet.multilayer.reading.mnhd import read_mnhd

MULTIPLEX = [("a", "b", "1"), ("b", "c", "1"), ("c", "NA", "1"), ("a", "c", "2"), ("007", "b", "2")]
SEPARATE = [
    *[("g1", "g2", "1"), ("g2", "g3", "1"), ("d1", "d2", "2"), ("d2", "d3", "2")],
    *[("g1", "d1", "3"), ("d2", "g3", "3"), ("d3", "g4", "3")],
]


@pytest.fixture
def read(tmp_path):
    def read(rows, line="{0} {1} {2}", head="", **options):
        path = tmp_path / "network.txt"
        path.write_text(head + "".join(line.format(*row) + "\n" for row in rows))
        return read_network(path, **options)

    return read


def edges(network):
    return {
        (*sorted(network.names[pair]), relation.name)
        for relation, pairs in network.edges().items()
        for pair in pairs
    }


def members(network):
    return {
        name: list(network.names[span])
        for name, span in zip(network.layers, network.spans, strict=True)
    }


@pytest.mark.parametrize(
    ("line", "head"),
    [
        ("{0} {1} {2}", ""),
        ("{0}\t{1}\t{2}.0", "u\tv\tlayer\n"),
        ("{2};{1};{0}", "My network\nLayer;Target;Source\n"),
        ("{0} {1} {{'layer': {2}}}", ""),
        ("{0} {1} {{'weight': 0.5, 'layer': '{2}'}}", ""),
        ("{2} {0} {1} 1", ""),
    ],
)
def test_all_formats_give_one_network(read, line, head):
    network = read(MULTIPLEX, line, head)
    assert members(network) == {"all": ["007", "NA", "a", "b", "c"]}
    assert edges(network) == {(*sorted(row[:2]), row[2]) for row in MULTIPLEX}


@pytest.mark.parametrize("line", ["{0} {1}", "{0},{1},0.{2}5", "{0} {1} {{}}"])
def test_an_edge_list_is_one_layer(read, line):
    assert edges(read(MULTIPLEX, line)) == {(*sorted(row[:2]), "all") for row in MULTIPLEX}


def test_attributes_are_never_run(read, tmp_path):
    line = f"{{0}} {{1}} {{{{'layer': open('{tmp_path}/ran', 'w')}}}}"
    with pytest.raises(InputError, match="line 1: attributes must be plain"):
        read(MULTIPLEX, line)
    assert not (tmp_path / "ran").exists()


def test_interlayer_edges_are_found_and_place_their_nodes(read):
    network = read(SEPARATE)
    assert members(network) == {"1": ["g1", "g2", "g3", "g4"], "2": ["d1", "d2", "d3"]}
    assert ("d3", "g4", "1–2") in edges(network)


def test_a_node_of_unknown_layer_names_the_options_that_settle_it(read, tmp_path):
    rows = [*SEPARATE, ("x", "y", "3")]
    with pytest.raises(InputError, match=r"line 8.*`x` and `y`.*--interlayer 3=.*--node-layers"):
        read(rows)
    (tmp_path / "layers.tsv").write_text("node\tlayer\nx\t2\n")
    assert "y" in members(read(rows, node_layers=tmp_path / "layers.tsv"))["1"]
    assert "x" in members(read([*SEPARATE[:5], rows[-1]], interlayer=["3=1,2"]))["1"]


def test_a_few_shared_names_need_a_layout(read):
    rows = [(f"{layer}{i}", f"{layer}{i + 1}", layer) for layer in "gd" for i in range(9)]
    rows += [("g0", "same", "g"), ("d0", "same", "d")]
    with pytest.raises(InputError, match=r"`same`.*--layout multiplex.*--layout separate"):
        read(rows)
    assert len(read(rows, layout="multiplex")) == 21
    assert len(read(rows, layout="separate")) == 22


def test_a_layer_column_that_looks_like_nodes_needs_columns(read):
    rows = [("x", f"n{i}", f"n{i + 1}") for i in range(9)]
    with pytest.raises(InputError, match="--columns"):
        read(rows)
    assert len(read(rows, columns=["layer", "source", "target"])) == 10


def test_networkx_graphs(read):
    graph = nx.MultiGraph([(u, v, {"layer": int(layer)}) for u, v, layer in MULTIPLEX])
    layers = {name: nx.Graph([row[:2] for row in MULTIPLEX if row[2] == name]) for name in "12"}
    assert edges(from_networkx(graph)) == edges(from_networkx(layers)) == edges(read(MULTIPLEX))
    typed = nx.Graph([row[:2] for row in SEPARATE])
    nx.set_node_attributes(typed, {node: 1 if "g" in node else 2 for node in typed}, "layer")
    assert edges(from_networkx(typed)) == edges(read(SEPARATE))


def test_refusals(read, monkeypatch):
    with pytest.raises(InputError, match="empty"):
        read([])
    with pytest.raises(InputError, match="no edge joins two different nodes"):
        read([("a", "a", "1")])
    with pytest.raises(InputError, match=r"line 3: .* layer is missing"):
        read([("a", "b", "1"), ("b", "c", "")], "{0},{1},{2}", "u,v,layer\n")
    with pytest.raises(InputError, match="line 3: the layer `PPI` is `ppi` elsewhere"):
        read([("a", "b", "ppi"), ("b", "c", "ppi"), ("c", "d", "PPI")])
    renamed = [(u, v, layer.replace("2", "other")) for u, v, layer in MULTIPLEX]
    with pytest.raises(
        InputError, match=r"multiplex of 1, 2, the target is a multiplex of 1, other"
    ):
        align(read(MULTIPLEX), read(renamed))
    with pytest.raises(InputError, match="the target has the separate layers 1, 2"):
        align(read(MULTIPLEX), read(SEPARATE))
    monkeypatch.setattr(layout, "MAX_NODES", 4)
    with pytest.raises(InputError, match="5 nodes, and the limit is 4"):
        read(MULTIPLEX)


def test_published_networks(real_data):
    def sizes(network):
        return network.sizes.tolist(), [len(pairs) for pairs in network.edges().values()]

    folder = real_data / "alignment"
    table = folder / "mnhd/DSG_network_from_OMIM.csv"
    assert sizes(read_mnhd(table, multiplex=True)) == ([779], [1115, 5005])
    assert sizes(read_mnhd(table)) == ([910, 2077], [5005, 2835, 12857])
    assert sizes(read_network(folder / "yeast/syeast0.el")) == ([1004], [8323])
    assert sizes(read_network(folder / "pymulsim/synt50_original.txt")) == ([50, 50], [376, 5, 448])
    worm = read_network(folder / "celegans/celegans_connectome_multiplex.edges")
    assert (len(worm), len(worm.adjacency)) == (279, 3)


def test_symbols_turned_into_dates_are_reported(read, caplog):
    read([*MULTIPLEX, ("a", "2-Sep", "1")])
    assert "dates as nodes (2-Sep)" in caplog.text
