"""Lists and sets of genes, from plain lists, tables of results and GMT files."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.cells import SPACES, Cells
from nonet.io.delimited import Columns, Table
from nonet.io.headings import MISSING, NUMBER, PLACEHOLDER, key
from nonet.io.names import listing
from nonet.io.streams import format_suffix, read_text
from nonet.wording import counted

USUAL_THRESHOLD = 0.05
SHORT_TABLE = 200
GENE_HEADINGS = (
    "(hgnc|hugo|mgi|official|approved)?(gene)?symbols?|(external|preferred)?gene(short)?name",
    "(ext|mapped)?genes?|entry|genenames(primary)?",
    "(preferred|display|feature|shared)?names?|nodes?|features?",
    "(ensembl|entrez|ncbi)?gene(stable)?ids?(version)?|ensembl(id)?|entrez(gene|id)?|orf",
    "proteins?(ids?)?|uniprot(kb)?(id|accession)?|accession|(converted|initial)alias",
    "(node)?ids?|identifier|x",
)
_P_VALUES = (
    "padj(ust(ed)?)?|adj(usted)?p(val|value)?|pval(ue)?s?adj|fdr(qval|pvalue)?|qval(ue)?s?",
    "p(val|value)?s?",
)
# Of one contrast or direction among several, as MAGeCK's `neg|fdr`.
_ANY_P_VALUE = (*_P_VALUES, "(?!.*log).*(fdr|padj|adjp|[pq]val).*")
_EFFECTS = ("stat|statistic|t|z|zscore", "(avg)?log2?(fc|foldchanges?)|lfc")
_SCORES, _SETS = ("scores?", *_EFFECTS), ("set|cluster|group",)
# A `value` is what users name after the gene, without saying whether low or high is best.
_ROLES = {"gene": GENE_HEADINGS, "value": (), "set": _SETS, "pvalue": _P_VALUES, "score": _SCORES}
# As in sp|P04637|P53_HUMAN, TP53|7157, TP53 (7157) and 7157.0.
_DECORATED = r"^(?:sp|tr)\|([\w-]+)\|\w+$|\|\d+$| \(.*\)$|(?<=\d)\.0$"
# Protein groups, probes and enrichment tools name several genes in a cell.
_BETWEEN_GENES = r"\s*(?:[;|]|///|/(?=[A-Za-z]\w\w))\s*"
_NOT_SCORES = (
    ".*(ids?|alias|start|end|bp|length|strand|version|number|mass)|.*(entrez|taxon).*|chr.*"
)


@dataclass(frozen=True)
class GeneLists:
    """Names as the file gives them, by set. A plain list is the one set called ""."""

    sets: dict[str, list[str]]
    account: str


def read_gene_lists(
    path: PathLike,
    columns: Columns = None,
    *,
    threshold: float | None = None,
    top: int | None = None,
    prefix: str = "--",
    nodes: Collection[str] = (),
) -> GeneLists:
    """Read a list, a GMT file, or a table; a table of markers gives a set for each cluster.

    `threshold` keeps p-values up to it, or other scores from it on; fold changes and test
    statistics count by their size. `top` keeps the best rows.
    Without either, a scored table must be short, or significant in every row.
    In messages, the names of these options start with `prefix`. `nodes` are as in `read_sets`.
    """
    if format_suffix(path) == ".gmt":
        if threshold is not None or top is not None:
            raise InputError(f"{path}: a GMT file has no scores to cut at.")
        sets = read_sets(path, nodes)
        return GeneLists(sets, f"{path}: {counted(len(sets), 'gene set')} (GMT).")
    text = read_text(path)
    if re.match(r"[^\t\n]+\t(http\S+|na|)\t[A-Za-z]\S*\t[A-Za-z]", text):
        raise InputError(f"{path}: this looks like a GMT file. If it is, end its name with .gmt.")
    text = _undressed(text)
    table = Table.read(path, _ROLES, 1, columns, text=text, option=f"{prefix}columns")
    for at in table.headed("reverse|(potential)?contaminant"):  # MaxQuant's decoys
        table = table.where(table.column(at) != "+")
    names = None if columns or table.headings else _plain_list(table, text)
    if names is None:
        genes, sources = _gene_rows(table)
        rows, how = genes.to_frame("gene"), f"genes from {table.title(sources[0])}"
        scores = _score_columns(table, sources)
    else:
        rows, how, scores = pd.DataFrame({"gene": names}, dtype="str"), "a list", []
    grouping = table.found.get("set", next(iter(table.headed(*_SETS)), None))
    is_grouped = scores or columns or len(rows) > SHORT_TABLE or "set" in table.headings
    groups = table.column(grouping) if is_grouped and grouping is not None else pd.Series()
    rows["set"] = groups if groups.nunique() > 1 else ""
    if scores:
        rows, cut = _selected(table, rows, scores, threshold, top, prefix)
        how += cut
    elif threshold is not None:
        raise table.doubt("no column of scores to apply the threshold to")
    elif top is not None:
        rows, how = rows.head(top), f"{how}, the first {top:,}"
    bare = rows["gene"].str.replace(_DECORATED, r"\1", regex=True)
    rows = rows.assign(gene=bare.str.split(_BETWEEN_GENES, regex=True)).explode("gene")
    rows = rows[rows["gene"] != ""].drop_duplicates(["set", "gene"])
    if rows.empty:
        raise InputError(f"{path}: no gene is left ({how}).")
    sets = {str(name): same["gene"].tolist() for name, same in rows.groupby("set", sort=False)}
    if len(sets) > 1 and grouping is not None:
        how += f", a set for each {table.title(grouping)}"
    return GeneLists(sets, f"{path}: {len(rows):,} names ({how}).")


def read_sets(path: PathLike, nodes: Collection[str] = ()) -> dict[str, list[str]]:
    """Read a GMT file, whose lines are `name description member...`, or a table `set gene`.

    The names of `nodes` tell a first member from a description.
    """
    if format_suffix(path) != ".gmt":
        roles = {"set": ("(set|term|pathway|gs)(name|id)?|cluster|group",), "gene": GENE_HEADINGS}
        table = Table.read(path, roles, 2, option="")
        if not table.found:
            raise table.doubt("neither a .gmt file nor a table with known headings")
        found = table.complete(2)
        members = table.names(found["gene"]).groupby(table.names(found["set"]), sort=False)
        return {str(name): list(dict.fromkeys(genes)) for name, genes in members}
    cells = Cells.split(re.sub(r'(?m)^#.*|"', "", read_text(path)), "\t", path)
    if cells.widths.max(initial=0) < 3:
        raise InputError(f"{path}: a GMT line has a name, a description and genes, between tabs.")
    names, descriptions = cells.column(0), cells.column(1)
    genes = cells.melt(2)["cell"].str.replace(r",[\d.]+$", "", regex=True)  # Enrichr's weights.
    are_genes = descriptions.isin({*nodes, *genes.unique()} - MISSING) & (descriptions != names)
    if are_genes.mean() > 0.5:
        line = are_genes.idxmax()
        raise InputError(
            f"{path}, line {line}: `{descriptions[line]}` is a gene, where GMT has a description. "
            "Put a description, which may be empty, between each set's name and its genes."
        )
    # Reactome has different pathways of one name, which their descriptions tell apart.
    names = names.mask(names.duplicated(keep=False), names + " (" + descriptions + ")")
    if names.duplicated().any():
        raise InputError(f"{path}, line {names.duplicated().idxmax()}: a second set of that name.")
    by_line = genes.astype(object).groupby(level=0).agg(lambda same: list(dict.fromkeys(same)))
    return {name: by_line.get(line, []) for line, name in names.items()}


def _undressed(text: str) -> str:
    """Remove what R and Python print around a list, MSigDB's title, and what people type."""
    if code := re.match(r"\s*([\w.]+ *(<-|=) *)?(?=\[|\{'|(c|Index|array)\()", text):
        text = re.sub(r"(?m)^\s*\[\d+\]|\w+\(|dtype=.*|[][{})'\"]", " ", text[code.end() :])
    text = re.sub(r"(?m)\A[A-Z\d]+_\w+\n(# ?http|> |na$)", "#", text)
    text = re.sub(r"(?im)\A\s*genes?(:|(?=\n.*,.*,))|^ *\d+[.)] +", "", text)
    return re.sub(r"(?m)^([\w.-]+) (\([^\t\n]*?\)$|- [^\t\n]*$)", r"\1", text)


def _plain_list(table: Table, text: str) -> list[str] | None:
    """All names of a file without headings, unless it has columns of different kinds."""
    cells = table.cells.melt(0)["cell"]
    names = cells.str.split(r"[\s,;]+", regex=True).explode().str.strip("'\".")
    names = names[names.str.contains(r"\w") & ~names.isin(["and", "#N/A"])]
    widths = names.groupby(level=0).size()
    if len(widths) == 1 or widths.max() == 1:
        return names.tolist()
    is_number = names.str.fullmatch(NUMBER.pattern)
    is_ragged = widths.nunique() > 1 or bool(re.search(r"\w[,;] *\n", text))
    are_symbols = not is_number.any() and not 0.2 < names.str.islower().mean() < 0.8
    are_ids = is_ragged and names.str.isdigit().all()
    if (are_symbols or are_ids) and names.duplicated().mean() < 0.2:
        return names.tolist()
    if table.separator == SPACES and not is_number.any() and not table.is_row_numbers(0):
        lines = text.split("\n")
        return [lines[line - 1].strip() for line in table.cells.lines]  # Names with spaces.
    return None


def _gene_columns(table: Table) -> list[int]:
    """The columns that hold genes' names, the best first. Row numbers are no Entrez ids."""

    def holds_names(at: int) -> bool:
        cells = table.column(at)
        cells = cells[~cells.isin(MISSING)].str.replace(r"^(\d\d+)\.0$", r"\1", regex=True)
        is_other = cells.str.contains(r"\w \w+ |[a-z] [a-z]|^-?\d*[.,]\d+$|\d[eE]-\d")
        return len(cells) > 0 and is_other.mean() < 0.5 and not table.is_row_numbers(at)

    headings, has_row_names = table.headings, table.headings[:1] == [""]
    headed = list(filter(holds_names, table.headed(*GENE_HEADINGS)))
    if has_row_names and not table.is_numeric(0):  # R heads a named vector's values `x`.
        headed = [*(at for at in headed if headings[at] != "x" or not table.is_numeric(at)), 0]
    # A column called just `id` may number the rows.
    if any(key(headings[at]) != "id" or not table.is_numeric(at) for at in headed):
        return headed
    named = [at for at in range(table.width) if holds_names(at)]
    named = [at for at in named if table.column(at).duplicated().mean() < 0.3]
    texts = [at for at in named if not table.is_numeric(at)]
    ids = [at for at in named if at not in table.headed("length")]
    # Under a heading that is not known, numbers may be anything.
    is_unnamed = all(not headings or PLACEHOLDER.fullmatch(headings[at] or "0") for at in ids)
    if len(found := texts or headed or ids * (is_unnamed or table.width == 1)) != 1:
        raise table.doubt("no one column is known to hold the genes")
    return found


def _gene_rows(table: Table) -> tuple[pd.Series, list[int]]:
    """Each row's name, from the best column of names that is filled there; and those columns."""
    is_named = table.is_chosen and "gene" in table.found
    candidates = [table.found["gene"]] if is_named else _gene_columns(table)
    genes = pd.Series("", table.column(0).index, dtype="str")
    for at in reversed(candidates):
        cells = table.names(at, filled=False)
        if at in table.headed("genenames"):  # UniProt adds the synonyms.
            cells = cells.str.replace(r"(\w) [^;]*", r"\1", regex=True)
        genes = cells.mask(cells.isin(MISSING), genes)
    return genes, candidates


def _score_columns(table: Table, genes: list[int]) -> list[int]:
    """The column that is named as the score; or else all that may be."""
    chosen = [at for role, at in table.found.items() if role not in ("gene", "set")]
    if named := chosen * table.is_chosen or table.headed(*_P_VALUES):
        return named[:1]
    idle = {*genes, *table.headed("", _NOT_SCORES, *_SETS)}
    others = [at for at in range(table.width) if at not in idle and not table.is_row_numbers(at)]
    others = [at for at in others if table.is_numeric(at) and table.column(at).any()]
    p_values = [at for at in table.headed(*_ANY_P_VALUE) if at in others]
    return p_values or table.headed(*_SCORES, "rank")[:1] or others


def _selected(
    table: Table,
    rows: pd.DataFrame,
    columns: list[int],
    threshold: float | None,
    top: int | None,
    prefix: str,
) -> tuple[pd.DataFrame, str]:
    at, is_sure = columns[0], len(columns) == 1
    title = table.title(at) if is_sure else "a column"
    ascends = at in [table.found.get("pvalue"), *table.headed(*_ANY_P_VALUE, ".*rank")]
    is_flag = is_sure and not ascends and table.is_yes_or_no(at) and table.numbers(at).nunique() > 1
    if threshold is None and top is None:
        if is_flag:
            advice = f"Give `{prefix}threshold 1` for the marked rows, or 0 for all."
            raise table.doubt(f"{title} may say which genes belong", advice=advice)
        if len(rows) <= SHORT_TABLE or (ascends and (table.numbers(at) <= USUAL_THRESHOLD).all()):
            return rows, ", all rows"
        advice = f"Choose rows by {title} with `{prefix}threshold` or `{prefix}top-genes`."
        raise table.doubt(f"{len(rows):,} scored rows are a ranking, not a list", advice=advice)
    advice = (
        f"Give its heading or number N, as `{table.option} pvalue=N` if low is best, "
        f"or as `{table.option} score=N` if high is."
    )
    if not is_sure:
        titles = listing(list(map(table.title, columns)), 6)
        raise table.doubt(f"any of {titles} may hold the score", advice=advice)
    scores = table.numbers(at)
    if not ascends and not is_flag and not (table.is_chosen and table.found.get("score") == at):
        if scores.dropna().between(0, 1).all() and at not in table.headed(*_SCORES):
            raise table.doubt(f"{title} could hold p-values or scores", advice=advice)
        if 0 < (threshold or 0) <= USUAL_THRESHOLD and scores.abs().max() > 1:
            raise table.doubt(f"{threshold} suits p-values, but {title} holds none", advice=advice)
    # Adjusted p-values tie, and the smallest are 0; the size of the effect then decides.
    effects = [table.numbers(other).abs() for other in table.headed(*_SCORES)]
    is_signed = at in table.headed(*_EFFECTS)
    scores, title = (scores.abs(), f"the size of {title}") if is_signed else (scores, title)
    rows = rows.assign(rank=scores if ascends else -scores, tie=-effects[0] if effects else 0)
    rows, how = rows.dropna(subset="rank").sort_values(["rank", "tie", "gene"]), ""
    if threshold is not None:
        rows = rows[rows["rank"] <= (threshold if ascends else -threshold)]
        how = f", {title} {'at most' if ascends else 'at least'} {threshold:g}"
    if top is not None:
        rows, how = rows.groupby("set").head(top), f"{how}, the best {top:,} by {title}"
    return rows, how
