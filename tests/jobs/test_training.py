import numpy as np
import pandas as pd
import pytest
from small_data import CONFIG, small_dataset

from nonet.approaches.problem import Outcome
from nonet.evaluation.strict import strict
from nonet.io.arrays import save_arrays
from nonet.jobs.training import chunk_of, read_trained, record

PROBLEMS, ANSWERS = strict(small_dataset(), CONFIG)


def test_scores_come_back_whole_from_any_number_of_chunks(tmp_path):
    def scores(problem):
        return problem.test[:, None] + np.arange(len(problem.tasks)) / 8

    files = [tmp_path / f"{chunk}.parquet" for chunk in range(4)]
    for chunk, file in enumerate(files):
        problems = chunk_of(PROBLEMS, chunk, 4)
        record(problems, [Outcome(scores(p)) for p in problems], file, tmp_path / "details.jsonl")
    save_arrays(ANSWERS.to_arrays(), tmp_path / "answers.npz")

    _, read = read_trained(tmp_path / "answers.npz", {"ours": files})

    assert [array.tolist() for array in read["ours"]] == [scores(p).tolist() for p in PROBLEMS]
    rows = pd.read_parquet(files[0]).query("task == 'family'")
    assert (rows["score"] == rows["node"] + 1 / 8).all() and len(rows) == len(PROBLEMS[0].test)


def test_a_missing_score_stops_the_job(tmp_path):
    blank = np.full(ANSWERS.tests[0].labels.shape, np.nan)
    with pytest.raises(ArithmeticError, match="missing or infinite"):
        record(PROBLEMS[:1], [Outcome(blank)], tmp_path / "a.parquet", tmp_path / "a.jsonl")
