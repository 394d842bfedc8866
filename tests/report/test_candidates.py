"""The search of the predictions, in a browser."""

import numpy as np
import pandas as pd
import pytest
from made_scores import MARKUP
from scipy import sparse
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from small_data import table
from toy_study import toy_model

from nonet.config.study import load_config
from nonet.dataset.dataset import Dataset
from nonet.graph.hierarchy import Hierarchy
from nonet.io.tables import write_table
from nonet.report.html import page
from nonet.report.predictions import sections
from nonet.report.study import Study

PROTEINS = [
    ("CTSC", "P53634", "Dipeptidyl peptidase 1", "HMS"),
    ("TP53", "P04637", "Cellular tumor antigen p53", "LFS1|P53"),
    ("TP53BP1", "Q12888", "TP53-binding protein 1", "HMS"),
    ("ERBB2", "P04626", "Receptor kinase erbB-2", "HER2|NEU"),
    (MARKUP, "Q00001", MARKUP, ""),
    ("OR4F5", "Q8NH21", "Olfactory receptor", ""),
]
TERMS = [
    ("GO:1", "DNA repair", "P"),
    ("GO:2", "mismatch repair", "P"),
    ("GO:3", "kinase activity", "F"),
    ("GO:4", "lysosome", "C"),
    ("GO:5", "rare process", "P"),
]
ANNOTATIONS = [(1, "GO:2", "IDA"), (3, "GO:3", "IDA"), (0, "GO:4", "IEA"), (3, "GO:1", "NOT IDA")]
ANNOTATIONS.append((0, "GO:5", "IDA"))
CANDIDATES = [
    (2, "GO:1", 0.91, 1, "sequence", "TP53", 40, False, True),
    (4, "GO:3", 0.62, 1, "network", MARKUP, 1, True, False),
    (0, "GO:1", 0.55, 37, "network", "TP53, ERBB2", 12, False, False),
    (4, "GO:1", 0.60, 2, "sequence", "TP53", 1, True, True),
    (1, "GO:4", 0.30, 1, "literature", "CTSC", 9000, False, False),
]
HIT_RATES = [(False, False, 100, 20), (True, True, 80, 4), (False, False, 10**6, 25)]


def page_of(data, tables, folder):
    data.save(folder / "datasets/biological")
    for name, rows in tables.items():
        write_table(rows, folder / f"{name}.tsv")
    (section,) = sections(Study(folder, list(folder.iterdir()), {"config": load_config({})}))
    return page("Predictions", section.body)


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predicted")
    genes = pd.DataFrame(PROTEINS, columns=["symbol", "accession", "description", "synonyms"])
    genes = genes.assign(name=genes["symbol"], sequence="M")
    ids, names, aspects = np.array(TERMS).T
    parents = sparse.csr_array(([True], ([1], [0])), shape=(5, 5))
    parts = {"facts": {"name": "biological"}, "nodes": genes[:5], "outsiders": genes[5:]}
    parts |= {
        "hierarchy": Hierarchy(ids, names, parents, aspects),
        "annotations": table(ANNOTATIONS),
    }
    columns = "node term score rank source because papers understudied paralogue"
    pairs = pd.DataFrame(CANDIDATES, columns=columns.split()).join(genes, on="node")
    pairs["paralogues"] = ["ERBB2", "", "", "", ""]
    columns = "understudied_only no_paralogues top confirmed"
    rates = pd.DataFrame(HIT_RATES, columns=columns.split()).eval("hit_rate = confirmed / top")
    tables = {
        "candidates": pairs.assign(aspect=pairs["term"].map(dict(zip(ids, aspects, strict=True)))),
        "tables/hit_rates": rates.assign(low=0.01, high=0.3, chance=0.0004),
        "tables/predicted_terms": pd.DataFrame(
            {"term": ids[:4], "term_size": 12, "term_precision": 0.3, "chance": 0.01}
        ),
        "tables/calibration": pd.DataFrame(
            [{"low": 0, "high": 1, "pairs": 9, "score": 0.5, "known": 0.5}]
        ),
    }
    return page_of(Dataset(parts), tables, folder)


@pytest.fixture
def search(open_page, html):
    """Fill in the form, and return what the page says and the text of its rows."""

    def searched(protein="", term="", *, ticks=(), aspect="", width=1200, html=html):
        browser = open_page(html, width)
        box = browser.find_element(By.ID, "candidates")
        WebDriverWait(browser, 30, 0.02).until(lambda _: box.get_attribute("aria-busy") == "false")
        box.find_element(By.NAME, "protein").send_keys(protein)
        box.find_element(By.NAME, "term").send_keys(term)
        for name in ticks:
            box.find_element(By.NAME, name).click()
        if aspect:
            box.find_element(By.NAME, "aspect").send_keys(aspect)
        said = " ".join(p.text for p in box.find_elements(By.TAG_NAME, "p")).strip()
        return said, [" ".join(row.text.split()) for row in box.find_elements(By.TAG_NAME, "li")]

    return searched


@pytest.mark.parametrize("width", [1200, 360])
def test_a_candidate_shows_its_reason_and_the_hit_rate_of_its_kind(search, width):
    said, rows = search(width=width)
    assert "Of the 100 best candidates" in said
    assert "confirmed 20, or 20% (95% interval 1% to 30%; by chance 0.04%)" in said
    assert rows[2] == (
        "0.55 CTSC Dipeptidyl peptidase 1 · 12 papers DNA repair GO:1 · rank 37 for this term "
        "Mainly by network: like TP53, ERBB2"
    )
    assert rows[0].endswith("like TP53 paralogue Also for its paralogue ERBB2.")
    assert rows[1].count(MARKUP) == 3


def test_filters_leave_understudied_proteins_that_are_no_paralogue(search):
    said, (row,) = search(ticks=["understudied", "paralogue"])
    assert "kinase activity" in row
    assert said.startswith("Of the 80 best such candidates") and "or 5%" in said
    _, (row,) = search(aspect="Cell")
    assert "lysosome" in row


def test_a_terms_ranking_announces_the_rows_that_it_skips(search):
    said, rows = search(term="dna REPAIR")
    assert said.endswith("12 proteins. Its cross-validated AUPR is 0.300, where chance has 0.010.")
    assert [row[:4] for row in rows] == ["0.91", "0.60", "Rank", "0.55"]
    assert rows[2].startswith("Ranks 3 to 36 are")


@pytest.mark.parametrize(
    ("protein", "term", "answer", "found"),
    [
        ("p53", "", "“p53” is another name of TP53. Already known of TP53", ["TP53"]),
        ("tp53", "", "Already known of TP53, by experiment: mismatch repair.", ["TP53"]),
        ("P53634", "", "“P53634” is another name of CTSC.", ["CTSC"]),
        ("P5363", "", "No protein in this study is called “P5363”.", []),
        ("HER2", "", "“HER2” is another name of ERBB2.", ["TP53BP1"]),
        ("HMS", "", "“HMS” may mean CTSC; TP53BP1.", ["TP53BP1", "CTSC"]),
        ("peptidase", "", "None is called just “peptidase”. Like it: CTSC.", ["CTSC"]),
        ("OR4F5", "", "OR4F5 is not in the network", []),
        ("TP53", "GO:1", "Already known of TP53, by experiment, and so no candidate: DNA rep", []),
        ("CTSC", "lysosome", "Already listed for CTSC, without an experiment", []),
        ("ERBB2", "mismatch", "Ruled out for ERBB2", []),
        ("TP53", "kinase", 'For its score, run nonet explain RESULTS TP53 "GO:3".', []),
        ("", "rare", "Not predicted, as too few", []),
        ("", "flight", "No function in this study matches “flight”.", []),
    ],
)
def test_each_kind_of_search_gets_its_own_answer(search, protein, term, answer, found):
    said, rows = search(protein, term)
    assert answer in said
    assert [row.split()[1] for row in rows] == found


def test_a_models_own_tables_reach_the_page(search, tmp_path):
    model = toy_model(dated=True)
    predictions = model.predictions()
    candidates, rates = predictions.candidates(), predictions.hit_rates()
    tables = {"candidates": candidates, "tables/hit_rates": rates}
    tables |= {
        "tables/predicted_terms": model.terms,
        "tables/calibration": predictions.calibration(),
    }
    said, rows = search(html=page_of(model.data, tables, tmp_path))
    first = candidates.iloc[0]
    assert rows[0].split()[1] == first["symbol"]
    assert f"Mainly by {first['source']}: like {first['because']}" in rows[0]
    assert "experiments have since confirmed" in said
