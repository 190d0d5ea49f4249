"""What cancellations, due dates, changing tables and pruned keys add."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_COLUMNS: dict[str, dict[str, Any]] = {
    "sources": {"oldest_rows": sa.JSON, "proved_by": sa.JSON},
    "files": {"field_runs": sa.JSON, "controls": sa.JSON},
    "gaps": {"since": sa.BigInteger, "field": sa.Text},
    "days": {
        "vanished": sa.BigInteger,
        "not_cancelled": sa.BigInteger,
        "late": sa.BigInteger,
        "tolerated_value": sa.Text,
    },
    "queue": {"due_at": sa.BigInteger, "was_pruned": sa.Boolean, "sendings": sa.BigInteger, "called_off": sa.Boolean},
    "findings": {"sendings": sa.BigInteger, "succeeded_at": sa.BigInteger},
    "decisions": {"wire_key": sa.Text, "value": sa.Text, "payload_hash": sa.Text, "first_at": sa.BigInteger},
}


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.create_table(
        "disproofs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("interface_id", sa.Text),
        sa.Column("key", sa.Text),
        sa.Column("booked_at", sa.BigInteger),
        sa.Column("lifted", sa.Boolean),
    )
    op.execute(
        "insert into disproofs (interface_id, key, lifted) select interface_id, key, false from findings"
        " where kind = 'duplicate' and attempts > 1 and state <> 'healed'"
    )
