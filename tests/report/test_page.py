import json

import pandas as pd
import pytest
from made_scores import APPROACHES, MARKUP, compared, intervals
from selenium.webdriver.common.by import By
from small_data import small_dataset

from nonet.config.study import load_config
from nonet.io.tables import write_table
from nonet.jobs.plan import Plan
from nonet.jobs.provenance import provenance
from nonet.report.methods import running_times
from nonet.report.opening import opening
from nonet.report.page import report_page
from nonet.report.study import Study

SOURCES = {
    "ontology": {"url": "<b>go.obo</b>", "release": "2021-12-15"},
    "uniprot": {"path": "u.tsv", "release": "2024-03-01", "release_is": "day of the last change"},
}
EARLIER = {"date": "2020-09-23", "undated": ["network", "domains"], "dated_interactions": 0.009}
LEVELS = {
    "paper": dict.fromkeys(APPROACHES, 0.8) | {"degree": 0.889},
    "strict": {"degree": 0.2, "fusion": 0.4},
    "temporal": {"degree": 0.11, "fusion": 0.3},
}
SCORE_COLUMNS = ["dataset", "protocol", "approach", "metric", "value"]
CLASSES = {"name": "own", "exclusive": True}


def made_study(folder, levels, config, facts, metric="aupr", **parts):
    name = facts["name"]
    small_dataset(facts=facts, **parts).save(folder / "datasets" / name)
    scores = []
    for protocol, values in levels.items():
        table = intervals(values, metric=metric)
        write_table(table, folder / f"tables/intervals/{protocol}/{name}.tsv")
        scores += [(name, protocol, approach, metric, at) for approach, at in values.items()]
    write_table(pd.DataFrame(scores, columns=SCORE_COLUMNS), folder / "scores.tsv")
    rows, tables = compared()
    write_table(rows[: len(rows) * (metric == "aupr")], folder / "tables/comparison.tsv")
    for key, table in tables.items() if metric == "aupr" else ():
        write_table(table, folder / f"tables/paper/{name}/{key}.tsv")
    return Study(folder, list(folder.iterdir()), provenance(load_config(config), SOURCES))


def dated_study(folder, levels):
    config = {"name": "study", "sources": {"earlier_annotations": "old.gaf"}, "contact_cutoff": 4.5}
    facts = {"name": "biological", "date": "2022-09-12"}
    (folder / "summary.json").write_text("{}")
    return made_study(folder, levels, config, facts, **{"earlier/facts": EARLIER})


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return report_page(dated_study(tmp_path_factory.mktemp("study"), LEVELS))


def test_it_opens_with_the_test_that_is_most_like_real_use(open_page, report):
    page = open_page(report)
    top = page.find_element(By.ID, "opening").text
    order = [
        "a network of 360 proteins",
        "Use Fusion",
        "known on 23 September 2020, what experiments found by 12 September 2022",
        "AUPR of 0.300 (95% interval 0.250 to 0.350), where random guessing scores 0.100",
        "the network (only 0.9% of the interactions have a date) and domains",
    ]
    places = [top.index(phrase) for phrase in order]
    assert places == sorted(places)
    assert "0.889" not in top
    text = page.find_element(By.TAG_NAME, "body").text
    for phrase in ("2021-12-15", "2024-03-01 (day of the last change)", "4.5 Å", "a best case"):
        assert phrase in text
    assert "simulated" not in text
    widths = page.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert min(widths) > 500


@pytest.mark.parametrize(
    ("levels", "phrases"),
    [
        ({"strict": LEVELS["strict"]}, ["Use Fusion", "hides what is already known"]),
        (
            {"paper": LEVELS["paper"]},
            ["cannot tell", "by counting partners", "no clear difference"],
        ),
        ({"strict": {"adjacency": 0.5}}, ["Use Adjacency", "those of Fusion. It was not tested"]),
        ({"strict": {"degree": 0.5, "fusion": 0.3}}, ["Fusion (0.300) is clearly behind Degree"]),
        ({"strict": {"degree": 0.12, "fusion": 0.11}}, ["No approach can be recommended"]),
    ],
)
def test_the_opening_follows_the_tests_that_ran(tmp_path, levels, phrases):
    said = str(opening(dated_study(tmp_path, levels)))
    assert all(phrase in said for phrase in phrases), said


def test_names_stay_text(open_page, report):
    page = open_page(report)
    assert page.title == "study · nonet report"
    text = page.find_element(By.TAG_NAME, "main").text
    assert MARKUP in text
    assert "<b>go.obo</b>" in text


@pytest.mark.parametrize("width", [1000, 360])
def test_terms_show_their_scores_and_can_be_searched_and_sorted(open_page, report, width):
    box = open_page(report, width).find_element(By.CSS_SELECTOR, ".table:has(input)")

    def shown(selector):
        return box.find_elements(By.CSS_SELECTOR, f"tr:not([hidden]) {selector}")

    positives = shown("button")[1]
    positives.parent.execute_script("arguments[0].click()", positives)
    assert [cell.text for cell in shown("td:nth-child(2)")] == ["90", "80", "70", "30", "25", "20"]
    box.find_element(By.TAG_NAME, "input").send_keys("CYCLE cell")
    assert box.find_element(By.TAG_NAME, "output").text == "1 of 6 rows"
    cells = shown("td")
    assert [cell.text for cell in cells[1:]] == ["80", "0.40", "0.60", "0.90", "0.70", "S > C"]
    assert max(cell.rect["x"] + cell.rect["width"] for cell in cells) <= width


def test_a_users_classes_are_neither_proteins_nor_go_terms(open_page, tmp_path):
    data = small_dataset()
    config = {"name": "mine", "studies": ["own"], "own": {"edges": "e.tsv", "labels": "l.tsv"}}
    parts = {
        "nodes": data.nodes.assign(sequence=""),
        "annotations": data.annotations.assign(evidence=""),
    }
    study = made_study(tmp_path, {"paper": {"l2_gdv": 0.7}}, config, CLASSES, "accuracy", **parts)
    top = open_page(report_page(study)).find_element(By.ID, "opening").text
    assert "always guessing the largest class scores 0.100" in top
    assert "protein" not in top
    assert (tmp_path / "figures/paper/own/classes.pdf").exists()


def test_a_synthetic_study_opens_with_its_verdicts(open_page, tmp_path):
    grid = {"across": [5], "rewire": [0, 50, 75]}
    config = load_config({"name": "grid", "studies": ["synthetic"], "synthetic": grid})
    scores = []
    for name, combined in zip(Plan(config).datasets, (0.9, 0.52, 0.3), strict=True):
        levels = {"l2_sign": 0.5, "gcn2": combined}
        table = intervals(levels, chance=0.25, metric="accuracy")
        write_table(table, tmp_path / f"tables/intervals/paper/{name}.tsv")
        scores += [(name, "paper", approach, "accuracy", at) for approach, at in levels.items()]
    write_table(pd.DataFrame(scores, columns=SCORE_COLUMNS), tmp_path / "scores.tsv")
    study = Study(tmp_path, list(tmp_path.iterdir()), provenance(config, {}))
    top = open_page(report_page(study), 360).find_element(By.ID, "opening").text
    assert "alone on 1 and clearly worse on 1; on 1 there is no clear difference" in top
    assert "without a test, it wins on 2 and loses on 1" in top


def test_a_file_that_was_not_given_is_not_in_the_study(tmp_path):
    study = dated_study(tmp_path, LEVELS)
    given = [tmp_path / "datasets", tmp_path / "tables/intervals/strict"]
    assert list(Study(tmp_path, given, study.provenance).standings("biological")) == ["strict"]


def test_running_times(tmp_path):
    config = load_config({"approaches": ["l2_sign", "degree"], "training": {"chunks": 2}})
    usage = {"features/biological/sign_operators": "2.5\t300"}
    usage |= {f"train/biological/paper/l2_sign/{chunk}": "5\tNA" for chunk in range(3)}
    files = {f"benchmarks/{name}.tsv": f"s\tmax_rss\n{row}\n" for name, row in usage.items()}
    for chunk, model in enumerate([{"seconds": 2, "epochs": 10}, {"seconds": 4, "epochs": 14}]):
        files[f"trained/biological/paper/l2_sign/{chunk}.jsonl"] = json.dumps(model)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    times = running_times(Study(tmp_path, [], {"config": config})).set_index("approach")
    assert times.loc["l2_sign"].tolist()[2:] == [2.5, 10, 12.5, 2, 3, 0.25, 300]
