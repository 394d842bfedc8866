import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nonet.example.names import entry
from nonet.example.organism import FUNCTIONS, simulate_organism
from nonet.example.provider_files import write_provider_files
from nonet.graph.edges import adjacency_from_edges
from nonet.graphlets import count_orbits
from nonet.proteins.psn import structure_network

SOURCES = [
    "biogrid",
    "uniprot",
    "pdb_sequences",
    "pdb_resolution",
    "structures",
    "annotations",
    "earlier_annotations",
    "ontology",
    "publications",
    "string",
    "string_proteins",
]


def write(folder, seed):
    write_provider_files({source: folder / source for source in SOURCES}, seed)
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("simulated")


@pytest.fixture(scope="module")
def files(folder):
    return write(folder, 0)


def test_the_seed_decides_every_byte(files, tmp_path):
    assert write(tmp_path, 0) == files
    assert simulate_organism(1).sequences != simulate_organism(0).sequences


def test_each_level_reveals_its_own_functions_alone(files, folder):
    organism = simulate_organism(0)
    proteins = len(organism.sequences)
    network = count_orbits(adjacency_from_edges(organism.edges, proteins))
    negatives = np.setdiff1d(range(proteins), np.concatenate([*organism.members, organism.spare]))

    def fold(protein):
        _, adjacency = structure_network(folder / "structures" / f"{entry(protein)}.cif")
        return count_orbits(adjacency).mean(axis=0)

    for function, members in zip(FUNCTIONS, organism.members, strict=True):
        both = np.concatenate([members, negatives])
        assert mannwhitneyu(network[members, 0], network[negatives, 0]).pvalue > 0.01
        views = [(function.fold, list(map(fold, both))), (function.wiring, network[both])]
        for planted, counts in views:
            model = make_pipeline(StandardScaler(), LogisticRegression())
            area = cross_val_score(
                model, np.log1p(counts), np.isin(both, members), scoring="roc_auc"
            )
            halved = function.fold and function.wiring
            low, high = (0.3, 0.68) if not planted else (0.65, 0.9) if halved else (0.95, 1)
            assert low <= area.mean() <= high, function.title
