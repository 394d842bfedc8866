"""STRING's `protein.links.detailed` and `protein.info` files."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edges import weights_from_edges
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.streams import GIB, open_binary
from nonet.providers.pairs import Pairs
from nonet.providers.reading import headings, table_batches

# The chance that two random proteins are linked. Every channel's score includes it.
PRIOR = 0.041
# STRING's own threshold of low confidence.
_FAINT = 0.15
_LINK_COLUMNS = {"a": "protein1", "b": "protein2"}
_PROTEIN_COLUMNS = {"id": "string_protein_id", "symbol": "preferred_name"}
# The human links have 0.8 GB.
_LIMIT = 16 * GIB


def combined_score(scores: np.ndarray) -> np.ndarray:
    """Combine `(channels, links)` scores from 0 to 1 as STRING does, counting the prior once."""
    doubt = np.prod((1 - np.maximum(scores, PRIOR)) / (1 - PRIOR), axis=0)
    return 1 - doubt * (1 - PRIOR)


def read_string(
    links: PathLike,
    proteins: PathLike,
    *,
    channels: Collection[str],
    min_score: float,
    ledger: Ledger,
) -> Pairs:
    """Return the links whose score over `channels` alone is at least `min_score`."""
    rows, kept = 0, []
    for table in _batches(links, channels):
        rows += len(table)
        scores = np.stack([table[channel].to_numpy() for channel in sorted(set(channels))]) / 1000
        # A lone channel at exactly the cut-off must pass.
        score = combined_score(scores).round(6)
        kept.append(
            table.select(["a", "b"]).append_column("score", [score]).filter(score >= min_score)
        )
    ends = pa.concat_tables(kept)
    if not len(ends):
        raise InputError(
            f"{links}: none of its {rows:,} links scores {min_score} on {', '.join(channels)}. "
            "Lower `interactions.min_score`."
        )
    ledger.tally(f"link scoring below {min_score} on the chosen channels", rows - len(ends))
    ledger.remain("STRING", "rows", rows)
    ledger.remain(f"Score of {min_score} or more", "rows", len(ends))
    ids = pc.unique(pa.chunked_array([*ends["a"].chunks, *ends["b"].chunks])).sort()
    genes = _genes(ids.to_pylist(), proteins)
    pairs = np.column_stack([pc.index_in(ends[side], ids) for side in "ab"])
    return Pairs(genes, pairs, ends["score"].to_numpy())


def read_channels(
    links: PathLike, ids: Sequence[str], channels: Collection[str]
) -> dict[str, sparse.csr_array]:
    """Return each channel's scores, from 0 to 1, between the distinct proteins `ids`."""
    known = pa.array(ids, pa.string())
    parts: dict[str, list[pa.Table]] = {channel: [] for channel in channels}
    for table in _batches(links, parts):
        ends = {side: pc.index_in(table[side], known) for side in "ab"}
        for channel, found in parts.items():
            scored = pa.table(ends | {"score": table[channel]})
            found.append(scored.filter(pc.field("score") >= 1000 * _FAINT).drop_null())
    networks = {}
    for channel, found in parts.items():
        scored = pa.concat_tables(found)
        pairs = np.column_stack([scored["a"], scored["b"]])
        scores = scored["score"].to_numpy().astype(np.float32) / 1000
        networks[channel] = weights_from_edges(pairs, scores, len(ids))
    return networks


def read_symbols(path: PathLike) -> dict[str, str]:
    """Return the symbol of each protein's id."""
    with open_binary(path, limit=GIB) as stream:
        table = pa.concat_tables(table_batches(stream, path, _PROTEIN_COLUMNS))
    return dict(zip(table["id"].to_pylist(), table["symbol"].to_pylist(), strict=True))


def _batches(links: PathLike, channels: Collection[str]) -> Iterator[pa.Table]:
    columns = _LINK_COLUMNS | {channel: channel for channel in channels}
    with open_binary(links, limit=_LIMIT) as stream:
        yield from table_batches(stream, links, columns, integers=channels, delimiter=" ")


def check_links(path: PathLike) -> None:
    with open_binary(path, limit=_LIMIT) as stream:
        headings(stream, path, _LINK_COLUMNS.values(), " ")


def check_proteins(path: PathLike) -> None:
    with open_binary(path, limit=GIB) as stream:
        headings(stream, path, _PROTEIN_COLUMNS.values())


def _genes(ids: list[str], path: PathLike) -> pd.DataFrame:
    symbols = read_symbols(path)
    if unknown := [protein for protein in ids if protein not in symbols]:
        raise InputError(
            f"{path}: it lacks {len(unknown):,} linked proteins, such as {unknown[0]}. "
            "`sources.string` and `sources.string_proteins` must be of one organism and version."
        )
    return pd.DataFrame(
        {
            "id": ids,
            "symbol": [symbols[protein] or protein for protein in ids],
            **{column: [[] for _ in ids] for column in ("synonyms", "accessions", "entrez")},
            "identifiers": [[protein, protein.partition(".")[2]] for protein in ids],
        }
    )
