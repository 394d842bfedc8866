import subprocess
import sys

import pandas as pd
import pytest
from selenium.webdriver.common.by import By

from nonet.report.annotation import annotation_page
from nonet.report.html import page, picture, render, table
from nonet.report.style import image, new_figure

MARKUP = "</td><b>bold</b>"


def test_a_page_of_a_table_and_a_picture(open_page):
    rows = pd.DataFrame({"Gene": [MARKUP, None], "Papers": [1200, 3], "Share": [None, 0.25]})
    drawing = picture(image(new_figure(2, 1), "svg"), MARKUP, suffix="svg", download="a.svg")
    body = table(rows, formats={"Share": "{:.0%}"}) + drawing
    browser = open_page(page(MARKUP, body, kind="list"))
    cells = [cell.text for cell in browser.find_elements(By.TAG_NAME, "td")]
    assert cells == [MARKUP, "1,200", "–", "", "3", "25%"]
    assert browser.title == f"{MARKUP} · nonet list"
    assert browser.execute_script("return document.images[0].naturalWidth") == 192
    assert not browser.find_elements(By.TAG_NAME, "b")


def test_numbers_sort_by_their_value_however_they_are_written(open_page):
    rising = ["\N{MINUS SIGN}0.200", "\N{MINUS SIGN}0.100", "< 0.001", "+0.050", "1,200"]
    rows = [[cell] for cell in [*rising, "–"]]
    body = render("table.html", headings=["Gap"], numeric=[True], rows=rows, search="")
    browser = open_page(page("Gaps", body))
    browser.find_element(By.TAG_NAME, "th").click()
    assert [cell.text for cell in browser.find_elements(By.TAG_NAME, "td")] == [*rising[::-1], "–"]


@pytest.mark.parametrize("width", [1200, 360])
def test_no_column_is_out_of_sight(open_page, width):
    rows = pd.DataFrame({f"Measure {number}": [0.123, 0.456] for number in range(9)})
    browser = open_page(page("Wide", table(rows)), width)
    cells = [cell.rect for cell in browser.find_elements(By.TAG_NAME, "td")]
    assert max(cell["x"] + cell["width"] for cell in cells) <= width
    assert bool(browser.find_elements(By.CLASS_NAME, "cards")) == (width < 1200)


def test_annotations_keep_predictions_apart_from_what_is_known(open_page):
    rows = pd.DataFrame(
        [
            (MARKUP, "GO:1", "DNA repair", "P", 0.9, "known", "IDA"),
            (MARKUP, "GO:2", "autophagy", "P", 0.4, "new", "network: ATG5, ATG7"),
            (MARKUP, "GO:3", "kinase activity", "F", None, "NOT", None),
        ],
        columns=["query", "term", "term_name", "aspect", "score", "status", "because"],
    )
    trust = {"orphan": "Nothing is like it.", MARKUP: "It is well connected."}
    browser = open_page(annotation_page(rows, trust), 360)
    sections = [" ".join(s.text.split()) for s in browser.find_elements(By.TAG_NAME, "section")]
    assert sections == [
        "orphan Nothing is like it.",
        f"{MARKUP} It is well connected. "
        "Molecular function Already annotated (1) kinase activity GO:3 ruled out "
        "Biological process Predicted (1) 0.40 autophagy GO:2 network: ATG5, ATG7 "
        "Already annotated (1) 0.90 DNA repair GO:1 known IDA",
    ]


def test_drawing_leaves_matplotlib_as_the_user_set_it():
    code = """
import matplotlib, pandas
matplotlib.rcParams["font.size"] = 21
before = matplotlib.rcParams.copy()
from nonet.report.data import funnel_figure
from nonet.report.style import image
figure = funnel_figure(pandas.DataFrame({"step": ["$a^{$"], "unit": "rows", "count": 1}))
image(figure, "svg")
assert figure.axes[0].texts[0].get_size() == 9
assert dict.items(matplotlib.rcParams) == dict.items(before)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
