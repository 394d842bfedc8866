import pytest
from click.testing import CliRunner

from nonet.cli.main import main


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (b"name: a\n", ["other.yaml"], "no config file other.yaml"),
        (b"name: a\n", ["study.yaml", "predictions"], "A target comes after `--`"),
        ("name: a\n".encode("utf-16"), ["study.yaml"], "is not UTF-8"),
        (b"name: a\nown:\n\tedges: e\n", ["study.yaml", "--", "data"], "study.yaml, line 3"),
    ],
)
def test_an_unreadable_config_gets_one_line(tmp_path, monkeypatch, content, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("nonet.cli.run.restart_from_plain_path", lambda: None)
    (tmp_path / "study.yaml").write_bytes(content)
    result = CliRunner().invoke(main, ["run", "--raw-log", "--configfile", *arguments])
    assert result.exit_code == 2 and message in result.output and result.output.count("\n") == 1
