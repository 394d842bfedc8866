"""Which annotations and terms the paper's tasks leave out, and why."""

from nonet.dataset.dataset import Dataset
from nonet.evaluation.terms import Benchmark
from nonet.features import Settings
from nonet.graph.tasks import NEGATIVE, POSITIVE, Tasks
from nonet.io.ledger import Ledger


def account_for(tasks: Tasks, data: Dataset, settings: Settings, ledger: Ledger) -> None:
    benchmark, hierarchy, rows = Benchmark.of(data, settings), data.hierarchy, data.annotations
    in_aspect = hierarchy.in_aspect(settings["labels"]["aspect"])
    rows = rows[in_aspect[hierarchy.index(rows["term"].to_numpy())]]
    stated = rows[~rows["negated"]]
    trusted = stated[stated["trusted"]]
    ledger.tally("NOT annotation", len(rows) - len(stated))
    ledger.tally("annotation with another evidence code", len(stated) - len(trusted))
    untested = ~benchmark.tested[trusted["node"]]
    ledger.tally("annotation of a protein without a structure", untested.sum())

    unused = (benchmark.sizes > 0) & ~benchmark.chosen
    ledger.drop("root of the ontology", hierarchy.terms[unused & hierarchy.is_root])
    rare, others = benchmark.sizes < benchmark.least, unused & ~hierarchy.is_root
    if data.curated and settings["labels"]["terms"]:
        ledger.drop("term that `labels.terms` does not list", hierarchy.terms[others & ~rare])
        others &= rare
    ledger.drop(f"term with fewer than {benchmark.least} positives", hierarchy.terms[others])
    ledger.remain("Positive for a task", "proteins", (tasks.labels == POSITIVE).any(axis=1).sum())
    negatives = (tasks.labels == NEGATIVE).any(axis=1).sum()
    ledger.remain("Negative for all tasks", "proteins", negatives)
    ledger.remain("Tasks", "terms", len(tasks.names))
