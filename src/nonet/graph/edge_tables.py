"""Edges from a delimited table: an edge list, an adjacency matrix or Cytoscape's edge table."""

import re
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.io.cells import SPACES
from nonet.io.delimited import Table
from nonet.io.headings import MISSING, PLACEHOLDER, Roles, key, matches, may_be_heading

_KINDS = (
    "(official|gene)?symbol(interactor|for)?",
    "(preferred|gene|protein|node)?name",
    "node|vertex|gene|protein|interactor|partner|participant|entity|molecule|item|feature|orf|residue|res",
    "(node|gene|protein|string|item)?id|ids?interactor|uniprot(id)?|entrez(gene)?(id|interactor)?",
)


def _end(first: str, sides: str, marks: str, others: str) -> tuple[str, ...]:
    marked = (f"({sides})({kind})|({kind})({sides}|[{marks}])(id|name|symbol)?" for kind in _KINDS)
    return (first, sides, *marked, others)


EDGE_ROLES: Roles = {
    "source": _end("ligand", "source|from|bait|src", "1a", "u|head|tf|regulator.*|query|i|row"),
    "target": _end("receptor", "target|to|prey|dst", "2b", "v|tail|subject|j|col"),
    "weight": (
        "weights|edgeweight|w",
        "(combined|stringdb)score",
        "score|importance|similarity|strength|pint",
        "corr?|correlation|value|freq|count",
        "confidence(score)?|prob(ability)?",
    ),
}
DECIMAL = r"-?\d*[.,]\d+([eE][+-]?\d+)?"
_UNEVEN = "this looks like a matrix, but lacks the same nodes in its rows and columns"
_SEVERAL = r"{0}( ?([,;|]|///) ?{0})+".format(r"[A-Za-z]+[A-Z\d][\w.-]*")


@dataclass(frozen=True)
class EdgeList:
    """A file's `source`, `target` and perhaps `weight`, its `nodes`, and `how` it was read.

    `nodes` need only hold those without an edge. Graph formats also give edges' other attributes.
    """

    edges: pd.DataFrame
    how: str
    nodes: tuple[str, ...] = ()


def table_edges(table: Table) -> EdgeList:
    return _matrix(table) or cytoscape_edges(table) or edge_table(table)


def edge_table(table: Table) -> EdgeList:
    has_ends = table.is_chosen and table.found.keys() != {"weight"}
    found = table.complete(2) if has_ends else _columns(table)
    is_mitab = bool(table.headed("ids?interactora"))
    if is_mitab:  # A row may have one interactor, or say that two do not interact.
        kept = table.column(found["target"]) != "-"
        for at in table.headed("negative"):
            kept &= table.column(at).str.lower() != "true"
        table = table.where(kept)
    edges = pd.DataFrame({end: table.names(found[end]) for end in ("source", "target")})
    if is_mitab:
        edges = edges.apply(lambda ids: ids.str.replace(r'^[^:]*:|\|.*|"', "", regex=True))
    if "weight" in found:
        edges["weight"] = table.numbers(found["weight"])
        if not (finite := np.isfinite(edges["weight"])).all():
            line, ends = finite.idxmin(), f"{found['source'] + 1},{found['target'] + 1}"
            raise table.doubt("no finite weight", line=line, advice="Complete it.", overrule=ends)
    if not has_ends:
        _refuse_unlikely(table, found, edges)
    return EdgeList(edges, ", ".join(f"{role} {table.title(at)}" for role, at in found.items()))


def _columns(table: Table) -> dict[str, int]:
    """Of several headings for the ends, take two of one kind whose columns have names in common."""
    found, headings = dict(table.found), table.headings
    sources, targets = (
        [(kind, at) for kind, form in enumerate(EDGE_ROLES[end]) for at in table.headed(form)]
        for end in ("source", "target")
    )
    pairs = sorted((i != j, i + j, a, b) for (i, a), (j, b) in product(sources, targets) if a != b)
    is_guess = "weight" in found and headings and not table.is_chosen
    if is_guess and key(headings[found["weight"]]) != "weight":
        is_text = not table.column(found["weight"]).str.match(r"-?[.\d]").any()
        # BioGRID's scores are few, and each paper's are on a scale of their own.
        if is_text or table.headed("experimentalsystem"):
            del found["weight"]
    if not pairs:
        return found if {"source", "target"} <= found.keys() else _by_position(table, found)
    joined = (p for p in pairs if len(pairs) == 1 or _shared(table, *p[2:]))
    source, target = next(joined, pairs[0])[2:]
    # As in `miRNA target source`, where the source is a database.
    is_late = any(headings[at] and not table.is_numeric(at) for at in range(target))
    if is_late and target < source and not _shared(table, source, target):
        raise table.doubt(f"{table.title(source)} may say where an edge was found")
    return found | {"source": source, "target": target}


def _shared(table: Table, first: int, second: int) -> float:
    names, others = (set(table.column(at).unique()) - MISSING for at in (first, second))
    return len(names & others) / max(len(names | others), 1)


def _by_position(table: Table, found: dict[str, int]) -> dict[str, int]:
    """Find the two columns of nodes, where the cells leave only one way to read them."""
    weight = {role: at for role, at in found.items() if role == "weight"}
    widths = table.cells.widths
    # pandas heads neither column of a stacked matrix's pairs.
    has_row_names = table.headings[:1] == [""] and table.headings[1:2] != [""]
    free = list(range(has_row_names, min(table.width, 20)))
    free = [at for at in free if at not in weight.values() and (table.column(at) != "").any()]
    texts = [at for at in free if not table.is_numeric(at)]
    if len(free) < 2 or (has_row_names and not texts and not table.is_numeric(0)):
        raise table.doubt("a network needs two columns of nodes")
    if table.separator == SPACES and not table.headings and widths.min() < widths.max():
        odd = np.argmax(widths != np.median(widths))
        raise table.doubt(
            f"{widths[odd]} words, unlike other lines",
            line=table.cells.lines[odd],
            advice="If names hold spaces, separate the columns with tabs or commas.",
        )
    if len(free) == 2 or texts == free[:2]:
        ends = free[:2]
    elif texts == [1, 2] and table.is_row_numbers(0):
        ends = texts
    else:
        shared = {p: _shared(table, *p) for p in combinations(texts if texts[1:] else free, 2)}
        ends = list(max(shared, key=shared.__getitem__))
        # Only the columns of nodes have names in common, and they have the most names.
        sizes = {at: table.column(at).nunique() for at in free}
        is_sure = sum(map(bool, shared.values())) == 1
        is_sure &= sum(sizes[at] for at in ends) >= max((sizes[at] for at in texts), default=0)
        if not texts:  # Or the rows are numbered, and the last column holds nodes.
            is_counted = len(table.cells) > 2 and table.is_row_numbers(free[0])
            is_sure = ends == free[:2] and len(free) == 3
            is_sure &= not (is_counted and table.column(free[2]).str.isdigit().all())
        if not is_sure:
            raise table.doubt(f"any of {len(free)} columns may hold the nodes")
    if (ends[0] in texts) != (ends[1] in texts) and not _shared(table, *ends):
        numbers = next(at for at in ends if at not in texts)
        raise table.doubt(f"{table.title(numbers)} holds numbers, not nodes")
    rest = [at for at in free if at > ends[0] and at not in ends]
    is_unnamed = all(map(PLACEHOLDER.fullmatch, filter(None, table.headings)))
    if not weight and is_unnamed and len(rest) == 1 and rest[0] not in texts:
        weight = {"weight": rest[0]}
    return {"source": ends[0], "target": ends[1], **weight}


def _refuse_unlikely(table: Table, found: dict[str, int], edges: pd.DataFrame) -> None:
    """Stop at signs that rows are not what they seem. Naming the columns overrules them."""

    def refusal(cause: str, advice: str) -> InputError:
        numbers = ",".join(str(found[role] + 1) for role in EDGE_ROLES if role in found)
        return table.doubt(cause, advice=advice, overrule=numbers)

    counts = pd.concat([edges["source"], edges["target"]]).value_counts()
    names, (first, second) = counts.index, edges.iloc[0, :2]
    if names.str.fullmatch(DECIMAL).mean() > 0.2:
        raise table.doubt("a column holds numbers, not nodes")
    if 0 < len(lists := names[names.str.fullmatch(_SEVERAL)]) < 0.9 * len(names):
        raise refusal(f"`{lists[0]}` looks like several nodes", "Give each edge a row.")
    if gap := _missing_name(edges, counts):
        raise refusal(f"`{gap}` looks like a missing name", "Remove its rows.")
    rest = [at for at in range(table.width) if at not in found.values()]
    verdicts = {*rest} & {*table.headed("label|class|y|(is)?(interact.*|edge)")}
    for at in rest if len(rest) == 1 and "weight" not in found else verdicts:
        is_other = matches([table.title(at)], [".*(directed|sign|selected|rownames)"])
        if not is_other and table.is_yes_or_no(at) and table.numbers(at).nunique() > 1:
            cause = f"{table.title(at)} may say which pairs are edges"
            raise refusal(cause, "If so, head it `weight`.")
    if table.headings:
        return
    if "weight" in edges and edges["weight"].between(0, 1e-9, "right").any():
        cause = "the third column may hold p-values or E-values, where low is strong"
        raise refusal(cause, "If so, remove it.")
    if "weight" in edges and edges["weight"].min() > 1e6:
        raise refusal("the third column may hold PubMed ids or times", "If so, remove it.")
    # ORCA's input starts with the numbers of nodes and of edges.
    are_counts = first.isdigit() and second == str(len(edges) - 1) and table.cells.widths[0] == 2
    if are_counts and counts[first] == 1 + (first == second) and int(first) >= len(names) - 2:
        raise refusal("the first row may count the nodes and edges", "If so, delete it.")
    # Where few edges stand apart from all others, a first row that does is likelier to be headings.
    is_apart = counts[first] + counts[second] == 2 and not re.search(r"\d\d", first + second)
    few = 0.5 if may_be_heading(first) and may_be_heading(second) and not first.isdigit() else 0.02
    if is_apart and (edges["source"].map(counts) + edges["target"].map(counts) == 2).mean() < few:
        raise refusal("the first row may be headings", "If so, make them `source` and `target`.")


def _missing_name(edges: pd.DataFrame, counts: pd.Series) -> str | None:
    """The name that stands for none. NA and nan are genes of influenza and of the fly too."""
    gaps = counts[counts.index.isin(MISSING)]
    if gaps.empty:
        return None
    others = counts.drop(gaps.index)
    are_ids = others.index.str.fullmatch(r"0|[1-9]\d*|.*ENS[A-Z]+[\d.]+").all()
    # Whoever names a node 007 or 1E10 has kept the names as text.
    are_text = others.index.str.fullmatch(r"0\d+|\d+E\d+").any()
    are_symbols = (
        not are_text and others.index.str.fullmatch(r"[A-Z][\w.-]+").sum() > len(others) / 2
    )
    loops = set(edges["source"][edges["source"] == edges["target"]])
    for name, count in zip(gaps.index, gaps, strict=True):
        # With a single edge, it joins no two genes that have nothing in common.
        is_hub = count > (1 if are_symbols else max(3, others.max()))
        if name not in ("NA", "nan") or are_ids or is_hub or name in loops:
            return str(name)
    return None


def _matrix(table: Table) -> EdgeList | None:
    size = len(table.cells)
    columns = range(int(table.width != size), table.width)
    if table.is_chosen or len(columns) < 3 or not all(map(table.is_numeric, columns)):
        return None
    if len(columns) != size:
        if table.headings and not table.is_numeric(0):
            raise table.doubt(_UNEVEN, advice="Save it as a table of edges.")
        return None
    values = np.column_stack([table.numbers(at).fillna(0) for at in columns])
    if size < 5 and table.is_numeric(0) and not np.array_equal(values, values.T):
        return None
    if not table.headings:
        cause = "this looks like an adjacency matrix without names"
        raise table.doubt(cause, advice="Head it with the nodes' names.", overrule="1,2")
    names = table.names(0).to_numpy() if columns.start else np.array(table.headings)
    # R turns the headings HLA-A and 7157 into HLA.A and X7157.
    keys = [[key(name).lstrip("x") for name in side] for side in (names, table.headings[-size:])]
    if sorted(keys[0]) != sorted(keys[1]) and not table.is_numeric(0):
        raise table.doubt(_UNEVEN, advice="Save it as a table of edges.")
    if sorted(keys[0]) != sorted(keys[1]) or (not columns.start and np.diag(values).std()):
        return None
    order = np.arange(size) if keys[0] == keys[1] else np.array(list(map(keys[0].index, keys[1])))
    row, column = np.nonzero(values)
    edges = {"source": names[row], "target": names[order[column]], "weight": values[row, column]}
    return EdgeList(pd.DataFrame(edges), "an adjacency matrix", tuple(names))


def cytoscape_edges(table: Table) -> EdgeList | None:
    """Cytoscape's edge table has the ends only in each edge's name, `TP53 (pp) MDM2`."""
    for at in [] if table.is_chosen else table.headed("name", "sharedname"):
        edges = table.column(at).str.extract(r"^(?P<source>.+?) \([^()]*\) (?P<target>.+)$")
        if edges.notna().all(axis=None):
            if "weight" in table.found:
                edges["weight"] = table.numbers(table.found["weight"]).fillna(1)
            return EdgeList(edges, f"Cytoscape's edge names in {table.title(at)}")
    return None
