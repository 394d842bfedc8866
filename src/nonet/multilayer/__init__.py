"""Node similarity and alignment between multilayer networks: the public functions."""

from nonet.multilayer.api import NetworkPair, align, similarity
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.reading.networks import from_networkx, read_network
from nonet.multilayer.result import Alignment

__all__ = [
    "Alignment",
    "MultilayerNetwork",
    "NetworkPair",
    "align",
    "from_networkx",
    "read_network",
    "similarity",
]
