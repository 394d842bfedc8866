"""The validated config, and what all stages share."""

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml
from snakemake.utils import update_config

from nonet.config.study import check_files, load_config
from nonet.errors import InputError
from nonet.jobs.digest import digest, keep_digests_in, library_digest, module_file
from nonet.jobs.interpreter import restart_from_plain_path
from nonet.jobs.logs import BAD_INPUT
from nonet.jobs.plan import Plan

# For envs/nonet.post-deploy.sh.
os.environ.update(NONET_PACKAGE=str(module_file("nonet").parent))

ROOT = Path(workflow.basedir)
keep_digests_in(".snakemake/nonet/code.json")


def refuse(message):
    """End the run with `message` alone. To an exception, Snakemake would add a traceback."""
    print(f"nonet: {message}", file=sys.stderr, flush=True)
    sys.exit(BAD_INPUT)


@contextmanager
def one_message():
    try:
        yield
    except InputError as error:
        refuse(error)


def over_example(keys):
    """Without a config file, `--config` adjusts the example."""
    if data_keys := sorted(keys.keys() & {"name", "sources", "organism", "own"}):
        raise InputError(f"`{data_keys[0]}` needs --configfile: without one, the example runs.")
    example = yaml.safe_load((ROOT / "config/example.yaml").read_bytes())
    update_config(example, keys)
    return example


with one_message():
    restart_from_plain_path(after_chdir=any(word.startswith(("-d", "--dir")) for word in sys.argv))
    if workflow.configfiles:
        check_files(workflow.configfiles, config)
    config = load_config(config if workflow.configfiles else over_example(config))
    PLAN = Plan(config)

RESULTS = f"results/{config['name']}"
DATASETS = PLAN.datasets
approaches_for = PLAN.approaches
protocols_for = PLAN.protocols


wildcard_constraints:
    dataset=r"[\w-]+",
    protocol=r"\w+",
    chunk=r"\d+",


def one_of(names):
    """A wildcard constraint that admits `names` alone."""
    return "|".join(map(re.escape, names)) or "(?!)"


def code_digest(script, *functions):
    """Fingerprint the code of a script, and of `module:function` names that it imports by name."""
    modules = (module_file(function.partition(":")[0]) for function in functions)
    return digest(ROOT / "workflow/scripts" / script, *modules)


def memory(base, per_input_mb=0):
    """`mem_mb` for a rule: it grows with the input, and doubles with each attempt."""

    def mem_mb(wildcards, input, attempt):
        input_mb = input.size_mb if per_input_mb else 0
        return int((base + per_input_mb * input_mb) * 2 ** (attempt - 1))

    return mem_mb


def minutes(base, per_input_mb=0):
    """`runtime` for a rule, scaled like `memory`."""
    return memory(base, per_input_mb)


def shared_threads(most):
    """Jobs use cores better than threads do, so in a whole study no job takes more than half."""
    cores = workflow.resource_settings.cores
    return min(most, max(cores // 2, 1)) if cores and HISTORY.everything else most


def subset(section, *keys):
    return {key: section[key] for key in keys}
