"""`Model`: fusion fitted to a dataset, in one folder that can be copied anywhere."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from nonet.dataset.dataset import Dataset
from nonet.dataset.layout import part_file
from nonet.dataset.parts import Parts, save_part
from nonet.errors import InputError
from nonet.features.fusion_views import homologue_bits
from nonet.features.views import Views, pack, unpack
from nonet.io.arrays import Arrays, group, load_arrays, prefixed, save_arrays
from nonet.io.atomic import PathLike, write_text
from nonet.parallel import thread_count
from nonet.prediction.aspects import Aspect
from nonet.prediction.groups import Choice, chosen_groups
from nonet.prediction.residues.stored import residue_part
from nonet.prediction.statuses import pair_statuses

# Raise it, and add a migration, whenever the files or the stacking models' inputs change.
FORMAT_VERSION = 2
FOLDER_NAME = "model"
_MANIFEST = "model.json"
_PARTS = ("facts", "nodes", "outsiders", "network", "annotations", "hierarchy")

Numbers = Sequence[int] | np.ndarray | None


def _call(function: str, *arguments: Any, **options: Any) -> Any:
    """Modules that build on `Model` are imported when used, so that a query starts quickly."""
    return resolve_name(f"nonet.prediction.{function}")(*arguments, **options)


class Model:
    """Fusion, fitted to all annotations of a dataset. Make one with `fit` or `load`.

    Methods take `nodes` as row numbers of `data.nodes`, and `terms` as row numbers of `terms`.
    `evidence` names the groups of sources to use, such as "network,sequence".
    """

    def __init__(
        self,
        data: Dataset,
        views: Views,
        folds: np.ndarray,
        weights: list[Arrays],
        seed: int,
        past_candidates: pd.DataFrame,
        for_unseen: Arrays,
        for_lists: Callable[[], Arrays],
        scores: np.ndarray | None = None,
    ) -> None:
        """`for_unseen` is what `Unseen` learnt, and `for_lists` makes or reads `list_arrays`."""
        self.data, self.views, self.folds, self.seed = data, views, folds, seed
        self.aspects = [Aspect(data, views, folds, learnt) for learnt in weights]
        self.columns = np.sort(np.concatenate([aspect.columns for aspect in self.aspects]))
        self.past_candidates, self._scores = past_candidates, scores
        self.for_unseen, self._for_lists = for_unseen, for_lists

    @classmethod
    def fit(
        cls,
        data: Dataset,
        *,
        min_positives: int | None = None,
        seed: int | None = None,
        without: Sequence[str] | None = None,
        threads: int | None = None,
    ) -> "Model":
        """Learn every term that `min_positives` nodes have, `without` some sources or groups.

        The defaults are those of the dataset's study.
        """
        return _call("all_terms:fit", data, min_positives, seed, without, thread_count(threads))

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
            if facts["format_version"] == 1:
                return _call("migration:from_format_1", folder, facts)
            if facts["format_version"] != FORMAT_VERSION:
                raise InputError(
                    f"{folder}: a model of format {facts['format_version']}, but this nonet reads "
                    f"formats up to {FORMAT_VERSION}. Upgrade nonet."
                )
            stored, data = load_arrays(folder / "weights.npz"), _open_dataset(folder, facts)
            if len(data.nodes) != len(stored["folds"]):
                raise ValueError("its files are of different models")
            return cls(
                data,
                unpack(np.load(folder / "views.npz")),  # Each is read when it is first used.
                stored["folds"],
                [group(stored, str(number)) for number in range(facts["aspects"])],
                facts["seed"],
                pd.DataFrame(group(stored, "past")),
                group(stored, "unseen"),
                partial(load_arrays, (folder / "lists.npz").resolve(strict=True)),
            )
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OSError, EOFError, BadZipFile) as error:
            raise InputError(
                f"{folder}: incomplete or damaged ({error}). Copy it again."
            ) from error

    def save(self, folder: PathLike) -> None:
        """Write all that queries need. Inner networks are compressed, and vectors are left out."""
        folder, data = Path(folder), self.data
        parts = {name: data.parts[name] for name in _PARTS if name in data.parts}
        parts["with_inner"] = pd.DataFrame({"node": np.flatnonzero(data.with_inner)})
        parts["residues"] = residue_part(data)
        for name, source in data.evidence.items():
            if source.kind != "vectors":
                parts[f"evidence/{name}"] = source
        for name, part in parts.items():
            save_part(part, folder / part_file(name), data.names)
        save_arrays(pack(self.views), folder / "views.npz")
        weights = {"folds": self.folds} | prefixed(self.for_unseen, "unseen")
        weights |= prefixed(dict(self.past_candidates.items()), "past")
        for number, aspect in enumerate(self.aspects):
            weights |= prefixed(aspect.weights, str(number))
        save_arrays(weights, folder / "weights.npz")
        save_arrays(self.list_arrays, folder / "lists.npz")
        facts = {"format_version": FORMAT_VERSION, "seed": self.seed, "aspects": len(self.aspects)}
        write_text(json.dumps(facts | {"parts": list(parts)}, indent=2) + "\n", folder / _MANIFEST)

    @cached_property
    def terms(self) -> pd.DataFrame:
        """The predicted terms, with their cross-validated AUPR among the labelled nodes."""
        hierarchy, columns = self.data.hierarchy, self.columns
        order = np.argsort(np.concatenate([aspect.columns for aspect in self.aspects]))

        def joined(name: str) -> np.ndarray:
            return np.concatenate([aspect.weights[name] for aspect in self.aspects])[order]

        table = {
            "term": hierarchy.terms[columns],
            "term_name": hierarchy.titles[columns],
            "term_size": joined("sizes"),
            "term_precision": joined("precision").round(4),
            "chance": joined("chance").round(6),
            "aspect": hierarchy.aspects[columns],
        }
        return pd.DataFrame(table)

    @property
    def sources(self) -> dict[str, str]:
        """The group of each source."""
        return {name: kind for view in self.views.values() for name, kind in view.sources.items()}

    @cached_property
    def homologues(self) -> sparse.csr_array | None:
        """The `(nodes, nodes)` bit scores, if there are sequences."""
        return homologue_bits(self.views)

    @cached_property
    def list_arrays(self) -> Arrays:
        """What gene lists need, and would otherwise compute at each query."""
        return self._for_lists()

    def scores(
        self,
        nodes: Numbers = None,
        terms: Numbers = None,
        evidence: Choice = None,
        threads: int | None = 1,
    ) -> np.ndarray:
        """Return `(nodes, terms)` probabilities, as in predictions.parquet."""
        left_out, rows = self.left_out(evidence), _numbers(nodes, len(self.folds))
        wanted = _numbers(terms, len(self.columns))
        if self._scores is not None and not left_out:
            whole = nodes is None and terms is None
            return (self._scores if whole else self._scores[np.ix_(wanted, rows)]).T
        scores = np.empty((len(wanted), len(rows)), np.float32)
        with threadpool_limits(1):  # The order of sums must not depend on the cores.
            for aspect, places, own in self.by_aspect(wanted):
                scores[places] = aspect.scores(rows, own, left_out, threads)
        return scores.T

    def statuses(self, nodes: Numbers = None, terms: Numbers = None) -> np.ndarray:
        """Return `(nodes, terms)` positions in `nonet.prediction.statuses.STATUSES`."""
        columns = self.columns[_numbers(terms, len(self.columns))]
        return pair_statuses(self.data, _numbers(nodes, len(self.folds)), columns)

    def reasons(
        self, nodes: Numbers, terms: Numbers, evidence: Choice = None, threads: int | None = 1
    ) -> pd.DataFrame:
        """Return the main `source`, and the supporting nodes as `because`, of each pair."""
        pairs = np.asarray(nodes, int), np.asarray(terms, int)
        with threadpool_limits(1):
            return _call("explanation:reasons", self, *pairs, evidence, threads)

    def explain(self, protein: str, term: str, drivers: int = 5, evidence: Choice = None) -> Any:
        """Return an `Explanation` of a protein, by any name, and a term, by id or name."""
        return _call("explanation:explain", self, protein, term, drivers, evidence)

    def residues(
        self, protein: str, term: str, structure: PathLike | None = None, evidence: Choice = None
    ) -> Any:
        """Return `Residues`: where in the protein the term lies. `structure` is a file of it."""
        return _call("residues.weights:weigh_residues", self, protein, term, structure, evidence)

    def predictions(self, threads: int | None = None) -> Any:
        """Return `Predictions`: the tables of all pairs, of calibration and of candidates."""
        scores, statuses = self.scores(threads=threads).T, self.statuses().T
        return _call("tables:Predictions", self, scores, statuses, threads)

    def rank_genes(self, *arguments: Any, **options: Any) -> Any:
        """Rank all nodes by how well they fit a list of genes."""
        return _call("gene_list:rank_genes", self, *arguments, **options)

    def rank_sets(self, *arguments: Any, **options: Any) -> Any:
        """Return a ranking for each of several lists, by name."""
        return _call("gene_list:rank_sets", self, *arguments, **options)

    def explain_gene(self, *arguments: Any, **options: Any) -> Any:
        """Return an `Explanation` of a protein's score for a list of genes."""
        return _call("lists.explanation:explain_gene", self, *arguments, **options)

    def annotate(self, *arguments: Any, **options: Any) -> Any:
        """Return the functions of proteins, given by name, as sequences or as structures."""
        return _call("annotation:annotate", self, *arguments, **options)

    def left_out(self, evidence: Choice) -> set[str]:
        """Return the groups of sources that `evidence` does not name."""
        groups = set(self.sources.values())
        return groups - chosen_groups(evidence, groups)

    def by_aspect(self, terms: np.ndarray) -> Iterator[tuple[Aspect, np.ndarray, np.ndarray]]:
        """Yield each aspect, the places of its terms among `terms`, and its numbers for them."""
        columns = self.columns[terms]
        for aspect in self.aspects:
            if (places := np.flatnonzero(np.isin(columns, aspect.columns))).size:
                yield aspect, places, np.searchsorted(aspect.columns, columns[places])

    def __repr__(self) -> str:
        sizes = f"{len(self.folds):,} nodes, {len(self.columns):,} terms"
        return f"<Model of {self.data.name}: {sizes}; from {', '.join(self.sources)}>"


def _numbers(chosen: Numbers, count: int) -> np.ndarray:
    return np.arange(count) if chosen is None else np.asarray(chosen, int)


def _open_dataset(folder: Path, facts: dict[str, Any]) -> Dataset:
    """Open the model's own parts. Inside a study, the rest of its dataset is there too."""
    found = Parts.in_folder(folder).files
    files = {name: found[name] for name in facts["parts"]}
    own = Dataset.open(files)
    name = own.name
    for study in folder.resolve().parents[:2]:
        if (study / "datasets" / name / "non.npz").is_file():
            whole = Dataset.load(study, name)
            rest = Parts.in_folder(study / "datasets" / name).files
            return Dataset.open(rest | files, whole.config)
    return own
