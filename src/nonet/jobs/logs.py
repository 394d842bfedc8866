"""A job's log, and how it fails."""

import errno
import logging
import os
import re
import sys
from pathlib import Path
from types import TracebackType

from nonet.errors import InputError
from nonet.jobs.receipts import Receipt

BAD_INPUT = 2
# Set in the environment by a caller that shows the warnings and errors of jobs' logs itself.
RELAYED = "NONET_LOGS_RELAYED"
_RECORD = re.compile(r"^\d{4}-\d\d-\d\d [\d:,]+ ([A-Z]+) ", re.MULTILINE)


def log_to(path: str) -> None:
    """Send this process's log to `path`, and warnings and errors to the terminal too.

    Bad input or a failing disk ends the job with one message instead of a traceback.
    """
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.CRITICAL if RELAYED in os.environ else logging.WARNING)
    terminal.setFormatter(logging.Formatter("nonet: %(message)s"))
    logging.basicConfig(
        level=logging.INFO,
        format="%(asctime)s %(levelname)s %(message)s",
        handlers=[logging.FileHandler(path, "w", encoding="utf-8"), terminal],
    )
    logging.raiseExceptions = False  # On a full disk the message still reaches the terminal.
    sys.excepthook = _report
    job = sys.modules["__main__"].snakemake
    Receipt(list(job.input), list(job.output)).save(Path("results", job.config["name"]))


def logged(path: str | None, level: str) -> list[str]:
    """Return the messages of one level from a job's log, if it has one."""
    if not path or not Path(path).is_file():
        return []
    parts = _RECORD.split(Path(path).read_text(encoding="utf-8", errors="replace"))
    records = zip(parts[1::2], parts[2::2], strict=True)
    return [message.strip() for found, message in records if found == level]


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError | OSError):
        disk_is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        logging.log(logging.CRITICAL if disk_is_full else logging.ERROR, "%s", error)
        os._exit(BAD_INPUT)
    logging.error("unexpected error", exc_info=(kind, error, trace))
