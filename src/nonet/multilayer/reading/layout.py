"""From labelled edges to a network: whether layers share their nodes, and each node's layer."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.multilayer.network import SHARED, MultilayerNetwork, Relation

LAYOUTS = ("auto", "multiplex", "separate", "single")
MAX_NODES = 100_000
MAX_LAYERS = 64
_UNKNOWN = -1
# Layers that share less of the smaller one's nodes than this may do so by a clash of names.
_FEW = 0.2


def build_network(
    edges: pd.DataFrame,
    place: str,
    layout: str = "auto",
    interlayer: Sequence[str] = (),
    members: pd.DataFrame | None = None,
    isolated: Iterable[str] = (),
) -> MultilayerNetwork:
    """Build from `source target layer` text, and perhaps `weight`: its size counts, 0 is no edge.

    `place` comes before a row's number in messages. `members` has the columns `node layer`.
    `isolated` nodes are kept if they need no layer.
    """
    origin = place.rpartition(",")[0]
    if layout not in LAYOUTS:
        raise InputError(f"The layout is one of {', '.join(LAYOUTS)}, not `{layout}`.")
    edges = edges.assign(weight=_sizes(edges["weight"], place) if "weight" in edges else 1.0)
    edges = edges[edges["weight"] > 0].assign(**{"layer": SHARED} if layout == "single" else {})
    names, ends, groups = _numbered(edges, isolated)
    _refuse_size(origin, len(names), len(groups))
    _refuse_misspelt_layers(edges["layer"], pd.Index(groups), place)
    pairs = {label: ends[rows] for label, rows in groups.items()}

    joins = {label: joined for label, _, joined in (s.partition("=") for s in interlayer)}
    if joins and not joins.keys() & groups.keys():
        raise InputError(f"{origin}: no edge has the interlayer label {', '.join(joins)}.")
    told = joins or members is not None
    if not joins and layout in ("auto", "separate"):
        joins = dict.fromkeys(_bridges(pairs, len(names)), "")
    if layout == "auto":
        layout = "separate" if told else _layout(pairs, set(joins), names, origin)
    if layout == "separate":
        joins = {label: joins[label] for label in groups if label in joins}
        network = _separate(edges, groups, joins, members, place)
    else:
        relations = {Relation(label, 0, 0): rows for label, rows in groups.items()}
        layers = tuple(groups) if len(groups) == 1 else (SHARED,)
        network = _assembled(names, layers, np.zeros(len(names), int), ends, edges, relations)
    if not network.flat.nnz:
        raise InputError(f"{origin}: no edge joins two different nodes.")
    return network


def has_separate_layers(edges: pd.DataFrame) -> bool:
    """Whether the labels mark layers with nodes of their own, and the edges between them."""
    names, ends, groups = _numbered(edges)
    pairs = {label: ends[rows] for label, rows in groups.items()}
    bridges = _bridges(pairs, len(names))
    touched = [_touched(found, len(names)) for key, found in pairs.items() if key not in bridges]
    return bool(np.sum(touched, axis=0).max() == 1)


def _sizes(weights: pd.Series, place: str) -> pd.Series:
    sizes = pd.to_numeric(weights, "coerce").astype(float).abs()
    if len(bad := weights[~np.isfinite(sizes)]):
        raise InputError(f"{place} {bad.index[0]}: the weight `{bad.iloc[0]}` is not a number.")
    return sizes


def _numbered(
    edges: pd.DataFrame, isolated: Iterable[str] = ()
) -> tuple[pd.Index, np.ndarray, dict[str, np.ndarray]]:
    """Return the names, each edge's two ends among them, and each label's edges."""
    every = pd.concat([edges["source"], edges["target"], pd.Series(list(isolated), dtype="str")])
    codes, names = pd.factorize(every, sort=True)
    return names, codes[: 2 * len(edges)].reshape(2, -1).T, edges.groupby("layer").indices


def _assembled(
    names: pd.Index,
    layers: tuple[str, ...],
    layer_of: np.ndarray,
    ends: np.ndarray,
    edges: pd.DataFrame,
    relations: dict[Relation, np.ndarray],
) -> MultilayerNetwork:
    pairs, weights = (
        {relation: values[rows] for relation, rows in relations.items()}
        for values in (ends, edges["weight"].to_numpy())
    )
    return MultilayerNetwork.from_edges(np.asarray(names, object), layers, layer_of, pairs, weights)


def _refuse_size(origin: str, nodes: int, labels: int) -> None:
    if not labels:
        raise InputError(f"{origin}: there are no edges.")
    if nodes > MAX_NODES:
        raise InputError(f"{origin}: {nodes:,} nodes, and the limit is {MAX_NODES:,}.")
    if labels > MAX_LAYERS:
        raise InputError(
            f"{origin}: {labels:,} layers, and the limit is {MAX_LAYERS}. "
            "To take all edges as one layer, pass --layout single."
        )


def _refuse_misspelt_layers(cells: pd.Series, labels: pd.Index, place: str) -> None:
    plain = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if plain.has_duplicates:
        alike = cells[cells.isin(labels[plain == plain[plain.duplicated()][0]])]
        usual, *_, rare = alike.value_counts().index
        raise InputError(
            f"{place} {(alike == rare).idxmax()}: the layer `{rare}` is `{usual}` elsewhere. "
            "Spell a layer one way, or give the two more different names."
        )


def _touched(pairs: np.ndarray, nodes: int) -> np.ndarray:
    return np.bincount(pairs.ravel(), minlength=nodes) > 0


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    return (first & second).sum() / min(first.sum(), second.sum())


def _bridges(pairs: dict[str, np.ndarray], nodes: int) -> set[str]:
    """Find the labels whose edges run between two layers, and inside neither."""
    touched = {label: _touched(found, nodes) for label, found in pairs.items()}
    apart = [pair for pair in combinations(pairs, 2) if _overlap(*map(touched.get, pair)) < _FEW]  # type: ignore[arg-type]
    bridges: set[str] = set()
    for label in sorted(pairs, key=lambda label: len(pairs[label])):
        for first, second in apart:
            if not {first, second} & (bridges | {label}):
                one = (touched[first] & ~touched[second])[pairs[label]]
                two = (touched[second] & ~touched[first])[pairs[label]]
                if (one & two[:, ::-1]).any() and not (one.all(axis=1) | two.all(axis=1)).any():
                    bridges.add(label)
    return bridges


def _layout(pairs: dict[str, np.ndarray], bridges: set[str], names: pd.Index, origin: str) -> str:
    layers = {
        key: _touched(found, len(names)) for key, found in pairs.items() if key not in bridges
    }
    overlaps = {
        pair: _overlap(layers[pair[0]], layers[pair[1]]) for pair in combinations(layers, 2)
    }
    if not overlaps or max(overlaps.values()) >= _FEW:
        return "multiplex"
    if not any(overlaps.values()):
        return "separate"
    first, second = max(overlaps, key=overlaps.__getitem__)
    raise InputError(
        f"{origin}: the layers {first} and {second} share only a few names, such as "
        f"`{names[layers[first] & layers[second]][0]}`. If a name is the same node in every layer, "
        "pass --layout multiplex. If each layer has its own nodes, pass --layout separate."
    )


def _separate(
    edges: pd.DataFrame,
    groups: dict[str, np.ndarray],
    joins: dict[str, str],
    members: pd.DataFrame | None,
    place: str,
) -> MultilayerNetwork:
    """Build a network whose nodes are (layer, name). `joins` has each interlayer label's layers."""
    stated = {layer for joined in joins.values() if joined for layer in joined.split(",")}
    listed = set() if members is None else set(members["layer"])
    layers = pd.Index(sorted(set(groups) - set(joins) | stated | listed))
    origin = place.rpartition(",")[0]
    _refuse_size(origin, 0, max(1, len(layers)))
    names, ends, _ = _numbered(edges)
    at = np.full(ends.shape, _UNKNOWN)
    for label, rows in groups.items():
        if label not in joins:
            at[rows] = layers.get_loc(label)
        elif joins[label]:
            if joins[label].count(",") != 1:
                raise InputError(
                    f"Name two layers after the label, as in --interlayer {label}=1,2."
                )
            at[rows] = layers.get_indexer(joins[label].split(","))
    seen = np.zeros((len(names), len(layers)), bool)
    if members is not None:
        found = names.get_indexer(members["node"])
        seen[found[found >= 0], layers.get_indexer(members["layer"])[found >= 0]] = True
    _place_ends(ends, at, seen, [groups[label] for label in joins])

    lost = (at == _UNKNOWN).any(axis=1)
    for label in joins:
        lost[groups[label]] |= at[groups[label], 0] == at[groups[label], 1]
    if lost.any():
        own, other, label = edges.iloc[lost.argmax()][["source", "target", "layer"]]
        raise InputError(
            f"{place} {edges.index[lost.argmax()]}: cannot tell which two layers `{own}` and "
            f"`{other}` are in. If the columns say so, pass --interlayer {label}=FIRST,SECOND; "
            "otherwise list each node's layer with --node-layers."
        )
    keys, numbers = np.unique(at * len(names) + ends, return_inverse=True)
    kinds = np.sort(at, axis=1) @ [len(layers), 1]
    relations = {}
    for kind in np.unique(kinds).tolist():
        first, second = divmod(kind, len(layers))
        name = layers[first] if first == second else f"{layers[first]}–{layers[second]}"
        relations[Relation(name, first, second)] = kinds == kind
    layer_of, name_of = np.divmod(keys, len(names))
    if empty := set(layers) - set(layers[layer_of]):
        raise InputError(f"{origin}: no edge touches the layer {min(empty)}.")
    numbers = numbers.reshape(ends.shape)
    return _assembled(names[name_of], tuple(layers), layer_of, numbers, edges, relations)


def _place_ends(
    ends: np.ndarray, at: np.ndarray, seen: np.ndarray, bridges: list[np.ndarray]
) -> None:
    """Fill in the layers `at` the ends of interlayer edges, as far as the other edges tell."""
    unknown = at.size + 1
    while 0 < (at == _UNKNOWN).sum() < unknown and seen.shape[1] > 1:
        unknown = (at == _UNKNOWN).sum()
        seen[ends[at >= 0], at[at >= 0]] = True
        by_name = np.where(seen.sum(axis=1) == 1, seen.argmax(axis=1), _UNKNOWN)
        at[at == _UNKNOWN] = by_name[ends[at == _UNKNOWN]]
        for rows in bridges:
            sides = at[rows]
            joined = np.arange(2) if seen.shape[1] == 2 else np.unique(sides[sides >= 0])
            if len(joined) == 2:
                opposite = np.where(sides[:, ::-1] >= 0, joined.sum() - sides[:, ::-1], _UNKNOWN)
                at[rows] = np.where(sides >= 0, sides, opposite)
    for rows in bridges:
        # Enough edges that all list the same layer first show that the columns are the layers.
        placed = (at[rows] >= 0).all(axis=1)
        orders = np.unique(at[rows[placed]], axis=0)
        if placed.sum() >= 20 and len(orders) == 1:
            at[rows] = np.where(at[rows] >= 0, at[rows], orders)
