"""Why a node has its score for a term: by source of evidence, and by annotated node."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from nonet.approaches.fusion.evidence import TermEvidence, centre
from nonet.approaches.fusion.experts import NETWORK, SEQUENCE, STRUCTURE, VIEWS
from nonet.errors import InputError
from nonet.graph.tasks import NEGATIVE, POSITIVE
from nonet.io.arrays import Arrays
from nonet.prediction.all_terms import known_labels, make_consistent, tied_to
from nonet.prediction.folder import Dataset, Model
from nonet.prediction.tables import STATUSES, pair_statuses
from nonet.proteins.names import find_node

SOURCES = (NETWORK, STRUCTURE, SEQUENCE)
BASE, PROFILE, CONSISTENCY = "base rate", "general profile", "consistency"
_LEAST_PUSH = 0.005
_DRIVER_COLUMNS = ["source", "accession", "symbol", "log_odds", "link"]
_ANNOTATION_COLUMNS = ["term", "term_name", "evidence", "reference"]


@dataclass(frozen=True)
class Explanation:
    """`parts` are log-odds that sum to those of `score`, the one in predictions.parquet.

    They are the term's share of all nodes; the node's general profile, which is what the model
    expects before any expert speaks; each of SOURCES; and what making scores consistent changed.
    `drivers` lists, for each source, the annotated nodes that raised the score most.
    """

    symbol: str
    accession: str
    term: str
    term_name: str
    score: float
    status: str
    parts: dict[str, float]
    drivers: pd.DataFrame


def explain(model: Model, protein: str, term: str, drivers: int = 5) -> Explanation:
    """Explain a `protein`, by any of its names, and a `term`, by id or name."""
    data = model.data
    node, column = find_node(protein, data.nodes), _find_term(model, term)
    above = tied_to(model, column)
    place = np.searchsorted(above, column)
    evidence = TermEvidence(data.views, data.terms, np.array([node]))
    inputs = evidence.of(above)
    log_odds = model.judge.log_odds(inputs.values, model.folds[[node]])[0].astype(float)
    scores = expit(log_odds)[:, None]
    make_consistent(scores, above, data.hierarchy, data.exclusive)

    values = inputs.values[:, 0, place].astype(float)
    silent = np.r_[np.zeros(inputs.opinions), values[inputs.opinions :]]
    shares = model.judge.shares(values, silent, model.folds[node])[: inputs.opinions]
    by_expert = shares.reshape(len(evidence.experts), -1)
    by_source = by_expert.sum(1) @ np.array([_split(name) for name in evidence.experts])
    labels = known_labels(data, np.array([column]))
    base = np.log(((labels == POSITIVE).sum() + 0.5) / ((labels == NEGATIVE).sum() + 0.5))
    parts = {BASE: base, PROFILE: log_odds[place] - shares.sum() - base}
    parts |= zip(SOURCES, by_source, strict=True)
    parts[CONSISTENCY] = logit(scores[place, 0]) - log_odds[place]
    pushes = _pushes(evidence, column, by_expert)
    return Explanation(
        data.nodes["symbol"].iloc[node],
        data.nodes["accession"].iloc[node],
        str(data.hierarchy.terms[column]),
        str(data.hierarchy.titles[column]),
        float(scores[place, 0]),
        STATUSES[pair_statuses(data, np.array([column]))[0, node]],
        {name: float(part) for name, part in parts.items()},
        _drivers(data, node, column, pushes, drivers),
    )


def _find_term(model: Model, name: str) -> int:
    hierarchy, wanted = model.data.hierarchy, name.strip()
    ids, titles = hierarchy.terms.tolist(), hierarchy.titles.tolist()
    folded = [wanted.casefold(), wanted.casefold().replace("go_", "go:")]
    found = [column for column, term in enumerate(ids) if term == wanted] or [
        column
        for column, (term, title) in enumerate(zip(ids, titles, strict=True))
        if term.casefold() in folded or title.casefold() in folded
    ]
    if not found:
        close = get_close_matches(wanted, hierarchy.titles[model.columns].tolist(), 1, 0.75)
        hint = "".join(f" Did you mean `{title}`?" for title in close)
        raise InputError(f"`{name}` is neither the id nor the name of a term of this study.{hint}")
    if found[1:]:
        raise InputError(f"`{name}` may mean {', '.join(hierarchy.terms[found])}. Name one.")
    if found[0] not in model.columns:
        sizes = model.data.terms.implied.sum(0)
        above = np.intersect1d(hierarchy.ancestors[found].indices, model.columns)
        nearest = above[np.argsort(sizes[above])[:1]]
        hint = "".join(f" The nearest that is: {ids[c]} ({titles[c]})." for c in nearest)
        raise InputError(
            f"`{name}` has {sizes[found[0]]} annotated nodes, too few to be predicted.{hint}"
        )
    return found[0]


def _split(view: str) -> np.ndarray:
    """A view that draws on two sources counts half for each."""
    sources = VIEWS[view][0]
    return np.isin(SOURCES, sources) / len(sources)


def _pushes(evidence: TermEvidence, column: int, by_expert: np.ndarray) -> np.ndarray:
    """Pass each opinion's share on to the labels that it sums: `(labelled nodes, SOURCES)`."""
    centred, _ = centre(evidence.terms.channels(np.array([column])))
    pushes = np.zeros((len(centred), len(SOURCES)))
    for (name, expert), share in zip(evidence.experts.items(), by_expert, strict=True):
        summands = expert.weights(0)[:, None] * centred
        total = summands.sum(0)
        slope = np.divide(share, total, np.zeros(len(share)), where=np.abs(total) > 1e-4)
        pushes += np.outer(summands @ slope, _split(name))
    return pushes


def _drivers(data: Dataset, node: int, column: int, pushes: np.ndarray, count: int) -> pd.DataFrame:
    annotations = data.annotations[data.annotations["trusted"] & ~data.annotations["negated"]]
    terms = data.hierarchy.index(annotations["term"].to_numpy(str))
    used, which = np.unique(terms, return_inverse=True)
    implies = data.hierarchy.ancestors[used][:, [column]].toarray()[:, 0]
    # The term and its descendants come before any that is merely like it.
    closeness = (data.terms.likeness(used, np.array([column]))[:, 0] + implies)[which]
    annotations = annotations.assign(closeness=closeness, term_name=data.hierarchy.titles[terms])
    annotations = annotations[closeness > 0.3]
    relevant = np.isin(data.terms.labelled, annotations["node"])

    rows = []
    for source, push in zip(SOURCES, (pushes * relevant[:, None]).T, strict=True):
        best = np.argsort(-push, kind="stable")[:count]
        for index in best[push[best] >= _LEAST_PUSH]:
            other = data.terms.labelled[index]
            own = annotations[annotations["node"] == other]
            own = own[own["term"] == own["term"].iloc[own["closeness"].argmax()]]
            names = data.nodes.iloc[other][["accession", "symbol"]]
            cited = ("|".join(filter(None, own[name].unique())) for name in _ANNOTATION_COLUMNS)
            rows.append(
                (source, *names, push[index], _link(data.views, source, node, other), *cited)
            )
    return pd.DataFrame(rows, columns=_DRIVER_COLUMNS + _ANNOTATION_COLUMNS)


def _link(views: Arrays, source: str, node: int, other: int) -> str:
    """Say how `other` is tied to `node` by one source."""
    if source == NETWORK:
        ours, theirs = (views["graphs/partners"][[end]].indices for end in (node, other))
        shared = len(np.intersect1d(ours, theirs))
        facts = ["interacts"] * (other in ours)
        facts += [f"{shared} shared partner{'s' * (shared > 1)}"] * (shared > 0)
        return ", ".join(facts) or "placed alike in the network"
    if source == STRUCTURE:
        ours, theirs = views["blocks/structure"][[node, other]].astype(float)
        cosine = ours @ theirs
        return f"similar structure, cosine {cosine:.2f}" if cosine > 0.3 else "partners' structures"
    if bits := 100 * views["graphs/homologues"][node, other] ** 2:
        return f"homologue, {bits:.0f} bits"
    similar = views["graphs/similar_composition"][node, other]
    return "similar composition" if similar else "related families"
