"""Nights of reading alone, without ledger or matching. They cost a tenth of a whole run."""

from dataclasses import dataclass
from datetime import datetime

from harness import MORNING

from recon.archive.archive import Archive
from recon.archive.catalog import Catalog, id_sequences
from recon.config.load import load
from recon.gaps.stage import find_gaps
from recon.model.clock import instant_of
from recon.read.stage import read
from recon.read.task import ReadTask
from recon.support.duck import Duck


@dataclass
class Night:
    statuses: list  # of the sources, the sent side first
    open_gaps: list
    rows: dict  # by side: how many count, before overlap is resolved

    @property
    def errors(self):
        return "\n".join(str(error) for status in self.statuses for error in status.errors)

    @property
    def gaps(self):
        return sorted((gap.side, str(gap.first_day)) for gap in self.open_gaps)

    @property
    def reasons(self):
        return "\n".join(str(gap.reason) for gap in self.open_gaps)

    @property
    def is_calm(self):
        return all(status.state == "succeeded" for status in self.statuses) and not self.open_gaps


class Reader:
    """Reads the logs of a job's only interface, and remembers what the ledger would."""

    def __init__(self, job, scratch):
        self._job, self._scratch = job, scratch
        self._duck = Duck.open(scratch, "500MB")
        self._catalog, self._statuses, self._run = Catalog("orders"), [], 0

    def __call__(self, at=MORNING):
        config = load(self._job.folder / "recon.toml")
        clock = instant_of(datetime.fromisoformat(at).replace(tzinfo=config.zone))
        self._run += 1
        task = ReadTask(
            config=config,
            interface=config.interface[0],
            run=self._run,
            clock=clock,
            earliest=clock,
            reread=False,
            progress=None,
            last_statuses=self._statuses,
            source_findings=(),
            pruned_before=None,
            unhashed_before=None,
        )
        self.archive = Archive(self._scratch / "archive", self._scratch, self._catalog, id_sequences(self._run))
        changes = read(task, self.archive, self._duck)
        seen = find_gaps(task, self.archive, self._duck, changes)
        self._statuses = [each.status for each in changes.sources]
        sides = {status.side for status in self._statuses}
        rows = {side: sum(each.rows for each in self._catalog.counted(side)) for side in sides}
        return Night(self._statuses, list(seen.open_gaps), rows)

    def close(self):
        self._duck.close()
