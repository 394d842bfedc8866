"""Config, conda environment, dependencies and imports stay in step with the code."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import networkx as nx
import pytest
import yaml

from nonet.config.reference import reference_files
from nonet.config.study import load_config
from nonet.errors import InputError
from nonet.jobs.digest import imports

ROOT = Path(__file__).parents[2]
LIBRARY = ROOT / "src/nonet"
CONDA_NAMES = {
    "isal": "python-isal",
    "matplotlib": "matplotlib-base",
    "torch": "pytorch",
    "torch-geometric": "pytorch_geometric",
}


def distributions(files):
    providers = packages_distributions()
    modules = {name.partition(".")[0] for file in files for name in imports(file)}
    outside = modules - sys.stdlib_module_names - {"nonet", "pydantic_core"}
    return {providers[module][0].lower().replace("_", "-") for module in outside}


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}


def test_the_package_declares_what_it_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert distributions(LIBRARY.rglob("*.py")) | {"snakemake"} == names(project["dependencies"])


def test_the_conda_environment_covers_what_the_rules_import():
    # Rules also import modules by name, so all of the library counts, but for the command line.
    library = {file for file in LIBRARY.rglob("*.py") if file.parent.name != "cli"}
    needed = distributions([*ROOT.glob("workflow/scripts/*.py"), *library])
    listed = names(yaml.safe_load((ROOT / "envs/nonet.yaml").read_text())["dependencies"])
    assert {CONDA_NAMES.get(name, name) for name in needed} | {"python", "blast"} == listed


def test_packages_import_one_another_in_one_direction():
    uses = nx.DiGraph()
    for file in LIBRARY.rglob("*.py"):
        package = file.relative_to(LIBRARY).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(file) if name.startswith("nonet.")}
        uses.add_edges_from((package, other) for other in used - {package})
    assert list(nx.simple_cycles(uses)) == []
    assert "approaches" not in nx.descendants(uses, "evaluation")


def test_every_rule_states_its_resources():
    rules = re.split(
        r"^\s*rule ", "".join(map(Path.read_text, ROOT.glob("rules/*.smk"))), flags=re.M
    )
    for rule in rules[1:]:
        if "script:" in rule:
            assert all(key in rule for key in ("threads:", "mem_mb=", "runtime=")), rule


def test_the_reference_config_is_up_to_date_and_holds_the_defaults():
    for name, text in reference_files().items():
        assert (ROOT / "config" / name).read_text(encoding="utf-8") == text, "run `make config`"
    assert load_config(yaml.safe_load(reference_files()["config.yaml"])) == load_config({})


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_are_valid(path):
    assert load_config(yaml.safe_load(path.read_bytes()))["studies"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"Seed": 1}, "`Seed` is not a key. Did you mean `seed`?"),
        ({"name": "../elsewhere"}, "`name`: String should match"),
        ({"name": 7}, "put it in quotes"),
        ({"approaches": ["gcn"]}, "`gcn` is none of"),
        ({"evaluation": {"alpha": 5}}, "`evaluation.alpha`: Input should be less than 1"),
    ],
)
def test_bad_configs_name_key_and_cause(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_config(keys)
