import networkx as nx
import pytest

from nonet.errors import InputError
from nonet.multilayer import align, from_networkx, read_network
from nonet.multilayer.reading import layout
from nonet.multilayer.reading.evidence import prior_scores
from nonet.multilayer.reading.mnhd import read_mnhd

MULTIPLEX = [("a", "b", "1"), ("b", "c", "1"), ("c", "NA", "1"), ("a", "c", "2"), ("007", "b", "2")]
SEPARATE = [
    *[("g1", "g2", "1"), ("g2", "g3", "1"), ("d1", "d2", "2"), ("d2", "d3", "2")],
    *[("g1", "d1", "3"), ("d2", "g3", "3"), ("d3", "g4", "3")],
]


@pytest.fixture
def read(tmp_path):
    def read(rows, line="{0} {1} {2}", head="", name="network.txt", **options):
        path = tmp_path / name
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
        ("{0}\t{1}\t{2}.0", "u\tv\tlayer\n"),
        ("{2};{1};{0}", "My network\nLayer;Target;Source\n"),
        ("{0} {1} {{'layer': {2}}}", ""),
        ("{0} {1} {{'weight': 0.5, 'layer': '{2}'}}", ""),
        ("{2} {0} {1} 1", ""),
        ("{2},{0} ({2}) {1}", "interaction,name\n"),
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
    expected = edges(read(MULTIPLEX, columns="source,target,layer"))
    assert edges(from_networkx(graph)) == edges(from_networkx(layers)) == expected
    typed = nx.Graph([row[:2] for row in SEPARATE])
    nx.set_node_attributes(typed, {node: 1 if "g" in node else 2 for node in typed}, "layer")
    assert edges(from_networkx(typed)) == edges(read(SEPARATE))


@pytest.mark.parametrize("weight", [float("nan"), float("inf"), None, "strong"])
def test_a_graph_with_a_weight_that_is_no_number_is_refused(weight):
    graph = nx.path_graph("abcd")
    graph.edges["b", "c"]["weight"] = weight
    with pytest.raises(InputError, match=r"edge 1: the weight `.*` is not a number"):
        from_networkx(graph)


def test_objects_of_another_kind_are_refused():
    graph = nx.path_graph(["ax", "by", "cz"])
    with pytest.raises(InputError, match="a networkx graph or a dict of graphs, not this list"):
        align(list(graph.edges), graph)
    with pytest.raises(InputError, match="a path, a table or a dict"):
        align(graph, graph, known=[("ax", "ax")])
    with pytest.raises(InputError, match="keys must be pairs"):
        align(graph, graph, prior={"ax": 1.0})


def test_only_numpys_own_calls_are_taken_out_of_attributes(read):
    network = read(MULTIPLEX, "{0} {1} {{'layer': np.str_('snp.{2}')}}")
    assert [relation.name for relation in network.adjacency] == ["snp.1", "snp.2"]


def test_refusals(read, monkeypatch):
    with pytest.raises(InputError, match="empty"):
        read([])
    with pytest.raises(InputError, match="no edge joins two different nodes"):
        read([("a", "a", "1")])
    with pytest.raises(InputError, match=r"line 3: nothing in `layer`"):
        read([("a", "b", "1"), ("b", "c", "")], "{0},{1},{2}", "u,v,layer\n")
    with pytest.raises(InputError, match="line 3: the layer `PPI` is `ppi` elsewhere"):
        read([("a", "b", "ppi"), ("b", "c", "ppi"), ("c", "d", "PPI")])
    renamed = [(u, v, layer.replace("2", "other")) for u, v, layer in MULTIPLEX]
    with pytest.raises(
        InputError, match=r"the layers 1, 2, the target a multiplex of the layers 1, other"
    ):
        align(read(MULTIPLEX, layout="multiplex"), read(renamed))
    with pytest.raises(InputError, match="the target the separate layers 1, 2"):
        align(read(renamed), read(SEPARATE))
    monkeypatch.setattr(layout, "MAX_NODES", 4)
    with pytest.raises(InputError, match="5 nodes, and the limit is 4"):
        read(renamed)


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


def test_symbols_turned_into_dates_are_refused(read):
    with pytest.raises(InputError, match=r"dates as nodes \(2-Sep\)"):
        read([*MULTIPLEX, ("a", "2-Sep", "1")], "{0} {1}")


def test_whole_numbers_are_layers_only_where_they_cannot_be_weights(read):
    rows = [(f"g{u}", f"g{v}", 1 + (u + v) % 3) for u, v in nx.karate_club_graph().edges]
    with pytest.raises(InputError, match=r"layers or weights.*--columns source,target,weight"):
        read(rows)
    for network in (
        read(rows, columns="source,target,weight"),
        read(rows, head="source target weight\n"),
        read(rows, "{0} {1} {{'weight': np.int64({2})}}"),
    ):
        (weights,) = network.weights.values()
        assert weights.sum() == 2 * sum(row[2] for row in rows)
    assert len(read(rows, columns="source,target,layer").adjacency) == 3
    assert len(read(rows + [(u, v, 4) for u, v, _ in rows[:9]]).adjacency) == 4
    assert read([(u, v, at + 1) for at, (u, v, _) in enumerate(rows)]).layout == "one layer"


@pytest.mark.parametrize("name", ["network.sif", "network.txt"])
def test_sif_relations_are_layers(read, name):
    assert read(MULTIPLEX, "{0} pp {1}", name=name).layout == "one layer"
    rows = [(u, v, {"1": "pp", "2": "pd"}[layer]) for u, v, layer in MULTIPLEX]
    assert edges(read(rows, "{0} {2} {1}", name=name)) == edges(read(rows))
    assert read(rows, "{0} {2} {1}", name=name, layout="single").layout == "one layer"


def test_graphml_keeps_layers_and_weights(tmp_path):
    graph = nx.Graph([(u, v, {"layer": at, "weight": len(u + v)}) for u, v, at in MULTIPLEX])
    nx.write_graphml(graph, tmp_path / "network.graphml")
    network = read_network(tmp_path / "network.graphml")
    assert edges(network) == edges(from_networkx(graph)) and len(network.weights) == 2


def test_a_prior_of_e_values_is_understood_or_refused(tmp_path):
    source, target = (from_networkx(nx.path_graph(names)) for names in ("abc", "xyz"))
    hits = [("a", "x", 1e-90, 300), ("a", "y", 1e-3, 10), ("b", "y", 0.0, 600), ("q", "y", 1e-9, 9)]

    def scores(line, head="", columns=None):
        path = tmp_path / "prior.tsv"
        path.write_text(head + "".join(line.format(*hit) + "\n" for hit in hits))
        return prior_scores(path, source, target, columns).toarray()[:2, :2].ravel()

    with pytest.raises(InputError, match="look like E-values"):
        scores("{0} {1} {2}")
    with pytest.raises(InputError, match="a target node and then a source node"):
        scores("{1} {0} {3}")
    assert scores("{0} {1} {2}", "query subject E-value\n") == pytest.approx([90, 3, 0, 180])
    assert scores("{0} {1} {2}", columns="1,2,evalue=3") == pytest.approx([90, 3, 0, 180])
    blast = "{0} {1} 45.1 200 3 0 1 200 1 200 {2} {3}".replace(" ", "\t")
    assert scores(blast).tolist() == scores("{0},{1},{3}").tolist() == [300, 10, 0, 600]


def test_many_interlayer_edges_in_one_order_show_their_columns_layers(read):
    rows = [(f"{layer}{i}", f"{layer}{i + 1}", layer) for layer in "gd" for i in range(25)]
    rows += [(f"g{i}", f"d{i}", "link") for i in range(20)] + [("x", "y", "link")]
    assert "x" in members(read(rows))["g"]
