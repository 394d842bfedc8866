import os
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import yaml
from proteins.made_sequences import protein, random_language_model

from nonet.dataset.dataset import Dataset
from nonet.dataset.parts import Parts
from nonet.errors import InputError
from nonet.proteins.language_model import LanguageModel
from nonet.proteins.language_model.model import WINDOW
from nonet.proteins.search.scoring import AMINO_ACIDS

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
NEDD8 = "MLIKVKTLTGKEIEIDIEPTDKVERIKERVEEKEGIPPQQQRLIYSGKQMNDEKTAADYKILGGSVLHLVLALRGG"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return random_language_model(tmp_path_factory.mktemp("my model"))


@pytest.fixture
def model(folder):
    return LanguageModel.find(folder)


def plain_vector(folder, windows):
    import torch
    from transformers import AutoTokenizer, EsmModel

    tokenizer, network = AutoTokenizer.from_pretrained(folder), EsmModel.from_pretrained(folder)
    with torch.inference_mode():
        outputs = (network(**tokenizer(window, return_tensors="pt")) for window in windows)
        states = np.vstack([output.last_hidden_state[0, 1:-1] for output in outputs])
    return np.hstack([states.mean(0), states.max(0), states.std(0)])


@pytest.mark.parametrize("batch", [0, 3 * WINDOW])
def test_vectors_pool_the_states_of_all_windows_whatever_the_batch(model, folder, batch):
    rng = np.random.default_rng(0)
    short, long = protein(rng, 30), protein(rng, WINDOW + 100)
    half = len(long) // 2
    model.encoder.batch_residues = batch
    vectors = model.embed([long, "", short.lower(), short + "*"])
    windows = [long[:half], long[half:]], [short], [short + "X"]
    expected = [plain_vector(folder, parts) for parts in windows]
    assert vectors[[0, 2, 3]] == pytest.approx(np.array(expected), abs=0.04)
    assert not vectors[1].any()


def test_the_cache_serves_other_studies_but_not_other_weights(model, folder, tmp_path):
    rng = np.random.default_rng(1)
    first, second = protein(rng, 40), protein(rng, 50)
    vectors = model.embed([first, second], tmp_path / "cache")
    gone = LanguageModel(str(tmp_path / "gone"), model.version)
    assert np.array_equal(
        gone.embed([second, first, second], tmp_path / "cache"), vectors[[1, 0, 1]]
    )
    with pytest.raises(InputError, match="missing or changed"):
        gone.embed([first + "A"], tmp_path / "cache")

    copy = shutil.copytree(folder, tmp_path / "copy")
    before = LanguageModel.find(copy)
    other = LanguageModel.find(random_language_model(copy, seed=1))
    assert before.version == model.version
    assert not np.allclose(other.embed([first], tmp_path / "cache"), vectors[0], atol=0.1)
    with pytest.raises(InputError, match="missing or changed"):
        before.embed([first])


def test_a_dataset_from_python_gets_the_vectors(model, folder):
    sequences = {"a": UBIQUITIN, "c": NEDD8}
    data = Dataset.from_networkx(nx.path_graph("cba"), sequences=sequences, language_model=folder)
    source = data.evidence["language_model"]
    assert source.columns.tolist() == [model.name, model.version]
    np.testing.assert_allclose(source.values, model.embed([UBIQUITIN, "", NEDD8]), atol=0.01)


def test_a_folder_without_weights_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"needs config\.json and a \.safetensors file"):
        LanguageModel.find(tmp_path)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("config.json", '{"model_type": "bert"}', "architecture is `bert`"),
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1", "header"),
        ("vocab.txt", None, ""),
    ],
)
def test_another_or_a_damaged_model_is_refused(folder, tmp_path, file, text, cause):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_text(text) if text else (copy / file).unlink()
    with pytest.raises(InputError, match=f"as an ESM-2 model .*{cause}"):
        LanguageModel.find(copy).embed([UBIQUITIN])


def test_the_callers_threads_are_left_as_they_were(model):
    import torch

    from nonet.device import torch_threads

    with torch_threads(3):
        model.embed([UBIQUITIN])
        assert torch.get_num_threads() == 3


def test_a_full_gpu_is_explained(model):
    import torch

    def fill(*_):
        raise torch.OutOfMemoryError

    model.encoder.model.base_model.register_forward_pre_hook(fill)
    with pytest.raises(InputError, match="too little free memory"):
        model.embed([UBIQUITIN])


def test_the_workflow_gives_evidence_that_new_sequences_can_join(model, folder, tmp_path):
    rng = np.random.default_rng(2)
    sequences = dict.fromkeys("ad", protein(rng, 60)) | {"c": protein(rng, 70)}
    (tmp_path / "edges.tsv").write_text("source\ttarget\na\tb\nb\tc\nc\td\n")
    (tmp_path / "labels.tsv").write_text("node\tlabel\na\tx\nb\ty\n")
    (tmp_path / "all.fasta").write_text("".join(f">{n}\n{s}\n" for n, s in sequences.items()))
    own = {"edges": "edges.tsv", "labels": "labels.tsv", "sequences": "all.fasta"}
    keys = {"language_model": str(folder), "language_model_jobs": 3}
    config = {"name": "mine", "studies": ["own"], "own": own} | keys
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
    model.embed([sequences["a"]], tmp_path / "resources")
    part = "results/mine/datasets/own/evidence/language_model.npz"
    snakefile = Path(__file__).parents[2] / "Snakefile"
    command = [sys.executable, "-m", "snakemake", "-s", snakefile, "--configfile", "study.yaml"]
    done = subprocess.run([*command, "-c1", part], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    source = Parts({"evidence/language_model": tmp_path / part})["evidence/language_model"]
    assert (source.kind, source.group) == ("vectors", "sequence")
    again = LanguageModel(*source.columns).embed(sequences.get(node, "") for node in "abcd")
    assert np.array_equal(source.values, again)
    assert len(list(tmp_path.glob("resources/language_model/*/*.npz"))) == 2


@pytest.mark.skipif(not os.environ.get("NONET_TEST_HUB"), reason="NONET_TEST_HUB is not set")
def test_real_weights_know_ubiquitin():
    try:
        model = LanguageModel.find("facebook/esm2_t6_8M_UR50D")
    except InputError as error:
        pytest.skip(str(error))
    rng = np.random.default_rng(3)
    # Shuffled copies have the same composition, so only a trained model tells them from NEDD8.
    shuffled = ["".join(rng.permutation(list(UBIQUITIN))) for _ in range(10)]
    vectors = model.embed([UBIQUITIN, NEDD8, *shuffled]).astype(float)
    distances = np.linalg.norm(vectors[1:] - vectors[0], axis=1)
    assert distances[0] < 0.7 * distances[1:].min()
    expected = model.encoder.expected(UBIQUITIN).argmax(1)
    assert (
        np.mean([AMINO_ACIDS[i] == own for i, own in zip(expected, UBIQUITIN, strict=True)]) > 0.8
    )
