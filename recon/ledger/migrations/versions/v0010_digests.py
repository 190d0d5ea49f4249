"""What a run last stored in a row, so that the next need not store it again."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("findings", sa.Column("digest", sa.BigInteger))
    op.add_column("queue", sa.Column("digest", sa.BigInteger))
