import pytest
import yaml

from nonet.config.study import check_files, load_config, user_files
from nonet.errors import InputError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\n", "needs a `name`"),
        (
            "name: a\nown:\n  edges: e\nown:\n  labels: l\n",
            "line 4: `own` is already set in line 2",
        ),
        ("name: a\nown:\n  edges: e\n  edges: f\n", "line 4: `edges` is already set in line 3"),
        ('{"name": "a",\n\t"seed": 1, "seed": 2}', "line 2: `seed` is already set"),
    ],
)
def test_a_file_needs_a_name_and_repeats_no_key(tmp_path, text, message):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        check_files([tmp_path / "study.yaml"], yaml.safe_load(text.expandtabs()))


def test_only_the_files_of_studies_that_run_count():
    keys = {
        "own": {"edges": "e", "labels": "l"},
        "alignment": {"pairs": {"fly": {"source": "s", "target": "t"}}},
    }
    own, pairs = (load_config(keys | {"studies": [study]}) for study in keys)
    assert user_files(own) == {"own.edges": "e", "own.labels": "l"}
    assert user_files(pairs) == {
        "alignment.pairs.fly.source": "s",
        "alignment.pairs.fly.target": "t",
    }


def test_the_language_model_can_be_switched_off_from_the_command_line():
    assert load_config({"language_model": "null"})["language_model"] is None
