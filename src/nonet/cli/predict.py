"""`nonet predict`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nonet.cli.gene_files import only_list, read_lists
from nonet.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    columns_option,
    evidence_option,
    gene_table_options,
    output_option,
    picture_option,
    refuse_overwriting,
)
from nonet.io.atomic import is_stdout, write_text
from nonet.wording import counted

if TYPE_CHECKING:
    from nonet.dataset.dataset import Dataset
    from nonet.prediction.gene_list import Ranking

_SHOWN, _TERMS_SHOWN = 10, 5


@click.command()
@click.argument("results", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--genes",
    required=True,
    type=INPUT_FILE,
    help="A list of names, a table with a column of genes, a GMT file of many sets, or proteins "
    "of any species as FASTA.",
)
@output_option("The ranking.")
@click.option(
    "--negatives", type=INPUT_FILE, help="Genes known not to belong.  [default: all others]"
)
@click.option(
    "--rows",
    type=click.IntRange(min=0),
    help="Write only each list's own genes and this many others.  [default: all]",
)
@evidence_option
@click.option("--report", type=OUTPUT_FILE, help="Also write one self-contained HTML page.")
@picture_option("the list and its hits")
@click.option("--terms", type=OUTPUT_FILE, help="Also write the enriched terms.")
@click.option("--summary", type=OUTPUT_FILE, help="Also write each list's AUPR, verdict and cut.")
@click.option("--names", type=OUTPUT_FILE, help="Also write how every name was placed.")
@click.option("--network", type=OUTPUT_FILE, help="Also write the top subnetwork, for Cytoscape.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    help="New hits in the subnetwork and the picture.  [default: 50 and 20]",
)
@gene_table_options()
@gene_table_options("--negatives-", "--negatives")
@columns_option("source", "target", "weight", name="--network-columns")
def predict(
    results: Path,
    genes: Path,
    negatives: Path | None,
    rows: int | None,
    evidence: str | None,
    top: int | None,
    columns: str | None,
    threshold: float | None,
    top_genes: int | None,
    negatives_columns: str | None,
    negatives_threshold: float | None,
    negatives_top_genes: int | None,
    network_columns: str | None,
    **outputs: Path | None,
) -> None:
    """Rank all proteins for a gene list, with reasons.

    RESULTS is a study's folder, a copy of the `model` folder in it, or any network file. Genes are
    symbols, old symbols, accessions, or Entrez or Ensembl ids, in any case.
    """
    from nonet.prediction.gene_list import rank_sets

    refuse_overwriting([results, genes, negatives], outputs.values())
    say = partial(click.echo, err=any(map(is_stdout, filter(None, outputs.values()))))
    if results.is_dir():
        from nonet.prediction.folder import Model

        known: Any = Model.load(results)
        data = known.data
    else:
        from nonet.dataset.building import build
        from nonet.dataset.dataset import Dataset
        from nonet.graph.files import read_graph

        graph = read_graph(results, network_columns, option="--network-columns")
        say(graph.account)
        known = data = Dataset(*build(graph))
    sets = read_lists(genes, data, say, columns, threshold=threshold, top=top_genes)
    if outputs["picture"] and len(sets) > 1:
        raise click.UsageError("--picture draws one list. For several sets, use --report.")
    against = None
    if negatives:
        cut = {"threshold": negatives_threshold, "top": negatives_top_genes}
        lists = read_lists(negatives, data, say, negatives_columns, prefix="--negatives-", **cut)
        against = only_list(lists, negatives)
    # The summary, the page and the pictures show more hits than a short table may hold.
    needed = None if rows is None else max(rows, top or 0, 100)
    rankings = rank_sets(known, sets, against, evidence=evidence, rows=needed)
    say(_account(*rankings.values()) if len(sets) == 1 else _overview(rankings))
    _write(rankings, data, rows, top, genes.name, outputs)


def _write(
    rankings: Mapping[str, "Ranking"],
    data: "Dataset",
    rows: int | None,
    top: int | None,
    title: str,
    outputs: Mapping[str, Path | None],
) -> None:
    import pandas as pd

    from nonet.io.tables import write_table
    from nonet.prediction.gene_list import subnetwork

    tables = {
        "output": lambda r: r.table if rows is None else r.table.drop(r.hits.index[rows:]),
        "terms": lambda r: r.enriched,
        "summary": lambda r: pd.DataFrame([r.summary]),
        "names": lambda r: r.placements.drop(columns="node"),
        "network": lambda r: subnetwork(data, r, 50 if top is None else top),
    }
    for option, table_of in tables.items():
        if path := outputs[option]:
            parts = [table_of(ranking) for ranking in rankings.values()]
            table = pd.concat(parts, ignore_index=True)
            if "" not in rankings:
                names = pd.Series(list(rankings)).repeat(list(map(len, parts)))
                table.insert(0, "set", names.array)
            write_table(table, path)
    if outputs["report"] or outputs["picture"]:
        from nonet.report.gene_list import list_page
        from nonet.report.list_picture import draw_list
        from nonet.report.style import write_figure

        hits = 20 if top is None else top
        if outputs["report"]:
            write_text(list_page(data, rankings, title, hits), outputs["report"])
        if outputs["picture"]:
            write_figure(draw_list(data, next(iter(rankings.values())), hits), outputs["picture"])


def _placed(placements: Any) -> list[str]:
    from nonet.io.names import DATE_ADVICE
    from nonet.prediction.lists.placing import SPECIES_ADVICE, looks_foreign
    from nonet.proteins.names import DATE

    lines = []
    for role, rows in placements.groupby("list"):
        lines.append(f"Placed {(rows['node'] >= 0).sum():,} of {len(rows):,} {role}:")
        for how, same in sorted(rows.groupby("how"), key=lambda item: item[1]["node"].min() < 0):
            left_out = same["node"].min() < 0
            shown = [
                f"{given} ({symbol})" if symbol and symbol != given else given
                for given, symbol in same[["given", "symbol"]].head(_SHOWN).itertuples(index=False)
            ]
            more = [f"and {len(same) - _SHOWN:,} more (see --names)"] * (len(same) > _SHOWN)
            label = f"left out, {how}" if left_out else f"by {how}"
            lines.append(f"  {len(same):,} {label}: {', '.join(shown + more)}")
    lines += [DATE_ADVICE] * bool((placements["how"] == DATE).any())
    return lines + [SPECIES_ADVICE] * looks_foreign(placements)


def _account(ranking: "Ranking") -> str:
    lines = [*_placed(ranking.placements), "", *ranking.verdict]
    if len(ranking.enriched):
        lines.append(f"\nMost enriched terms, of {len(ranking.enriched):,} (see --terms):")
    for term in ranking.enriched.head(_TERMS_SHOWN).itertuples():
        name = " ".join(dict.fromkeys((term.term, term.term_name)))
        lines.append(f"  {name} ({term.shared:,} of its {term.term_size:,}; FDR {term.fdr:.1e})")
    lines.append("\nBest new hits:")
    for hit in ranking.hits.head(_SHOWN).itertuples():
        reason = f"[{hit.link}: {hit.because}]" if hit.because else ""
        words = " ".join(filter(None, (hit.description, reason)))
        lines.append(f"  {hit.rank:>4}  {hit.score:.3f}  {hit.symbol:<10} {words}".rstrip())
    return "\n".join(lines)


def _overview(rankings: Mapping[str, "Ranking"]) -> str:
    import pandas as pd

    placements = pd.concat([ranking.placements for ranking in rankings.values()]).drop_duplicates()
    useful = sum(ranking.beats_degree for ranking in rankings.values())
    lines = [*_placed(placements), ""]
    lines.append(f"Ranked {counted(len(rankings), 'set')}, {useful:,} better than by degree alone.")
    lines.append("  genes   AUPR  degree  set: best new hits")
    for name, ranking in list(rankings.items())[: 2 * _SHOWN]:
        figures = "{genes:7,} {aupr:6.3f} {degree_aupr:7.3f}".format(**ranking.summary)
        hits = ", ".join(ranking.hits["symbol"].head(3))
        lines.append(
            f"{figures}  {name}: {hits if ranking.beats_degree else 'no better than degree'}"
        )
    if len(rankings) > 2 * _SHOWN:
        lines.append(f"  and {len(rankings) - 2 * _SHOWN:,} more (see --summary)")
    return "\n".join(lines)
