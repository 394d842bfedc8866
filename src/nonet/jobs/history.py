"""A study's memory of earlier runs, which keeps a stale result from passing as current.

Snakemake compares the times of files, and the parameters that it keeps in `.snakemake/`. That
misses an input replaced by an older file, a setting changed after `.snakemake/` was deleted, and
what lies downstream of a failed job. Here each of these becomes a time that Snakemake can see.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from nonet.errors import InputError
from nonet.io.atomic import atomic_path, write_text
from nonet.jobs.content import Checksums
from nonet.jobs.receipts import Receipt, lineage, read_receipts

# Work that a later run may reuse. Everything else is a result that a person may read.
_WORK = ("sources", "simulated", "mapping", "atoms", "splits", "trained", "alignment/experiment")
# early/<target>/scores.tsv stands in for scores.tsv until a run makes the whole table.
_STAND_INS = "early"
_LONG_AGO = (86400, 86400)


@dataclass
class _Record:
    inputs: dict[str, tuple[str, int]] = field(default_factory=dict)
    """By path, the checksum of each of the user's files, and since when it has had it."""
    epoch: int = 0
    """Results from before this time are not trusted."""
    settings: list[str] = field(default_factory=list)
    """Digests of the config and code of each run that may have left files, the latest last."""
    current: list[str] = field(default_factory=list)
    """The outputs that are known to follow from the latest settings and inputs."""
    unfinished: list[str] | None = None
    """While a run has not succeeded, the outputs that there were when it started."""


class History:
    """Only `start` and the two ways to finish record anything, so a dry run is not remembered."""

    def __init__(self, results: str, settings: Callable[[], str]) -> None:
        self.results = Path(results)
        self.next_provenance = self.results / "logs/provenance.json"
        self._provenance = self.results / "provenance.json"
        self._file = self.results / ".history/record.json"
        # Beside Snakemake's own records, so that the two are lost together.
        self._scratch = Path(".snakemake/nonet", self.results.name)
        self._settings = settings
        self._record = _Record(**json.loads(self._file.read_bytes()) if self._file.exists() else {})
        self.checksums = Checksums(self._scratch / "checksums.json")
        self._inputs: dict[str, tuple[str, int]] = {}
        self._epoch = 0
        self._wanted: set[str] = set()
        self.everything = False
        self._started = 0

    def stamp(self, key: str, path: str) -> str:
        """Return a file that is as old as the present content of `path`, which `key` names."""
        if path not in self._inputs:
            try:
                checksum = self.checksums.of(path)
            except OSError as error:
                raise InputError(f"`{key}`: {error.filename}: {error.strerror}.") from None
            recorded, since = self._record.inputs.get(path, ("", 0))
            self._inputs[path] = checksum, since if checksum == recorded else self._now()
        checksum, since = self._inputs[path]
        name = hashlib.sha256(ascii((path, checksum)).encode()).hexdigest()[:16]
        return self._dated(f"{Path(path).name[:80]}.{name}", checksum, since)

    def epoch_stamp(self) -> str:
        """Return a file that is new if settings changed while Snakemake has no record of them."""
        if not self._epoch:
            recorded = (self._scratch / f"recorded-{self._record.epoch}").exists()
            trusted = recorded or self._record.settings == [self._settings()]
            self._epoch = self._record.epoch if trusted else self._now()
        return self._dated("epoch", str(self._epoch), self._epoch)

    def want(self, files: Iterable[str], *, everything: bool) -> None:
        """Note the files of a target, and whether they are all that the config asks for."""
        self._wanted.update(map(str, files))
        self.everything |= everything

    def expose_gaps(self) -> None:
        """Make Snakemake notice missing files that it would otherwise see no need for.

        A job that fails or is killed has lost its old outputs, and what was made from those would
        pass as current. Dated long ago, it is older than its script, so it is made again.
        """
        if self._record.unfinished is None:
            if not self._provenance.exists():
                self.next_provenance.unlink(missing_ok=True)
        elif lost := {file for file in self._record.unfinished if not Path(file).exists()}:
            for output, receipt in read_receipts(self.results).items():
                if Path(output).exists() and not lost.isdisjoint(receipt.inputs):
                    for path in (Path(output), *Path(output).glob("*")):
                        os.utime(path, _LONG_AGO)

    def start(self) -> None:
        record, settings = self._record, self._settings()
        self._started = self._now()
        edited = any(
            record.inputs.get(path, now)[0] != now[0] for path, now in self._inputs.items()
        )
        if edited or record.settings[-1:] != [settings]:
            record.current = []
            record.settings = [*(earlier for earlier in record.settings if earlier != settings)]
            record.settings.append(settings)
            self._note_unfinished_run()
        renewed = self._epoch not in (0, record.epoch)
        if renewed:
            record.epoch, record.settings = self._epoch, [settings]
        record.inputs |= self._inputs
        record.unfinished = [file for file in read_receipts(self.results) if Path(file).exists()]
        self._save()
        if renewed:
            (self._scratch / f"recorded-{record.epoch}").touch()

    def succeed(self, parts: Collection[str]) -> Path | None:
        """Set aside results of other settings, and return their new folder if there were any.

        `parts` are the files of all datasets of the config, which a target may not have needed.
        """
        record, receipts = self._record, read_receipts(self.results)
        made = read_receipts(self.results, self._started)
        current = {*record.current, *lineage([*self._wanted, *made], receipts)}
        outdated = [
            Path(file)
            for file, receipt in receipts.items()
            if file not in current and Path(file).exists()
            # A job that ran again with other outputs has left this one behind.
            if any(receipts[output] is not receipt for output in receipt.outputs)
            or not self._is_reusable(receipt, parts)
        ]
        folder = None
        # A run for single files tells too little about the others to set them aside.
        if self._wanted or not outdated:
            folder = self._set_aside(outdated) if outdated else None
            current |= self._place_stand_ins()
            if str(self.next_provenance) in current:
                self._publish()
        if self.everything:
            record.settings = record.settings[-1:]
        record.current, record.unfinished = sorted(current), None
        self._save()
        return folder

    def fail(self) -> None:
        """What a study's first run did make gets its provenance all the same."""
        made = read_receipts(self.results, self._started)
        described = str(self.next_provenance) in made and self.next_provenance.exists()
        if described and not self._provenance.exists():
            self._publish()

    def _is_reusable(self, receipt: Receipt, parts: Collection[str]) -> bool:
        def below(*folders: str) -> list[Path]:
            outputs = map(Path, receipt.outputs)
            return [o for o in outputs if any(o.is_relative_to(self.results / f) for f in folders)]

        if of_datasets := below("datasets"):
            return all(str(file) in parts or file.parent.name == "features" for file in of_datasets)
        return bool(below(*_WORK, "logs"))

    def _set_aside(self, paths: list[Path]) -> Path:
        folder = self.results / "outdated" / f"{datetime.now():%Y-%m-%d_%H.%M.%S}"
        if self._provenance.exists():
            provenance = json.loads(self._provenance.read_bytes())
            provenance.pop("unfinished_run", None)
            write_text(json.dumps(provenance, indent=1) + "\n", folder / self._provenance.name)
        for path in paths:
            os.renames(path, folder / path.relative_to(self.results))
        return folder

    def _place_stand_ins(self) -> set[str]:
        """Copy an early target's files to their usual places, unless fuller ones are there."""
        placed: set[str] = set()
        for folder in (self.results / _STAND_INS).glob("*"):
            files = [file for file in sorted(self._wanted) if folder in Path(file).parents]
            places = [self.results / Path(file).relative_to(folder) for file in files]
            if _table_bytes(places) < _table_bytes(map(Path, files)):
                for file, place in zip(files, places, strict=True):
                    with atomic_path(place) as partial:
                        shutil.copy(file, partial)
                Receipt(files, list(map(str, places))).save(self.results)
                placed.update(map(str, places))
        return placed

    def _publish(self) -> None:
        write_text(self.next_provenance.read_text(encoding="utf-8"), self._provenance)

    def _note_unfinished_run(self) -> None:
        if self._provenance.exists():
            note = (
                "A run with other settings, inputs or code has not finished. What it made, after "
                f"{datetime.now():%Y-%m-%d %H:%M:%S}, is described by logs/provenance.json."
            )
            noted = {"unfinished_run": note} | json.loads(self._provenance.read_bytes())
            write_text(json.dumps(noted, indent=1) + "\n", self._provenance)

    def _save(self) -> None:
        write_text(json.dumps(asdict(self._record)), self._file)

    def _dated(self, name: str, text: str, time_ns: int) -> str:
        stamp = self._scratch / name
        if not stamp.exists() or stamp.stat().st_mtime_ns != time_ns:
            write_text(text, stamp)
            os.utime(stamp, ns=(time_ns, time_ns))
        return str(stamp)

    def _now(self) -> int:
        """By the file system's clock, which on a cluster may differ from this machine's."""
        clock = self._scratch / "clock"
        write_text("", clock)
        return clock.stat().st_mtime_ns


def _table_bytes(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.suffix == ".tsv" and file.exists())
