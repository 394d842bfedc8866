import subprocess
import sys

import pandas as pd
from selenium.webdriver.common.by import By

from nonet.report.html import page, picture, table
from nonet.report.style import image, new_figure

MARKUP = "</td><b>bold</b>"


def test_a_page_of_a_table_and_a_picture(browser, tmp_path):
    rows = pd.DataFrame({"Gene": [MARKUP, None], "Papers": [1200, 3], "Share": [None, 0.25]})
    drawing = picture(image(new_figure(2, 1), "svg"), MARKUP, suffix="svg", download="a.svg")
    body = table(rows, formats={"Share": "{:.0%}"}) + drawing
    (tmp_path / "page.html").write_text(page(MARKUP, body, kind="list"), encoding="utf-8")
    browser.get((tmp_path / "page.html").as_uri())
    cells = [cell.text for cell in browser.find_elements(By.TAG_NAME, "td")]
    assert cells == [MARKUP, "1,200", "–", "", "3", "25%"]
    assert browser.title == f"{MARKUP} · nonet list"
    assert browser.execute_script("return document.images[0].naturalWidth") == 192
    assert not browser.find_elements(By.TAG_NAME, "b")


def test_drawing_leaves_matplotlib_as_the_user_set_it():
    code = """
import matplotlib, pandas
matplotlib.rcParams["font.size"] = 21
before = matplotlib.rcParams.copy()
from nonet.report.data_figures import funnel_figure
from nonet.report.style import image
figure = funnel_figure(pandas.DataFrame({"step": ["$a^{$"], "unit": "rows", "count": 1}))
image(figure, "svg")
assert figure.axes[0].texts[0].get_size() == 9
assert dict.items(matplotlib.rcParams) == dict.items(before)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
