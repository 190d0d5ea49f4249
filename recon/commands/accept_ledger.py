"""`recon run --accept-ledger`: goes on with a ledger that is older than the archive, and deletes nothing."""

from collections import defaultdict
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from recon.ledger import catalog, database
from recon.model.clock import day_of
from recon.model.finding import Gap, GapCause, gap_id
from recon.model.message import Message, span_of_days
from recon.model.vocabulary import Side
from recon.support.files import sha256_of
from recon.workspace import Workspace


def accept_ledger(workspace: Workspace, clock: int) -> None:
    """The archive is refused until the caller claims it, so after a crash this can be done again."""
    root, ledger = workspace.archive_folder, workspace.ledger
    known = catalog.segment_hashes(ledger)
    unknown = [
        path for path in root.glob("*/*/*.parquet") if known.get(path.relative_to(root).as_posix()) != sha256_of(path)
    ]
    database.renew_id(ledger)
    aside = root.with_name("set-aside") / database.ledger_id(ledger)[:8]
    _note_gaps(workspace, unknown, aside, day_of(clock, workspace.config.zone))
    ledger.commit()
    for path in unknown:
        target = aside / path.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)


def _note_gaps(workspace: Workspace, unknown: list[Path], aside: Path, today: date) -> None:
    """Only the lost ledger knew which log these events came from, so nothing shows that the logs still have them."""
    configured = {interface.id: interface for interface in workspace.config.interface}
    days: dict[tuple[str, Side], list[date]] = defaultdict(list)
    for path in unknown:
        owner, own_days = path.parent.parent.name, _first_and_last_day(path)
        for interface_id in [owner] if owner in configured else configured:  # any may be it, renamed
            start = configured[interface_id].start or date.min
            days[interface_id, Side(path.parent.name)] += [min(max(day, start), today) for day in own_days or [today]]
    for (interface_id, side), own_days in days.items():
        own, cause = catalog.load(workspace.ledger, interface_id), GapCause.SET_ASIDE
        id_, first, last = gap_id(interface_id, cause, f"{side} {aside.name}"), min(own_days), max(own_days)
        reason = Message(
            "events {span} that the restored ledger did not know were set aside in {folder}. The logs that are"
            " present were read again. If any of that time are gone, put them back and run again",
            span=span_of_days(first, last),
            folder=str(aside),
        )
        own.open_gap(Gap(id=id_, cause=cause, side=side, source="", first_day=first, last_day=last, reason=reason))
        catalog.save(workspace.ledger, own)


def _first_and_last_day(path: Path) -> list[date]:
    try:
        batches = pq.ParquetFile(path).iter_batches(columns=["day"])
        days = [day for batch in batches for day in pc.min_max(batch["day"]).as_py().values() if day]
    except (OSError, pa.ArrowException):
        return []
    return [min(days), max(days)] if days else []
