"""Fit the weights with which gene lists use a network, and write them into the package.

The examples are the sets that are kept for design, on networks of many sizes and densities. No
input names a node or a set, so the weights carry over to other networks.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from list_data import (
    go_sets,
    is_for_design,
    network,
    pathways,
    phenotypes,
    placed,
    published_folds,
    thinned,
    yeast_networks,
    yeast_terms,
)
from scipy import sparse
from torch import nn

import nonet
from nonet.io.arrays import save_arrays
from nonet.prediction.lists import network as network_module
from nonet.prediction.lists.folds import Seeds
from nonet.prediction.lists.geometry import network_arrays
from nonet.prediction.lists.network import (
    LEARNT_FLOOR,
    LEARNT_VOTES,
    MOST_LOG_VOTE,
    WEIGHTS_FILE,
    NetworkExpert,
)

EPOCHS, BATCH = 26, 24
MOST_HIDDEN = 12
# Others are sampled by a rough score: so many from each stretch of its ranking.
STRETCHES, SAMPLED = (60, 300, 1500), (60, 40, 28, 20)
ROWS = sum(SAMPLED) + MOST_HIDDEN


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
    yield study.network.top.weighted, placed(human, symbols), 150
    yield study.network.top.weighted, placed(phenotypes(data), symbols, 10, 1000), 80
    names, weights = network(data / "alignment/cross-species/human.el.xz")
    yield weights, placed(human, names), 200
    yeast = yeast_terms(data, study.hierarchy)
    for names, weights in yeast_networks(data).values():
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


class Unfitted(NetworkExpert):
    """Keeps each tie's inputs, and needs no weights."""

    def __init__(self, *arguments):
        self.inputs = []
        super().__init__(*arguments)

    def learnt_votes(self, inputs):
        self.inputs.append(inputs.T.astype(np.float16))
        return np.zeros((inputs.shape[1], LEARNT_VOTES), np.float32)


def examples(weights, sets, count, rng):
    """Yield, for each list, the inputs of its hidden members and of sampled others; the list's
    context; how many nodes each row stands for; and the inputs and rows of their ties."""
    sets = [nodes for name, nodes in sets.items() if is_for_design(name)]
    if not (sets := [sets[at] for at in rng.permutation(len(sets))[:count]]):
        return
    expert = Unfitted(weights, network_arrays(weights), np.concatenate(sets))
    row, facts, tie_inputs = expert.geometry.row, expert.geometry.facts, np.vstack(expert.inputs)
    for members in sets:
        folds = min(len(members), 8)
        seeds = Seeds(members, rng.permutation(len(members)) % folds, folds)
        (votes,), mix = expert.votes([seeds]), 1 - np.eye(folds, dtype=np.float32)
        inputs, context = votes.inputs(mix, slice(None))[LEARNT_VOTES:], votes.context(mix)
        others, (ties, origin) = np.delete(row, members), expert.ties_of(members)
        numbers = sparse.csc_array(
            (ties + 1, (origin, expert.rows[ties])), (len(members), len(facts))
        )
        rough = inputs[[0, 1, 8, -2]].sum(0) - 0.3 * facts[:, 0]
        for fold in range(folds if len(members) < 120 else 3):
            rows, counts = np.full(ROWS, len(facts) - 1), []
            ranked = np.split(others[np.argsort(-rough[fold, others])], STRETCHES)
            hidden = row[members[seeds.folds == fold]]
            for nodes, size in zip([*ranked, hidden], [*SAMPLED, MOST_HIDDEN], strict=True):
                taken = rng.choice(nodes, min(size, len(nodes)), replace=False)
                rows[len(counts) : len(counts) + len(taken)] = taken
                counts += [len(nodes) / max(len(taken), 1)] * len(taken) + [0] * (size - len(taken))
            tied = numbers[:, rows].tocoo()
            given = seeds.folds[tied.row] != fold
            values = np.hstack([inputs[:, fold, rows].T, facts[rows]])
            own = tie_inputs[tied.data[given] - 1], tied.col[given].astype(np.int64)
            yield values, context[fold], np.array(counts, np.float32), *own


class Standardised(nn.Linear):
    """A layer that learns on standardised inputs, and can be written for plain ones."""

    def __init__(self, sample, width):
        super().__init__(sample.shape[1], width)
        self.centre, self.scale = sample.mean(0), sample.std(0) + 1e-3

    def plain(self):
        weight = self.weight.T / self.scale[:, None]
        return weight, self.bias - self.centre @ weight

    def forward(self, values):
        weight, bias = self.plain()
        return nn.functional.linear(values, weight.T, bias)


def fit(lists):
    """Minimise the hidden members' log loss against others, and their chance to miss the top."""
    torch.manual_seed(0)
    values, context, counts = (
        torch.tensor(np.array([one[at] for one in lists])) for at in range(3)
    )
    ties, tied_rows = ([torch.from_numpy(one[at]) for one in lists] for at in (3, 4))
    others, hidden = counts.split([sum(SAMPLED), MOST_HIDDEN], 1)
    hidden = hidden / hidden.sum(1, keepdim=True) ** 0.75
    sample = values[::10].flatten(0, 1)
    layers = nn.ModuleDict(
        {
            "tie": Standardised(torch.cat(ties[::20]).float(), 32),
            "vote": nn.Linear(32, LEARNT_VOTES),
            "node": Standardised(
                torch.cat([torch.randn(len(sample), LEARNT_VOTES) + 1, sample], 1), 64
            ),
            "context": Standardised(context, 64),
            "middle": nn.Linear(64, 32),
            "last": nn.Linear(32, 1),
        }
    )
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.07, fused=True)
    steps = EPOCHS * (len(values) // BATCH + 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.01, total_steps=steps, pct_start=0.15
    )
    for epoch in range(EPOCHS):
        total = 0
        for batch in torch.randperm(len(values)).split(BATCH):
            some = batch.tolist()
            votes = layers["vote"](
                layers["tie"](torch.cat([ties[at] for at in some]).float()).relu_()
            )
            rows = torch.cat([tied_rows[at] + ROWS * place for place, at in enumerate(some)])
            sums = torch.full((len(some) * ROWS, LEARNT_VOTES), LEARNT_FLOOR)
            sums = sums.index_add(0, rows, votes.clamp(max=MOST_LOG_VOTE).exp())
            inputs = torch.cat([sums.log().view(len(some), ROWS, -1), values[batch]], 2)
            first = layers["node"](inputs) + layers["context"](context[batch])[:, None]
            scores = layers["last"](layers["middle"](first.relu_()).relu())[..., 0]
            rivals, own = scores.split([sum(SAMPLED), MOST_HIDDEN], 1)
            odds = (rivals + others[batch].log()).logsumexp(1, keepdim=True) - own
            ahead = ((rivals[:, None] - own[..., None]) * 3).sigmoid() @ others[batch][..., None]
            missed = ahead[..., 0] / (25 + ahead[..., 0])
            loss = ((nn.functional.softplus(odds) + 12 * missed) * hidden[batch]).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / hidden.sum():.4f}", flush=True)
    fitted = dict(
        zip(("lowest", "highest"), context.quantile(torch.tensor([0.001, 0.999]), 0), strict=True)
    )
    for name, layer in layers.items():
        plain = layer.plain() if isinstance(layer, Standardised) else (layer.weight.T, layer.bias)
        fitted[name], fitted[f"{name}_bias"] = plain
    fitted["context_bias"] = fitted["context_bias"] + fitted.pop("node_bias")
    return {
        name: value.detach().contiguous().numpy()
        for name, value in fitted.items()
        if name != "last_bias"
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("results", type=Path, help="a human study's folder")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    study = nonet.Dataset.load(arguments.results)
    lists = [
        one
        for net, sets, count in tasks(arguments.data, study, rng)
        for one in examples(net, sets, count, rng)
    ]
    weights = fit(lists)
    save_arrays(weights, Path(network_module.__file__).with_name(WEIGHTS_FILE))
    print(f"Fitted {sum(map(np.size, weights.values())):,} numbers to {len(lists):,} lists.")


if __name__ == "__main__":
    main()
