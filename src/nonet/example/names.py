"""The names of simulated protein number `protein`. No real database uses them."""

from typing import SupportsInt

TAXON = 9606
# The PubMed id of the last paper that the earlier annotations cite.
LAST_EARLIER_PAPER = 990_000_000


def accession(protein: SupportsInt) -> str:
    return f"Z9Z{int(protein):03}"


def symbol(protein: SupportsInt) -> str:
    return f"SIM{int(protein)}"


def gene_id(protein: SupportsInt) -> str:
    """Its BioGRID and Entrez id."""
    return str(990_000_000 + int(protein))


def string_id(protein: SupportsInt) -> str:
    return f"{TAXON}.SIMP{int(protein)}"


def entry(number: SupportsInt) -> str:
    """A PDB id; real ones never start with 0."""
    return f"0{int(number):03}"
