"""A trained model with all that it needs, in one folder that can be copied anywhere."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from nonet.approaches.fusion.judge import Judge
from nonet.approaches.fusion.terms import Terms
from nonet.errors import InputError
from nonet.graph.annotations import Annotations, by_evidence
from nonet.graph.hierarchy import Hierarchy
from nonet.io.arrays import Arrays, group, load_arrays, prefixed, save_arrays
from nonet.io.atomic import PathLike, write_text
from nonet.io.tables import load_table, write_table

# Raise it whenever the files, or the meaning or order of the judges' inputs, change.
FORMAT_VERSION = 1
FOLDER_NAME = "model"
_MANIFEST = "model.json"


@dataclass(frozen=True)
class Dataset:
    """What a model is made from. If `exclusive`, the terms are classes, of which a node has one."""

    nodes: pd.DataFrame
    annotations: pd.DataFrame
    hierarchy: Hierarchy
    views: Arrays
    exclusive: bool = False

    @cached_property
    def evidence(self) -> Annotations:
        return by_evidence(self.annotations, len(self.nodes), self.hierarchy)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.evidence.trusted, self.hierarchy)


@dataclass(frozen=True)
class Model:
    """`judge` scores the hierarchy's `columns`, and `list_judge` any list of nodes.

    A node is scored by the member of its fold in `folds`, which was trained without it.
    """

    data: Dataset
    columns: np.ndarray
    folds: np.ndarray
    judge: Judge
    list_judge: Judge
    seed: int

    def save(self, folder: PathLike) -> None:
        folder, data = Path(folder), self.data
        write_table(data.nodes.drop(columns="sequence"), folder / "nodes.parquet")
        write_table(data.annotations, folder / "annotations.parquet")
        data.hierarchy.save(folder / "hierarchy.npz")
        save_arrays(data.views, folder / "views.npz")
        judges = prefixed(vars(self.judge), "terms") | prefixed(vars(self.list_judge), "lists")
        save_arrays({"columns": self.columns, "folds": self.folds, **judges}, folder / "judges.npz")
        facts = {"format_version": FORMAT_VERSION, "exclusive": data.exclusive, "seed": self.seed}
        write_text(json.dumps(facts, indent=2) + "\n", folder / _MANIFEST)

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        """Read a study's results folder, or a copy of the `model` folder in it."""
        folder = Path(path) if (Path(path) / _MANIFEST).is_file() else Path(path) / FOLDER_NAME
        if not (folder / _MANIFEST).is_file():
            raise InputError(
                f"{path}: no model here. Give results/<name> of a study whose target "
                f"`predictions` has run, or a copy of its `{FOLDER_NAME}` folder."
            )
        try:
            facts = json.loads((folder / _MANIFEST).read_bytes())
            if facts["format_version"] != FORMAT_VERSION:
                raise InputError(
                    f"{folder}: a model of format {facts['format_version']}, but this nonet reads "
                    f"format {FORMAT_VERSION}. Make `predictions` again, or use the nonet that did."
                )
            data = Dataset(
                load_table(folder / "nodes.parquet"),
                load_table(folder / "annotations.parquet"),
                Hierarchy.load(folder / "hierarchy.npz"),
                load_arrays(folder / "views.npz"),
                facts["exclusive"],
            )
            stored = load_arrays(folder / "judges.npz")
            judge, list_judge = (Judge(**group(stored, name)) for name in ("terms", "lists"))
            return cls(data, stored["columns"], stored["folds"], judge, list_judge, facts["seed"])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OSError) as error:
            raise InputError(
                f"{folder}: incomplete or damaged ({error}). Copy it again."
            ) from error
