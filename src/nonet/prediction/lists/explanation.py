"""Why a node has its score for a list of genes."""

import numpy as np
import pandas as pd
from scipy.special import expit

from nonet.prediction.explanation import BASE, PROFILE, Explanation
from nonet.prediction.folder import Model
from nonet.prediction.groups import Choice
from nonet.prediction.lists.placing import Genes, placed_lists
from nonet.prediction.lists.ranker import Ranker
from nonet.proteins.names import find_node


def explain_gene(
    model: Model, protein: str, genes: Genes, drivers: int = 5, evidence: Choice = None
) -> Explanation:
    """Split the score that `rank_genes` gives `protein` among the sources.

    What a source adds is shared among the listed genes by the strength of their ties to it.
    """
    nodes = model.data.nodes
    node = find_node(protein, nodes, model.data.outsiders)
    one = placed_lists({"": genes}, None, model.data)[""]
    listed = one.genes
    ranker = Ranker(model, listed, evidence)
    (scores,) = ranker.scores([one])
    log_odds, shares = scores.log_odds[node], scores.shares[:, node].astype(float)
    base = np.log(len(listed) / len(nodes))
    parts = {BASE: base, PROFILE: log_odds - base - shares.sum()}
    rows = []
    for source, share in zip(ranker.sources, shares, strict=True):
        parts[source.name], links = share, source.links(listed, np.array([node]))
        tied = [(link, ties[:, 0]) for link, ties in links.items() if ties.any() and share > 0]
        for link, ties in tied[:1]:
            for gene in np.argsort(-ties, kind="stable")[: min(drivers, np.count_nonzero(ties))]:
                names = nodes.iloc[listed[gene]][["accession", "symbol"]]
                rows.append((source.name, *names, share * ties[gene] / ties.sum(), link))
    columns = ["source", "accession", "symbol", "log_odds", "link"]
    title = f"a list of {len(listed):,} genes"
    return Explanation(
        nodes["symbol"].iloc[node],
        nodes["accession"].iloc[node],
        title,
        title,
        float(expit(log_odds)),
        "listed" if node in listed else "unlisted",
        {name: float(part) for name, part in parts.items()},
        pd.DataFrame(rows, columns=columns).assign(
            term="", term_name="", evidence="", reference=""
        ),
    )
