from click.testing import CliRunner

from nonet.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, ["graphlets", *map(str, arguments)])


def test_triangle_with_a_tail(tmp_path):
    edges, output = tmp_path / "edges.csv", tmp_path / "orbits.tsv"
    edges.write_text("source,target\nNA,007\n007,1E10\n1E10,NA\nNA,tail\ntail,NA\ntail,tail\n")
    assert run(edges, "-o", output).exit_code == 0
    heading, *rows = (line.split("\t") for line in output.read_text().splitlines())
    assert heading == ["node", *(f"orbit_{orbit}" for orbit in range(15))]
    assert {row[0]: "".join(row[1:]) for row in rows} == {
        "007": "210100000010000",
        "1E10": "210100000010000",
        "NA": "302100000001000",
        "tail": "120000000100000",
    }


def test_input_is_never_overwritten(tmp_path):
    edges = tmp_path / "edges.tsv"
    edges.write_text("a\tb\n")
    assert run(edges, "-o", edges).exit_code == 2
    assert edges.read_text() == "a\tb\n"


def test_symbols_turned_into_dates_are_refused(tmp_path):
    (tmp_path / "edges.csv").write_text("TP53,EGFR\nTP53,2-Sep\n")
    result = run(tmp_path / "edges.csv", "-o", tmp_path / "orbits.tsv")
    assert result.exit_code == 2 and "dates as nodes (2-Sep)" in result.stderr
