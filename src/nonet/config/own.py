"""Config keys: the files of a user's own data."""

from typing import Literal

from pydantic import Field

from nonet.config.section import LocalPath, Section


class OwnData(Section):
    edges: LocalPath | None = None
    """The top network: a table `source target`, or a SIF, GML, GraphML, LEDA or Pajek file."""
    columns: list[str | int] | str | None = None
    """The headings or numbers of its columns of source, target and weight, if they are unusual."""
    labels: LocalPath | None = None
    """A table `node label`: one row a node for classes, or any number of rows for many labels."""
    label_columns: list[str | int] | str | None = None
    """The headings or numbers of its columns of node and label, if they are unusual."""
    label_separator: str | None = None
    """What joins the labels in a cell, or "" for nothing. By default |, ; or a list's commas."""
    label_kind: Literal["auto", "classes", "many"] = "auto"
    """classes, or many: a yes-or-no task a label. auto takes classes if no node has two labels."""
    hierarchy: LocalPath | None = None
    """Optional: which labels imply which, as a table `term parent` or GO's OBO file."""
    min_label_size: int = Field(default=6, ge=3)
    """The fewest nodes of a class. Of many labels, rarer ones are not tested."""
    skip_unknown_nodes: bool = False
    """Leave out, and list, the labels of nodes that the network lacks, instead of stopping."""
    structures: LocalPath | None = None
    """Optional: a folder of structure files or of level-1 edge lists, each named after its node."""
    predicted: bool = False
    """Whether min_plddt also applies to structures that nothing marks as predicted models."""
    chains: dict[str, str] = Field(default={})
    """The chain id of nodes whose file is a complex. By default, their sequences decide."""
    sequences: LocalPath | None = None
    """Optional: a FASTA file of protein sequences, each named after its node."""
