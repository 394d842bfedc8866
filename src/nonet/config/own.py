"""Config keys: the files of a user's own data."""

from typing import Literal

from pydantic import Field

from nonet.config.section import LocalPath, Section


class OwnData(Section):
    edges: LocalPath | None = None
    """The top network: a table `source target`."""
    labels: LocalPath | None = None
    """A table `node label`: one row a node for classes, or any number of rows for many labels."""
    label_kind: Literal["auto", "classes", "many"] = "auto"
    """classes, or many: a yes-or-no task a label. auto takes classes if no node has two labels."""
    min_label_size: int = Field(default=6, ge=3)
    """The fewest nodes of a class. Of many labels, rarer ones are not tested."""
    skip_unknown_nodes: bool = False
    """Leave out, and list, the labels of nodes that the network lacks, instead of stopping."""
    structures: LocalPath | None = None
    """Optional: a folder of structure files or of level-1 edge lists, each named after its node."""
    predicted: bool = False
    """Whether those structures are predicted models, to which min_plddt applies."""
    sequences: LocalPath | None = None
    """Optional: a FASTA file of protein sequences, each named after its node."""
