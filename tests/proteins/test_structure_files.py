"""One helix, as simulation packages, predictors and editors save it."""

# ruff: noqa: E501
import pytest
from made_structures import PDB, SEQUENCE, Atom, contacts, helix, text

from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.proteins.psn import structure_network
from nonet.proteins.structure_files import StructureFile

HELIX = helix()
CONTACTS = contacts(HELIX)
NEIGHBOUR = helix("GAVLIGAVLI", "B", shift=9)
CHARMM = PDB.replace("{padded:<4}", "{name:<4}").replace("{element:>2}", "")
HETATM = PDB.replace("ATOM  ", "HETATM")
PQR = (
    "ATOM  {serial:>5} {padded:<4} {kind:<4} {number:>4}    {x:8.3f}{y:8.3f}{z:8.3f} -0.3000 1.8240"
)


def solvent(kind, name, chain=" ", segment=""):
    return [Atom(name, kind, chain, 15 + n, 4, n, 3, segment=segment) for n in range(3)]


def cif(atoms, columns, top=""):
    """`columns` gives each item of `_atom_site` its format."""
    columns = {"id": "{serial}", "label_atom_id": "{name}", "label_comp_id": "{kind}"} | columns
    columns |= {f"Cartn_{axis}": f"{{{axis}}}" for axis in "xyz"}
    columns = {item: form for item, form in columns.items() if form}
    items = "".join(f"_atom_site.{item}\n" for item in columns)
    return f"data_model\n{top}loop_\n{items}" + text(atoms, " ".join(columns.values()))


LABELS = {"group_PDB": "ATOM", "type_symbol": "{element}", "label_alt_id": ".", "label_asym_id": "{chain}",
          "label_entity_id": "1", "label_seq_id": "{number}", "occupancy": "1", "B_iso_or_equiv": "{b}"}  # fmt: skip
AUTHORS = LABELS | {"auth_seq_id": "{number}", "auth_asym_id": "{chain}", "pdbx_PDB_model_num": "1"}
POLYMER = "_entity.id 1\n_entity.type polymer\n"
CAP = [Atom("CH3", "ACE", " ", 0, 1, -3, -3), Atom("C", "ACE", " ", 0, 1, -2, -2)]
FORMS = {
    "GROMACS": "TITLE     Protein in water t=   0.00000\nCRYST1   50.000   50.000   50.000  90.00  90.00  90.00 P 1           1\nMODEL        1\n"
    + text(HELIX + solvent("SOL", "OW") + solvent("NA", "NA") + solvent("CA", "CA"), chain=" ", element="", kinds={"HIS": "HISE", "CYS": "CYS2", "ASP": "ASPH", "LYS": "LYSH"})
    + "TER\nENDMDL\nMODEL        2\n" + text(NEIGHBOUR) + "ENDMDL\n",
    "CHARMM": "* a title\n" + text(HELIX, CHARMM, chain=" ", segment="PROA", kinds={"HIS": "HSD"})
    + text(NEIGHBOUR, CHARMM, chain=" ", segment="PROB") + text(solvent("TIP3", "OH2", segment="SOLV") + solvent("POPC", "C1", segment="MEMB") + solvent("CAL", "CAL", segment="IONS"), CHARMM) + "END\n",
    "VMD": text(HELIX, chain="X", element="", kinds={"HIS": "HSP"}) + text(NEIGHBOUR, chain="X", element="") + "END\n",
    "VMD frames": text(HELIX, chain="X") + "END\n" + text(helix(shift=1), chain="X") + "END\n",
    "trjconv dimer": text(HELIX, chain=" ") + text(helix(shift=9), chain=" "),
    "joined frames": 2 * ("MODEL        1\n" + text(HELIX) + "ENDMDL\n"),
    "Modeller": text(HELIX, PDB.replace("{segment:<4}{element:>2}", " 1SG{serial:>4}")),
    "AMBER": text(CAP + HELIX, PDB[:-25], chain=" ", kinds={"HIS": "HIE", "CYS": "CYX", "GLU": "GLH", "MET": "NMET"}) + "TER\n"
    + text(solvent("WAT", "O") + solvent("Na+", "Na+"), PDB[:-25]),
    "AMBER complex": text([*HELIX, Atom("N", "NME", " ", 15, 0, 0, 22)], chain=" ") + "TER\n" + text(helix("GAVLIGAVLI", " ", shift=9, first=16)),
    "Rosetta": text(HELIX) + text([Atom("ORIG", "XXX", "z", 15, 0, 0, 0)], HETATM, element="X", padded="ORIG")
    + "TER\n# All scores below are weighted scores, not raw scores.\n#BEGIN_POSE_ENERGIES_TABLE x.pdb\nlabel fa_atr total\nMET:NtermProteinFull_1 -1.2 3.4\n#END_POSE_ENERGIES_TABLE\n",
    "ColabFold": "MODEL     1\n" + text(HELIX) + "TER     127      SER A  14\n" + text(NEIGHBOUR) + "ENDMDL\nEND\n",
    "ESMFold": "PARENT N/A\n" + text(HELIX, b=0.9) + "TER\nEND\n",
    "PDB2PQR": text(HELIX, PQR),
    "AutoDock": text(HELIX, PDB.replace("      {segment:<4}{element:>2}", "    -0.346 {element}A")),
    "no occupancies": text(HELIX, PDB[: PDB.index("  1.00")]),
    "all HETATM": text(HELIX, HETATM),
    "overflowing serials": text(HELIX, serial="*****"),
    "a ligand named as an atom": text(HELIX) + "TER\n" + text([Atom("CA", "LIG", "A", 15, 9, 9, 9), Atom("N", "LIG", "A", 15, 8, 9, 9)], HETATM),
    "a lipid first": text(solvent("POPC", "N")) + "TER\n" + text(HELIX, chain=" "),
    "hydrogens last": text([a for a in HELIX if a.element != "H"] + [a for a in HELIX if a.element == "H"]),
    "side chains last": text([a for a in HELIX if a.name != "NE"] + [a for a in HELIX if a.name == "NE"]),
    "AlphaFold 3": cif(HELIX + NEIGHBOUR, AUTHORS, "# By using this file you agree\n" + POLYMER),
    "Boltz": cif([a._replace(chain="heavy_chain_1") for a in HELIX] + [a._replace(chain="heavy_chain_2") for a in NEIGHBOUR], AUTHORS, POLYMER),
    "Biopython": cif(HELIX + solvent("HOH", "O", "A"), AUTHORS | {"label_entity_id": "?"}),
    "PyMOL": cif(HELIX, LABELS | {"auth_asym_id": "{chain}", "label_asym_id": "."}),
    "OpenMM": "# Created with OpenMM 8\n" + cif(HELIX + solvent("HOH", "O", "B"), AUTHORS | {"label_entity_id": "?"}),
    "labels alone": cif(HELIX, LABELS, POLYMER),
    "no B-factors": cif(HELIX, AUTHORS | {"occupancy": "", "B_iso_or_equiv": ""}),
    "Phenix": cif(HELIX, AUTHORS | {"label_entity_id": "?"}, POLYMER),
}  # fmt: skip


@pytest.fixture
def save(tmp_path):
    def write(content):
        (tmp_path / "structure").write_text(content)
        return tmp_path / "structure"

    return write


def pairs(path, *chain, **options):
    return set(map(tuple, edges_of(structure_network(path, *chain, **options)[1]).tolist()))


@pytest.mark.parametrize("form", FORMS)
def test_every_program_gives_the_same_network(save, form):
    path = save(FORMS[form])
    assert StructureFile(path).chain().sequence == SEQUENCE
    assert pairs(path) == CONTACTS


@pytest.mark.parametrize(
    ("form", "name"),
    [("CHARMM", "PROB"), ("VMD", "X2"), ("AMBER complex", "2"), ("Boltz", "heavy_chain_2")],
)
def test_a_second_molecule_has_a_name(save, form, name):
    assert pairs(save(FORMS[form]), name) == contacts(NEIGHBOUR)


@pytest.mark.parametrize("chain", "A ")
def test_a_missing_loop_does_not_end_the_chain(save, chain):
    before, after = [a for a in HELIX if a.number < 6], [a for a in HELIX if a.number > 8]
    path = save(text(before, chain=chain) + "TER\n" + text(after, chain=chain))
    assert pairs(path) == contacts(before + after)


def test_a_modified_residue_stays_without_entities(save):
    atoms = [a._replace(kind="MSE") if a.number == 1 else a for a in HELIX]
    assert pairs(save(cif(atoms, AUTHORS).replace(" ATOM", " HETATM", 9))) == CONTACTS


@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_residue_has_the_confidence_of_its_alpha_carbon(save, scale):
    rated = [
        a._replace(b=scale * (60 if (a.number < 4) == (a.name == "CA") else 80)) for a in HELIX
    ]
    assert pairs(save(text(rated)), min_plddt=70) == contacts([a for a in HELIX if a.number >= 4])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (text(HELIX, chain="ABL"), {}, "line 1: the coordinates are not in .* columns"),
        (text([Atom("CA", "GLY", "A", n, 0, 0, 0) for n in range(9000)]), {}, "on top of each other"),
        (text(HELIX, chain=" ") + "TER\n" + text(helix("GAV", " ", shift=9, first=15)), {}, "TER before residue 15"),
        (text(HELIX)[:-40], {}, "line 126"),
        ("Protein\n    1\n    1MET      N    1   0.160  -0.073  -0.090\n   5.0   5.0   5.0\n", {}, "mmCIF or PDB"),
        ("EXPDTA    X-RAY DIFFRACTION\n" + text(HELIX), {"min_plddt": 70}, "no pLDDT"),
    ],
    ids=lambda value: "" if len(str(value)) > 50 else None,
)  # fmt: skip
def test_doubt_is_refused(save, content, options, message):
    with pytest.raises(InputError, match=message):
        structure_network(save(content), **options)
