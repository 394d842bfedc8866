"""Small invented files in the providers' formats."""

import io
import tarfile
import zipfile

from nonet.providers.uniprot import FIELDS

BIOGRID_HEADING = "\t".join(
    ["#BioGRID Interaction ID"]
    + [
        f"{name} Interactor {side}"
        for name in ("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms")
        for side in "AB"
    ]
    + ["Experimental System Type", "Organism ID Interactor A", "Organism ID Interactor B"]
    + ["Author", "Publication Source", "Tags"]
)


def text(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def gene(key, symbol, *, entrez="-", systematic="-", synonyms="-", taxon=9606):
    return (entrez, key, systematic, symbol, synonyms, taxon)


def biogrid(*rows):
    """Each row is two genes, and then perhaps its type, its author and its publication."""

    def line(a, b, kind="physical", author="-", publication="-"):
        paired = [cell for pair in zip(a[:5], b[:5], strict=True) for cell in pair]
        return "\t".join(
            map(str, [1, *paired, kind, a[5], b[5], author, publication, 'a 5" quote'])
        )

    return text(BIOGRID_HEADING, *(line(*row) for row in rows))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def biogrid_archive(version="5.0.260", **tables):
    return zipped({f"BIOGRID-ORGANISM-{name}-{version}.tab3.txt": t for name, t in tables.items()})


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def uniprot_table(*entries, taxon=9606):
    usual = {"reviewed": "reviewed", "organism_id": taxon, "sequence": "MKV"}
    rows = ("\t".join(str((usual | e).get(field, "")) for field in FIELDS) for e in entries)
    return text("\t".join(FIELDS.values()), *rows)


def gaf_row(
    key,
    term,
    evidence="IDA",
    *,
    relation="involved_in",
    aspect="P",
    taxon="taxon:9606",
    day="20260101",
    symbol="X",
    reference="PMID:1",
):
    """`key` is an accession, or a database and its id."""
    database, name = ("UniProtKB", key) if isinstance(key, str) else key
    cells = [
        database,
        name,
        symbol,
        relation,
        term,
        reference,
        evidence,
        "",
        aspect,
        "",
        "",
        "protein",
    ]
    return "\t".join([*cells, taxon, day, "GO_Central", "", ""])


def gaf(*rows, generated="2026-01-02"):
    return text("!gaf-version: 2.2", f"!date-generated: {generated}T10:00", *rows)


def _term(key, *tags, namespace="biological_process"):
    return "\n".join(
        ["", "[Term]", f"id: {key}", f"name: title of {key}", f"namespace: {namespace}", *tags]
    )


ROOT, TRANSPORT, EXPORT, GATING, REGULATION, OBSOLETE, MERGED, BINDING = (
    f"GO:000000{number}" for number in range(1, 9)
)
REPLACED, REPLACED_TWICE, SPLIT = (f"GO:00000{number}" for number in range(11, 14))
ONTOLOGY = text(
    "format-version: 1.2",
    "data-version: releases/2026-07-26",
    _term(ROOT),
    _term(TRANSPORT, f"is_a: {ROOT} ! root"),
    _term(EXPORT, f"alt_id: {MERGED}", f"is_a: {TRANSPORT} ! transport"),
    _term(GATING, f"is_a: {ROOT}", f"relationship: part_of {EXPORT} ! export"),
    _term(REGULATION, f"is_a: {ROOT}", f"relationship: regulates {TRANSPORT} ! transport"),
    _term(OBSOLETE, "is_obsolete: true"),
    _term(REPLACED, "is_obsolete: true", f"replaced_by: {MERGED}"),
    _term(REPLACED_TWICE, "is_obsolete: true", f"replaced_by: {REPLACED}"),
    _term(SPLIT, "is_obsolete: true", f"consider: {GATING}", f"consider: {REGULATION}"),
    _term(BINDING, namespace="molecular_function"),
    "\n[Typedef]\nid: part_of\nname: part of\nnamespace: biological_process",
)


def seqres(**chains):
    """Chains by names like _1abc_A."""
    return text(*(f">{n[1:]} mol:protein length:{len(s)}  NAME\n{s}" for n, s in chains.items()))


def resolutions(*rows):
    preamble = [
        "PROTEIN DATA BANK LIST; OF IDCODES",
        "Mon Feb 20 00:00:00 EST 2023",
        "IDCODE       RESOLUTION",
        "------  -    ---",
    ]
    return text(*preamble, *(f"{entry}\t;\t{value}" for entry, value in rows))


def structure(entry, confidence=90, **chains):
    """An mmCIF file whose `chains` each have that many alanines, in a line."""
    columns = (
        "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id "
        "label_seq_id Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id auth_asym_id"
    )
    atoms = (
        f"ATOM {n} C CA . ALA {chain} {n} {3.8 * n:.1f} 0 0 1 {confidence} {n} {chain}"
        for chain, residues in (chains or {"A": 3}).items()
        for n in range(1, residues + 1)
    )
    return text(f"data_{entry}", "loop_", *(f"_atom_site.{c}" for c in columns.split()), *atoms)
