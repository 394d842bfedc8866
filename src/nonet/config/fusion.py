"""Config keys for predictions."""

from pydantic import Field, PositiveInt

from nonet.config.section import Section


class Predictions(Section):
    min_positives: int = Field(default=10, ge=3)
    """A term is predicted if this many proteins have it, or a descendant, by trusted evidence."""
    candidates: PositiveInt = 20
    """New candidates listed for each term in candidates.tsv."""


class Fusion(Section):
    without: list[str] = Field(default_factory=list)
    """Sources to leave out, such as `domains`, or whole groups, such as `literature`."""


class FusionKeys(Section):
    fusion: Fusion = Fusion()
    """nonet's own model, both in the comparison and in the predictions."""
    predictions: Predictions = Predictions()
    """Fusion's probabilities for every protein and term."""
