"""Why a node has its score for a term: by source of evidence, and by annotated node."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit

from nonet.approaches.fusion.experts import Panel, Vote
from nonet.approaches.fusion.scoring import Scorer
from nonet.errors import InputError
from nonet.features.views import View, Views
from nonet.parallel import map_threads
from nonet.prediction.aspects import Aspect
from nonet.prediction.folder import Model
from nonet.prediction.groups import Choice
from nonet.prediction.statuses import NEW, STATUSES
from nonet.proteins.names import find_node
from nonet.wording import counted

BASE, PROFILE, CONSISTENCY = "base rate", "general profile", "consistency"
_LEAST_PUSH, _LEAST_LIKENESS = 0.005, 0.3
_SUPPORTERS, _TERMS_A_BATCH = 3, 128
_DRIVER_COLUMNS = ["source", "accession", "symbol", "log_odds", "link"]
_ANNOTATION_COLUMNS = ["term", "term_name", "evidence", "reference"]


@dataclass(frozen=True)
class Explanation:
    """`parts` are log-odds that sum to those of `score`, the one in predictions.parquet.

    They are the term's share of the labelled nodes; the node's general profile, which is what the
    model expects before any expert speaks; each source; and what making scores consistent changed.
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

    @property
    def sources(self) -> list[str]:
        return [name for name in self.parts if name not in (BASE, PROFILE, CONSISTENCY)]


def explain(
    model: Model, protein: str, term: str, drivers: int = 5, evidence: Choice = None
) -> Explanation:
    """Explain a `protein`, by any of its names, and a `term`, by id or name."""
    data, left_out = model.data, model.left_out(evidence)
    nodes = np.array([find_node(protein, data.nodes, data.outsiders)])
    terms = np.array([find_term(model, term)])
    score, status = model.scores(nodes, terms, evidence).item(), model.statuses(nodes, terms).item()
    ((aspect, _, own),) = model.by_aspect(terms)
    ((_, scorer, is_forecast),) = _scorers(aspect, nodes, np.array([status == NEW]), left_out)
    base, panel = aspect.labels.base[own].item(), scorer.panel(nodes)
    level, slope = aspect.weights["scale"][own[0]] if is_forecast else (base, 1)
    log_odds = level + slope * scorer.lifts(nodes, own).item()
    shares = slope * scorer.shares(panel, own, np.array([0]))[..., 0]

    split = _split(scorer.views)
    parts = {BASE: base, PROFILE: log_odds - shares.sum() - base}
    parts |= {
        source: shares.sum(1) @ split[source].to_numpy()
        for source in split
        if model.sources[source] not in left_out
    }
    parts[CONSISTENCY] = logit(np.clip(score, 1e-30, 1 - 1e-7)) - log_odds
    who, what = data.nodes.iloc[nodes[0]], model.terms.iloc[terms[0]]
    annotations = _closest_annotations(aspect, own[0], is_forecast)
    pushes = _pushes(panel, own, shares) * np.isin(np.arange(len(data.nodes)), annotations.index)
    rows = []
    for source in split:
        by_view = pushes * split[source].to_numpy()[:, None]
        total = by_view.sum(0)
        best = np.argsort(-total, kind="stable")[:drivers]
        for other in best[total[best] >= _LEAST_PUSH]:
            view = list(scorer.views.values())[by_view[:, other].argmax()]
            names = data.nodes.iloc[other][["accession", "symbol"]]
            link = _link(model, source, view, nodes[0], other)
            cited = (
                "|".join(filter(None, annotations.loc[[other], name].unique()))
                for name in _ANNOTATION_COLUMNS
            )
            rows.append((source, *names, total[other], link, *cited))
    return Explanation(
        who["symbol"],
        who["accession"],
        what["term"],
        what["term_name"],
        score,
        STATUSES[status],
        {name: float(part) for name, part in parts.items()},
        pd.DataFrame(rows, columns=_DRIVER_COLUMNS + _ANNOTATION_COLUMNS),
    )


def reasons(
    model: Model, nodes: np.ndarray, terms: np.ndarray, evidence: Choice, threads: int | None
) -> pd.DataFrame:
    """Return each pair's main `source`, and the annotated nodes that voted most for it."""
    sources, because = np.full(len(nodes), "", object), np.full(len(nodes), "", object)
    symbols, left_out = model.data.nodes["symbol"].to_numpy(object), model.left_out(evidence)
    (rows, row), (columns, column) = (np.unique(x, return_inverse=True) for x in (nodes, terms))
    new = model.statuses(rows, columns)[row, column] == NEW
    batches = []
    for aspect, places, own in model.by_aspect(terms):
        for some, scorer, _ in _scorers(aspect, nodes[places], new[places], left_out):
            # The work grows with a batch's terms times its nodes.
            rank = np.unique(own[some], return_inverse=True)[1]
            batch = rank // (_TERMS_A_BATCH if len(rows) > _TERMS_A_BATCH else len(rank))
            parts = (some[batch == number] for number in np.unique(batch))
            batches += [(scorer, places[part], own[part]) for part in parts]

    def fill(batch: tuple[Scorer, np.ndarray, np.ndarray]) -> None:
        scorer, pairs, asked = batch
        distinct, place = np.unique(nodes[pairs], return_inverse=True)
        panel, split = scorer.panel(distinct), _split(scorer.views)
        shares = scorer.shares(panel, asked, place).sum(1)
        by_source = shares.T @ split.to_numpy()
        sources[pairs] = np.where(by_source.max(1) > 0, split.columns[by_source.argmax(1)], "")
        because[pairs] = _names(_votes(panel, asked, place, shares), nodes[pairs], symbols)

    map_threads(fill, batches, threads)
    return pd.DataFrame({"source": sources, "because": because}, dtype=str)


def find_term(model: Model, name: str) -> int:
    """Return the row of `model.terms` with this id or name."""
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
        if hierarchy.is_root[found[0]]:
            raise InputError(
                f"`{name}` says only that a protein is annotated. Name a term below it."
            )
        sizes = model.data.term_sizes
        above = np.intersect1d(hierarchy.ancestors[found].indices, model.columns)
        nearest = above[np.argsort(sizes[above])[:1]]
        hint = "".join(f" The nearest that is: {ids[c]} ({titles[c]})." for c in nearest)
        raise InputError(
            f"`{name}` has {sizes[found[0]]} annotated nodes, too few to be predicted.{hint}"
        )
    return int(np.searchsorted(model.columns, found[0]))


def alignment_words(hit: Any, length: int, homologue_length: int) -> str:
    """Name both aligned ranges, since they may leave out the domain that has the function."""
    return (
        f"residues {hit.query_start}-{hit.query_end} of {length} are {hit.identity:.0f}% identical "
        f"to its {hit.target_start}-{hit.target_end} of {homologue_length}"
    )


def _scorers(
    aspect: Aspect, nodes: np.ndarray, new: np.ndarray, left_out: Collection[str]
) -> Iterator[tuple[np.ndarray, Scorer, bool]]:
    """Yield places among the pairs, the scorer behind them, and whether that is the forecast."""
    rest = np.arange(len(nodes))
    if new.any() and (forecaster := aspect.forecaster(left_out)):
        yield rest[new], forecaster, True
        rest = rest[~new]
    if len(rest):
        for places, scorer in aspect.scorers(nodes[rest], left_out):
            yield rest[places], scorer, False


def _split(views: Views) -> pd.DataFrame:
    """Return `(views, sources)` shares. A view that draws on two sources counts half for each."""
    rows = [dict.fromkeys(view.sources, 1 / len(view.sources)) for view in views.values()]
    return pd.DataFrame(rows).fillna(0)


def _pushes(panel: Panel, term: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Pass one pair's `(views, channels)` shares on to the labels behind them: `(views, nodes)`."""
    labels, means, _ = panel.standardised(term)
    centred = (labels.toarray() - means[:, None]) * panel.visible
    pushes = []
    for expert, share in zip(panel.experts.values(), shares, strict=True):
        summands = (expert.weights() @ np.ones(1)) * centred
        total = summands.sum(1)
        slope = np.divide(share, total, np.zeros(len(share)), where=np.abs(total) > 1e-4)
        pushes.append(slope @ summands)
    return np.array(pushes)


def _votes(
    panel: Panel, terms: np.ndarray, places: np.ndarray, shares: np.ndarray
) -> sparse.csr_array:
    """Divide each vote's positive share among the neighbours with the term: `(pairs, nodes)`."""
    positives = panel.labels.positives[terms]
    positives.data *= panel.visible[positives.indices]
    total = sparse.csr_array(positives.shape, dtype=np.float32)
    for expert, share in zip(panel.experts.values(), shares, strict=True):
        if isinstance(expert, Vote):
            votes = expert.weights().T.tocsr()[places] * positives
            total += sparse.diags_array(share.clip(0) / np.maximum(votes.sum(1), 1e-12)) @ votes
    return total


def _names(votes: sparse.csr_array, nodes: np.ndarray, symbols: np.ndarray) -> list[str]:
    names = []
    for node, start, end in zip(nodes, votes.indptr, votes.indptr[1:], strict=False):
        others, weights = votes.indices[start:end], votes.data[start:end]
        best = np.argsort(-weights, kind="stable")[:_SUPPORTERS]
        best = best[(weights[best] >= _LEAST_PUSH) & (others[best] != node)]
        names.append(", ".join(symbols[others[best]]))
    return names


def _closest_annotations(aspect: Aspect, term: int, any_evidence: bool) -> pd.DataFrame:
    """Return, indexed by node, its rows for the one term that is closest to `term`, if close."""
    rows, hierarchy = aspect.data.annotations, aspect.data.hierarchy
    rows = rows[(rows["trusted"] | any_evidence) & ~rows["negated"]]
    theirs = hierarchy.index(rows["term"].to_numpy(str))
    implies = hierarchy.ancestors[:, aspect.columns[[term]]].toarray()[theirs, 0]
    likeness = aspect.weights["likeness"][[term]].toarray()[0, theirs]
    # The term and its descendants come before any that is merely like it, and experiments first.
    rows = rows.assign(term_name=hierarchy.titles[theirs])
    rows = rows.assign(closeness=implies * (2 + 2 * rows["trusted"]) + likeness * rows["trusted"])
    rows = rows[rows["closeness"] > _LEAST_LIKENESS].sort_values("closeness", ascending=False)
    return rows[rows["term"] == rows.groupby("node")["term"].transform("first")].set_index("node")


def _link(model: Model, source: str, view: View, node: int, other: int) -> str:
    """Say how `other` is tied to `node` by one source, of whose views `view` pushed most."""
    facts, evidence = [], model.data.parts.get(f"evidence/{source}")
    if source == "network":
        ours, theirs = (model.data.network.top.adjacency[[end]].indices for end in (node, other))
        shared = len(np.intersect1d(ours, theirs))
        facts = ["interacts"] * (other in ours)
        facts += [counted(shared, "shared partner")] * (shared > 0)
    elif source == "sequence" and model.homologues is not None:
        if bits := model.homologues[node, other]:
            facts = [f"homologue, {bits:.0f} bits", *_aligned(model.data.nodes, node, other)]
    elif evidence and evidence.kind == "sets":
        both = np.flatnonzero(evidence.values[[node, other]].sum(0) == 2)
        smallest = both[np.argsort(evidence.values[:, both].sum(0), kind="stable")[:2]]
        more = f" and {len(both) - 2} more" * (len(both) > 2)
        if len(both):
            facts = [f"both in {', '.join(map(str, evidence.columns[smallest]))}{more}"]
    return ", ".join(facts) or view.link


def _aligned(nodes: pd.DataFrame, node: int, other: int) -> list[str]:
    from nonet.proteins.search import search  # numba takes a second to load.

    ours, theirs = nodes["sequence"].iloc[[node, other]]
    if not (ours and theirs):
        return []
    hits = search([ours], [theirs], ranges=True).itertuples()
    return [alignment_words(hit, len(ours), len(theirs)) for hit in hits]
