"""What a protein does: what annotations say, and what the model adds."""

from collections.abc import Iterable, Mapping
from itertools import count as counting
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from nonet.errors import InputError
from nonet.parallel import map_threads
from nonet.prediction.candidates import gains
from nonet.prediction.folder import Model
from nonet.prediction.groups import Choice
from nonet.prediction.specific import Specificity
from nonet.prediction.statuses import NEW, STATUSES, UNMAPPED
from nonet.proteins.names import OUTSIDE, find_node, place
from nonet.wording import counted

if TYPE_CHECKING:
    from nonet.dataset.dataset import Dataset

COLUMNS = ["query", "term", "term_name", "aspect", "score", "status", "because"]
MAX_QUERIES = 50_000
Query = str | PathLike[str] | Mapping[str, str]

_LISTED = ("known", "curated", "electronic")
_PARTS = ["query", "column", "score", "status", "because"]
_CITED = 3


def annotate(
    model: Model, *queries: Query | Iterable[Query], top: int = 5, evidence: Choice = None
) -> pd.DataFrame:
    """Return COLUMNS: each query's annotations, then its `top` predictions in each aspect.

    A query is a protein's name, a FASTA or structure file, or sequences by name. In the result,
    `attrs["trust"]` has a sentence for each query on how far to trust its predictions.
    """
    model.left_out(evidence)
    data, proteins = model.data, _proteins(model.data, queries)
    nodes = {name: protein for name, protein in proteins.items() if isinstance(protein, int)}
    sequences = {name: protein for name, protein in proteins.items() if isinstance(protein, str)}
    specificity = Specificity(data)
    parts = [_listed(model, specificity, nodes, evidence, top)] if nodes else []
    trust = {name: _trust(model, name, node) for name, node in nodes.items()}
    if sequences:
        if model.homologues is None or "sequence" in model.left_out(evidence):
            raise InputError(
                f"`{next(iter(sequences))}` is not in the network, so only its sequence can say "
                "what it does, but the evidence `sequence` is not in use."
            )
        # The search's kernels take most of a second to load.
        from nonet.prediction.new_sequences import sequence_rows
        from nonet.prediction.unseen import Unseen

        unseen = Unseen(data, model.homologues, model.for_unseen)
        rows, sentences = sequence_rows(unseen, sequences, top)
        outside = place(sequences, data.nodes, data.outsiders)["how"] == OUTSIDE
        for name in np.array(list(sequences), object)[outside]:
            rows.loc[rows["query"] == name, "status"] = STATUSES[UNMAPPED]
            sentences[name] += " It is not in the network, so its own annotations are not shown."
        parts, trust = [*parts, rows], trust | sentences

    rows = pd.concat(parts)
    rows = rows.iloc[np.argsort(pd.Index(proteins).get_indexer(rows["query"]), kind="stable")]
    hierarchy, columns = data.hierarchy, rows["column"].to_numpy(int)
    table = rows.assign(
        term=hierarchy.terms[columns],
        term_name=hierarchy.titles[columns],
        aspect=hierarchy.aspects[columns],
        score=rows["score"].astype(float).round(4),
    )[COLUMNS].reset_index(drop=True)
    table.attrs["trust"] = {name: trust[name] for name in proteins}
    return table


def _proteins(data: "Dataset", queries: Iterable[Query | Iterable[Query]]) -> dict[str, int | str]:
    """Return the node of each query's proteins, or else the sequence, under a name of its own."""
    single = (str, PathLike, Mapping)
    flat = [each for query in queries for each in ([query] if isinstance(query, single) else query)]
    names = [query for query in flat if isinstance(query, str) and not is_file(query)]
    placed = place(names, data.nodes, data.outsiders).set_axis(names).groupby(level=0).first()
    node_of = {sequence: node for node, sequence in enumerate(data.nodes["sequence"]) if sequence}
    proteins: dict[str, int | str] = {}
    for query in flat:
        found: list[tuple[str, int | str]]
        if isinstance(query, str) and query in placed.index:
            found = [(query.strip(), _named(data, query, placed.loc[query]))]
        else:
            from nonet.prediction.new_sequences import read_sequences

            found = [(name, node_of.get(text, text)) for name, text in read_sequences(query)]
        for name, protein in found:
            free = (name if number == 1 else f"{name} ({number})" for number in counting(1))
            proteins[next(key for key in free if proteins.get(key, protein) == protein)] = protein
    if not 0 < len(proteins) <= MAX_QUERIES:
        raise InputError(f"give from 1 to {MAX_QUERIES:,} proteins, not {len(proteins):,}.")
    return proteins


def is_file(query: str) -> bool:
    return len(query) < 256 and Path(query).exists() and not Path(query).is_dir()


def _named(data: "Dataset", name: str, placement: pd.Series) -> int | str:
    if placement["node"] >= 0:
        return int(placement["node"])
    if placement["how"] == OUTSIDE:
        outsiders = data.outsiders
        if sequence := outsiders.loc[outsiders["symbol"] == placement["symbol"], "sequence"].max():
            return str(sequence)
    if Path(name).suffix[1:].isalpha():
        raise InputError(f"`{name}` is neither a file nor the name of a protein in the network.")
    return find_node(name, data.nodes, data.outsiders)


def _listed(
    model: Model, specificity: Specificity, proteins: dict[str, int], evidence: Choice, top: int
) -> pd.DataFrame:
    """Return the rows of nodes: all their most specific annotations, then predictions."""
    nodes, names = np.array(list(proteins.values())), np.array(list(proteins), object)
    scores = np.empty((len(nodes), len(model.columns)), np.float32)
    chance, statuses = model.terms["chance"].to_numpy(), model.statuses(nodes)

    def predicted(terms: np.ndarray) -> pd.DataFrame:
        scores[:, terms] = own = model.scores(nodes, terms, evidence)
        # Likely, well above chance, and rare: without the last, vague parents would win.
        worth = gains(own, chance[terms]) * -np.log(chance[terms])
        worth *= np.isin(statuses[:, terms], [NEW, UNMAPPED])
        picks = [specificity.best(row, model.columns[terms], top) for row in worth]
        row, term = np.repeat(range(len(nodes)), list(map(len, picks))), terms[np.hstack(picks)]
        why = model.reasons(nodes[row], term, evidence)
        columns = {
            "query": names[row],
            "column": model.columns[term],
            "score": scores[row, term],
            "status": np.array(STATUSES)[statuses[row, term]],
            "because": (why["source"] + ": " + why["because"]).str.strip(": "),
            "rank": np.hstack([np.arange(len(own)) for own in picks]),
        }
        return pd.DataFrame(columns)

    aspects = [places for _, places, _ in model.by_aspect(np.arange(len(model.columns)))]
    with threadpool_limits(1):
        rows = pd.concat(map_threads(predicted, sorted(aspects, key=len, reverse=True)))
    annotations = model.data.annotations
    annotations = annotations[annotations["node"].isin(nodes) & ~annotations["negated"]]
    stated = []
    for name, node, own in zip(names, nodes, scores, strict=True):
        score_of = dict(zip(model.columns.tolist(), own.tolist(), strict=True))
        for column, *rest in _stated(specificity, annotations[annotations["node"] == node]):
            stated.append((name, column, score_of.get(column, np.nan), *rest))
    rows = rows.sort_values(["rank", "score"], ascending=[True, False])[_PARTS]
    return pd.concat([pd.DataFrame(stated, columns=_PARTS), rows]) if stated else rows


def _stated(specificity: Specificity, rows: pd.DataFrame) -> list[tuple[int, str, str]]:
    """Return `term, status, evidence` of one node, unless as good an annotation implies it."""
    columns = specificity.data.hierarchy.index(rows["term"].to_numpy(str))
    tiers = np.select([rows["trusted"], rows["evidence"] != "IEA"], [0, 1], 2)
    cited = (rows["evidence"] + " " + rows["reference"]).str.strip().to_numpy(str)
    found = []
    for tier, status in enumerate(_LISTED):
        terms = np.unique(columns[tiers <= tier])
        terms = np.setdiff1d(terms[specificity.leaves(terms)], columns[tiers < tier])
        for term in terms[np.argsort(specificity.data.term_sizes[terms], kind="stable")]:
            sources = dict.fromkeys(cited[(columns == term) & (tiers == tier)].tolist())
            found.append((int(term), status, ", ".join(list(sources)[:_CITED])))
    return found


def _trust(model: Model, name: str, node: int) -> str:
    data = model.data
    symbol, partners = data.nodes["symbol"].iloc[node], data.network.top.adjacency[[node]].nnz
    facts = [counted(partners, "partner")]
    if model.homologues is not None:
        facts.append(counted(model.homologues[[node]].nnz, "homologue"))
    who = name if name == symbol else f"{name} is {symbol}, which"
    sentence = f"{who} has {' and '.join(facts)} in the network."
    if not data.mapped[node]:
        sentence += " No UniProt entry was found for it, so its annotations are unknown."
    return sentence + " A score is the chance that a protein with this evidence has the term."
