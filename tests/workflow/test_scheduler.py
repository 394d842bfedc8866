from types import SimpleNamespace

from snakemake_scheduler_plugin_nonet import Scheduler


def job(priority, **needs):
    return SimpleNamespace(priority=priority, scheduler_resources=needs, input=[])


def select(jobs, **free):
    return Scheduler(None, None, None).select_jobs(jobs, jobs, free, {})


def test_cores_are_kept_free_for_an_urgent_job_but_not_while_it_waits_for_the_gpu():
    train, predict, embed = job(0, _cores=1), job(1, _cores=2), job(1, _cores=1, gpu=1)
    assert select([train, predict], _cores=1) == []
    assert select([train, predict], _cores=2) == [predict]
    assert select([train, predict], _cores=3) == [predict, train]
    assert select([train, embed], _cores=2, gpu=0) == [train]
