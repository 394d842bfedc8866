"""Gather what a model knows about a protein's residues, and weigh them for a term."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.io.arrays import Arrays
from nonet.io.atomic import PathLike
from nonet.prediction.explanation import find_term
from nonet.prediction.folder import Model
from nonet.prediction.groups import Choice
from nonet.prediction.residues.features import GAP, Family, Fold, residue_features
from nonet.prediction.residues.stored import residue_part, unpack_contacts
from nonet.prediction.residues.structure import matching_chains
from nonet.proteins.contacts import structure_networks
from nonet.proteins.language_model import LanguageModel
from nonet.proteins.names import find_node
from nonet.proteins.search import search
from nonet.proteins.search.hits import RANGES
from nonet.proteins.search.pairing import paired_positions
from nonet.proteins.structure_files import StructureFile

# Written by benchmarks/residues.py.
COEFFICIENTS = Path(__file__).with_name("coefficients.json")
# Doubtful hits still help to show conservation, but are not named and lend no structure.
_DOUBTFUL_E_VALUE, _SURE_E_VALUE = 0.1, 1e-3
# Of those with the term, and of those without it.
_MOST_HOMOLOGUES = 100
# This share of the residues gets a weight above 0.5.
_TOP_SHARE = 0.05
_CONTACT_CUTOFF = 6.0


@dataclass(frozen=True)
class Residues:
    """`table` has `position amino_acid weight`, and `basis` says in words what it rests on.

    `homologues` are those with the term: `symbol accession bits identity length`, with the aligned
    range in this protein (`query_start`, `query_end`) and in theirs (`target_start`, `target_end`).
    """

    symbol: str
    term_name: str
    table: pd.DataFrame
    homologues: pd.DataFrame
    basis: list[str]

    def __repr__(self) -> str:
        return f"<Residues of {self.symbol} for {self.term_name}: {', '.join(self.highest(5))}>"

    def highest(self, count: int) -> list[str]:
        rows = self.table.nlargest(count, "weight")
        return [f"{row.amino_acid}{row.position}" for row in rows.itertuples()]


def weigh_residues(
    model: Model, protein: str, term: str, structure: PathLike | None, evidence: Choice
) -> Residues:
    data, left_out = model.data, model.left_out(evidence)
    node, row = find_node(protein, data.nodes, data.outsiders), find_term(model, term)
    symbol, sequence = data.nodes.iloc[node][["symbol", "sequence"]]
    if not sequence:
        raise InputError(f"{symbol} has no sequence in this study, so it has no residues to weigh.")
    stored, column, basis = residue_part(data), model.columns[row], ["amino-acid type"]
    (hits,) = homologues(data, [node], [column])
    fold = expected = None
    if structure is not None:
        chain = matching_chains(StructureFile(structure), sequence)[0]
        contacts = structure_networks(chain.atoms, cutoff=_CONTACT_CUTOFF).adjacency
        fold = Fold(contacts, paired_positions(sequence, [chain.sequence])[0])
        basis.append(f"the contacts of chain {chain.name} of {Path(structure).name}")
    elif "structure" not in left_out and (found := closest_fold(stored, node, sequence, hits)):
        fold, lender = found
        whose = "its own" if lender == node else f"its homologue {data.nodes['symbol'][lender]}'s"
        basis.append(f"{whose} contacts, for {(fold.residues >= 0).sum():,} residues")
    if "sequence" in left_out:
        hits = hits[:0]
    elif len(stored["language_model"]):
        try:
            expected = LanguageModel(*stored["language_model"].tolist()).encoder.expected(sequence)
            basis.append("the language model")
        except InputError as error:
            logging.warning("%s The residues are weighed without it.", error)
    sure = hits[hits["e_value"] <= _SURE_E_VALUE]
    basis.append(f"homologues ({len(sure)}, of which {sure['has_term'].sum()} with the term)")

    features = residue_features(
        sequence, implied_terms(data, column), family(sequence, hits), fold, expected
    )
    scores = features @ pd.Series(json.loads(COEFFICIENTS.read_bytes()))[features.columns]
    weights = expit(scores - np.quantile(scores, 1 - _TOP_SHARE))
    table = {"position": np.arange(len(sequence)) + 1, "amino_acid": list(sequence)}
    named = sure[sure["has_term"]].assign(length=lambda rows: rows["sequence"].str.len())
    return Residues(
        symbol,
        model.terms["term_name"][row],
        pd.DataFrame(table | {"weight": weights.round(6)}),
        named[["symbol", "accession", "bits", "identity", "length", *RANGES]].reset_index(
            drop=True
        ),
        basis,
    )


def homologues(
    data: Dataset, nodes: Sequence[int], columns: Sequence[int]
) -> Iterator[pd.DataFrame]:
    """Yield each node's hits among the organism's other proteins, and mark those with its term."""
    proteins = pd.concat([data.nodes, data.outsiders], ignore_index=True)
    queries = proteins["sequence"].to_numpy()[list(nodes)]
    hits = search(queries, proteins["sequence"], e_value=_DOUBTFUL_E_VALUE, ranges=True)
    hits = hits.join(proteins[["symbol", "accession", "sequence"]], on="target")
    annotated = (data.known.listed @ data.hierarchy.ancestors[:, columns]).tocsc()
    for number, sequence in enumerate(queries):
        found = hits[hits["query"] == number]
        found = found[found["sequence"] != sequence]
        found = found.assign(has_term=found["target"].isin(annotated[:, [number]].indices))
        yield found.groupby("has_term").head(_MOST_HOMOLOGUES)


def family(sequence: str, hits: pd.DataFrame) -> Family:
    paired = paired_positions(sequence, hits["sequence"].tolist())
    letters = np.full(paired.shape, GAP)
    for row, (text, positions) in enumerate(zip(hits["sequence"], paired, strict=True)):
        letters[row] = np.frombuffer(text.encode("ascii", "replace") + GAP, "S1")[positions]
    return Family(letters, hits["has_term"].to_numpy())


def closest_fold(
    stored: Arrays, node: int, sequence: str, hits: pd.DataFrame
) -> tuple[Fold, int] | None:
    """Return the node's contacts, or else those of its best hit that has some, and their owner."""
    holders = np.flatnonzero(np.diff(stored["offsets"]))
    candidates = np.append(node, hits["target"][hits["e_value"] <= _SURE_E_VALUE])
    for lender in candidates[np.isin(candidates, holders)].tolist():
        letters, contacts = unpack_contacts(stored, lender)
        # A homologue's chain may be of a domain that the two do not share.
        if lender == node or len(
            search([sequence], [letters], e_value=_SURE_E_VALUE / 100, aligner="smith-waterman")
        ):
            return Fold(contacts, paired_positions(sequence, [letters])[0]), lender
    return None


def implied_terms(data: Dataset, column: int) -> set[str]:
    return set(data.hierarchy.terms[data.hierarchy.ancestors[[column]].indices].tolist())
