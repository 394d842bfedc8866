"""A protein language model: where its weights are, the vectors it gives, and their cache."""

from nonet.proteins.language_model.model import LanguageModel

__all__ = ["LanguageModel"]
