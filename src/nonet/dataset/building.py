"""The dataset `own`, from a user's files or objects. The workflow's jobs take the same steps."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nonet.dataset.layout import check_source_names
from nonet.dataset.user_evidence import read_evidence
from nonet.dataset.user_labels import label_parts
from nonet.dataset.user_sequences import node_table
from nonet.errors import InputError
from nonet.graph.files import Network, read_graph
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns
from nonet.io.ledger import Ledger
from nonet.parallel import thread_count

Parts = dict[str, Any]


def build(
    edges: Any,
    labels: Any = None,
    structures: Any = None,
    sequences: Any = None,
    *,
    columns: Columns = None,
    contact_cutoff: float = 6.0,
    min_plddt: float = 70.0,
    predicted: bool = False,
    chains: Mapping[str, str] | None = None,
    networks: Mapping[str, Any] | None = None,
    sets: Mapping[str, Any] | None = None,
    vectors: Mapping[str, Any] | None = None,
    language_model: PathLike | None = None,
    **label_options: Any,
) -> tuple[Parts, dict[str, Any]]:
    """Return a dataset's parts, and the config keys that later steps need of these options.

    Each input is a file, or the object that stands for it: a networkx graph, or a mapping by node.
    `edges` may also be the `Network` that was read from a file.
    """
    further = {"networks": networks or {}, "sets": sets or {}, "vectors": vectors or {}}
    try:
        check_source_names(name for named in further.values() for name in named)
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if language_model and sequences is None:
        raise InputError("`language_model` needs protein sequences. Give `sequences` too.")
    ledger = Ledger("own")
    parts = network_parts(edges, sequences, ledger, columns=columns)
    network, nodes = parts["network"], parts["nodes"]
    parts |= label_parts(labels, network.names, ledger, **label_options)
    parts["non"] = network
    if structures is not None:
        from nonet.dataset.user_structures import with_structures  # Slow to import.

        rules = {"cutoff": contact_cutoff, "min_plddt": min_plddt, "predicted": predicted}
        parts["non"] = with_structures(network, nodes, structures, ledger, chains=chains, **rules)
    for key, named in further.items():
        for name, source in named.items():
            parts[f"evidence/{name}"] = read_evidence(key, source, nodes, None, ledger)
    if language_model:
        from nonet.proteins.language_model import LanguageModel

        model = replace(LanguageModel.find(language_model), threads=thread_count())
        parts["evidence/language_model"] = model.evidence(model.embed(nodes["sequence"]))
    own = {key: label_options[key] for key in label_options.keys() & {"min_label_size"}}
    return parts, {"contact_cutoff": contact_cutoff, "min_plddt": min_plddt, "own": own}


def network_parts(edges: Any, sequences: Any, ledger: Ledger, *, columns: Columns = None) -> Parts:
    """Return the parts `network` and `nodes`, with the nodes sorted by name."""
    is_read = isinstance(edges, Network)
    graph = edges if is_read else read_graph(edges, columns, option="own.columns")
    logging.info("%s", graph.account)
    network = NetworkOfNetworks((Level.single(graph.adjacency, graph.weights),), graph.names)
    return {"network": network, "nodes": node_table(graph.names, sequences, ledger)}
