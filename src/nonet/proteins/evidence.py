"""The providers' evidence beside the network and the annotations, today and at an earlier date."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edges import adjacency_from_edges, without_loops
from nonet.graph.evidence import HINDSIGHT, Evidence
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.atomic import PathLike
from nonet.providers.biogrid import read_reports
from nonet.providers.publications import read_publications
from nonet.providers.string_db import read_channels, read_symbols

# These channels of STRING repeat what GO's curators wrote or read.
_CHANNEL_GROUPS = {"database": "annotations", "textmining": "literature"}


@dataclass(frozen=True)
class Cut:
    """The `date` (ISO) of the earlier annotations, and the highest PubMed id by then, or 0."""

    date: str
    last_paper: int


def evidence_parts(
    files: Mapping[str, PathLike],
    nodes: pd.DataFrame,
    references: pd.DataFrame,
    network: NetworkOfNetworks,
    cut: Cut | None,
    *,
    sources: Collection[str],
    taxon: int,
    organism: str,
    types: Collection[str],
) -> dict[str, Any]:
    """Return the dataset's parts for `sources` and, given a `cut`, all that can be dated by it.

    `files` are the providers', by their key under `sources` in the config. `types` are those of
    the interactions in `network`, if it is BioGRID's.
    """
    today: dict[str, Evidence] = {}
    before: dict[str, Evidence] = {}
    undated = ["sequences", "structures"]

    if "domains" in sources:
        today["domains"] = _sets(_pairs(references["pfam"]), len(nodes), "sequence")
        undated.append("domains")

    if "publications" in sources:
        today["publications"], earlier, cut = _publications(files, references, cut, taxon)
        before["publications"] = earlier

    if channels := [name.removeprefix("string_") for name in sources if name.startswith("string_")]:
        for channel, weights in _string(files, nodes, references, channels).items():
            name, group = f"string_{channel}", _CHANNEL_GROUPS.get(channel, "network")
            today[name] = Evidence("network", group, weights)
            if group in HINDSIGHT:
                # Undated, it would hold the very annotations that are to be foretold.
                empty = sparse.csr_array(weights.shape, dtype=np.float32)
                before[name] = Evidence("network", group, empty)
            else:
                undated.append(name)

    then, share = network, 0.0
    if "biogrid" in files:
        ids = references["id"].tolist()
        reports = read_reports(files["biogrid"], ids, taxon=taxon, organism=organism)
        own, genetic = reports[reports["type"].isin(types)], reports[reports["type"] == "genetic"]
        if "genetic" in sources:
            today["genetic"] = _genetic(genetic, len(nodes))
        if cut:
            adjacency = _adjacency(_published(own, cut), len(nodes))
            then, share = replace(network, levels=(Level.single(adjacency),)), _dated(own)
        if cut and "genetic" in sources:
            before["genetic"] = _genetic(_published(genetic, cut), len(nodes))
            undated += ["genetic"] * (_dated(genetic) < 1)

    parts: dict[str, Any] = {f"evidence/{name}": source for name, source in today.items()}
    if not cut:
        return parts
    facts = {
        "date": cut.date,
        "last_paper": cut.last_paper,
        "dated_interactions": round(share, 4),
        "undated": ["network"] * (share < 1) + undated,
    }
    parts |= {f"earlier/evidence/{name}": source for name, source in before.items()}
    return parts | {"earlier/network": then, "earlier/facts": facts}


def _publications(
    files: Mapping[str, PathLike], references: pd.DataFrame, cut: Cut | None, taxon: int
) -> tuple[Evidence, Evidence, Cut | None]:
    """Today's papers, the earlier ones, and the cut with the last of those."""
    genes = _pairs(references["entrez"])
    genes = genes.assign(gene=pd.to_numeric(genes.pop("set"), errors="coerce"))

    def as_sets(papers: pd.DataFrame) -> Evidence:
        rows = papers.merge(genes).rename(columns={"paper": "set"})
        source = _sets(rows, len(references), "literature")
        return replace(source, columns=np.char.add("PMID:", source.columns))

    papers = read_publications(files["publications"], taxon=taxon)
    if cut and "earlier_publications" in files:
        earlier = read_publications(files["earlier_publications"], taxon=taxon)
        if earlier["paper"].max() > papers["paper"].max():
            raise InputError(
                f"{files['earlier_publications']}: `sources.earlier_publications` has later papers "
                "than `sources.publications`. Name an older copy, or set it to null."
            )
        cut = replace(cut, last_paper=cut.last_paper or int(earlier["paper"].max()))
    else:
        earlier = papers[papers["paper"] <= (cut.last_paper if cut else 0)]
    return as_sets(papers), as_sets(earlier), cut


def _string(
    files: Mapping[str, PathLike],
    nodes: pd.DataFrame,
    references: pd.DataFrame,
    channels: Collection[str],
) -> dict[str, sparse.csr_array]:
    """A node is the protein of STRING that UniProt links it to, or else the one with its symbol."""
    symbols = read_symbols(files["string_proteins"])
    named = pd.Series(symbols).drop_duplicates(keep=False)
    by_symbol = dict(zip(named, named.index, strict=True))
    own = zip(references["id"], references["string"], strict=True)
    linked = [
        next((key for key in (first, *others) if key in symbols), "") for first, others in own
    ]
    taken = set(linked)
    guessed = ("" if (key := by_symbol.get(name, "")) in taken else key for name in nodes["symbol"])
    # "" is a protein without links.
    ids, row = np.unique(
        [a or b for a, b in zip(linked, guessed, strict=True)], return_inverse=True
    )
    if not any(ids):
        raise InputError(
            f"{files['string_proteins']}: it has none of the network's proteins. Name STRING's "
            "files of this organism, or set `evidence.string` to false."
        )
    networks = read_channels(files["string"], ids.tolist(), channels)
    return {name: without_loops(scores[row][:, row]) for name, scores in networks.items()}


def _published(reports: pd.DataFrame, cut: Cut) -> pd.DataFrame:
    """The reports from before the cut, and those with no date. In its own year, the id decides."""
    year, paper, last_year = reports["year"], reports["paper"], int(cut.date[:4])
    in_time = paper.between(1, cut.last_paper)
    no_year = (year == 0) & (in_time | (paper == 0) | (cut.last_paper == 0))
    return reports[year.between(1, last_year - 1) | ((year == last_year) & in_time) | no_year]


def _dated(reports: pd.DataFrame) -> float:
    return float((reports["year"] > 0).mean()) if len(reports) else 1


def _adjacency(reports: pd.DataFrame, nodes: int) -> sparse.csr_array:
    return adjacency_from_edges(reports[["a", "b"]].to_numpy(), nodes).sorted_indices()


def _genetic(reports: pd.DataFrame, nodes: int) -> Evidence:
    return Evidence("network", "network", _adjacency(reports, nodes).astype(np.float32))


def _pairs(lists: pd.Series) -> pd.DataFrame:
    flat = lists.explode().dropna()
    return pd.DataFrame({"node": flat.index, "set": flat.to_numpy(str)})


def _sets(rows: pd.DataFrame, nodes: int, group: str) -> Evidence:
    column, names = pd.factorize(rows["set"], sort=True)
    where = (rows["node"].to_numpy(np.int32), column.astype(np.int32))
    members = sparse.csr_array((np.ones(len(rows), bool), where), shape=(nodes, len(names)))
    return Evidence("sets", group, members, np.array(names.tolist(), str))
