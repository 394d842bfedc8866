"""The Gene Ontology (OBO) and its annotations (GAF)."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.hierarchy import ASPECTS, Hierarchy
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.io.streams import GIB, open_binary
from nonet.providers.reading import blocks, head

# go-basic.obo has 32 MB, and the human annotations 0.2 GB.
_OBO_LIMIT, _GAF_LIMIT = GIB, 8 * GIB
_GAF_WIDTH = 15  # Of 17: editors strip the last two columns where they are empty.
_GAF_COLUMNS = {"database": 0, "id": 1, "symbol": 2, "qualifier": 3, "term": 4, "reference": 5}
_GAF_COLUMNS |= {"evidence": 6, "aspect": 8, "taxon": 12, "date": 13}
_TAG = re.compile(
    r"\n(id|name|namespace|alt_id|is_a|relationship|is_obsolete|replaced_by|consider): (.*)"
)

Stanza = dict[str, list[str]]


@dataclass(frozen=True)
class Ontology:
    """`current` maps live, secondary and replaced ids to live ones.

    `obsolete` has the ids that lack one successor, with the live terms that GO suggests for each.
    `roots` has each aspect's root, by its letter.
    """

    hierarchy: Hierarchy
    current: dict[str, str]
    obsolete: dict[str, list[str]]
    roots: dict[str, str]


def read_ontology(path: PathLike) -> Ontology:
    """A term's parents are those of its aspect by `is_a` and `part_of`, not by `regulates`."""
    ontology_release(path)
    terms = {term["id"][0]: term for term in _terms(path)}
    aspects = {
        name: ASPECTS[term["namespace"][0]]
        for name, term in sorted(terms.items())
        if "is_obsolete" not in term and term.get("namespace", [""])[0] in ASPECTS
    }
    if not aspects:
        raise InputError(f"{path}: the ontology has no term of {', '.join(ASPECTS)}.")
    above = {name: _parents(terms[name]) for name in aspects}
    if lacking := set().union(*above.values()) - terms.keys():
        raise InputError(f"{path}: the file is cut short; it lacks the parent term {min(lacking)}.")
    position = {name: row for row, name in enumerate(aspects)}
    links = {
        (position[name], position[parent])
        for name, parents in above.items()
        for parent in parents
        if aspects.get(parent) == aspects[name]
    }
    child, parent = np.array(sorted(links), np.int32).reshape(-1, 2).T
    parents = sparse.csr_array((np.ones(len(links), bool), (child, parent)), (len(aspects),) * 2)
    titles = [terms[name].get("name", [name])[0] for name in aspects]
    names, letters = np.array(list(aspects)), np.array(list(aspects.values()))
    # Should an aspect have stray terms without parents, the one with most children comes last.
    tops = np.flatnonzero(np.diff(parents.indptr) == 0)
    tops = tops[np.argsort(parents.sum(axis=0)[tops], kind="stable")]
    return Ontology(
        Hierarchy(names, np.array(titles), parents, letters),
        *_successors(terms, aspects.keys()),
        dict(zip(letters[tops].tolist(), names[tops].tolist(), strict=True)),
    )


def _successors(
    terms: Mapping[str, Stanza], live: Collection[str]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    primary = {old: name for name, term in terms.items() for old in term.get("alt_id", ())}
    primary = {name: name for name in terms} | primary | {name: name for name in live}

    def successor(name: str) -> str:
        seen = set()
        while (name := primary.get(name, name)) not in seen and name not in live:
            seen.add(name)
            if len(replacements := terms.get(name, {}).get("replaced_by", [])) == 1:
                name = replacements[0]
        return name

    last = {name: successor(name) for name in primary}
    current = {name: end for name, end in last.items() if end in live}
    obsolete = {}
    for name in last.keys() - current.keys():
        term = terms.get(last[name], {})
        hints = (*term.get("replaced_by", ()), *term.get("consider", ()))
        obsolete[name] = [current[hint] for hint in hints if hint in current]
    return current, obsolete


def _terms(path: PathLike) -> Iterator[Stanza]:
    # Biopython has no OBO reader, and obonet takes three times as long as all of `read_ontology`.
    with open_binary(path, limit=_OBO_LIMIT) as stream:
        for block in blocks(stream, path, b"\n["):
            for stanza in block.decode(errors="replace").split("\n["):
                term: Stanza = {}
                for tag, value in _TAG.findall(stanza):
                    if (tag, value) != ("is_obsolete", "false"):
                        term.setdefault(tag, []).append(value.partition(" ! ")[0].strip())
                if stanza.startswith("Term]") and "id" in term:
                    yield term


def _parents(term: Stanza) -> list[str]:
    links = [f"is_a {parent}" for parent in term.get("is_a", ())] + term.get("relationship", [])
    return re.findall(r"(?m)^(?:is_a|part_of) (\S+)", "\n".join(links))


def ontology_release(path: PathLike) -> str:
    start = _start(path, _OBO_LIMIT)
    if not re.search(r"(?m)^(format-version:|\[Term\])", start):
        raise InputError(f"{path}, line 1: not an ontology in OBO format, such as go-basic.obo.")
    return next(iter(re.findall(r"(?m)^data-version: .*?(\d{4}-\d\d-\d\d)", start)), "")


def read_annotations(path: PathLike, *, taxon: int, ledger: Ledger) -> pd.DataFrame:
    """Return the rows of `taxon`: `symbol term reference evidence aspect date gene negated`.

    `gene` carries its database, as in UniProtKB:P04637, SGD:S000003486 or MGI:98834.
    """
    annotations_release(path)
    table = pa.concat_tables(_gaf_batches(path)).to_pandas()
    # A second taxon is the other party of an interaction between organisms.
    rows = table[table.pop("taxon").str.match(rf"(?:NCBITaxon|taxon):{taxon}(?:\||$)")]
    if rows.empty:
        raise InputError(
            f"{path}: none of its {len(table):,} annotations is of taxon {taxon}. "
            "The file must be that of `organism`."
        )
    ledger.tally("annotation of another organism", len(table) - len(rows))
    gene = rows.pop("database") + ":" + rows.pop("id").str.replace("^.*:", "", regex=True)
    negated = rows.pop("qualifier").str.contains(r"(?:^|\|)NOT(?:\||$)", case=False)
    return pd.DataFrame(rows.assign(gene=gene, negated=negated)).reset_index(drop=True)


def _gaf_batches(path: PathLike) -> Iterator[pa.Table]:
    # Bio.UniProt.GOA makes a dict a row, which doubles the time of the whole stage.
    first = 1
    with open_binary(path, limit=_GAF_LIMIT) as stream:
        for block in blocks(stream, path, b"\n"):
            lines = pc.split_pattern([block.decode(errors="replace")], "\n").flatten()
            used = pc.indices_nonzero(pc.match_substring_regex(lines, r"^(?:[^!\s]|\s+\S)"))
            cells = pc.split_pattern(lines.take(used), "\t")
            widths = cells.value_lengths().to_numpy()
            if len(short := np.flatnonzero(widths < _GAF_WIDTH)):
                raise InputError(
                    f"{path}, line {first + used[short[0]].as_py()}: {widths[short[0]]} columns "
                    "where GAF has 17, so the file is cut short or edited."
                )
            first += len(lines)
            yield pa.table({name: pc.list_element(cells, at) for name, at in _GAF_COLUMNS.items()})


def annotations_release(path: PathLike) -> str:
    start = _start(path, _GAF_LIMIT)
    if not re.search(r"(?m)^! ?gaf-version|^(?:[^\t\n]*\t){4}GO:\d", start):
        raise InputError(f"{path}, line 1: not GO annotations in GAF format.")
    dates = [
        re.findall(rf"(?im)^!{lead}.*?(\d{{4}}-\d\d-\d\d)", start) for lead in (".*generated", "")
    ]
    return str(next(iter(dates[0] or dates[1]), ""))


def _start(path: PathLike, limit: int) -> str:
    with open_binary(path, limit=limit) as stream:
        return head(stream, path).decode(errors="replace")
