"""The Retry-After header of a poll's answer."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("polls", sa.Column("retry_after", sa.Text))
