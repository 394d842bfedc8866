import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from nonet.cli.main import main
from nonet.errors import InputError
from nonet.graph.edges import edges_of
from nonet.proteins.chains import Chains
from nonet.proteins.contacts import structure_networks
from nonet.proteins.psn import structure_network
from nonet.proteins.structure_files import StructureFile
from nonet.proteins.structure_level import join_levels


def atom(residue, number, x, *, chain="A", name="CA", code=" ", alt=" ", b=90, record="ATOM"):
    return (
        f"{record:<6}    1  {name:<3}{alt}{residue:>3} {chain}{number:>4}{code}   "
        f"{x:8.3f}{0:8.3f}{0:8.3f}  1.00{b:6.2f}           {name[0]}\n"
    )


AWKWARD = "".join(
    [
        "MODEL        1\n",
        atom("DA", 1, 1, chain="D", name="C1'"),
        atom("GLY", -1, 0, b=30),
        atom("MSE", 5, 3.8, record="HETATM"),
        atom("ALA", 5, 9.8, code="A"),  # Exactly 6 Å from the residue before.
        atom("ALA", 5, 1, code="A", name="HA"),
        atom("SER", 9, 15.801, alt="A"),
        atom("SER", 9, 12, alt="B"),
        "TER\n",
        atom("GLU", 101, 2, record="HETATM"),  # A ligand.
        atom("HOH", 102, 3, name="O", record="HETATM"),
        atom("LYS", 1, 0, chain="b"),
        atom("ARG", 2, 4, chain="b"),
        "ENDMDL\nMODEL        2\n",
        atom("GLY", -1, 10),
        "ENDMDL\n",
    ]
)


@pytest.fixture
def awkward(tmp_path):
    path = tmp_path / "awkward.pdb"
    path.write_text(AWKWARD)
    return path


def random_chains(rng, sizes):
    atoms = rng.integers(1, 6, sum(sizes))
    centres = np.cumsum(rng.integers(-3000, 3000, (len(atoms), 3)), axis=0)
    xyz = np.repeat(centres, atoms, axis=0) + rng.integers(-2000, 2000, (atoms.sum(), 3))
    position = np.arange(len(atoms))
    nodes, letters = np.arange(len(sizes)), position.astype(np.uint8)
    return Chains(nodes, np.array(sizes, int), atoms, letters, position, xyz.astype(np.int32))


@given(st.lists(st.integers(0, 40), max_size=4), st.sampled_from([2, 6, 30]), st.integers(0, 99))
def test_contacts_equal_all_pairs_of_atoms(sizes, cutoff, seed):
    chains = random_chains(np.random.default_rng(seed), sizes)
    level = structure_networks(chains, cutoff=cutoff)
    residue = np.repeat(np.arange(level.nodes), chains.atoms)
    close = residue[np.argwhere(cdist(chains.xyz, chains.xyz) <= 1000 * cutoff)]
    expected = {(a, b) for a, b in close if a != b and level.parent[a] == level.parent[b]}
    assert set(zip(*level.adjacency.nonzero(), strict=True)) == expected


def test_worked_structure(awkward):
    residues, adjacency = structure_network(awkward)
    assert residues.tolist() == ["A:GLY:-1", "A:MSE:5", "A:ALA:5A", "A:SER:9"]
    assert edges_of(adjacency).tolist() == [[0, 1], [1, 2]]
    atoms = StructureFile(awkward).chain("A").atoms
    assert atoms.amino_acid.tobytes() == b"GMAS"
    assert atoms.position.tolist() == [0, 1, 2, 6]


def test_real_entries(real_data):
    folder = real_data / "structures"
    for row in pd.read_csv(folder / "expected.tsv", sep="\t").itertuples():
        residues, adjacency = structure_network(folder / row.file, row.chain)
        assert (len(set(residues)), adjacency.nnz // 2) == (row.residues, row.contacts), row.file
    with pytest.raises(InputError, match="has no protein"):
        structure_network(folder / "1bna.cif.gz")


def test_command(awkward, tmp_path):
    packed, output = tmp_path / "no suffix", tmp_path / "out.tsv"
    packed.write_bytes(gzip.compress(AWKWARD.replace("\n", "\r\n").encode("utf-8-sig")))
    result = CliRunner().invoke(main, ["psn", str(packed), "--chain", "b", "-o", str(output)])
    assert result.exit_code == 0
    assert output.read_text() == "source\ttarget\nb:LYS:1\tb:ARG:2\n"


def test_the_command_never_overwrites_the_structure(tmp_path):
    path = tmp_path / "model.pdb"
    path.write_text(AWKWARD)
    assert CliRunner().invoke(main, ["psn", str(path), "-o", str(path)]).exit_code == 2
    assert path.read_text() == AWKWARD


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (AWKWARD.encode(), ["--chain", "B"], "no chain B, only D, A, b"),
        (AWKWARD.encode(), ["--chain", "D"], "chain D has no protein"),
        (AWKWARD.encode(), ["--cutoff", "nan"], "cut-off must be"),
        (AWKWARD.encode(), ["--min-plddt", "95"], "pLDDT of 95"),
        (AWKWARD.replace("   3.800", "     nan").encode(), [], "coordinate"),
        (gzip.compress(AWKWARD.encode())[:-9], [], "truncated"),
        (b"data_x\nloop_\n_atom_site.id\n_atom_site.Cartn_x\n1 2\n3", [], "line 2"),
        (b"<html><body>Not found</body></html>", [], "mmCIF"),
        (b"", [], "mmCIF"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, content, options, message):
    path, output = tmp_path / "in.cif", tmp_path / "out.tsv"
    path.write_bytes(content)
    result = CliRunner().invoke(main, ["psn", str(path), "-o", str(output), *options])
    assert result.exit_code == 2
    assert message in result.output
    assert not output.exists()


def test_batches_join_into_one_level_in_any_order(awkward):
    def batch(*rows):
        found = [
            replace(StructureFile(awkward).chain(chain, min_plddt=least).atoms, node=np.array([n]))
            for n, chain, least in rows
        ]
        return structure_networks(Chains.join(found))

    level = join_levels([batch((2, "A", 70)), batch((0, "A", 0), (4, "b", 0))])
    assert level.parent.tolist() == [0, 0, 0, 0, 2, 2, 2, 4, 4]
    assert level.attributes["amino_acid"].tobytes() == b"GMASMASKR"
    assert edges_of(level.adjacency).tolist() == [[0, 1], [1, 2], [4, 5], [7, 8]]
