"""What fields, `latest`, reused keys, twins and flows add to days, findings and the queue."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("field_mismatch", "outdated", "stuck"):
        op.add_column("days", sa.Column(name, sa.BigInteger))
    for name in ("differences", "twin", "origin"):
        op.add_column("findings", sa.Column(name, sa.Text))
    op.add_column("queue", sa.Column("reused", sa.Boolean))
    op.add_column("queue", sa.Column("state_key", sa.Text))
