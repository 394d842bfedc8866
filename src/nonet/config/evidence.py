"""Config keys: further evidence from a user's files."""

from typing import Self

from pydantic import Field, model_validator

from nonet.config.section import LocalPath, Section
from nonet.dataset.layout import check_source_names

Files = dict[str, LocalPath]


class EvidenceKeys(Section):
    networks: Files = Field(default={})
    """Further networks on the same nodes, with or without weights, as {name: file}."""
    sets: Files = Field(default={})
    """Sets of nodes, such as complexes, as {name: file.gmt}. None may be made from the labels."""
    vectors: Files = Field(default={})
    """Tables with a node and its numbers in each row, as {name: file}."""

    @model_validator(mode="after")
    def _names_are_free(self) -> Self:
        check_source_names([*self.networks, *self.sets, *self.vectors])
        return self
