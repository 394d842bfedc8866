"""Config keys: best hits, structure networks, sequence hits and the example."""

from typing import Literal

from pydantic import Field

from nonet.config.own import OwnData
from nonet.config.section import Section


class BestHits(Section):
    e_value: float = Field(default=1e-5, gt=0, le=10)
    """The largest E-value of a hit."""
    listed_only: bool = True
    """Keep a pair only if UniProt lists that PDB entry for that protein. The paper keeps all."""


class Homologues(Section):
    e_value: float = Field(default=1e-3, gt=0, le=10)
    """The largest E-value of a hit."""


class StructureKeys(Section):
    aligner: Literal["seeded", "blastp", "smith-waterman"] = "seeded"
    """What pairs proteins with PDB chains: nonet's own search, the paper's, or an exact one."""
    best_hits: BestHits = BestHits()
    """Reciprocal best hits between proteins and PDB chains."""
    contact_cutoff: float = Field(default=6.0, gt=0, le=30)
    """Two residues are in contact if they have atoms of C, N, O or S within this many Å."""
    min_plddt: float = Field(default=70.0, ge=0, le=100)
    """Residues of predicted models with a lower confidence are left out."""
    structure_jobs: int = Field(default=2, ge=1, le=1000)
    """How many jobs share each best-hit search. blastp is slow enough to need more."""
    homologues: Homologues = Homologues()
    """The all-against-all sequence search behind homology, fusion and strict_grouped."""
    own: OwnData = OwnData()
    """The files of the study `own`."""
    simulate: bool = False
    """For the example: write the simulated files that it names, and say so in the outputs."""
