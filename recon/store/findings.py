"""Stores the findings about lines, files and gaps."""

from collections.abc import Sequence

import pyarrow as pa
import sqlalchemy as sa

from recon.ledger import results
from recon.ledger.rows import as_stored
from recon.model.finding import Finding
from recon.model.run import Moment

_OF_THE_UNSEEN = (
    *("id", "kind", "key", "day", "first_day", "last_day", "side", "file_id"),
    *("line", "lines", "reason", "text", "attempts", "bookings"),
)


def store_unseen(ledger: sa.Connection, interface_id: str, moment: Moment, found: Sequence[Finding]) -> None:
    rows = as_stored(list(found))
    table = pa.table({name: [row[name] for row in rows] for name in _OF_THE_UNSEEN})
    results.save_findings(ledger, interface_id, moment, table)
