"""Simulated papers and functional links, which know a little of the planted functions."""

import numpy as np

from nonet.example.names import LAST_EARLIER_PAPER, TAXON, gene_id, string_id, symbol
from nonet.example.organism import FUNCTIONS, Organism
from nonet.seeds import generator

_PAPERS, _GENES_A_PAPER, _ON_TOPIC = 600, 4, 0.7
_CHANNELS = "neighborhood fusion cooccurence coexpression experimental database textmining"


def gene2pubmed_text(organism: Organism, seed: int) -> str:
    """Half of the papers came out before the earlier annotations."""
    rng = generator(seed, "papers")
    papers = LAST_EARLIER_PAPER + np.arange(_PAPERS) - _PAPERS // 2 + 1
    genes = _groups(organism, _PAPERS, _GENES_A_PAPER, _ON_TOPIC, rng)
    rows = sorted({(gene, paper) for paper, row in zip(papers, genes, strict=True) for gene in row})
    lines = [f"{TAXON}\t{gene_id(gene)}\t{paper}\n" for gene, paper in rows]
    return "#tax_id\tGeneID\tPubMed_ID\n" + "".join(lines)


def genetic_pairs(organism: Organism, seed: int) -> np.ndarray:
    return _groups(organism, 300, 2, 0.4, generator(seed, "genetic"))


def string_texts(organism: Organism, seed: int) -> tuple[str, str]:
    """Return the links, which only `coexpression` scores, and the proteins."""
    rng = generator(seed, "string")
    pairs = {(min(pair), max(pair)) for pair in _groups(organism, 1000, 2, 0.4, rng).tolist()}
    links = [f"protein1 protein2 {_CHANNELS} combined_score\n"]
    for pair in sorted(pairs):
        a, b, score = *map(string_id, pair), rng.integers(150, 900)
        links += [f"{ends} 0 0 0 {score} 0 0 0 {score}\n" for ends in (f"{a} {b}", f"{b} {a}")]
    proteins = [f"{string_id(p)}\t{symbol(p)}\n" for p in range(len(organism.sequences))]
    return "".join(links), "#string_protein_id\tpreferred_name\n" + "".join(proteins)


def _groups(
    organism: Organism, count: int, size: int, on_topic: float, rng: np.random.Generator
) -> np.ndarray:
    """Draw `(count, size)` proteins. Each is of its row's function with the chance `on_topic`."""
    planted = np.array(
        [m for f, m in zip(FUNCTIONS, organism.members, strict=True) if f.fold or f.wiring]
    )
    topics = rng.integers(len(planted), size=(count, 1))
    members = planted[topics, rng.integers(planted.shape[1], size=(count, size))]
    others = rng.integers(len(organism.sequences), size=(count, size))
    return np.where(rng.random((count, size)) < on_topic, members, others)
