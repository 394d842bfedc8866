"""What the approaches learn, and what their scores must not depend on."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from approaches.neural.cases import DEEP, awkward_non, in_memory, non_of, problems_of

from nonet.approaches.catalog import APPROACHES
from nonet.approaches.neural import devices
from nonet.errors import InputError
from nonet.evaluation.measures import accuracy, average_precision
from nonet.evaluation.problem import Labelled
from nonet.graph.tasks import UNKNOWN, Tasks

NODES = 240
COMMUNITY = np.arange(NODES) // (NODES // 2)
SHAPE = np.arange(NODES) % 2
QUICK = {
    "sign": {"learning_rate": [0.03], "width": 8},
    "diffpool": {"learning_rate": [0.02], "hidden": [12], "output": [8], "clusters": [4, 2]},
    "gcn": {"learning_rate": [0.03], "hidden": [24]},
    "early_stopping": {"epochs": 40},
}
BRIEF = {"epochs": 4, "patience": 4}


@pytest.fixture(scope="module")
def planted():
    """The top network shows a node's COMMUNITY (a dense and a sparse one), its own its SHAPE."""
    top = nx.stochastic_block_model([NODES // 2] * 2, [[0.05, 0.001], [0.001, 0.015]], seed=0)
    inner = [
        nx.gnm_random_graph(12, 24, seed) if shape else nx.watts_strogatz_graph(12, 4, 0.05, seed)
        for seed, shape in enumerate(SHAPE.tolist())
    ]
    return in_memory(non_of(top, inner), **QUICK)


def binary(*columns):
    return Tasks(np.arange(len(columns)).astype(str), np.column_stack(columns).astype(np.int8))


def scores_of(data, approach, problems, **changes):
    return [outcome.scores for outcome in data.fit_score(approach, problems, **changes)]


@pytest.mark.parametrize("approach", DEEP)
def test_finds_the_labels_of_its_levels_and_no_others(planted, approach):
    tasks = binary(SHAPE, COMMUNITY, np.random.default_rng(0).permutation(SHAPE))
    problems = problems_of(tasks)
    outcomes = zip(problems, scores_of(planted, approach, problems), strict=True)
    for level, (problem, scores) in enumerate(outcomes, 1):
        truth = tasks.labels[problem.test, level - 1]
        found = average_precision(truth, scores[:, 0])
        # A GCN averages an inner network's summary with those of its neighbours.
        least = 0.72 if approach.startswith("gcn") and level == 1 else 0.9
        assert found > least if level in APPROACHES[approach].levels else found < 0.68, level


def test_only_both_levels_tell_four_exclusive_classes_apart(planted):
    tasks = Tasks.from_classes(2 * COMMUNITY + SHAPE, np.array(list("abcd")))
    [problem] = problems_of(tasks)
    found = {
        approach: accuracy(tasks.labels[problem.test], *scores_of(planted, approach, [problem]))
        for approach in ("l2_sign", "l1_diffpool", "l1_diffpool+l2_sign")
    }
    assert found["l1_diffpool+l2_sign"] > 0.85
    assert 0.35 < found["l2_sign"] < 0.65 and 0.35 < found["l1_diffpool"] < 0.65


def test_many_columns_with_unknown_labels_in_mini_batches(planted):
    tasks = binary(SHAPE, COMMUNITY, np.zeros(NODES))
    [problem] = problems_of(binary(SHAPE))

    def partly_known(nodes):
        hidden = np.random.default_rng(0).random((len(nodes), 3)) < 0.3
        return Labelled(nodes, np.where(hidden, UNKNOWN, tasks.labels[nodes]))

    train, validation = partly_known(problem.train.nodes), partly_known(problem.validation.nodes)
    problem = replace(problem, tasks=tasks.names, train=train, validation=validation)
    small = planted.config["diffpool"] | {"batch_size": 50}
    [scores] = scores_of(planted, "combined_gcm", [problem], diffpool=small)
    assert average_precision(tasks.labels[problem.test], scores)[:2].min() > 0.9
    assert scores[:, 2].max() < 0


@pytest.mark.parametrize("approach", ["l2_sign", "combined_gcm", "gcn2", "gcn3"])
def test_scores_depend_on_neither_chunks_nor_threads_nor_stacks(monkeypatch, approach):
    data = in_memory(awkward_non(), gcn={"dropout": [0, 0.3], "hidden": [8]}, early_stopping=BRIEF)
    problems = problems_of(binary(np.arange(40) % 3 == 0), splits=2)
    [_, expected] = scores_of(data, approach, problems)
    assert np.ptp(expected) > 0
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    [alone] = scores_of(data, approach, problems[1:])
    torch.set_num_threads(threads)
    np.testing.assert_allclose(alone, expected, atol=1e-5 * torch.cuda.is_available())

    monkeypatch.setattr(devices, "stack_bytes", lambda device: 1)
    monkeypatch.setattr(devices, "chunk_rows", lambda device: 64)
    fewer = replace(problems[1], test=problems[1].test[:3])
    np.testing.assert_allclose(*scores_of(data, approach, [fewer]), expected[:3], atol=1e-3)


@pytest.mark.parametrize("approach", ["combined_gcm", "gcn3"])
def test_a_non_without_any_inner_network_or_edge(approach):
    data = in_memory(non_of(nx.empty_graph(12), [nx.Graph()] * 12), early_stopping=BRIEF)
    [scores] = scores_of(data, approach, problems_of(binary(np.arange(12) % 2)))
    assert np.isfinite(scores).all() and np.ptp(scores) < 1e-6


def test_a_diverging_grid_point_is_reported_and_changes_no_score(planted, caplog):
    problems, settings = problems_of(binary(SHAPE)), planted.config["gcn"]
    [expected] = scores_of(planted, "gcn2", problems)
    [outcome] = planted.fit_score("gcn2", problems, gcn=settings | {"learning_rate": [1e30, 0.03]})
    assert outcome.details["failed"] == [{"hidden": 24, "learning_rate": 1e30, "dropout": 0}]
    assert json.loads(json.dumps(outcome.details))["chosen"]["learning_rate"] == 0.03
    assert "1e+30" in caplog.text and "not finite" in caplog.text
    np.testing.assert_allclose(outcome.scores, expected, atol=1e-3)
    with pytest.raises(InputError, match="no grid point had a finite loss"):
        scores_of(planted, "gcn2", problems, gcn=settings | {"learning_rate": [1e30]})


def test_stops_early_and_scores_with_the_best_epoch(planted):
    problems = problems_of(binary(np.random.default_rng(0).permutation(SHAPE)))
    [long] = planted.fit_score("gcn2", problems, early_stopping={"epochs": 500, "patience": 5})
    best = long.details["best_epoch"]
    assert best + 5 <= long.details["epochs"] < 100
    [cut] = scores_of(planted, "gcn2", problems, early_stopping={"epochs": best, "patience": 5})
    np.testing.assert_allclose(cut, long.scores, atol=1e-5)


def test_refuses_weights_that_cannot_fit(planted):
    huge = planted.config["gcn"] | {"hidden": [100_000], "inner_weights": "per_network"}
    with pytest.raises(InputError, match=r"needs about .* GB.*inner_weights: shared"):
        scores_of(planted, "gcn3", problems_of(binary(SHAPE)), gcn=huge)


def test_a_full_gpu_is_one_message(planted, monkeypatch):
    def full(device):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(devices, "stack_bytes", full)
    with pytest.raises(InputError, match="CUDA_VISIBLE_DEVICES"):
        scores_of(planted, "gcn2", problems_of(binary(SHAPE)))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("approach", DEEP[1:])
def test_cuda_scores_as_the_cpu_does(planted, approach):
    problems = problems_of(binary(SHAPE))
    changes = {"early_stopping": {"epochs": 10, "patience": 10}}
    if approach.startswith("gcn"):
        changes["gcn"] = planted.config["gcn"] | {"dropout": [0.1, 0.3]}
    [on_cpu] = planted.fit_score(approach, problems, device="cpu", **changes)
    [on_gpu] = planted.fit_score(approach, problems, **changes)
    assert on_gpu.details["device"] == "cuda"
    np.testing.assert_allclose(on_gpu.scores, on_cpu.scores, atol=1e-2)
