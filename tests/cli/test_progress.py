import logging
import os
from stat import S_ISCHR
from types import SimpleNamespace

from nonet.cli.progress import Job, LogHandler, Progress


def test_time_left_follows_each_rules_pace_and_the_jobs_side_by_side():
    progress = Progress({"all": 1, "train": 14, "split": 2, "map_proteins": 1, "total": 18}, now=0)
    assert list(progress.planned.items()) == [("datasets", 1), ("training", 16)]
    jobs = [("map_proteins", 0, 1), ("split", 0, 1), ("train", 1, 61), ("train", 1, 61)]
    for jobid, (rule, start, end) in enumerate(jobs):
        progress.running[jobid] = Job(rule, rule, None, start)
        progress.finish(jobid, end)
        assert (progress.seconds_left(end) is None) == (jobid < 2)
    # Twelve jobs of a minute and one of a second, two at a time.
    assert progress.seconds_left(61) == 360.5
    assert progress.line(61) == "4 of 17 steps done, about 6 min left"
    assert progress.is_done("datasets") and not progress.is_done("training")


def test_a_dry_run_ends_quietly_when_its_reader_has_left(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    handler = LogHandler(SimpleNamespace(dryrun=True), None)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr("sys.stdout", pipe)
        handler.emit(logging.makeLogRecord({"msg": "Job stats"}))
        print("the rest of the plan", flush=True)
        assert S_ISCHR(os.fstat(writing).st_mode)
