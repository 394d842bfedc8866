"""Config keys for training and for the protocols."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from nonet.config.section import Section


class Logistic(Section):
    solver: Literal["converged", "adam"] = "converged"
    """`converged` finds the exact optimum for each penalty; `adam` is the paper's solver."""
    penalties: list[PositiveFloat] = Field(default=[1.0, 0.1, 0.01, 0.001, 0.0001], min_length=1)
    """L2 penalties that `converged` tries, against the mean loss."""
    learning_rates: list[PositiveFloat] = Field(default=[0.1, 0.01, 0.001], min_length=1)
    """Rates that `adam` tries."""
    epochs: PositiveInt = 500
    """The most epochs of `adam`."""
    patience: PositiveInt = 20
    """`adam` stops after this many epochs without a better validation loss."""


class Training(Section):
    chunks: int = Field(default=4, ge=1, le=1000)
    """Jobs for each deep approach: the most that an interruption loses. It changes no score."""


class Evaluation(Section):
    splits: int = Field(default=3, ge=1, le=1000)
    """Random splits of each task under the `paper` protocol. Significance needs at least 2."""
    term_training_share: float = Field(default=1 / 3, gt=0, lt=1)
    """The share of a yes-or-no task that is trained on; validation and test halve the rest."""
    class_training_share: float = Field(default=0.8, gt=0, lt=1)
    """The same for tasks with one class a node, such as the synthetic ones."""
    random: Literal["shuffles", "prevalence"] = "shuffles"
    """What random scores: the mean over shuffled rankings, or the share of positives."""
    alpha: float = Field(default=0.05, gt=0, lt=1)
    """The false discovery rate below which an approach is better than random."""
    tie: float = Field(default=0.01, ge=0, lt=1)
    """Approaches whose mean scores differ by at most this much share a rank."""


class Fair(Section):
    folds: int = Field(default=5, ge=2, le=100)
    """Folds of `strict` and `strict_grouped`."""
    homologue_similarity: float = Field(default=0.1, ge=0, le=1)
    """`strict_grouped` keeps two proteins together if their bit score is at least this share of
    each one's score against itself."""
    temporal_positives: int = Field(default=10, ge=2)
    """`temporal` scores each term that experiments added to this many proteins."""
    temporal_terms: PositiveInt | None = None
    """At most this many of those terms: the commonest in the earlier annotations. null: all."""
    resamples: int = Field(default=1000, ge=20, le=100_000)
    """Bootstrap resamples behind each interval."""


class EvaluationKeys(Section):
    logistic: Logistic = Logistic()
    """The classifier of the graphlet approaches."""
    training: Training = Training()
    """How training is cut into jobs."""
    evaluation: Evaluation = Evaluation()
    """The paper's protocol."""
    fair: Fair = Fair()
    """The protocols strict, strict_grouped and temporal."""
