"""The rows of `annotate` for sequences that the model has never seen."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.hierarchy import ASPECTS
from nonet.io.arrays import group
from nonet.io.atomic import PathLike
from nonet.io.fasta import read_fasta
from nonet.io.streams import format_suffix
from nonet.parallel import thread_count
from nonet.prediction.explanation import alignment_words
from nonet.prediction.statuses import NEW, STATUSES
from nonet.prediction.unseen import BANDS, EMBEDDED, JUDGED_TERMS, Queries, Unseen
from nonet.proteins.search import search
from nonet.proteins.structure_files import SUFFIXES, StructureFile

# A shorter peptide has no composition to speak of.
_SHORTEST_GUESSED = 30
_LEAST_RECORD, _NAMED = 30, 3
_GUESS = "no homologue has it: a guess"


def read_sequences(query: PathLike | Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the named sequences of a FASTA file, a structure's distinct chains, or a mapping."""
    if isinstance(query, Mapping):
        found = [(str(name), re.sub(r"[\s*-]", "", str(s)).upper()) for name, s in query.items()]
        for name, sequence in found:
            if not re.fullmatch("[A-Z]+", sequence):
                raise InputError(f"the sequence of {name} is not made of amino acids' letters.")
        return found
    if format_suffix(query) not in SUFFIXES:
        return [(record.header.split()[0], record.sequence) for record in read_fasta(query)]
    file, stem = StructureFile(query), Path(query).name.split(".")[0]
    chains = {chain.sequence: chain.name for chain in reversed(file.chains() or [file.chain()])}
    if len(chains) == 1:
        return [(stem, next(iter(chains)))]
    return sorted((f"{stem}:{name}", sequence) for sequence, name in chains.items())


def sequence_rows(
    unseen: Unseen, sequences: Mapping[str, str], top: int
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return `query column score status because`, and a sentence on each query's trust."""
    data, names, texts = unseen.data, list(sequences), list(sequences.values())
    hits = search(texts, data.nodes["sequence"], ranges=True, threads=thread_count(None))
    entries = hits["bits"].to_numpy(np.float32), (hits["query"], hits["target"])
    queries = unseen.queries(texts, sparse.csr_array(entries, (len(texts), len(data.nodes))))
    symbols, lengths = data.nodes["symbol"].tolist(), data.nodes["sequence"].str.len().tolist()
    described = np.array(
        [
            f"{symbols[hit.target]} "
            f"({alignment_words(hit, len(texts[hit.query]), lengths[hit.target])})"
            for hit in hits.itertuples()
        ],
        object,
    )
    target = hits["target"].to_numpy()
    starts = np.searchsorted(hits["query"], range(len(texts) + 1))
    found, judge = [], np.full(len(texts), unseen)
    for model, numbers, asked in _share_out(unseen, texts, queries):
        judge[numbers] = model
        found += [(numbers[row], term, score) for row, term, score in model.best_terms(asked, top)]

    listed = (data.known.listed @ data.hierarchy.ancestors).tocsc()
    bands, rows = queries.bands, []
    for query, term, score in found:
        own = slice(starts[query], starts[query + 1])
        if bands[query] or queries.lengths[query] >= _SHORTEST_GUESSED:
            holders = listed.indices[listed.indptr[term] : listed.indptr[term + 1]]
            because = ", ".join(described[own][np.isin(target[own], holders)][:_NAMED])
            rows.append((names[query], term, score, STATUSES[NEW], because or _GUESS))
    table = pd.DataFrame(rows, columns=["query", "column", "score", "status", "because"])
    aspects = data.hierarchy.aspects[table["column"].to_numpy(int)]
    table = table.assign(rank=table.groupby(["query", aspects]).cumcount())
    table = table[(table["rank"] < JUDGED_TERMS) | (table["because"] != _GUESS)]

    trust, answered = {}, set(table["query"])
    for query, name in enumerate(names):
        if bands[query]:
            opening = f"The closest protein to {name} is {described[starts[query]]}."
        elif name in answered:
            opening = (
                f"Nothing is known of {name}: it has no homologue here, so its rows are guesses "
                "from its own sequence."
            )
        else:
            trust[name] = f"Nothing is known of {name}: it has no homologue here."
            continue
        trust[name] = opening + _record(judge[query], bands[query])
    table = table.sort_values(["rank", "score"], ascending=[True, False], kind="stable")
    return table.drop(columns="rank"), trust


def _share_out(
    plain: Unseen, sequences: list[str], queries: Queries
) -> list[tuple[Unseen, np.ndarray, Queries]]:
    """Give the language model the queries with no close homologue. It adds nothing to the rest."""
    numbers, weights = np.arange(len(sequences)), group(plain.weights, EMBEDDED)
    hard = (queries.bands < len(BANDS)) & (queries.lengths > 0)
    if weights and hard.any():
        embedded = Unseen(plain.data, plain.homologues, weights)
        try:
            asked = embedded.queries([sequences[n] for n in numbers[hard]], queries[hard].bits)
        except InputError as error:
            logging.warning("Going on without the language model. %s", error)
        else:
            shares = (plain, numbers[~hard], queries[~hard]), (embedded, numbers[hard], asked)
            return [share for share in shares if len(share[1])]
    return [(plain, numbers, queries)]


def _record(unseen: Unseen, band: int) -> str:
    """Say how hidden proteins fared whose best hit was about as good."""
    rates = []
    for title, aspect in {**ASPECTS, "labels": ""}.items():
        if f"{aspect}/record" in unseen.weights:
            hidden, right = unseen.weights[f"{aspect}/record"][band]
            if hidden >= _LEAST_RECORD:
                rates.append(f"{right / hidden:.0%} in {title.replace('_', ' ')}")
    if not rates:
        return " Too few such proteins are labelled here to say how often their rows are right."
    return (
        f" Of hidden proteins in that position, one of the first {JUDGED_TERMS} terms was known to "
        f"be right for {', '.join(rates)}."
    )
