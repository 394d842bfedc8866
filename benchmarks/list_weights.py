"""Fit the weights with which gene lists use a network, and write them into the package.

The examples are the sets that are kept for design, on networks of many sizes and densities. No
input names a node or a set, so the weights carry over to other networks.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from list_data import (
    YEAST_NETWORKS,
    go_sets,
    is_for_design,
    network,
    pathways,
    phenotypes,
    placed,
    published_folds,
    thinned,
    yeast_terms,
)
from scipy import sparse

import nonet
from nonet.io.arrays import save_arrays
from nonet.prediction.lists import network as network_module
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.network import WEIGHTS_FILE, NetworkExpert, network_arrays

HIDDEN, EPOCHS, BATCH = (64, 32), 24, 32
MOST_HIDDEN = 12
# Others are sampled by a rough score: so many from each stretch of its ranking.
STRETCHES, SAMPLED = (60, 300, 1500), (60, 40, 28, 20)


def tasks(data, study, rng):
    """Yield a network's weights, its sets of nodes, and how many of them to take."""
    for species in ("human", "yeast"):
        names, weights = network(data / f"benchmarks/mutual-interactors/network_{species}.txt.xz")
        folds = [published_folds(data, f"{species}_{of}", names) for of in ("function", "process")]
        sets = {name: nodes for name, (nodes, _) in (folds[0] | folds[1]).items()}
        yield weights, sets, 600
        yield thinned(weights, 0.3, rng), sets, 100
        yield thinned(weights, 0.08, rng), sets, 100
    symbols = study.nodes["symbol"].to_numpy(str)
    human = go_sets(study.known.trusted, study.hierarchy, symbols) | pathways(data)
    yield study.network.top.weighted, placed(human, symbols), 200
    yield study.network.top.weighted, placed(phenotypes(data), symbols, 10, 2000), 120
    names, weights = network(data / "alignment/cross-species/human.el.xz")
    yield weights, placed(human, names), 200
    yeast = yeast_terms(data, study.hierarchy)
    for name in YEAST_NETWORKS:
        names, weights = network(data / f"benchmarks/bionic-yeast/{name}.txt.xz")
        yield weights, placed(yeast, names, 5, 300), 70
    for size in (40, 80, 150, 300, 600) * 4:
        yield *planted(size, rng), 4


def planted(size, rng):
    """Return a simulated network of modules, and sets that mostly follow them."""
    module = rng.integers(rng.integers(2, 4 + size // 30), size=size)
    odds = np.where(module[:, None] == module, rng.uniform(3, 30), 1)
    activity = rng.lognormal(0, rng.uniform(0, 0.8), size)
    odds = odds * np.outer(activity, activity)
    upper = np.triu(rng.random((size, size)) < odds / odds.mean() * rng.uniform(4, 20) / size, 1)
    sets = {
        f"module {number}": np.flatnonzero(rng.random(size) < np.where(inside, 0.8, 0.02))
        for number, inside in enumerate(module == rng.choice(module, (24, 1)))
    }
    sets = {name: nodes for name, nodes in sets.items() if len(nodes) >= 5}
    return sparse.csr_array(upper + upper.T, dtype=np.float32), sets


def examples(weights, sets, count, rng):
    """Yield the inputs of a list's hidden members and of sampled others, with their counts."""
    sets = [nodes for name, nodes in sets.items() if is_for_design(name)]
    if not (sets := [sets[at] for at in rng.permutation(len(sets))[:count]]):
        return
    expert = NetworkExpert(weights, network_arrays(weights), np.concatenate(sets))
    for members in sets:
        folds = min(len(members), 8)
        seeds = Seeds(members, rng.permutation(len(members)) % folds, folds)
        votes, mix = expert.votes(seeds), 1 - np.eye(folds, dtype=np.float32)
        inputs, context = votes.inputs(mix, slice(None)), votes.context(mix)
        others = np.delete(expert.row, members)
        rough = inputs[[0, 1, 13, -2]].sum(0) - 0.3 * expert.facts[0]
        for fold in range(folds):
            rows, counts = np.zeros(sum(SAMPLED) + MOST_HIDDEN, int), []
            ranked = np.split(others[np.argsort(-rough[fold, others])], STRETCHES)
            hidden = expert.row[members[seeds.folds == fold]]
            for nodes, size in zip([*ranked, hidden], [*SAMPLED, MOST_HIDDEN], strict=True):
                taken = rng.choice(nodes, min(size, len(nodes)), replace=False)
                rows[len(counts) : len(counts) + len(taken)] = taken
                counts += [len(nodes) / max(len(taken), 1)] * len(taken) + [0] * (size - len(taken))
            values = np.vstack([inputs[:, fold, rows], expert.facts[:, rows]])
            yield values.T, context[:, fold], np.array(counts, np.float32)


def fit(values, context, counts, kernels):
    """Minimise the hidden members' log loss against others, and their chance to miss the top."""
    torch.manual_seed(0)
    centres = values.mean((0, 1)), context.mean(0)
    scales = values.std((0, 1)), context.std(0)
    lowest, highest = np.quantile(context, [0.001, 0.999], axis=0).astype(np.float32)
    values = torch.tensor((values - centres[0]) / scales[0])
    context = torch.tensor((context - centres[1]) / scales[1])
    others, hidden = torch.tensor(counts).split([sum(SAMPLED), MOST_HIDDEN], 1)
    hidden = hidden / hidden.sum(1, keepdim=True).sqrt()
    first = torch.nn.Linear(values.shape[2], HIDDEN[0], bias=False)
    of_lists, second = torch.nn.Linear(context.shape[1], HIDDEN[0]), torch.nn.Linear(*HIDDEN)
    last = torch.nn.Linear(HIDDEN[1], 1, bias=False)
    layers = torch.nn.ModuleList([first, of_lists, second, last])
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * (len(values) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(values)).split(BATCH):
            sums = first(values[batch]) + of_lists(context[batch])[:, None]
            scores = last(second(sums.relu()).relu())[..., 0]
            rivals, own = scores.split([sum(SAMPLED), MOST_HIDDEN], 1)
            total = (rivals + others[batch].log()).logsumexp(1, keepdim=True)
            ahead = ((rivals[:, None] - own[..., None]) * 3).sigmoid() @ others[batch][..., None]
            missed = 1 - 25 / (25 + ahead[..., 0])
            loss = ((torch.nn.functional.softplus(total - own) + 8 * missed) * hidden[batch]).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    plain = {name: value.numpy() for name, value in layers.state_dict().items()}
    of_values, of_context = plain["0.weight"] / scales[0], plain["1.weight"] / scales[1]
    return {
        "kernels": of_values[:, :kernels],
        "traits": of_values[:, kernels:],
        "context": of_context,
        "first_bias": (plain["1.bias"] - of_values @ centres[0] - of_context @ centres[1])[:, None],
        "second": plain["2.weight"],
        "second_bias": plain["2.bias"][:, None],
        "last": plain["3.weight"][0],
        "lowest": lowest[:, None],
        "highest": highest[:, None],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("results", type=Path, help="a human study's folder")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    study = nonet.Dataset.load(arguments.results)
    rows = [row for task in tasks(arguments.data, study, rng) for row in examples(*task, rng)]
    values, context, counts = map(np.array, zip(*rows, strict=True))
    weights = fit(values, context, counts, values.shape[2] - 8)
    save_arrays(weights, Path(network_module.__file__).with_name(WEIGHTS_FILE))
    print(f"Fitted {sum(map(np.size, weights.values())):,} numbers to {len(rows):,} lists.")


if __name__ == "__main__":
    main()
