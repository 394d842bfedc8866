"""The simulated functions as an OBO ontology and GAF annotations."""

import numpy as np

from nonet.example.names import LAST_EARLIER_PAPER, TAXON, accession, symbol
from nonet.example.organism import FUNCTIONS, Organism
from nonet.graph.hierarchy import ASPECTS
from nonet.seeds import generator

_ROOTS = {"P": "GO:0008150", "F": "GO:0003674", "C": "GO:0005575"}
_RELATIONS = {"P": "involved_in", "F": "enables", "C": "located_in"}
_OBSOLETE, _SECONDARY, _REPLACED = "GO:9000902", "GO:9000903", "GO:9000904"
# A fold has a molecular function, and a module of the network a place in the cell.
_ACTIVITIES = {n: f"GO:90003{n:02}" for n, f in enumerate(FUNCTIONS) if f.fold}
_PLACES = {n: f"GO:90004{n:02}" for n, f in enumerate(FUNCTIONS) if f.wiring}
_TERMS = [f"GO:90001{number:02}" for number in range(len(FUNCTIONS))]
_SUBTERMS = [f"GO:90002{number:02}" for number in range(len(FUNCTIONS))]
# Of each function's proteins, a few have only an electronic annotation, for predictions to find.
_ELECTRONIC, _IN_SUBTERM = 4, 6
_KNOWN_EARLIER = 0.65
# The share of proteins whose activity or place has been studied.
_STUDIED = 0.6

# A protein, a term, an evidence code and a relation.
Row = tuple[np.integer, str, str, str]


def obo_text() -> str:
    places = dict.fromkeys(function.place for function in FUNCTIONS)
    groups = {place: f"GO:90000{number:02}" for number, place in enumerate(places, 1)}
    stanzas = [_stanza(_ROOTS[letter], name, aspect=name) for name, letter in ASPECTS.items()]
    stanzas += [
        _stanza(_OBSOLETE, "obsolete simulated function", "is_obsolete: true"),
        _stanza(_REPLACED, "obsolete wording", "is_obsolete: true", f"replaced_by: {_TERMS[1]}"),
    ]
    for at, term in _ACTIVITIES.items():
        title, parent = f"simulated activity of a {FUNCTIONS[at].fold}", f"is_a: {_ROOTS['F']}"
        stanzas.append(_stanza(term, title, parent, aspect="molecular_function"))
    for number, (at, term) in enumerate(_PLACES.items(), 1):
        title = f"simulated complex {number} of {FUNCTIONS[at].wiring}"
        stanzas.append(_stanza(term, title, f"is_a: {_ROOTS['C']}", aspect="cellular_component"))
    for place, group in groups.items():
        stanzas.append(
            _stanza(group, f"any simulated function planted {place}", f"is_a: {_ROOTS['P']}")
        )
    for function, term, subterm in zip(FUNCTIONS, _TERMS, _SUBTERMS, strict=True):
        secondary = [f"alt_id: {_SECONDARY}"] if term == _TERMS[0] else []
        stanzas.append(_stanza(term, function.title, *secondary, f"is_a: {groups[function.place]}"))
        stanzas.append(
            _stanza(subterm, f"part of {function.title}", f"relationship: part_of {term}")
        )
    return "\n".join(
        ["format-version: 1.2\ndata-version: simulated/2020-01-01\nontology: go\n", *stanzas]
    )


def gaf_texts(organism: Organism, seed: int) -> tuple[str, str]:
    """Return today's annotations and an earlier release, which knows fewer proteins."""
    rng = generator(seed, "annotations")
    rows = []
    for members, term, subterm in zip(organism.members, _TERMS, _SUBTERMS, strict=True):
        electronic, studied = members[:_ELECTRONIC], members[_ELECTRONIC:]
        rows += [(protein, term, "IEA", "involved_in") for protein in electronic]
        rows += [(p, term, rng.choice(["IDA", "IMP", "IPI"]), "involved_in") for p in studied]
        rows += [(protein, subterm, "IMP", "involved_in") for protein in studied[:_IN_SUBTERM]]
    first, second = organism.members[0][-1], organism.members[1][-1]
    rows += [
        (first, _SECONDARY, "IGI", "involved_in"),
        (first, _TERMS[1], "IDA", "NOT|involved_in"),
        (second, _OBSOLETE, "IDA", "involved_in"),
        (second, _REPLACED, "IMP", "involved_in"),
        *((protein, _ROOTS["P"], "ND", "involved_in") for protein in organism.spare),
    ]
    rows.sort()
    known_earlier = rng.random(len(organism.sequences)) < _KNOWN_EARLIER
    earlier = [row for row in rows if known_earlier[row[0]]]
    for number, (function, members) in enumerate(zip(FUNCTIONS, organism.members, strict=True)):
        for terms, aspect, proteins in (
            (_ACTIVITIES, "F", function.folded(members)),
            (_PLACES, "C", function.wired(members)),
        ):
            if number in terms:
                found = [(p, terms[number], "IDA", _RELATIONS[aspect]) for p in proteins]
                rows += [row for row in found if rng.random() < _STUDIED]
                earlier += [row for row in found if row in rows and rng.random() < _KNOWN_EARLIER]
    return _gaf(sorted(rows), "2020-01-01", earlier), _gaf(sorted(earlier), "2018-01-01", earlier)


def _stanza(term: str, name: str, *tags: str, aspect: str = "biological_process") -> str:
    return "\n".join(["[Term]", f"id: {term}", f"name: {name}", f"namespace: {aspect}", *tags, ""])


def _gaf(rows: list[Row], date: str, earlier: list[Row]) -> str:
    lines = [
        "!gaf-version: 2.2",
        "!generated-by: nonet (simulated data)",
        f"!date-generated: {date}",
    ]
    papers = {row: LAST_EARLIER_PAPER - number for number, row in enumerate(earlier)}
    for number, row in enumerate(rows, 1):
        protein, term, evidence, relation = row
        aspect = next(letter for letter, name in _RELATIONS.items() if relation.endswith(name))
        paper = f"PMID:{papers.get(row, LAST_EARLIER_PAPER + number)}"
        cells = ["UniProtKB", accession(protein), symbol(protein), relation, term, paper]
        cells += [evidence, "", aspect, "Simulated protein", "", "protein", f"taxon:{TAXON}"]
        lines.append("\t".join([*cells, date.replace("-", ""), "nonet", "", ""]))
    return "\n".join([*lines, ""])
