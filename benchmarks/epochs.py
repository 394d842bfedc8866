"""Time one training epoch beside torch-geometric's layers: same data, same weights, one thread.

Targets: GCN-2 250 times as fast as GCNConv on the whole NoN, which needs about 12 GB for the human
data; DiffPool 10 times as fast as the dense, padded form. An epoch is a forward pass, a backward
pass and an Adam step. What either side prepares once is not counted.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import torch
from costs import timed

from nonet.approaches.in_memory import InMemory
from nonet.approaches.neural.concatenated import diffpool_encoder
from nonet.approaches.neural.devices import steady_cpu
from nonet.approaches.neural.gcn import NonGcn
from nonet.approaches.neural.model import Model
from nonet.approaches.neural.stack import Stack, Targets
from nonet.benchmarking import settings_for
from nonet.dataset.dataset import Dataset
from nonet.evaluation.paper import paper

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from approaches.neural.plain import PlainDiffPool, PlainGcn, classify

CPU = torch.device("cpu")


def median_seconds(work, repeats):
    return np.median([timed(work)[1].cpu_s for _ in range(repeats)])


def compare(title, model, point, nodes, labels, plain, repeats):
    """`plain(weights)` returns the codes of `nodes`, and an addition to the loss."""
    stack = Stack(model, [point | {"learning_rate": 0.01}], np.zeros(1, np.float32), seed=0)
    batch, targets = model.prepare(nodes), Targets.of(labels, False, CPU)
    weights = {name: weight[0].requires_grad_() for name, weight in stack.copy_of(0).items()}
    optimiser = torch.optim.Adam(weights.values(), lr=0.01)
    with torch.no_grad():
        expected = classify(weights, plain(weights)[0])
    torch.testing.assert_close(
        model.logits(stack.weights, batch)[0][0], expected, atol=1e-4, rtol=0
    )

    def plain_epoch():
        codes, penalty = plain(weights)
        optimiser.zero_grad()
        (targets.loss(classify(weights, codes)[None]) + penalty).backward()
        optimiser.step()

    theirs = median_seconds(plain_epoch, repeats)
    ours = median_seconds(lambda: stack.step(batch, targets), 21)
    print(f"{title}: plain {theirs:.3f} s, nonet {ours:.4f} s, {theirs / ours:.0f} times as fast")


def gcn_epoch(data, problems, hidden):
    # A task of the median size: the plain form costs the same for all.
    train = sorted(problems, key=lambda problem: len(problem.train.nodes))[len(problems) // 2].train
    inputs = data.inputs(["non", "network", "gcn_inputs", "l1_gdv", "l2_gdv"])
    plain = PlainGcn(inputs["non"], inputs["l1_gdv"]["counts"], inputs["l2_gdv"]["counts"], 2)
    compare(
        f"GCN-2, {len(train.nodes)} labelled nodes, hidden {hidden}",
        Model([NonGcn(inputs, 2, False, CPU)], CPU),
        {"hidden": hidden},
        *(train.nodes, train.labels),
        lambda weights: (plain(weights)[train.nodes], 0),
        repeats=1,
    )


def diffpool_epoch(data, seed):
    inputs, settings = data.inputs(["non", "diffpool_inputs", "l1_gdv"]), data.config["diffpool"]
    sizes = np.diff(inputs["non"].inner_offsets)
    nodes = np.random.default_rng(seed).choice(np.flatnonzero(sizes), 30, replace=False)
    plain = PlainDiffPool(inputs["non"], inputs["l1_gdv"]["counts"], nodes)

    def encode(weights):
        codes, link, entropy = plain(weights, settings["clusters"])
        return codes, link + entropy

    compare(
        f"DiffPool, 30 networks of {sizes[nodes].min()} to {sizes[nodes].max()} nodes, hidden 64",
        Model([diffpool_encoder(inputs, settings, CPU)], CPU, hidden_layer=True),
        {"hidden": 64, "output": 64},
        *(nodes, np.arange(30)[:, None] % 2),
        encode,
        repeats=3,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", help="a study's folder, such as results/human")
    parser.add_argument("--only", choices=["gcn", "diffpool"])
    parser.add_argument("--hidden", type=int, default=128, help="the width of GCN-2")
    arguments = parser.parse_args()
    dataset = Dataset.load(arguments.dataset)
    data = InMemory.of(dataset, settings_for(dataset, {}))
    with steady_cpu():
        if arguments.only != "gcn":
            for seed in range(3):
                diffpool_epoch(data, seed)
        if arguments.only != "diffpool":
            problems, _ = paper(dataset, data.config)
            gcn_epoch(data, problems, arguments.hidden)


if __name__ == "__main__":
    main()
