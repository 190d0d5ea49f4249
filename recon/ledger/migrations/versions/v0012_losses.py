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
    "queue": {"due_at": sa.BigInteger, "was_pruned": sa.Boolean},
}


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
