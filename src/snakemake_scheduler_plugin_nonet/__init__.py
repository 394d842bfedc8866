"""A scheduler plugin for Snakemake that lets no job pass a more urgent one.

Snakemake's own schedulers fill each core as it comes free, so the jobs behind the predictions,
which want several cores, would wait for all of the benchmarking. Snakemake finds a plugin by the
name of its package.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from snakemake_interface_scheduler_plugins.base import SchedulerBase


class Scheduler(SchedulerBase):
    def select_jobs(
        self,
        selectable_jobs: Sequence[Any],
        remaining_jobs: Sequence[Any],
        available_resources: Mapping[str, Any],
        input_sizes: Mapping[Any, int | None],
    ) -> list[Any]:
        def urgency(job: Any) -> tuple[int, int]:
            """Jobs with large inputs are long, so they should not be the last to start."""
            return job.priority, sum(input_sizes[file] or 0 for file in job.input)

        free, selected, waiting = dict(available_resources), [], None
        for job in sorted(selectable_jobs, key=urgency, reverse=True):
            if waiting and job.priority < waiting.priority:
                break
            left = {name: free[name] - job.scheduler_resources.get(name, 0) for name in free}
            if min(left.values()) >= 0:
                free = left
                selected.append(job)
            elif left["_cores"] < 0:
                waiting = job
        return selected
