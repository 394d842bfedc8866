"""What each job read and wrote. Together the receipts say which file was made from which."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from nonet.io.atomic import write_text

_FOLDER = ".history/jobs"


@dataclass(frozen=True)
class Receipt:
    inputs: list[str]
    outputs: list[str]

    def save(self, results: Path) -> None:
        name = hashlib.sha256(ascii(self.outputs).encode()).hexdigest()[:16]
        write_text(json.dumps(asdict(self)), results / _FOLDER / f"{name}.json")


def read_receipts(results: Path, since_ns: int = 0) -> dict[str, Receipt]:
    """Return, for each output, the receipt of the latest job that was to make it."""
    times = {file: file.stat().st_mtime_ns for file in (results / _FOLDER).glob("[!.]*.json")}
    files = sorted((file for file in times if times[file] >= since_ns), key=times.__getitem__)
    receipts = (Receipt(**json.loads(file.read_bytes())) for file in files)
    return {output: receipt for receipt in receipts for output in receipt.outputs}


def lineage(files: Iterable[str], receipts: dict[str, Receipt]) -> set[str]:
    """Return the outputs of the jobs that made `files`, and of all jobs upstream of those."""
    found: set[str] = set()
    queue = list(files)
    while queue:
        if (file := queue.pop()) not in found and (receipt := receipts.get(file)):
            found.update(receipt.outputs)
            queue.extend(receipt.inputs)
    return found
