"""Config keys: further evidence from a user's files."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from nonet.config.section import LocalPath, Section

Files = dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]{0,49}$")], LocalPath]


class EvidenceKeys(Section):
    networks: Files = Field(default={})
    """Further networks on the same nodes, with or without weights, as {name: file}."""
    sets: Files = Field(default={})
    """Sets of nodes, such as complexes, as {name: file.gmt}. None may be made from the labels."""
    vectors: Files = Field(default={})
    """Tables with a node and its numbers in each row, as {name: file}."""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [name.lower() for name in (*self.networks, *self.sets, *self.vectors)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"`{twice[0]}` names two of `networks`, `sets` and `vectors`")
        return self
