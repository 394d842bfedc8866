"""The networks and gene sets of the benchmarks of gene lists.

A quarter of all sets, chosen by a hash of their names, served to design and fit the ranker. The
benchmarks report on the others.
"""

import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.graph.files import read_graph
from nonet.io.gene_lists import read_sets

# An annotation that was inferred from an interaction would give the answer away.
_NOT_INDEPENDENT = ["IEA", "ND", "IBA", "IPI", "IGI"]


def is_for_design(name):
    return zlib.crc32(name.encode()) % 4 == 0


def network(path):
    """Return a file's names of nodes and its weights."""
    graph = read_graph(path)
    return graph.names, (graph.adjacency if graph.weights is None else graph.weights).astype("f4")


def yeast_networks(data):
    names = "Krogan-2006", "Hu-2007", "Costanzo-2016"
    return {name: network(data / f"benchmarks/bionic-yeast/{name}.txt.xz") for name in names}


def placed(sets, names, least=5, most=600):
    """Turn sets of names into sets of nodes, and keep those of a useful size."""
    node = {name: at for at, name in enumerate(names)}
    found = {name: sorted({node[g] for g in genes if g in node}) for name, genes in sets.items()}
    return {name: np.array(nodes) for name, nodes in found.items() if least <= len(nodes) <= most}


def published_folds(data, task, names):
    """Return the nodes and the folds of each set of a task of Mutual Interactors."""
    path = data / f"benchmarks/mutual-interactors/folds_{task}.tsv.xz"
    rows = pd.read_csv(path, sep="\t", dtype={"gene": str})
    rows["node"] = pd.Index(names).get_indexer(rows["gene"])
    return {name: (s["node"].to_numpy(), s["fold"].to_numpy()) for name, s in rows.groupby("set")}


def phenotypes(data):
    rows = pd.read_csv(data / "gene-sets/genes_to_phenotype.txt.xz", sep="\t")
    return rows.groupby("hpo_id")["gene_symbol"].unique().to_dict()


def pathways(data):
    return read_sets(data / "gene-sets/ReactomePathways.gmt.xz")


def go_sets(direct, hierarchy, names):
    members = (direct @ hierarchy.ancestors).T.tocsr()
    genes = np.split(np.asarray(names)[members.indices], members.indptr[1:-1])
    return dict(zip(hierarchy.terms.tolist(), genes, strict=True))


def yeast_terms(data, hierarchy):
    rows = pd.read_csv(data / "benchmarks/bionic-yeast/go_sgd.tsv.xz", sep="\t")
    rows = rows[rows["go"].isin(hierarchy.terms) & ~rows["evidence"].isin(_NOT_INDEPENDENT)]
    gene, names = pd.factorize(rows["orf"])
    pairs = np.ones(len(rows), bool), (gene, hierarchy.index(rows["go"].to_numpy(str)))
    return go_sets(sparse.csr_array(pairs, (len(names), len(hierarchy.terms))), hierarchy, names)


def thinned(weights, share, rng):
    """Keep a random `share` of the edges."""
    upper = sparse.triu(weights, format="csr")
    upper.data *= rng.random(upper.nnz) < share
    upper.eliminate_zeros()
    return (upper + upper.T).tocsr()
