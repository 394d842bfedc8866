"""Config, conda environment, dependencies and imports stay in step with the code."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

import networkx as nx
import pytest
import yaml

from nonet.config.reference import reference_files
from nonet.config.study import load_config
from nonet.errors import InputError
from nonet.jobs.digest import imports, module_file
from nonet.jobs.plan import Plan

ROOT = Path(__file__).parents[2]
LIBRARY = ROOT / "src/nonet"
SCRIPTS = list(ROOT.glob("workflow/scripts/*.py"))
CONDA_NAMES = {
    "huggingface-hub": "huggingface_hub",
    "isal": "python-isal",
    "matplotlib": "matplotlib-base",
    "torch": "pytorch",
    "torch-geometric": "pytorch_geometric",
}


def distributions(files):
    providers = packages_distributions()
    modules = {name.partition(".")[0] for file in files for name in imports(file)}
    outside = modules - sys.stdlib_module_names - {"nonet", "pydantic_core"}
    return {providers.get(module, [module])[0].lower().replace("_", "-") for module in outside}


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}


def test_the_package_declares_and_pins_what_it_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [extra for name, extra in project["optional-dependencies"].items() if name != "dev"]
    needed = distributions([*ROOT.glob("src/**/*.py"), *SCRIPTS])
    required = names(project["dependencies"])
    assert required <= needed <= required | names(chain(*extras))
    pins = (ROOT / "constraints.txt").read_text().lower().replace("_", "-").split()
    assert needed <= names(pins)


def test_the_conda_environment_covers_what_the_rules_import():
    # Rules also import modules by name, so all counts but the command line and Snakefile's own.
    library = {file for file in LIBRARY.rglob("*.py") if file.parent.name != "cli"}
    needed = distributions([*SCRIPTS, *library - {LIBRARY / "jobs/interpreter.py"}])
    *conda, pip = yaml.safe_load((ROOT / "envs/nonet.yaml").read_text())["dependencies"]
    listed = names([*conda, *pip["pip"]]) - {"python", "pip"}
    assert {CONDA_NAMES.get(name, name) for name in needed} == listed


def test_packages_and_modules_import_one_another_in_one_direction():
    modules = nx.DiGraph()
    for file in LIBRARY.rglob("*.py"):
        used = {module_file(name) for name in imports(file)} - {None, file}
        modules.add_edges_from((file.relative_to(LIBRARY), u.relative_to(LIBRARY)) for u in used)
    packages = nx.relabel_nodes(modules, lambda path: path.parts[0])
    packages.remove_edges_from(list(nx.selfloop_edges(packages)))
    assert next(nx.simple_cycles(packages), None) is None
    # `from nonet.graphlets import kernels` names the package, but takes nothing from its file.
    modules.remove_nodes_from([path for path in modules if path.name == "__init__.py"])
    assert next(nx.simple_cycles(modules), None) is None
    assert "approaches" not in nx.descendants(packages, "evaluation")


def test_the_reference_config_is_up_to_date_and_holds_the_defaults():
    for name, text in reference_files().items():
        assert (ROOT / "config" / name).read_text(encoding="utf-8") == text, "run `make config`"
    assert load_config(yaml.safe_load(reference_files()["reference.yaml"])) == load_config({})


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_plan_work_in_a_folder_of_their_own(path):
    config = load_config(yaml.safe_load(path.read_bytes()))
    assert Plan(config).runs() or config["studies"] == ["alignment"]
    assert config["name"] == path.stem or path.stem == "reference"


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
