"""Compare approaches on a dataset from Python, with the workflow's numbers."""

from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from nonet.approaches.in_memory import InMemory
from nonet.approaches.selection import approach_obstacle, default_approaches, protocol_obstacle
from nonet.config.study import load_config
from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.evaluation.intervals import interval_table
from nonet.evaluation.problem import Answers
from nonet.evaluation.protocols import PROTOCOLS
from nonet.evaluation.scores import RANDOM, Scores, score_table
from nonet.parallel import thread_count
from nonet.seeds import generator


def evaluate(
    data: Dataset,
    approaches: str | Iterable[str] | None = None,
    *,
    protocol: str = "strict",
    threads: int | None = None,
    **config: Any,
) -> pd.DataFrame:
    """Return the rows of scores.tsv: `dataset protocol task approach split metric value`.

    Without `approaches`, those run that a study would run. Further arguments are keys of a study's
    config, such as `seed=1` or `fair={"folds": 3}`.
    """
    settings, answers, scores = _run(data, approaches, protocol, threads, config)
    random = settings["evaluation"]["random"]
    (name,) = settings["protocols"]
    table = score_table(answers, scores, dataset=data.name, protocol=name, random=random)
    return table[table["approach"].isin(settings["approaches"])].reset_index(drop=True)


def compare(
    data: Dataset,
    approaches: str | Iterable[str] | None = None,
    *,
    protocol: str = "strict",
    threads: int | None = None,
    **config: Any,
) -> pd.DataFrame:
    """Like `evaluate`, but return each approach's mean and its leads, with 95% intervals.

    The columns are `approach versus quantity value low high`, and `random` is always among them.
    """
    settings, answers, scores = _run(data, approaches, protocol, threads, config)
    rng = generator(settings["seed"], "bootstrap", data.name, *settings["protocols"])
    return interval_table(answers, scores, rng, settings["fair"]["resamples"])


def settings_for(data: Dataset, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a whole config: `changes` over that of the dataset's study, over the defaults."""
    keys = dict(data.config)
    for key, value in changes.items():
        keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
    return load_config(keys)


def _run(
    data: Dataset,
    approaches: str | Iterable[str] | None,
    protocol: str,
    threads: int | None,
    changes: Mapping[str, Any],
) -> tuple[dict[str, Any], Answers, Scores]:
    names = approaches if approaches is None or isinstance(approaches, str) else list(approaches)
    settings = settings_for(data, {**changes, "approaches": names, "protocols": protocol})
    (protocol,), has = settings["protocols"], data.has
    deep = protocol in settings["deep_protocols"]
    settings["approaches"] = settings["approaches"] or default_approaches(protocol, has, deep)
    obstacles = [approach_obstacle(name, protocol, has) for name in settings["approaches"]]
    for obstacle in filter(None, [protocol_obstacle(protocol, has), *obstacles]):
        raise InputError(obstacle)

    study, entry = InMemory.of(data, settings, thread_count(threads)), PROTOCOLS[protocol]
    problems, answers = resolve_name(entry.function)(data, settings, **study.inputs(entry.features))
    with threadpool_limits(1):  # As in a job: the order of sums must not depend on the cores.
        scores = {
            name: [outcome.scores for outcome in study.fit_score(name, problems)]
            for name in settings["approaches"]
            if name != RANDOM
        }
    return settings, answers, scores
