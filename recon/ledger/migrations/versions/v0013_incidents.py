"""Findings are grouped into incidents."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("findings", sa.Column("incident", sa.Text))
    op.add_column("findings", sa.Column("reopen_on", sa.Text))
    op.add_column("decisions", sa.Column("reopen_on", sa.Text))
    op.add_column("identity", sa.Column("moved_to", sa.Text))
    op.add_column("runs", sa.Column("verdict", sa.Text))
    op.add_column("interfaces", sa.Column("explained_basis", sa.Text))
    op.create_table(
        "incidents",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text) for name in ("interface_id", "pattern", "kind")),
        *(sa.Column(name, sa.JSON) for name in ("summary", "columns", "picture")),
        sa.Column("ongoing", sa.Boolean),
    )
    op.create_table(
        "signatures",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text) for name in ("month", "user", "reason")),
        *(sa.Column(name, sa.BigInteger) for name in ("at", "run")),
        sa.Column("figures", sa.JSON),
    )
