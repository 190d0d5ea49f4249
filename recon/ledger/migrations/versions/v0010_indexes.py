"""Indexes that spare a report the sorting of every finding and queued message."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_GROUPS = {
    "findings": "interface_id state kind day first_seen sent_currency booked_currency",
    "queue": "interface_id day cause error_type code attempts varied",
}


def upgrade() -> None:
    twinned = sa.column("twin").is_not(None)
    op.create_index("findings_twins", "findings", ["interface_id"], sqlite_where=twinned, postgresql_where=twinned)
    if op.get_bind().dialect.name == "sqlite":
        for table, columns in _GROUPS.items():
            op.drop_index(f"{table}_lookup")
            op.create_index(f"{table}_groups", table, columns.split())
