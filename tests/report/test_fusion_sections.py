import numpy as np
import pandas as pd
from nonet.evaluation.fair.answers import Answers
from nonet.evaluation.fair.scores import interval_table, score_table
from selenium.webdriver.common.by import By

from nonet.evaluation.problem import Labelled
from nonet.io.tables import write_table
from nonet.report import fair, predictions
from nonet.report.style import save_figure

MARKUP = "</script><b>bold</b>"


def saved(tables, figure, folder):
    files = {name: folder / f"{number}.tsv" for number, name in enumerate(tables)}
    for name, table in tables.items():
        write_table(table, files[name])
    save_figure(figure, folder / "figure.png")
    return files, folder / "figure.png"


def test_the_fair_section_compares_the_best_with_the_best_baseline(tmp_path):
    labels = (np.arange(200) < 50).astype(np.int8)[:, None]
    answers = Answers(np.array(["a"]), [Labelled(np.arange(200), labels)], np.arange(200))
    scores = {"degree": [0.0 * labels], "fusion": [1.0 * labels]}
    intervals = interval_table(answers, scores, np.random.default_rng(0), 50)
    tables = {
        "intervals/own/temporal": intervals,
        "scores/own/temporal": score_table(answers, scores, dataset="own", protocol="temporal"),
    }
    files, png = saved(tables, fair.interval_figure({"temporal": intervals}), tmp_path)

    section = fair.section(files | {"figure/own": png}, {"fair": {}})

    assert "Fusion has the highest AUPR, 1 (chance 0.25): 4.00 times" in section.answers[0]
    assert "The network may postdate the labels" in section.body


def test_candidates_are_searched_by_protein_and_by_term(browser, tmp_path):
    bands = pd.DataFrame({"low": [0.45], "high": 0.55, "pairs": 8, "score": 0.5, "known": 0.5})
    terms = pd.DataFrame({"term": ["GO:1", "GO:2"], "term_name": ["DNA repair", MARKUP]})
    pairs = {"symbol": ["TP53", "TP53BP1", "TP53"], "term": ["GO:1", "GO:1", "GO:2"]}
    tables = {
        "calibration": bands,
        "terms": terms.assign(term_size=10, term_precision=0.2, chance=0.01),
        "candidates": pd.DataFrame(pairs).assign(accession="", score=[0.9, 0.8, 0.7]),
    }
    files, png = saved(tables, predictions.calibration_figure(bands), tmp_path)
    section = predictions.section(files | {"figure": png}, {})
    (tmp_path / "page.html").write_text(section.body, encoding="utf-8")
    browser.get((tmp_path / "page.html").as_uri())

    def found(box, text):
        browser.find_element(By.NAME, box).send_keys(text)
        return [row.text for row in browser.find_elements(By.CSS_SELECTOR, "tbody tr")]

    assert "50% are known to be right" in section.answers[0]
    assert found("protein", "tp53") == [
        "TP53 GO:1 DNA repair 0.900 0.200",
        f"TP53 GO:2 {MARKUP} 0.700 0.200",
    ]
    assert len(found("term", "repair dna")) == 1
