"""Stores the findings of a run."""

from collections.abc import Collection, Sequence
from datetime import date

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger import results
from recon.ledger.records import as_stored
from recon.model.finding import Finding
from recon.model.ids import finding_id
from recon.model.run import Moment
from recon.store.digests import ready_to_store, with_digests, without
from recon.support.duck import Duck

_OF_THE_UNSEEN = (
    *("id", "kind", "key", "day", "first_day", "last_day", "side", "file_id"),
    *("line", "lines", "reason", "text", "attempts", "bookings"),
)


def store_unseen(ledger: sa.Connection, interface_id: str, moment: Moment, found: Sequence[Finding]) -> None:
    rows = as_stored(list(found))
    table = pa.table({name: [row[name] for row in rows] for name in _OF_THE_UNSEEN})
    results.save_findings(ledger, interface_id, moment, table)


def store_verdicts(
    ledger: sa.Connection, duck: Duck, interface_id: str, moment: Moment, found: pa.Table, days: Collection[date]
) -> None:
    """`found` are the findings of these days. Those that stand unchanged are left alone."""
    if len(found):
        changed = without(with_digests(duck, interface_id, found), results.finding_digests(ledger, interface_id, days))
        results.save_findings(ledger, interface_id, moment, ready_to_store(duck, interface_id, changed))


def store_key_findings(ledger: sa.Connection, interface_id: str, moment: Moment, found: pa.Table) -> None:
    pairs = zip(found["kind"].to_numpy(), found["key"].to_numpy(), strict=True)
    ids = pa.array([finding_id(interface_id, kind, key) for kind, key in pairs], pa.string())
    results.save_findings(ledger, interface_id, moment, found.append_column("id", ids))
