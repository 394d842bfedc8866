"""One approach's scores for a chunk of problems: written with logged progress, and read back."""

import json
import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from nonet.approaches.problem import Outcome, checked
from nonet.evaluation.problem import Answers, Problem
from nonet.io.arrays import load_arrays
from nonet.io.atomic import PathLike, atomic_path, write_text

_TEXT = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema(
    {
        "problem": _TEXT,
        "split": pa.int32(),
        "task": _TEXT,
        "node": pa.int32(),
        "score": pa.float32(),
    }
)


def chunk_of(problems: Sequence[Problem], chunk: int, chunks: int) -> Sequence[Problem]:
    start, stop = (-(-len(problems) * bound // chunks) for bound in (chunk, chunk + 1))
    return problems[start:stop]


def record(
    problems: Sequence[Problem], outcomes: Iterable[Outcome], scores: PathLike, details: PathLike
) -> None:
    """Save the test `scores` as Parquet and the `details` as JSON lines."""
    tables, lines = [_SCHEMA.empty_table()], []
    started = previous = time.monotonic()
    for done, outcome in enumerate(checked(problems, outcomes), 1):
        problem, now = problems[done - 1], time.monotonic()
        tables.append(_score_rows(problem, outcome.scores))
        facts: dict[str, Any] = {"problem": problem.name, "split": problem.split}
        lines.append(json.dumps(facts | {"seconds": now - previous} | outcome.details) + "\n")
        left = timedelta(seconds=round((now - started) / done * (len(problems) - done)))
        logging.info(
            "%s, split %d: %d of %d done, about %s left",
            *(problem.name, problem.split, done, len(problems), left),
        )
        previous = now
    with atomic_path(scores) as partial:
        parquet.write_table(
            pa.concat_tables(tables),
            partial,
            compression="zstd",
            use_dictionary=_SCHEMA.names[:-1],
            use_byte_stream_split=["score"],
        )
    write_text("".join(lines), details)


def read_trained(
    answers: PathLike, trained: Mapping[str, Iterable[PathLike]]
) -> tuple[Answers, dict[str, list[np.ndarray]]]:
    """Return a protocol's answers, and each approach's scores from the files of its chunks."""
    truth = Answers.from_arrays(load_arrays(answers))
    return truth, {approach: _scores(chunks, truth) for approach, chunks in trained.items()}


def _scores(chunks: Iterable[PathLike], answers: Answers) -> list[np.ndarray]:
    """Return one approach's `(test nodes, tasks)` scores for each problem."""
    columns = [parquet.read_table(path, columns=["score"])["score"].to_numpy() for path in chunks]
    ends = np.cumsum([test.labels.size for test in answers.tests])[:-1]
    return [
        scores.reshape(test.labels.shape, order="F")
        for scores, test in zip(np.split(np.concatenate(columns), ends), answers.tests, strict=True)
    ]


def _score_rows(problem: Problem, scores: np.ndarray) -> pa.Table:
    task = np.repeat(np.arange(len(problem.tasks), dtype=np.int32), len(problem.test))
    columns = [
        pa.DictionaryArray.from_arrays(np.zeros(scores.size, np.int32), [problem.name]),
        np.full(scores.size, problem.split, np.int32),
        pa.DictionaryArray.from_arrays(task, problem.tasks.tolist()),
        np.tile(problem.test.astype(np.int32), len(problem.tasks)),
        scores.ravel(order="F"),
    ]
    return pa.table(columns, schema=_SCHEMA)
