"""Who works on a finding, and what people have noted on it."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("findings", sa.Column("assignee", sa.Text))
    op.add_column("findings", sa.Column("comments", sa.JSON(none_as_null=True)))
