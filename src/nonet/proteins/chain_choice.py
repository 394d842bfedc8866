"""Which chain of a complex is a given protein."""

from Bio.Align import PairwiseAligner, substitution_matrices

from nonet.errors import InputError
from nonet.proteins.structure_files import StructureFile

# Unrelated proteins rarely reach this raw score; a peptide cannot, and must be nearly identical.
_RELATED, _SAME = 80, 0.9
_MATRIX = substitution_matrices.load("BLOSUM62")
_ALIGNER = PairwiseAligner(
    mode="local", substitution_matrix=_MATRIX, open_gap_score=-12, extend_gap_score=-1
)


def chain_for(file: StructureFile, sequence: str, node: str) -> str | None:
    """Return the id of the chain most like `sequence`, or None if there is no choice to make."""
    chains: dict[str, str] = {}
    for chain in file.chains():
        chains.setdefault(chain.sequence, chain.name)
    if len(chains) < 2:
        return None
    longest = max(chains, key=len)
    likeness = {name: _likeness(other, sequence or longest) for other, name in chains.items()}
    if sequence:
        best = max(likeness, key=likeness.__getitem__)
        if any(likeness[best]):
            return best
    elif all(identity >= _SAME for identity, _ in likeness.values()):
        return None  # Copies of one protein, with different residues resolved.
    cause = "none matches its sequence" if sequence else "it has no sequence in `own.sequences`"
    raise InputError(
        f"{file.path}: the chains {', '.join(chains.values())} could each be {node}, "
        f"and {cause}. Name its chain, as in `own.chains: {{{node}: {chains[longest]}}}`."
    )


def _likeness(chain: str, sequence: str) -> tuple[float, float]:
    """The identity to one decimal, and the score; zeros if the two are not related."""
    pair = ["".join(a if a in _MATRIX.alphabet else "X" for a in s) for s in (chain, sequence)]
    alignment = next(iter(_ALIGNER.align(*pair)), None)
    if alignment is None:
        return 0, 0
    counts = alignment.counts()
    is_peptide = counts.identities >= max(_SAME * len(chain), 5)
    if alignment.score < _RELATED and not is_peptide:
        return 0, 0
    return round(counts.identities / counts.aligned, 1), alignment.score
