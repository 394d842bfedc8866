"""Protein sequence search: one function and one table of hits, whichever aligner does the work."""

from nonet.proteins.search.interface import Aligner, search
from nonet.proteins.search.seeded import self_bits

__all__ = ["Aligner", "search", "self_bits"]
