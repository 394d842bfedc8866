"""From the names or sequences of lists to nodes."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.io.names import listing
from nonet.proteins.names import place, placed_nodes

MIN_GENES, MAX_NAMES = 3, 500_000
ORTHOLOGUE, NO_ORTHOLOGUE = "sequence", "no close sequence"
OTHER_SPECIES = "old symbol of a gene here, but spelt as another species'"
SPECIES_ADVICE = (
    "These names may be of another species than the network, such as mouse for human. If so, genes "
    "of the same symbol are mostly but not always orthologues, and the others are left out. To "
    "match them by sequence, give their proteins as a FASTA file."
)
_LEAST_IDENTITY, _LEAST_COVERED = 45, 0.5
_SPECIES_MARK = re.compile(r"(ENS[A-Z]*|MGI:|RGD:|FBgn|WBGene|ZDB-GENE-)[\d.-]+|\w+(_[A-Z]{3,5})")


class Sequences(dict[str, str]):
    """Proteins' sequences by name, of any species. Each stands for the node most like it."""


Genes = Iterable[str] | Sequences


@dataclass(frozen=True)
class GeneList:
    """The nodes of a list and of its negatives, and how each name was placed."""

    genes: np.ndarray
    negatives: np.ndarray | None
    placements: pd.DataFrame

    @property
    def listed(self) -> np.ndarray:
        return self.genes if self.negatives is None else np.r_[self.genes, self.negatives]


def placed_lists(
    sets: Mapping[str, Genes], negatives: Genes | None, data: Dataset
) -> dict[str, GeneList]:
    """Place each set. Of several, those that cannot be ranked are skipped, with a warning."""
    given = [*sets.values(), *([] if negatives is None else [negatives])]
    names = [list(dict.fromkeys(map(str, [g] if isinstance(g, str) else g))) for g in given]
    plain = (some for some, g in zip(names, given, strict=True) if not isinstance(g, Sequences))
    by_name = _by_name(list(dict.fromkeys(chain(*plain))), data)
    placed = [
        _by_sequence(genes, data) if isinstance(genes, Sequences) else by_name.loc[some]
        for some, genes in zip(names, given, strict=True)
    ]
    against = None if negatives is None else placed.pop().assign(list="negatives")
    lists, skipped = {}, {}
    for name, rows in zip(sets, placed, strict=True):
        try:
            lists[name] = _gene_list(rows.assign(list="genes"), against, data)
        except InputError as error:
            skipped[name] = f"{name}: {error}" if name else str(error)
    if not lists:
        first = next(iter(skipped.values()), "there is no set.")
        raise InputError(
            f"none of the {len(sets):,} sets can be ranked. " * (len(sets) > 1) + first
        )
    for reason in skipped.values():
        logging.warning("Skipped %s", reason)
    return lists


def _gene_list(rows: pd.DataFrame, against: pd.DataFrame | None, data: Dataset) -> GeneList:
    genes = _enough_nodes(rows, "genes", data)
    negatives = None if against is None else _enough_nodes(against, "negatives", data)
    if negatives is None:
        if len(genes) > len(data.nodes) - MIN_GENES:
            raise InputError("the list holds the whole network, so there is nothing to rank.")
    elif (both := np.intersect1d(genes, negatives)).size:
        symbols = data.nodes["symbol"].iloc[both]
        raise InputError(f"both a gene and a negative: {listing(symbols, 8)}.")
    return GeneList(genes, negatives, pd.concat([rows, against], ignore_index=True))


def _by_name(names: list[str], data: Dataset) -> pd.DataFrame:
    if len(names) > MAX_NAMES:
        raise InputError(f"{len(names):,} names: the limit is {MAX_NAMES:,}.")
    placements = place(names, data.nodes, data.outsiders).set_axis(pd.Index(names, object))
    if names and looks_foreign(placements):
        # Mouse Cat is human CAT, but an alias of one species is any gene in another.
        guessed = placements["how"].str.contains("alias")
        placements.loc[guessed, ["how", "node", "symbol"]] = OTHER_SPECIES, -1, ""
    return placements


def looks_foreign(placements: pd.DataFrame) -> bool:
    """Whether most names are spelt as a mouse's where the nodes' are a human's, or the reverse, or
    are unknown ids of a kind that names a species."""
    given, symbol = placements["given"].astype("str"), placements["symbol"].astype("str")
    mouse, human = r"[A-Z][a-z][a-z\d.-]*", r"[A-Z][A-Z][A-Z\d.-]*"
    respelt = (given.str.fullmatch(mouse) & symbol.str.fullmatch(human)) | (
        given.str.fullmatch(human) & symbol.str.fullmatch(mouse)
    )
    marked = (symbol == "") & given.str.fullmatch(_SPECIES_MARK.pattern)
    return bool((respelt | marked | (placements["how"] == OTHER_SPECIES)).mean() > 0.5)


def _by_sequence(sequences: Mapping[str, str], data: Dataset) -> pd.DataFrame:
    """Place each protein on the node whose sequence is most like its own, if that is close."""
    from nonet.proteins.search import search

    if not (data.nodes["sequence"] != "").any():
        raise InputError("the nodes have no sequences to match yours with. Give the genes' names.")
    hits = search(sequences.values(), data.nodes["sequence"].tolist(), within=1, ranges=True)
    lengths = np.array([len(sequence) for sequence in sequences.values()])[hits["query"]]
    covered = (hits["query_end"] - hits["query_start"] + 1) / lengths
    hits = hits[(hits["identity"] >= _LEAST_IDENTITY) & (covered >= _LEAST_COVERED)]
    node = hits.groupby("query")["target"].min().reindex(range(len(sequences)), fill_value=-1)
    columns = {
        "given": list(sequences),
        "how": np.where(node < 0, NO_ORTHOLOGUE, ORTHOLOGUE),
        "node": node.to_numpy(int),
        "symbol": np.where(node < 0, "", data.nodes["symbol"].to_numpy(object)[node]),
    }
    return pd.DataFrame(columns, pd.Index(list(sequences), object))


def _enough_nodes(placements: pd.DataFrame, role: str, data: Dataset) -> np.ndarray:
    """Return the nodes of one list, or say why there are too few."""
    if len(nodes := placed_nodes(placements)) >= MIN_GENES:
        return nodes
    lost = placements[placements["node"] < 0].groupby("how")["given"]
    causes = "".join(f" {how.capitalize()}: {listing(rows, 8)}." for how, rows in lost)
    advice = f"The nodes have names such as {data.nodes['symbol'].iloc[0]}."
    raise InputError(
        f"only {len(nodes)} of the {len(placements)} {role} could be placed in the network, and "
        f"{MIN_GENES} are needed.{causes} {SPECIES_ADVICE if looks_foreign(placements) else advice}"
    )
