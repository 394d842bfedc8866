"""Write a simulated organism in the formats of the providers.

The spare proteins get the faults of real data, so that each filter has something to drop.
"""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import gemmi
import numpy as np

from nonet.example.evidence import gene2pubmed_text, genetic_pairs, string_texts
from nonet.example.folds import ATOMS
from nonet.example.names import TAXON, accession, entry, gene_id, symbol
from nonet.example.ontology import gaf_texts, obo_text
from nonet.example.organism import Organism, simulate_organism
from nonet.io.atomic import PathLike, atomic_path, write_text
from nonet.seeds import generator

_FAULTS = (
    "not in UniProt",
    "shared gene",
    "no entry",
    "blurred",
    "NMR",
    "borrowed entry",
    "renamed",
)
# Proteins that UniProt has and the network lacks.
_OUTSIDERS = 3
_MOUSE = 10090
_ATOM_SITE = (
    "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id "
    "label_seq_id Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id auth_asym_id "
    "pdbx_PDB_ins_code pdbx_PDB_model_num"
)


@dataclass(frozen=True)
class _Entry:
    name: str
    protein: int
    listed_for: int
    resolution: float


def write_provider_files(paths: Mapping[str, PathLike], seed: int) -> None:
    """Write a file for each key of `sources`; `paths["structures"]` is a folder."""
    organism = simulate_organism(seed)
    faults = {int(p): _FAULTS[i % len(_FAULTS)] for i, p in enumerate(organism.spare)}
    entries = _entries(organism, faults, generator(seed, "entries"))
    annotations, earlier = gaf_texts(organism, seed)
    links, linked = string_texts(organism, seed)
    texts = {
        "uniprot": _uniprot(organism, faults, entries),
        "pdb_sequences": _seqres(organism, entries),
        "pdb_resolution": _resolutions(entries),
        "ontology": obo_text(),
        "annotations": annotations,
        "earlier_annotations": earlier,
        "publications": gene2pubmed_text(organism, seed),
        "string": links,
        "string_proteins": linked,
    }
    for source, text in texts.items():
        write_text(text, paths[source])
    with atomic_path(paths["biogrid"]) as partial, zipfile.ZipFile(partial, "w") as archive:
        member = zipfile.ZipInfo("BIOGRID-ORGANISM-Homo_sapiens-0.0.0.tab3.txt")
        archive.writestr(member, _biogrid(organism, faults, seed), zipfile.ZIP_DEFLATED)
    for item in entries:
        write_text(_mmcif(organism, item), Path(paths["structures"], f"{item.name}.cif"))


def _entries(organism: Organism, faults: dict[int, str], rng: np.random.Generator) -> list[_Entry]:
    proteins = len(organism.sequences)
    entries = []
    for protein in range(proteins):
        fault = faults.get(protein, "")
        resolution = {"blurred": 3.5, "NMR": -1.0}.get(fault, rng.uniform(1.2, 2.6))
        if fault == "borrowed entry":
            # Its chain is in another protein's entry, and the other way round.
            other = int(organism.members[-1][0])
            entries.append(_Entry(entry(protein), protein, other, resolution))
            entries.append(_Entry(entry(proteins + protein), other, protein, 2.9))
        elif fault != "no entry":
            entries.append(_Entry(entry(protein), protein, protein, resolution))
    # Some proteins were solved twice, the second time less well.
    repeats = range(0, proteins, 40)
    return entries + [_Entry(entry(proteins + p), p, p, 2.9) for p in repeats if p not in faults]


def _biogrid(organism: Organism, faults: dict[int, str], seed: int) -> str:
    evidence = [(a, b, "physical", TAXON) for a, b in organism.edges]
    evidence += [(b, a, "physical", TAXON) for a, b in organism.edges[:50]]
    evidence += [(a, b, "genetic", TAXON) for a, b in genetic_pairs(organism, seed)]
    for a, b in organism.spare.reshape(-1, 2):
        evidence.append((a, a, "physical", TAXON))
        evidence.append((a, len(organism.sequences) + b, "physical", _MOUSE))
    # One report in twelve is later than the earlier annotations.
    years = generator(seed, "years").integers(2007, 2019, len(evidence))
    old = {p: f"OLD{symbol(p)}" for p, fault in faults.items() if fault == "renamed"}
    rows = []
    for number, (a, b, kind, taxon) in enumerate(evidence, 1):
        sides = {
            "Entrez Gene": (gene_id(a), gene_id(b)),
            "BioGRID ID": (gene_id(a), gene_id(b)),
            "Systematic Name": ("-", "-"),
            "Official Symbol": (old.get(a, symbol(a)), old.get(b, symbol(b))),
            "Synonyms": ("-", "-"),
            "Organism ID": (TAXON, taxon),
            "SWISS-PROT Accessions": (accession(a), accession(b)),
        }
        row: dict[str, object] = {"#BioGRID Interaction ID": number}
        for name, pair in sides.items():
            row |= {f"{name} Interactor A": pair[0], f"{name} Interactor B": pair[1]}
        row["Author"] = f"Simulated ({years[number - 1]})"
        rows.append(row | {"Experimental System": "Simulated", "Experimental System Type": kind})
    return _tsv(rows)


def _uniprot(organism: Organism, faults: dict[int, str], entries: list[_Entry]) -> str:
    def row(number: int, protein: int) -> dict[str, object]:
        return {
            "Entry": accession(number),
            "Entry Name": f"{symbol(number)}_SIMULATED",
            "Reviewed": "reviewed",
            "Protein names": f"Simulated protein {number}",
            "Gene Names (primary)": symbol(protein),
            "Gene Names (synonym)": f"OLD{symbol(protein)}",
            "Organism (ID)": TAXON,
            "Length": len(organism.sequences[protein]),
            "BioGRID": f"{gene_id(protein)};",
            "GeneID": f"{gene_id(protein)};",
            "PDB": "".join(f"{item.name};" for item in entries if item.listed_for == number),
            "Pfam": f"PF99{organism.family[protein]:03};",
            "Sequence": organism.sequences[protein],
        }

    proteins = len(organism.sequences)
    rows = [row(p, p) for p in range(proteins) if faults.get(p) != "not in UniProt"]
    rows += [row(proteins + p, p) for p in faults if faults[p] == "shared gene"]
    # Copies of the first proteins, as genes of their own.
    for protein, number in enumerate(range(2 * proteins, 2 * proteins + _OUTSIDERS)):
        names = {"Gene Names (primary)": symbol(number), "Gene Names (synonym)": ""}
        rows.append(row(number, protein) | names | {"BioGRID": "", "GeneID": f"{gene_id(number)};"})
    return _tsv(rows)


def _seqres(organism: Organism, entries: list[_Entry]) -> str:
    records = [f">{entries[0].name}_N mol:na length:8  SIMULATED DNA\nACGTACGT\n"]
    for item in entries:
        sequence = organism.sequences[item.protein]
        records.append(
            f">{item.name}_A mol:protein length:{len(sequence)}  SIMULATED\n{sequence}\n"
        )
    return "".join(records)


def _resolutions(entries: list[_Entry]) -> str:
    preamble = "SIMULATED RESOLUTIONS\nWed Jan 1 00:00:00 EST 2020\n\n\n"
    preamble += "IDCODE\t\tRESOLUTION\n------\t-\t----------\n"
    return preamble + "".join(f"{item.name}\t;\t{item.resolution:.2f}\n" for item in entries)


def _mmcif(organism: Organism, item: _Entry) -> str:
    lines = [f"data_{item.name}", "_struct.title 'Simulated protein'", "loop_"]
    lines += [f"_atom_site.{name}" for name in _ATOM_SITE.split()]
    residues = gemmi.expand_one_letter_sequence(
        organism.sequences[item.protein], gemmi.ResidueKind.AA
    )
    for serial, (x, y, z) in enumerate(organism.atoms[item.protein].reshape(-1, 3).tolist()):
        index, atom = serial // len(ATOMS), ATOMS[serial % len(ATOMS)]
        lines.append(
            f"ATOM {serial + 1} {atom[0]} {atom} . {residues[index]} A {index + 1} "
            f"{x:.3f} {y:.3f} {z:.3f} 1 20 {index + 1} A ? 1"
        )
    return "\n".join([*lines, ""])


def _tsv(rows: list[dict[str, object]]) -> str:
    return "".join(
        "\t".join(map(str, cells)) + "\n" for cells in (rows[0], *(r.values() for r in rows))
    )
