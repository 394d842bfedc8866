"""Config keys of SIGN, DiffPool, the NoN-GCN and node2vec."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from nonet.config.section import Section

Width = Annotated[int, Field(ge=1, le=4096)]
Widths = Annotated[list[Width], Field(min_length=1)]
LearningRates = Annotated[list[Annotated[float, Field(gt=0, le=10)]], Field(min_length=1)]
DropoutRates = Annotated[list[Annotated[float, Field(ge=0, le=0.99)]], Field(min_length=1)]
Powers = list[Annotated[int, Field(ge=1, le=10)]]
WalkBias = Annotated[float, Field(ge=0.01, le=100)]


class EarlyStopping(Section):
    epochs: PositiveInt = 100
    """The most epochs for one grid point."""
    patience: PositiveInt = 10
    """Stop after this many epochs in which neither the validation measure nor its loss improved."""


class InitialFeatures(Section):
    kind: Literal["gdv", "random"] = "gdv"
    """Graphlet degree vectors, or random numbers."""
    random_width: Width = 128
    """The length of random features. The paper tried 128, 256 and 512."""


class PageRank(Section):
    restart: Annotated[float, Field(ge=0.01, lt=1)] = 0.15
    """The chance that the walk returns to its start at each step."""
    tolerance: Annotated[float, Field(ge=1e-9, lt=1)] = 3e-5
    """An entry's largest error, for each edge of its node."""
    keep: Width = 64
    """How many of each node's largest entries are kept."""


class SignPowers(Section):
    adjacency: Powers = Field(default=[1, 2])
    """Of the normalised adjacency matrix."""
    pagerank: Powers = Field(default=[1, 2])
    """Of the personalised PageRank matrix."""
    triangle: Powers = Field(default=[1, 2])
    """Of the matrix of each edge's triangles."""

    @model_validator(mode="after")
    def _some_power(self) -> Self:
        if not (self.adjacency or self.pagerank or self.triangle):
            raise ValueError("list a power for at least one operator")
        return self


class Sign(Section):
    powers: SignPowers = SignPowers()
    """The powers of each operator whose rows are a node's input; [] leaves an operator out."""
    width: Width = 32
    """The hidden units for each power of each operator."""
    learning_rate: LearningRates = Field(default=[0.1, 0.03, 0.01])
    """Grid, for l2_sign. Beside DiffPool, SIGN learns at DiffPool's rate."""


class DiffPool(Section):
    hidden: Widths = Field(default=[32])
    """Grid: the width of each block's first layer. The paper has 32, 64 and 128."""
    output: Widths = Field(default=[32])
    """Grid: the width of nodes' and networks' codes. The paper has 32, 64 and 128."""
    learning_rate: LearningRates = Field(default=[0.03, 0.01, 0.003])
    """Grid."""
    clusters: Widths = Field(default=[16, 4])
    """The clusters that each pooling leaves."""
    link_weight: NonNegativeFloat = 1.0
    """The weight of the link loss, which keeps neighbours in one cluster."""
    entropy_weight: NonNegativeFloat = 0.1
    """The weight of the entropy loss, which keeps each node in one cluster."""
    batch_size: PositiveInt = 256
    """The most inner networks in one step."""


class Gcn(Section):
    hidden: Widths = Field(default=[64])
    """Grid: the width of every layer. The paper has 128, 256 and 512."""
    learning_rate: LearningRates = Field(default=[0.1, 0.03, 0.01])
    """Grid. The paper has 0.1, 0.01 and 0.001."""
    dropout: DropoutRates = Field(default=[0.0])
    """Grid. The paper has 0 to 0.5 in steps of 0.1."""
    inner_weights: Literal["shared", "per_network"] = "shared"
    """On real data: one set of level-1 weights, or the paper's one for each network."""
    synthetic_inner_weights: Literal["shared", "per_network"] = "shared"
    """The same for synthetic data, where 15,000 sets of weights take tens of gigabytes."""


class Node2Vec(Section):
    dimensions: Width = 64
    """The length of a node's vector."""
    walks: PositiveInt = 10
    """The walks from each node."""
    length: Annotated[int, Field(ge=2, le=1000)] = 40
    """The nodes in a walk."""
    window: PositiveInt = 5
    """How many steps apart two nodes of a walk may be to count as near."""
    p: WalkBias = 1.0
    """Above 1, walks avoid stepping back."""
    q: WalkBias = 1.0
    """Above 1, walks stay near where they were; below 1, they move away."""


class NeuralKeys(Section):
    early_stopping: EarlyStopping = EarlyStopping()
    """When SIGN, DiffPool and the NoN-GCN stop training."""
    initial_features: InitialFeatures = InitialFeatures()
    """The node features that DiffPool and the NoN-GCN start from."""
    pagerank: PageRank = PageRank()
    """SIGN's personalised PageRank operator."""
    sign: Sign = Sign()
    """SIGN. Every combination of the lists marked Grid is trained, and one chosen on validation."""
    diffpool: DiffPool = DiffPool()
    """DiffPool, and the approaches that include it."""
    gcn: Gcn = Gcn()
    """The NoN-GCN."""
    node2vec: Node2Vec = Node2Vec()
    """The optional node2vec features of the top network."""
