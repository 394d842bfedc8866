import re

import pytest
import yaml
from click.testing import CliRunner

from nonet.cli.main import main
from nonet.cli.run import WORKFLOW
from nonet.config.study import load_config


@pytest.mark.parametrize("study", ["human", "mouse", "yeast", "synthetic", "alignment"])
def test_the_written_config_is_the_shipped_one_under_its_own_name(tmp_path, study):
    file = tmp_path / "mine.yaml"
    assert CliRunner().invoke(main, ["init", str(file), "--study", study]).exit_code == 0
    shipped = yaml.safe_load((WORKFLOW / f"config/{study}.yaml").read_text())
    assert load_config(yaml.safe_load(file.read_text())) == load_config(shipped | {"name": "mine"})


def test_commented_keys_are_at_their_defaults_and_no_file_is_overwritten(tmp_path):
    file = tmp_path / "study.yaml"
    statuses = [
        CliRunner().invoke(main, ["init", str(file), "--study", "own"]).exit_code for _ in "ab"
    ]
    assert statuses == [0, 2]
    text = file.read_text()
    written, full = (
        yaml.safe_load(text),
        yaml.safe_load(re.sub(r"# ([a-z_]+: \S+)\n", r"\1\n", text)),
    )
    assert "seed" in full.keys() - written.keys() and load_config(full) == load_config(written)
