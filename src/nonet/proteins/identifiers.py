"""Which UniProt entries each node of the network is.

Four clues link a gene to an entry: the network provider's id, the Entrez id, an accession that the
provider gives, and the symbol. Symbols change and are handed on, so the three ids count for more.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.records import NODE_COLUMNS
from nonet.io.ledger import Ledger
from nonet.providers.pdb import entry_id

# The node of an annotation key that is known to be no node's.
ELSEWHERE = -1
_IDS = ["id", "entrez", "accession"]
_CROSS_REFERENCES = ("geneid", "ensembl", "loci", "sgd", "mgi")

Row = Mapping[Any, Any]


@dataclass(frozen=True)
class Identities:
    """`nodes` and `outsiders` are the dataset's tables of proteins in and outside the network.

    `entries` has the row of UniProt that gives each mapped node its sequence, indexed by node.
    `keys` (`gene node`) has the ids under which a GAF may annotate each node.
    """

    nodes: pd.DataFrame
    outsiders: pd.DataFrame
    entries: pd.DataFrame
    keys: pd.DataFrame


def identify(
    genes: pd.DataFrame, uniprot: pd.DataFrame, *, network: str, rule: str, ledger: Ledger
) -> Identities:
    """Map `genes` from the database `network`. The `rule` is `best`, or the stricter `paper`."""
    # Uncharacterised yeast genes go by their ORF name, which UniProt holds as the locus.
    symbols = [list(s or loci) for s, loci in zip(uniprot["symbols"], uniprot["loci"], strict=True)]
    uniprot = uniprot.assign(symbols=symbols)
    clues = _clues(genes, uniprot, network)
    links = _best_links(clues, genes, uniprot)
    failures = _paper_failures(clues, len(genes)) if rule == "paper" else {}
    failures |= {
        "no reviewed UniProt entry has its ids or its symbol": ~_marks(clues, len(genes)),
        "the UniProt entries that name it are of other genes": ~_marks(links, len(genes)),
    }
    mapped = np.ones(len(genes), bool)
    for reason, failed in failures.items():
        ledger.drop(reason, genes["name"][mapped & failed])
        mapped &= ~failed
    if not mapped.any():
        raise InputError(
            f"None of the network's {len(genes):,} proteins maps to a UniProt entry. "
            f"`sources.uniprot` must be of that organism, with {network} cross-references."
        )
    ledger.remain("A UniProt entry", "proteins", mapped.sum())

    used = links[mapped[links["node"]]]
    main = used.drop_duplicates("node")
    nodes = _node_table(genes, uniprot, links, mapped)
    return Identities(
        nodes,
        _outsiders(uniprot, links, nodes),
        uniprot.iloc[main["entry"]].set_axis(main["node"].to_numpy(np.int32)),
        _annotation_keys(uniprot, main) if rule == "paper" else _all_keys(uniprot, used, nodes),
    )


def listed_entries(entries: pd.DataFrame, *, ledger: Ledger) -> pd.DataFrame:
    """The PDB entries that UniProt lists for each protein: `accession entry`."""
    pairs = {
        (accession, entry)
        for accession, names in zip(entries["accession"], entries["pdb"], strict=True)
        for entry in filter(None, map(entry_id, names))
    }
    unlisted = set(entries["accession"]) - {accession for accession, _ in pairs}
    ledger.drop("protein with no PDB entry in UniProt", unlisted)
    return pd.DataFrame(sorted(pairs), columns=["accession", "entry"], dtype=str)


def cross_references(genes: pd.DataFrame, entries: pd.DataFrame) -> pd.DataFrame:
    """Each node's `id` at the network's provider, and its lists `entrez`, `string` and `pfam`."""
    listed = {
        column: [list(cells.get(node, ())) for node in range(len(genes))]
        for column, cells in entries[["geneid", "string", "pfam"]].to_dict().items()
    }
    # UniProt's ids may be those of several genes for one protein.
    both = zip(genes["entrez"], listed.pop("geneid"), strict=True)
    entrez = [list(own) or of_entry for own, of_entry in both]
    return pd.DataFrame({"id": genes["id"], "entrez": entrez} | listed)


def _clues(genes: pd.DataFrame, uniprot: pd.DataFrame, network: str) -> pd.DataFrame:
    """Every pair of `node` and `entry` that some clue links, with a flag for each clue."""

    def keys(cells: pd.Series, owner: str) -> pd.DataFrame:
        flat = cells.reset_index(drop=True).explode().dropna()
        return pd.DataFrame({owner: flat.index, "key": flat.to_numpy(str)})

    accessions = [
        [first, *older]
        for first, older in zip(uniprot["accession"], uniprot["secondary"], strict=True)
    ]
    sides = {
        "id": (genes["id"], uniprot[network]),
        "entrez": (genes["entrez"], uniprot["geneid"]),
        "accession": (genes["accessions"], pd.Series(accessions)),
        "symbol": (genes["symbol"], uniprot["symbols"]),
    }
    found = pd.concat(
        keys(ours, "node").merge(keys(theirs, "entry")).assign(clue=clue)
        for clue, (ours, theirs) in sides.items()
    )
    flags = found[["node", "entry"]].assign(**{clue: found["clue"] == clue for clue in sides})
    return flags.groupby(["node", "entry"], as_index=False).any()


def _best_links(clues: pd.DataFrame, genes: pd.DataFrame, uniprot: pd.DataFrame) -> pd.DataFrame:
    """The rows of `clues` that hold, each node's main entry first.

    A gene may have several entries (CDKN2A), and an entry several genes (the histones).
    """
    gene, entry = genes.iloc[clues["node"]], uniprot.iloc[clues["entry"]]
    ids, named = clues[_IDS].sum(axis=1), clues["symbol"]
    comparable = (_lengths(gene["entrez"]) > 0) & (_lengths(entry["geneid"]) > 0)
    other_entrez = comparable & ~clues["entrez"]
    # A read-through or antisense gene is named after its neighbour, as in PPAN-P2RY11.
    neighbour = np.array(
        [
            bool(set(symbol.split("-")) & set(names))
            for symbol, names in zip(gene["symbol"], entry["symbols"], strict=True)
        ],
        bool,
    )
    agreed = named & (ids > 0)
    by_ids = ~named & ~neighbour & ((ids > 1) | ((ids == 1) & ~other_entrez))
    renamed = by_ids & ~clues["entry"].isin(clues["entry"][agreed])
    by_symbol = named & ~other_entrez & ~clues["entry"].isin(clues["entry"][agreed | renamed])
    shared = by_ids & (ids > 1)
    shared &= shared.groupby(clues["node"]).transform("sum") == 1

    kinds = [agreed, renamed, by_symbol, shared]
    kind = pd.Series(np.select(kinds, range(len(kinds)), len(kinds)))
    best = kind.groupby(clues["node"]).transform("min")
    most_ids = ids.where(kind == best).groupby(clues["node"]).transform("max")
    holds = (kind == best) & (best < len(kinds)) & (named | (ids == most_ids))
    holds |= by_symbol & (best == 0)
    # Of a gene's products, the one with most structures is the one that people mean.
    rank = {"ids": ids, "solved": _lengths(entry["pdb"]), "length": _lengths(entry["sequence"])}
    ranked = clues.assign(**rank)[holds]
    return ranked.sort_values(["node", *rank, "entry"], ascending=[True, False, False, False, True])


def _paper_failures(clues: pd.DataFrame, genes: int) -> dict[str, np.ndarray]:
    """The id and the symbol must each map one to one to an entry, and to the same one."""
    failures = {}
    for clue in ("id", "symbol"):
        links = clues[clues[clue]]
        rivalled = links["node"].duplicated(keep=False) | links["entry"].duplicated(keep=False)
        failures[f"no reviewed UniProt entry has its {clue}"] = ~_marks(links, genes)
        failures[f"its {clue} does not map to UniProt one to one"] = _marks(links[rivalled], genes)
    agreed = _marks(clues[clues["id"] & clues["symbol"]], genes)
    return failures | {"its id and its symbol map to different UniProt entries": ~agreed}


def _node_table(
    genes: pd.DataFrame, uniprot: pd.DataFrame, links: pd.DataFrame, mapped: np.ndarray
) -> pd.DataFrame:
    """Each node with all the names that a user may know it by, and its current symbol."""
    entries, shared = uniprot.to_dict("records"), links["entry"].duplicated(keep=False)
    of_node: dict[int, list[Row]] = {}
    for node, entry in zip(links["node"].tolist(), links["entry"].tolist(), strict=True):
        of_node.setdefault(node, []).append(entries[entry])
    may_be_renamed = ~_marks(links[links["symbol"] | shared], len(genes))
    rows = []
    for node, gene in enumerate(genes.to_dict("records")):
        own = of_node.get(node, [])
        symbol = _current_symbol(gene["symbol"], own) if may_be_renamed[node] else gene["symbol"]
        aliases = [gene["symbol"], *gene["synonyms"], *gene["accessions"]]
        aliases += [name for entry in own if _is_of_one_gene(entry) for name in entry["symbols"]]
        main = own[0] if mapped[node] else {}
        ids = [*gene["entrez"], *gene["identifiers"]]
        rows.append(_row(gene["name"], symbol, main, own, aliases, ids))
    return pd.DataFrame(rows, columns=list(NODE_COLUMNS), dtype=str)


def _current_symbol(old: str, entries: Sequence[Row]) -> str:
    symbols = {symbol for entry in entries for symbol in entry["symbols"]}
    certain = all(_is_of_one_gene(entry) or old in entry["synonyms"] for entry in entries)
    return str(symbols.pop()) if len(symbols) == 1 and certain else old


def _is_of_one_gene(entry: Row) -> bool:
    return len(entry["geneid"]) <= 1 and len(entry["symbols"]) <= 1


def _outsiders(uniprot: pd.DataFrame, links: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """A row for each gene of UniProt that is no node, by symbol."""
    linked, inside = set(links["entry"]), set(nodes["symbol"])
    of_gene: dict[str, list[Row]] = {}
    for row, entry in enumerate(uniprot.to_dict("records")):
        if not (row in linked and _is_of_one_gene(entry)):
            for symbol in set(entry["symbols"] or [entry["accession"]]) - inside:
                of_gene.setdefault(symbol, []).append(entry)
    rows = []
    for symbol, own in sorted(of_gene.items()):
        main = max(own, key=lambda entry: (len(entry["pdb"]), len(entry["sequence"])))
        rows.append(_row(symbol, symbol, main, own, [], []))
    return pd.DataFrame(rows, columns=list(NODE_COLUMNS), dtype=str)


def _row(
    name: str,
    symbol: str,
    main: Row,
    entries: Sequence[Row],
    aliases: Iterable[str],
    ids: Iterable[str],
) -> list[str]:
    synonyms, identifiers = set(aliases), set(ids)
    for entry in entries:
        synonyms.update(entry["synonyms"], entry["secondary"])
        identifiers.update([entry["accession"]])
        # The ids on an entry of several genes do not say which is which.
        if _is_of_one_gene(entry) or not ids:
            identifiers.update(*(entry[key] for key in _CROSS_REFERENCES))
        elif symbol in entry["symbols"]:
            identifiers.update(*(entry[key] for key in _CROSS_REFERENCES if key != "geneid"))
    own = {symbol, main.get("accession")}
    cells = {
        "name": name,
        "symbol": symbol,
        "synonyms": "|".join(sorted(synonyms - own)),
        "identifiers": "|".join(sorted(identifiers - own)),
    }
    return [cells[column] if column in cells else main.get(column, "") for column in NODE_COLUMNS]


def _annotation_keys(uniprot: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """An id of SGD or MGI that the entries of different nodes share is left out."""
    entries = uniprot.iloc[links["entry"]].assign(node=links["node"].to_numpy())
    keys = pd.DataFrame(
        {
            (f"{database}:{key.rpartition(':')[2]}", entry["accession"], entry["node"])
            for entry in entries.to_dict("records")
            for database, names in {
                "UniProtKB": [entry["accession"]],
                "SGD": entry["sgd"],
                "MGI": entry["mgi"],
            }.items()
            for key in names
        },
        columns=["gene", "accession", "node"],
    )
    rivalled = (keys.groupby("gene")[["accession", "node"]].transform("nunique") > 1).all(axis=1)
    return keys.loc[~rivalled, ["gene", "node"]].drop_duplicates().sort_values(["gene", "node"])


def _all_keys(uniprot: pd.DataFrame, links: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """Also reach the rows whose accession is unreviewed or retired, through their symbol."""
    others = uniprot["accession"][~np.isin(np.arange(len(uniprot)), links["entry"])]
    mapped = nodes.rename_axis("node").reset_index().query("accession != ''")
    names = pd.concat([mapped[["symbol", "node"]], mapped[["node"]].assign(symbol=mapped["name"])])
    # An old symbol that another gene now has is that gene's.
    taken = uniprot["symbols"].explode()
    names = names[(np.arange(len(names)) < len(mapped)) | ~names["symbol"].isin(taken)]
    names = names.drop_duplicates().drop_duplicates("symbol", keep=False)
    parts = [
        _annotation_keys(uniprot, links),
        pd.DataFrame({"gene": "UniProtKB:" + others, "node": ELSEWHERE}),
        pd.DataFrame({"gene": "symbol:" + names["symbol"], "node": names["node"]}),
    ]
    return pd.concat(parts, ignore_index=True)


def _marks(links: pd.DataFrame, genes: int) -> np.ndarray:
    return np.isin(np.arange(genes), links["node"])


def _lengths(cells: pd.Series) -> np.ndarray:
    return np.array([len(cell) for cell in cells], int)
