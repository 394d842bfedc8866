"""Every approach: what the workflow knows of them without importing them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from nonet.dataset.contents import INNER_NETWORKS, PLANTED_CLASSES, PUBLICATIONS, SEQUENCES
from nonet.features.catalog import FUSION_NEEDS


@dataclass(frozen=True)
class Approach:
    """A `function(inputs, problems, **options, **settings)`; see `nonet.approaches.problem`.

    `family` is `graphlet` or `deep` for the paper's approaches, `extra` for those it dropped,
    `baseline`, or `ours`. `needs` are parts of a dataset or features, and `settings` top-level
    config keys. It runs by default on `real` or `planted` data, on `all`, or on `none`. It cannot
    run on a dataset that lacks what it `requires`. If it has `hindsight`, it reads what people
    already know of a protein, and so runs only in a forecast. Figures draw it in its `colour`, and
    the report explains it by its `description`.
    """

    title: str
    family: str
    levels: tuple[int, ...]
    function: str
    needs: tuple[str, ...]
    settings: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    gpu: bool = False
    default_on: str = "all"
    requires: tuple[str, ...] = ()
    hindsight: bool = False
    colour: str = "#777777"
    description: str = ""

    def is_default(self, has: Collection[str]) -> bool:
        return self.default_on in ("all", "planted" if PLANTED_CLASSES in has else "real")

    def arguments(self, config: Mapping[str, Any], has: Collection[str]) -> dict[str, Any]:
        """Return the keyword arguments of `function`, on a dataset that `has` these contents."""
        settings = {key: config[key] for key in self.settings}
        if gcn := dict(settings.get("gcn", {})):
            planted = gcn.pop("synthetic_inner_weights")
            settings["gcn"] = gcn | {"inner_weights": planted} if PLANTED_CLASSES in has else gcn
        return self.options | settings


_NEURAL = "nonet.approaches.neural"
_CONCATENATED = f"{_NEURAL}.concatenated:fit_score"
_BLOCKS = {
    "l1_gdvm": "the graphlet counts of all nodes of the inner network",
    "l1_gcm": "the correlations between graphlet counts in the inner network",
    "l2_gdv": "the node's graphlet counts in the top network",
    "l2_node2vec": "an embedding of random walks on the top network",
}


def _logistic(
    title: str, colour: str, levels: tuple[int, ...], *blocks: str, on: str = "all"
) -> Approach:
    return Approach(
        title,
        "extra" if on == "none" else "graphlet",
        levels,
        "nonet.approaches.logistic:fit_score",
        blocks,
        ("logistic",),
        default_on=on,
        requires=(INNER_NETWORKS,) if 1 in levels else (),
        colour=colour,
        description=f"Logistic regression learns from {' and '.join(_BLOCKS[b] for b in blocks)}.",
    )


def _diffpool(
    title: str, colour: str, *blocks: str, sign: bool = True, on: str = "all"
) -> Approach:
    beside = ", trained together with SIGN" * sign + " and both levels' graphlets" * bool(blocks)
    return Approach(
        title,
        "deep",
        (1, 2) if sign else (1,),
        _CONCATENATED,
        ("non", "diffpool_inputs", *(["sign_operators"] * sign), *blocks),
        ("diffpool", *(["sign"] * sign), "early_stopping"),
        {"blocks": list(blocks)},
        gpu=True,
        default_on=on,
        requires=(INNER_NETWORKS,),
        colour=colour,
        description=f"A graph neural network pools the inner network into clusters{beside}.",
    )


def _gcn(depth: int, colour: str, on: str = "all") -> Approach:
    return Approach(
        f"GCN-{depth}",
        "deep",
        (1, 2),
        f"{_NEURAL}.gcn:fit_score",
        ("network", "gcn_inputs", *(("non",) if depth > 2 else ())),
        ("gcn", "early_stopping"),
        {"depth": depth},
        gpu=True,
        default_on=on,
        requires=(INNER_NETWORKS,),
        colour=colour,
        description=f"Graph convolutions, {depth} deep, pass messages within and between levels.",
    )


def _baseline(title: str, module: str, *needs: str, **facts: Any) -> Approach:
    levels = (2,) if "network" in needs else ()
    function = f"nonet.approaches.{module}:fit_score"
    facts.setdefault("default_on", "real")
    return Approach(title, "baseline", levels, function, needs, **facts)


# Level 1 is yellow to brown, level 2 blue, both levels red to purple, and baselines grey or green.
# The paper summarises synthetic inner networks, all of one size, by GDVM, and real ones by GCM.
APPROACHES = {
    "l1_gdvm": _logistic("L1 GDVM", "#EECC66", (1,), "l1_gdvm", on="planted"),
    "l1_gcm": _logistic("L1 GCM", "#FFB000", (1,), "l1_gcm", on="real"),
    "l2_gdv": _logistic("L2 GDV", "#88CCEE", (2,), "l2_gdv"),
    "l1_gdvm+l2_gdv": _logistic(
        "L1 GDVM + L2 GDV", "#EE8899", (1, 2), "l1_gdvm", "l2_gdv", on="planted"
    ),
    "l1_gcm+l2_gdv": _logistic("L1 GCM + L2 GDV", "#EE6677", (1, 2), "l1_gcm", "l2_gdv", on="real"),
    "l1_diffpool": _diffpool("L1 DiffPool", "#B39400", sign=False),
    "l2_sign": Approach(
        "L2 SIGN",
        "deep",
        (2,),
        f"{_NEURAL}.sign:fit_score",
        ("sign_operators",),
        ("sign", "early_stopping"),
        colour="#0072B2",
        description="A neural network learns from the node's partners, near and far.",
    ),
    "l1_diffpool+l2_sign": _diffpool("L1 DiffPool + L2 SIGN", "#AA2200"),
    "combined_gdvm": _diffpool(
        "Combined all (L1 GDVM)", "#882255", "l1_gdvm", "l2_gdv", on="planted"
    ),
    "combined_gcm": _diffpool("Combined all (L1 GCM)", "#661133", "l1_gcm", "l2_gdv", on="real"),
    "gcn2": _gcn(2, "#9944DD"),
    "gcn3": _gcn(3, "#332288", on="planted"),
    "l2_node2vec": _logistic("L2 node2vec", "#33BBBB", (2,), "l2_node2vec", on="none"),
    "l1_gcm+l2_node2vec": _logistic(
        "L1 GCM + L2 node2vec", "#FFCCEE", (1, 2), "l1_gcm", "l2_node2vec", on="none"
    ),
    # Scoring works out what chance would get, so this one is never trained.
    "random": Approach(
        "Random",
        "baseline",
        (),
        "",
        (),
        colour="#E5E5E5",
        description="It shows what chance scores, without looking at the data.",
    ),
    "degree": _baseline(
        "Degree",
        "degree",
        "network",
        default_on="all",
        colour="#BBBBBB",
        description="It counts a node's partners, and nothing else.",
    ),
    "adjacency": _baseline(
        "Adjacency",
        "adjacency",
        "network",
        colour="#666677",
        description="A linear model learns from who a node's partners are.",
    ),
    "propagation": _baseline(
        "Propagation",
        "propagation",
        "network",
        colour="#BBEE99",
        description="Labels spread along the edges of the top network.",
    ),
    "homology": _baseline(
        "Homology",
        "homology",
        "sequence_hits",
        requires=(SEQUENCES,),
        colour="#111111",
        description="A protein takes the labels of similar sequences.",
    ),
    "adjacency+homology": _baseline(
        "Adjacency + homology",
        "blend",
        "network",
        "sequence_hits",
        requires=(SEQUENCES,),
        colour="#113300",
        description="It takes a tuned mean of the scores of Adjacency and Homology.",
    ),
    "cocitation": _baseline(
        "Co-citation",
        "cocitation",
        "evidence/publications",
        requires=(PUBLICATIONS,),
        hindsight=True,
        colour="#77CC55",
        description="A gene takes the labels of the genes cited in the same papers.",
    ),
    "fusion": Approach(
        "Fusion",
        "ours",
        (1, 2),
        "nonet.approaches.fusion.approach:fit_score",
        FUSION_NEEDS,
        ("fusion",),
        colour="#008855",
        description="It learns how much to trust each kind of evidence, and joins them all.",
    ),
}

# The paper's approaches, on the two sides of its comparison.
_IN_PAPER = [name for name, entry in APPROACHES.items() if entry.family in ("graphlet", "deep")]
SINGLE_LEVEL = [name for name in _IN_PAPER if len(APPROACHES[name].levels) == 1]
COMBINED_LEVEL = [name for name in _IN_PAPER if name not in SINGLE_LEVEL]
