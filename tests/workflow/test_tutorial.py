"""The tutorial runs as it is written, and what it says of the answers is true."""

import re
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.xdist_group("example")

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")


def code(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))


def test_the_shell_and_python_come_to_the_answer(installed, example, tmp_path):
    (tmp_path / "results").symlink_to(example / "results")
    printed = installed.run("bash", "-ec", code("sh"), cwd=tmp_path)
    assert "That is better than degree" in printed and "  GO:9000102 " in printed
    assert (tmp_path / "list.html").is_file() and (tmp_path / "why.png").is_file()
    hits = pd.read_csv(tmp_path / "ranked.tsv", sep="\t").query("not known").head(50)
    assert "SIM350" in set(hits["symbol"])
    row = pd.read_csv(tmp_path / "functions.tsv", sep="\t", index_col="term").loc["GO:9000102"]
    assert row["status"] == "electronic" and row["score"] > 0.8

    checks = f"""
assert ranking.hits["symbol"].head(50).tolist() == {hits["symbol"].tolist()}
assert abs(why.score - {row["score"]}) < 1e-3 and max(why.sources, key=why.parts.get) == "network"
"""
    installed.python(code("python") + checks, cwd=tmp_path)
