"""Which sets of events hold requests and answers."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("portions", sa.Column("correlated_rows", sa.BigInteger))
    op.execute("update portions set correlated_rows = 0")
