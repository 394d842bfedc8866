"""A user's top network."""

import logging

from nonet.graph.files import read_graph
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns


def read_network(path: PathLike, columns: Columns = None) -> NetworkOfNetworks:
    network = read_graph(path, columns, option="own.columns")
    logging.info("%s", network.account)
    return NetworkOfNetworks((Level.single(network.adjacency),), network.names)
