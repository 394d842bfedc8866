from nonet.graphlets import count_orbits
from nonet.io.ledger import Ledger
from nonet.proteins.interactions import interaction_network
from nonet.providers.biogrid import read_biogrid

# From a separate implementation.
SUMS = [
    *(1087268, 261501838, 130750919, 11798484, 42344741468, 42344741468, 95800422846),
    *(31933474282, 1264085464, 3995642182, 7991284364, 3995642182, 599577352, 599577352, 101096356),
]


def test_orbit_sums_of_the_human_network(real_data):
    archive, ledger = real_data / "human/BIOGRID-ORGANISM-4.4.203.tab3.zip", Ledger("test")
    human = {"organism": "Homo_sapiens", "taxon": 9606, "types": ["physical"]}
    pairs = read_biogrid(archive, **human, ledger=ledger)
    network, _ = interaction_network(pairs, largest_component=True, ledger=ledger)
    assert count_orbits(network.top.adjacency).sum(axis=0).tolist() == SUMS
