"""A user's label table, as one set of classes or as a yes-or-no task a label."""

import logging
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nonet.dataset.user_hierarchy import read_hierarchy
from nonet.errors import InputError
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.records import plain_annotations
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns, Table
from nonet.io.gene_lists import GENE_HEADINGS, read_sets
from nonet.io.headings import MISSING
from nonet.io.ledger import Ledger
from nonet.io.names import hint, listing
from nonet.io.streams import format_suffix, read_text

NO_LABEL = "none of these"
_NODE_HEADINGS = (*GENE_HEADINGS, "node(name|id)|vertex")
_ROLES = {
    "node": tuple(pattern.removesuffix("|x") for pattern in _NODE_HEADINGS),
    "label": (
        "labels|go(term)?(ids?|accession)|geneontologyids?|(term|hpo)ids?",
        "class(es)?|(go)?terms?|functions?|group|category|type|annotations?|go|community|pathways?"
        "|.*(cluster|class)|module",
    ),
}
_UNLABELLED = MISSING - {"None"}
_GAF = "DB\tAccession\tSymbol\tQualifier\tGO ID" + "\t." * 12
# A mark within brackets belongs to its label.
_BETWEEN_LABELS = r" ?(?:[|;]|///) ?(?![^([{]*[])}])"
# Such as GO:0006281, PF00069 and R-HSA-73843, or a plain number.
_IDENTIFIER = r"(?:[A-Za-z][A-Za-z-]*[:_]?)?\d+"


def label_parts(
    source: PathLike | Mapping[Any, Any] | None,
    names: np.ndarray,
    ledger: Ledger,
    *,
    label_columns: Columns = None,
    label_separator: str | None = None,
    label_kind: str = "auto",
    hierarchy: PathLike | None = None,
    min_label_size: int = 6,
    skip_unknown_nodes: bool = False,
) -> dict[str, Any]:
    """Return the parts `facts`, `annotations` and `hierarchy` for the nodes `names`.

    `source` is a table, a GMT file, or each node's label or labels. Other nodes are unlabelled.
    """
    if label_kind not in ("auto", "classes", "many"):
        raise InputError(f"`label_kind` is auto, classes or many, not {label_kind!r}.")
    if isinstance(source, str | os.PathLike):
        path, rows = str(source), _read_rows(source, names, label_columns, label_separator)
    else:
        path, rows = "the labels", _given_rows({} if source is None else source)
    # pandas writes 1 as 1.0 in a column that has a gap.
    whole = rows.apply(lambda cells: cells.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True))
    rows = whole.assign(node=whole["node"].mask(rows["node"].isin(names), rows["node"]))
    rows = rows[rows["label"] != ""].drop_duplicates()
    if rows.empty and source is not None:
        raise InputError(f"{path}: no node has a label.")
    rows["index"] = pd.Index(names).get_indexer(rows["node"])
    unknown, rows = rows[rows["index"] < 0].drop_duplicates("node"), rows[rows["index"] >= 0]
    if len(unknown):
        _report_unknown(path, unknown["node"], names, stop=rows.empty or not skip_unknown_nodes)
        ledger.drop("not a node of the network", unknown["node"])

    spellings = rows["label"].drop_duplicates()
    if len(twins := spellings[spellings.str.lower().duplicated() & (spellings.str.len() > 3)]):
        raise InputError(
            f"{_place(path, twins.index[0])}: the label {twins.iloc[0]} differs from an earlier "
            "one only in letter case. Spell them alike, or make them differ."
        )
    repeats = rows[rows["node"].duplicated()]
    if label_kind == "classes" and len(repeats):
        raise InputError(
            f"{_place(path, repeats.index[0])}: a second class for {repeats['node'].iloc[0]}. "
            "Keep one, or set `own.label_kind: many`."
        )
    if hierarchy is None:
        terms = Hierarchy.flat(rows["label"].to_numpy(str))
    elif label_kind == "classes":
        raise InputError("Classes have no hierarchy. Set `own.label_kind: many`.")
    else:
        terms, rows = read_hierarchy(hierarchy, rows, ledger)
    exclusive = label_kind != "many" and hierarchy is None and repeats.empty and len(rows) > 0
    if exclusive:
        _check_classes(path, rows["label"], min_label_size)
    pairs = rows[["index", "label"]].drop_duplicates().sort_values(["index", "label"])
    return {
        "facts": {"name": "own", "exclusive": exclusive},
        "annotations": plain_annotations(pairs["index"].to_numpy(), pairs["label"].to_numpy()),
        "hierarchy": terms,
    }


def _given_rows(labels: Mapping[Any, Any]) -> pd.DataFrame:
    pairs = pd.DataFrame(list(labels.items()), columns=["node", "label"], dtype=object)
    pairs["label"] = [list(x) if pd.api.types.is_list_like(x) else [x] for x in pairs["label"]]
    rows = pairs.explode("label").dropna().map(str).astype("str")
    return rows.set_axis(np.zeros(len(rows), int))


def _place(path: PathLike, line: int) -> str:
    """Labels that were given in memory are on line 0."""
    return f"{path}, line {line}" if line else str(path)


def _read_rows(
    path: PathLike, names: np.ndarray, columns: Columns, separator: str | None
) -> pd.DataFrame:
    """One row for each node and label, indexed by line."""
    if format_suffix(path) == ".gmt":
        sets = enumerate(read_sets(path, names).items(), 1)
        rows = [(line, node, label) for line, (label, members) in sets for node in members]
        return pd.DataFrame(rows, columns=["line", "node", "label"]).set_index("line")
    text = read_text(path)
    if text.startswith("!gaf-version"):
        text = _GAF + re.sub("(?m)^!.*", "", text)
    known = set(names)
    table = Table.read(path, _ROLES, 2, columns, text=text, option="own.label_columns", nodes=known)
    for at in table.headed("qualifier"):
        table = table.where(~table.column(at).str.contains(r"\bNOT\b"))
    node, holders = _columns(table, known)
    titles = listing(list(map(table.title, holders)))
    logging.info("%s: nodes from %s, labels from %s.", path, table.title(node), titles)
    if len(holders) > 1:
        marks = pd.DataFrame({table.headings[at]: table.numbers(at) for at in holders})
        marks = marks.dropna(how="all") > 0
        marks[NO_LABEL] = ~marks.any(axis=1)
        labels = marks.melt(ignore_index=False).query("value")["variable"].astype("str")
    else:
        cells = table.names(holders[0], filled=False)
        cells = cells[~cells.isin(_UNLABELLED)].str.split().str.join(" ")  # No-break spaces, too.
        if table.separator == ";":
            cells = cells.str.replace(r"^(\d+),0+$", r"\1", regex=True)
        labels = _separated(table, cells, separator).explode().dropna().astype("str").str.strip()
        labels = labels[~labels.isin(_UNLABELLED)]
    return pd.DataFrame({"node": table.names(node).loc[labels.index], "label": labels})


def _columns(table: Table, known: set[str]) -> tuple[int, list[int]]:
    """The column of nodes; and that of labels, or else a column of 0 and 1 for each label."""
    if table.is_chosen:
        found = table.complete(2)
        return found["node"], [found["label"]]
    hits = [len(known.intersection(table.column(at).unique())) for at in range(table.width)]
    # BioMart and UniProt give several kinds of name, of which the network has one.
    kinds = table.headed("node", *_ROLES["node"])
    node = max([at for at in kinds if hits[at]] or range(table.width), key=hits.__getitem__)
    if not hits[node]:
        node = table.complete(2)["node"]
    free = [at for at in range(table.headings[:1] == [""], table.width) if at != node]
    if len(free) > 1:
        idle = [at for at in free if table.column(at).equals(table.column(node))]
        idle += [at for at in free if (table.column(at) == "").all()]
        free = [at for at in free if at not in [*idle, *kinds] and not table.is_row_numbers(at)]
    flags = [at for at in free if table.is_yes_or_no(at)]
    if table.headings and len(flags) == len(free) > 1:
        return node, free
    sure, likely = (
        [at for at in table.headed(*patterns) if at in free]
        for patterns in (["label", _ROLES["label"][0]], _ROLES["label"][1:])
    )
    choices = sure[:1] or likely or free
    if len(choices) != 1:
        titles = " or ".join(map(table.title, choices[:3])) or "no column"
        raise table.doubt(f"{titles} may hold the labels")
    for at in [] if table.column(node).is_unique else flags:
        if at != choices[0] and table.numbers(at).nunique() > 1:
            raise table.doubt(f"{table.title(at)} may say which of these labels hold")
    return node, choices


def _separated(table: Table, cells: pd.Series, separator: str | None) -> pd.Series:
    """Each cell's labels. A comma may also be part of one: `transcription, DNA-templated`."""
    if separator is not None:
        return cells.str.split(separator or "\0", regex=False)
    parts = {cell: re.split(_BETWEEN_LABELS, cell) for cell in cells.unique()}
    leading = {part.split(",")[0] for split in parts.values() for part in split}
    verdicts: dict[bool, str] = {}

    def at_commas(text: str) -> list[str]:
        if re.fullmatch(r"\[[\d, ]*\]|character\(0\)|set\(\)|c?[\[{(]['\"].*[])}]", text):
            quoted = [label for _, label in re.findall(r"(['\"])(.*?)\1", text)]  # Python and R
            return quoted or re.findall(r"\d+(?!\))", text)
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
    message = f"{_place(path, unknown.index[0])}: {first} is not a node of the network. "
    message += hint(first, names)
    if len(others):
        message += f" Also unknown: {listing(others)}."
    if stop:
        raise InputError(f"{message} To leave such rows out, set `own.skip_unknown_nodes: true`.")
    logging.warning("%s These are left out.", message)


def _check_classes(path: PathLike, labels: pd.Series, least: int) -> None:
    sizes = labels.value_counts()
    if len(sizes) == 1:
        raise InputError(
            f"{path}: all nodes are of the class {labels.iloc[0]}. Add a second class."
        )
    if sizes.min() < least:
        raise InputError(
            f"{_place(path, (labels == sizes.idxmin()).idxmax())}: the class {sizes.idxmin()} has "
            f"{sizes.min()} of the {least} nodes needed to split it for training, validation and "
            "testing. Merge or remove it, or set `own.label_kind: many` to test only large labels."
        )
