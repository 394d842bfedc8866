"""A user's label table, as one set of classes or as a yes-or-no task a label."""

import logging
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.records import plain_annotations
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN, Tasks
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns, Table
from nonet.io.gene_lists import GENE_HEADINGS, read_sets
from nonet.io.headings import MISSING, matches
from nonet.io.names import hint, listing
from nonet.io.streams import format_suffix
from nonet.providers.ledger import dropped_table

STAGE = "own_labels"
MAX_CELLS = 2**31
_NODE_HEADINGS = (*GENE_HEADINGS, "node(name|id)|vertex")
_ROLES = {
    "node": tuple(pattern.removesuffix("|x") for pattern in _NODE_HEADINGS),
    "label": (
        "labels|go(term)?(ids?|accession)|geneontologyids?|(term|hpo)ids?",
        "class(es)?|(go)?terms?|functions?|group|category|type|annotations?|go|community|pathways?"
        "|cluster|module",
    ),
}
_UNLABELLED = MISSING - {"None", "null"}
# Such as GO:0006281, PF00069 and R-HSA-73843, or a plain number.
_IDENTIFIER = r"(?:[A-Za-z][A-Za-z-]*[:_]?)?\d+"


@dataclass(frozen=True)
class Labels:
    """`annotations` and `hierarchy` also hold the labels that are too rare to be `tasks`."""

    tasks: Tasks
    annotations: pd.DataFrame
    hierarchy: Hierarchy
    dropped: pd.DataFrame


def read_labels(
    source: PathLike | pd.DataFrame,
    names: np.ndarray,
    *,
    label_columns: Columns = None,
    label_separator: str | None = None,
    label_kind: str = "auto",
    min_label_size: int = 6,
    skip_unknown_nodes: bool = False,
) -> Labels:
    """Read rows of `node label` about the nodes `names`. A node with no row is unlabelled.

    `source` is a table or a GMT file, or is in memory with one label a row.
    """
    if isinstance(source, pd.DataFrame):
        path, rows = "labels", source[["node", "label"]].dropna().astype(str)
        rows.index = pd.RangeIndex(1, len(rows) + 1)
    else:
        path, rows = str(source), _read_rows(source, names, label_columns, label_separator)
    # pandas writes 1 as 1.0 in a column that has a gap.
    for column in ("node", "label"):
        whole = rows[column].str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
        rows[column] = (
            whole.mask(rows[column].isin(names), rows[column]) if column == "node" else whole
        )
    rows = rows[rows["label"] != ""].drop_duplicates()
    if rows.empty:
        raise InputError(f"{path}: no node has a label.")
    rows["index"] = pd.Index(names).get_indexer(rows["node"])
    unknown, rows = rows[rows["index"] < 0].drop_duplicates("node"), rows[rows["index"] >= 0]
    if len(unknown):
        _report_unknown(path, unknown["node"], names, stop=rows.empty or not skip_unknown_nodes)
    dropped = [(name, "not a node of the network") for name in unknown["node"]]

    repeats = rows[rows["node"].duplicated()]
    if label_kind == "classes" and len(repeats):
        raise InputError(
            f"{path}, line {repeats.index[0]}: a second class for {repeats['node'].iloc[0]}. "
            "Keep one, or set `own.label_kind: many`."
        )
    every = _label_matrix(path, rows, len(names), label_kind != "many" and repeats.empty)
    sizes = np.count_nonzero(every.labels == POSITIVE, axis=0)
    if every.exclusive:
        _check_classes(path, rows, every.names, sizes, min_label_size)
    usable = np.minimum(sizes, rows["node"].nunique() - sizes) >= min_label_size
    if not usable.any():
        raise InputError(
            f"{path}: no label can be tested. One needs {min_label_size} nodes that have it, and "
            f"{min_label_size} labelled nodes that lack it (`own.min_label_size`)."
        )
    if not usable.all():
        logging.info("%s: too rare or common to test: %s.", path, listing(every.names[~usable]))
    reason = f"fewer than {min_label_size} labelled nodes have it, or lack it"
    dropped += [(label, reason) for label in every.names[~usable]]
    tasks = Tasks(every.names[usable], every.labels[:, usable], every.exclusive)
    hierarchy = Hierarchy.flat(every.names)
    return Labels(tasks, plain_annotations(every), hierarchy, dropped_table(STAGE, dropped))


def _read_rows(
    path: PathLike, names: np.ndarray, columns: Columns, separator: str | None
) -> pd.DataFrame:
    """One row for each node and label, indexed by line."""
    if format_suffix(path) == ".gmt":
        sets = enumerate(read_sets(path).items(), 1)
        rows = [(line, node, label) for line, (label, members) in sets for node in members]
        return pd.DataFrame(rows, columns=["line", "node", "label"]).set_index("line")
    table = Table.read(path, _ROLES, 2, columns, option="own.label_columns")
    found = table.complete(2)
    if not table.is_chosen:
        # BioMart and UniProt give several kinds of name, of which the network has one.
        kinds = [found["node"], *matches(table.headings, _ROLES["node"])]
        found["node"] = max(kinds, key=lambda at: table.column(at).isin(names).sum())
        choices = matches(table.headings, ["label", *_ROLES["label"]])
        if len(choices) > 1 and not matches(table.headings, ["label", _ROLES["label"][0]]):
            raise table.doubt(f"{' or '.join(map(table.title, choices))} may hold the labels")
    cells = table.names(found["label"], filled=False)
    cells = cells[~cells.isin(_UNLABELLED)].str.split().str.join(" ")  # No-break spaces, too.
    labels = _separated(table, cells, separator).explode().dropna().astype("str").str.strip()
    labels = labels[~labels.isin(_UNLABELLED)]
    logging.info(
        "%s: nodes from %s, labels from %s.", path, *(table.title(found[r]) for r in _ROLES)
    )
    return pd.DataFrame({"node": table.names(found["node"]).loc[labels.index], "label": labels})


def _separated(table: Table, cells: pd.Series, separator: str | None) -> pd.Series:
    """Each cell's labels. A comma may also be part of one: `transcription, DNA-templated`."""
    if separator is not None:
        return cells.str.split(separator or "\0", regex=False)
    parts = {cell: re.split(r" ?[|;] ?", cell) for cell in cells.unique()}
    leading = {part.split(",")[0] for split in parts.values() for part in split}
    verdicts: dict[bool, str] = {}

    def at_commas(text: str) -> list[str]:
        if re.fullmatch(
            r"\[\]|character\(0\)|\[['\"].*\]|c\(\".*\)", text
        ):  # Python's or R's list.
            return [label for _, label in re.findall(r"(['\"])(.*?)\1", text)]
        if re.fullmatch(r"(\w+:\d+ )+\w+:\d+", text):
            return text.split()
        labels = re.split(", ?", text.rstrip(","))
        if len(labels) == 1 or all(re.fullmatch(_IDENTIFIER, label) for label in labels):
            return labels
        if re.search(r"[\d'],\d|\bN,N", text):  # As in 1,3-beta-glucan.
            return [text]
        # What follows the comma within a name never leads a cell.
        is_list = ", " not in text or not leading.isdisjoint(labels[1:])
        verdicts[is_list] = text
        return labels if is_list else [text]

    labels = {cell: [x for part in split for x in at_commas(part)] for cell, split in parts.items()}
    if len(verdicts) > 1:
        cause = f"`{verdicts[True]}` looks like several labels, and `{verdicts[False]}` like one"
        raise table.doubt(cause, advice='Set `own.label_separator` to "," or to "".')
    return cells.map(labels)


def _report_unknown(path: PathLike, unknown: pd.Series, names: np.ndarray, *, stop: bool) -> None:
    first, others = unknown.iloc[0], unknown.iloc[1:]
    message = f"{path}, line {unknown.index[0]}: {first} is not a node of the network. " + hint(
        first, names
    )
    if len(others):
        message += f" Also unknown: {listing(others)}."
    if stop:
        raise InputError(f"{message} To leave such rows out, set `own.skip_unknown_nodes: true`.")
    logging.warning("%s These are left out.", message)


def _label_matrix(path: PathLike, rows: pd.DataFrame, nodes: int, exclusive: bool) -> Tasks:
    column, names = pd.factorize(rows["label"], sort=True)
    if nodes * len(names) > MAX_CELLS:
        raise InputError(
            f"{path}: {len(names):,} labels; this network allows {MAX_CELLS // nodes:,}."
        )
    labels = np.full((nodes, len(names)), UNKNOWN, np.int8)
    labels[rows["index"].unique()] = NEGATIVE
    labels[rows["index"], column] = POSITIVE
    return Tasks(np.asarray(names, str), labels, exclusive)


def _check_classes(
    path: PathLike, rows: pd.DataFrame, classes: np.ndarray, sizes: np.ndarray, least: int
) -> None:
    if len(classes) == 1:
        raise InputError(f"{path}: all nodes are of the class {classes[0]}. Add a second class.")
    if sizes.min() < least:
        smallest = classes[sizes.argmin()]
        raise InputError(
            f"{path}, line {(rows['label'] == smallest).idxmax()}: the class {smallest} has "
            f"{sizes.min()} of the {least} nodes needed to split it for training, validation and "
            "testing. Merge or remove it, or set `own.label_kind: many` to test only large labels."
        )
