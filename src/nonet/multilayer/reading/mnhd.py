"""The multiplex network of human diseases (Halu et al. 2019), from its table of OMIM records."""

import pandas as pd

from nonet.io.atomic import PathLike
from nonet.io.delimited import read_table
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.reading.layout import build_network


def read_mnhd(path: PathLike, *, multiplex: bool = False) -> MultilayerNetwork:
    """Return disorders joined by a symptom, genes joined by a disorder, and the links between.

    As a `multiplex`, there are only disorders: joined by a gene, and joined by a symptom.
    """
    columns = {"disorder": (), "symptom": (), "gene_omim": ()}
    records = read_table(path, columns, 3).rename(columns={"gene_omim": "gene"})
    if multiplex:
        layers = {by: _joined(records, "disorder", by) for by in ("gene", "symptom")}
    else:
        layers = {
            "disease": _joined(records, "disorder", "symptom"),
            "gene": _joined(records, "gene", "disorder"),
            "link": pd.DataFrame({"source": records["disorder"], "target": records["gene"]}),
        }
    edges = pd.concat(
        [table.assign(layer=name) for name, table in layers.items()], ignore_index=True
    )
    if multiplex:
        return build_network(edges, f"{path}, edge", "multiplex")
    return build_network(edges, f"{path}, edge", "separate", ["link=disease,gene"])


def _joined(records: pd.DataFrame, node: str, by: str) -> pd.DataFrame:
    links = records[[node, by]].drop_duplicates()
    pairs = links.rename(columns={node: "source"}).merge(links.rename(columns={node: "target"}))
    return pairs.loc[pairs["source"] < pairs["target"], ["source", "target"]]
