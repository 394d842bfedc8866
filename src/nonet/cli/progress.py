"""A logger plugin for Snakemake that shows stages, progress and time left, and errors in brief."""

import logging
import os
import re
import shutil
import sys
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from nonet.jobs.logs import logged

# In the order of the work. A rule belongs to the first stage whose pattern its name has.
_STAGES = {
    "sources": "^(download|simulate|structure_files)",
    "datasets": "^$",  # All that no other stage claims.
    "features": "feature|embed|language_model",
    "predictions": "^predict",
    "training": "^(split|train)",
    "scores": "^(score|summarise)",
    "alignment": "^align",
    "report": "^tabulate|report",
}
_TARGETS = ("all", "data", "graphlet_scores", "paper_scores", "predictions", "total")
_NEWS = ("Nothing to be done", "Unlocked", "Report created", "Creating conda")
_FEWEST_FOR_ESTIMATE = 3


@dataclass(frozen=True)
class Job:
    rule: str
    name: str
    log: str | None
    started: float


class Progress:
    """Counts of jobs by stage, and the time left if jobs take as long as their like so far."""

    def __init__(self, planned: dict[str, int], now: float) -> None:
        self.left = Counter({rule: n for rule, n in planned.items() if rule not in _TARGETS})
        self.planned = self._by_stage()
        self.running: dict[int, Job] = {}
        self.started = now
        self._seconds: dict[str, list[float]] = defaultdict(list)

    def finish(self, jobid: int, now: float) -> Job:
        job = self.running.pop(jobid)
        self._seconds[job.rule].append(now - job.started)
        self.left[job.rule] -= 1
        return job

    def is_done(self, stage: str) -> bool:
        return not self._by_stage()[stage]

    def seconds_left(self, now: float) -> float | None:
        past = [seconds for times in self._seconds.values() for seconds in times]
        if len(past) < _FEWEST_FOR_ESTIMATE:
            return None
        usual = {rule: fmean(self._seconds.get(rule, past)) for rule in self.left}
        waiting = self.left - Counter(job.rule for job in self.running.values())
        spent = [(usual[job.rule], now - job.started) for job in self.running.values()]
        # A job that has overrun is taken to be two thirds done.
        remainders = [max(expected - so_far, so_far / 2) for expected, so_far in spent]
        work = sum(usual[rule] * count for rule, count in waiting.items()) + sum(remainders)
        side_by_side = (sum(past) + sum(so_far for _, so_far in spent)) / (now - self.started)
        return max([work / max(side_by_side, 1), *remainders])

    def line(self, now: float) -> str:
        total = self.planned.total()
        parts = [f"{total - self.left.total()} of {total} steps done"]
        if (seconds := self.seconds_left(now)) is not None:
            parts.append(f"about {_roughly(seconds)} left")
        names = [job.name for job in self.running.values()]
        if names:
            more = f" and {len(names) - 2} more" if len(names) > 2 else ""
            return f"{', '.join(parts)}. Now: {'; '.join(names[:2])}{more}"
        return ", ".join(parts)

    def _by_stage(self) -> Counter[str]:
        stages = Counter(dict.fromkeys(_STAGES, 0))
        for rule, count in self.left.items():
            stages[stage_of(rule)] += count
        return +stages


def stage_of(rule: str) -> str:
    return next((stage for stage in _STAGES if re.search(_STAGES[stage], rule)), "datasets")


class LogHandler(LogHandlerBase):
    """On a terminal one line is redrawn. In a file it is repeated, ever more rarely."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._progress = Progress({}, time.monotonic())
        self._results: Path | None = None
        self._said: set[str] = set()
        self._failed: dict[int, Job] = {}
        self._succeeded = False
        self._last_line = 0.0
        self._closing = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        facts, text = vars(record), record.getMessage()
        event = facts.get("event")
        if self.common_settings.dryrun:
            _print_plan(self.format(record))
        elif "results" in facts:
            self._results = Path(facts["results"])
        elif event == LogEvent.RUN_INFO and "stats" in facts:
            self._begin(facts["stats"])
        elif event == LogEvent.JOB_INFO and facts["rule_name"] not in _TARGETS:
            self._start(facts)
        elif event == LogEvent.JOB_FINISHED and facts["job_id"] in self._progress.running:
            self._finish(facts["job_id"])
        elif event == LogEvent.JOB_ERROR and facts["jobid"] in self._progress.running:
            self._fail(facts["jobid"], facts["rule_msg"])
        elif event == LogEvent.PROGRESS:
            self._succeeded = facts["done"] == facts["total"]
        elif text.startswith(_NEWS):
            self._succeeded = text.startswith(_NEWS[0])
            self._say(text)
        elif facts.get("exception") == "LockException":
            self._say(
                "nonet: Another run is using these results, or one was killed. If none is "
                "running, add --unlock to the command once, and then run it again."
            )
        elif text.startswith("nonet:") or (
            record.levelno >= logging.WARNING and self._is_new(text)
        ):
            self._say(text.strip())

    def close(self) -> None:
        with self.lock:  # type: ignore[union-attr]
            if not self._closing.is_set():
                self._closing.set()
                self._end()
        super().close()

    def _begin(self, planned: dict[str, int]) -> None:
        self._progress = progress = Progress(planned, time.monotonic())
        stages = ", ".join(f"{stage} {count}" for stage, count in progress.planned.items())
        self._say(f"Steps to run for {self._results}/: {stages}.")
        threading.Thread(target=self._tick, daemon=True).start()

    def _start(self, facts: dict[str, Any]) -> None:
        rule = facts["rule_name"]
        about = [value for value in facts["wildcards"].values() if value and "/" not in value]
        name = " ".join([rule.replace("_", " "), *about])
        job = Job(rule, name, next(iter(facts["log"]), None), time.monotonic())
        self._progress.running[facts["jobid"]] = job
        self._failed.pop(facts["jobid"], None)
        self._say(f"Started: {stage_of(rule)}", timed=True)

    def _finish(self, jobid: int) -> None:
        job = self._progress.finish(jobid, time.monotonic())
        for warning in logged(job.log, "WARNING"):
            self._say(f"nonet: {warning}")
        if self._progress.is_done(stage := stage_of(job.rule)):
            usable = f", in {self._results}/" if stage == "predictions" else ""
            self._say(f"Done: {stage}{usable}", timed=True)

    def _fail(self, jobid: int, remark: str | None) -> None:
        job = self._failed[jobid] = self._progress.running.pop(jobid)
        unexplained = f"The step `{job.name}` logged no error. {remark or ''}".strip()
        guess = "Unless you interrupted it or a cause is shown above, it ran out of memory or time."
        causes = logged(job.log, "ERROR") or [f"{unexplained} {guess}"]
        self._say(f"nonet: {causes[-1]}")

    def _is_new(self, text: str) -> bool:
        """Whether Snakemake's message adds to what a failed job's own log says."""
        return not self._failed and "CalledProcessError" not in text

    def _end(self) -> None:
        self._draw("")
        if self._failed:
            job = next(iter(self._failed.values()))
            self._say(f"Stopped at `{job.name}`; its log is {job.log}. Finished steps are kept.")
        elif self._succeeded and self._results:
            if self._progress.planned:
                self._say("Finished.", timed=True)
            self._say(_what_next(self._results))

    def _tick(self) -> None:
        while not self._closing.wait(1):
            with self.lock:  # type: ignore[union-attr]
                now = time.monotonic()
                elapsed = now - self._progress.started
                if self._closing.is_set():
                    return
                if sys.stderr.isatty():
                    self._draw(f"{self._clock()} {self._progress.line(now)}")
                elif now - self._last_line > max(30, elapsed / 15):
                    self._say(self._progress.line(now), timed=True, again=True)

    def _say(self, text: str, *, timed: bool = False, again: bool = False) -> None:
        if text and (again or text not in self._said):
            self._said.add(text)
            self._draw("")
            print(f"{self._clock()} {text}" if timed else text, file=sys.stderr, flush=True)
            self._last_line = time.monotonic()

    def _draw(self, text: str) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{text[:width]}", end="", file=sys.stderr, flush=True)

    def _clock(self) -> str:
        minutes, seconds = divmod(round(time.monotonic() - self._progress.started), 60)
        return f"[{minutes:3}:{seconds:02}]"


def _print_plan(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # The reader has had enough, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _what_next(results: Path) -> str:
    report = results / "report.html"
    lines = [f"Open {report}" if report.exists() else f"The results are in {results}/"]
    if (results / "model").is_dir():
        lines += [
            "Then ask the model about a protein, a list of genes, or one prediction:",
            f"  nonet annotate {results} PROTEIN -o functions.tsv",
            f"  nonet predict {results} --genes genes.txt -o ranked.tsv",
            f"  nonet explain {results} PROTEIN TERM",
        ]
    return "\n".join(lines)


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"{max(10, round(seconds, -1)):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
