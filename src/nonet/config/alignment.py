"""Config keys of the alignment study."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from nonet.config.section import LocalPath, Section

Method = Literal["consensus", "gin", "node2vec", "features"]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")]


class Pair(Section):
    source: LocalPath
    """A network file."""
    target: LocalPath
    """The network file to compare it with."""
    method: Method = "consensus"
    """consensus (ours), gin (pyMulSim's), node2vec, or features (the GIN's input, untrained)."""
    known: LocalPath | None = None
    """A table of sure matches: source, target."""
    prior: LocalPath | Annotated[list[LocalPath], Field(min_length=2, max_length=2)] | None = None
    """Scores, higher if alike: source, target, score. Or [source.fasta, target.fasta]."""
    prior_columns: list[str] | None = None
    """The prior's columns, as in [source, target, evalue]. null: by their headings."""
    prior_weight: float = Field(default=1, ge=0, le=10)
    """How much the prior counts."""
    effort: float = Field(default=1, gt=0, le=1000)
    """Multiplies the time for searching."""
    min_confidence: float = Field(default=0, ge=0, le=1)
    """Less certain nodes stay unmatched."""
    complete: bool = False
    """Whether to match each layer's smaller side in full."""
    top: int | None = Field(default=10, ge=1)
    """Similarities are written for this many targets a source node. null: for all."""
    layout: Literal["auto", "multiplex", "separate", "single"] = "auto"
    """Whether the layers share their nodes, each has its own, or all are merged."""
    interlayer: list[str] = Field(default=[])
    """Labels of edges between layers: "3", or "3=1,2" with the layers of their two columns."""
    node_layers: LocalPath | None = None
    """A table of each node's layer: node, layer."""
    columns: list[str] | None = None
    """The networks' columns, as in [layer, source, target]. null: by their headings."""

    @field_validator("interlayer", mode="before")
    @classmethod
    def _as_labels(cls, value: Any) -> Any:
        return [str(label) for label in (value if isinstance(value, list) else [value])]


class Experiment(Section):
    mnhd: LocalPath | None = None
    """The table of the multiplex network of human diseases, to draw from. null: generate."""
    networks: int = Field(default=10, ge=1, le=1000)
    """How many networks are aligned with their noisy copies."""
    noise: list[Annotated[int, Field(ge=0, le=100)]] = Field(
        default=[5, 10, 15, 20, 25], min_length=1
    )
    """Percentages of intralayer and interlayer edges that are moved: one copy for each."""
    methods: list[Method] = Field(
        default=["consensus", "gin", "features", "node2vec"], min_length=1
    )
    """The methods to compare."""
    threshold: float = Field(default=0.95, ge=0, le=1)
    """A pair at least this similar counts as recognised."""
    n: int = Field(default=50, ge=5, le=300)
    """Nodes in each of the two layers."""
    m: int = Field(default=2, ge=1)
    """In generated layers, the edges with which a new node attaches."""
    p: float = Field(default=0.5, ge=0)
    """The probability of adding m edges instead."""
    q: float = Field(default=0.4, ge=0)
    """The probability of rewiring m edges instead."""
    z: float = Field(default=10, ge=0, le=100)
    """Generated interlayer edges, as a percentage of the intralayer ones."""

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.m >= self.n or self.p + self.q > 0.99:
            raise ValueError("m must be below n, and p + q at most 0.99")
        return self


class Alignment(Section):
    pairs: dict[Name, Pair] = Field(default={})
    """Your networks to align, as name: {source: FILE, target: FILE}. See docs/alignment.md."""
    run_experiment: bool | None = None
    """Whether to run the experiment. null: if there are no pairs."""
    experiment: Experiment = Experiment()
    """pyMulSim's experiment: small networks against noisy, shuffled copies of themselves."""


class AlignmentKeys(Section):
    alignment: Alignment = Alignment()
    """The alignment study: which node of one multilayer network is which of another."""
