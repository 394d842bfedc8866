"""A generated network of networks as files for other programs."""

from pathlib import Path

import numpy as np
import pandas as pd

from nonet.graph.edges import edges_of
from nonet.io.tables import write_table
from nonet.synthetic.generator import Generated


def save_folder(generated: Generated, folder: Path, *, inner_tables: bool) -> None:
    """Write `non.npz` and `tasks.npz`, and for other programs `edges.tsv` and `labels.tsv`.

    With `inner_tables`, each lower level gets `level<k>_nodes.tsv` and `level<k>_edges.tsv` too.
    """
    non, tasks = generated.non, generated.tasks
    non.save(folder / "non.npz")
    tasks.save(folder / "tasks.npz")
    ends = ["source", "target"]
    write_table(
        pd.DataFrame(non.names[edges_of(non.top.adjacency)], columns=ends), folder / "edges.tsv"
    )
    labels = tasks.names[tasks.labels.argmax(axis=1)]
    write_table(
        pd.DataFrame({"node": non.names, "label": labels, "group": generated.groups}),
        folder / "labels.tsv",
    )
    for number, level in enumerate(non.levels[:-1] if inner_tables else (), 1):
        parent = non.names[level.parent] if level is non.inner else level.parent
        nodes = pd.DataFrame({"node": np.arange(level.nodes), "network": parent})
        write_table(nodes, folder / f"level{number}_nodes.tsv")
        edges = pd.DataFrame(edges_of(level.adjacency), columns=ends)
        write_table(edges, folder / f"level{number}_edges.tsv")
