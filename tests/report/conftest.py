import pandas as pd
import pytest

from nonet.evaluation.comparison import compare
from nonet.io.tables import write_table
from nonet.report.comparison import load_comparison, sides

APPROACHES = ["l1_gcm", "l2_sign", "l1_gcm+l2_gdv", "gcn2", "degree"]
HOSTILE = '<script>document.title = "run"</script> & $\\frac{'

# Random is 0.4, so a mean of 0.4 is not significant. Each term's name says who wins.
TERMS = [
    ("single", "lipid transport", 90, 2, [0.40, 0.80, 0.40, 0.40, 0.60]),
    ("single-ahead", "cell cycle", 80, 3, [0.50, 0.90, 0.70, 0.40, 0.60]),
    ("tie", "DNA repair", 70, 3, [0.40, 0.80, 0.80, 0.40, 0.60]),
    ("combined-ahead", "proteolysis", 30, 4, [0.60, 0.50, 0.90, 0.90, 0.60]),
    ("combined", HOSTILE, 20, 5, [0.40, 0.40, 0.80, 0.40, 0.90]),
    ("$nobody_{$", "apoptosis", 25, 4, [0.40, 0.40, 0.40, 0.40, 0.40]),
]


@pytest.fixture(scope="session")
def compared(tmp_path_factory):
    """A function that saves a comparison of some approaches, and returns its path and rows."""

    def save(approaches=APPROACHES, metrics=("aupr", "f_score"), terms=TERMS):
        scores = pd.DataFrame(
            [
                (task, approach, metric, mean + noise)
                for task, *_, means in terms
                for approach, mean in zip(APPROACHES, means, strict=True)
                for metric in metrics
                for noise in (-0.01, 0, 0.01)
                if approach in approaches
            ],
            columns=["task", "approach", "metric", "value"],
        )
        chance = scores[["task", "metric"]].drop_duplicates().assign(random=0.4)
        single, combined = sides(approaches)
        table = compare(scores, chance, single=single, combined=combined, alpha=0.05, tie=0.01)
        facts = pd.DataFrame(
            [t[:4] for t in terms], columns=["task", "title", "positives", "depth"]
        )
        path = tmp_path_factory.mktemp("compared") / "comparison.tsv"
        write_table(facts.merge(table).assign(dataset="biological"), path)
        return path, load_comparison(path)

    return save
