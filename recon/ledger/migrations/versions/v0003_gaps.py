"""What each source has covered, and the gaps in it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("first_instant", "written", "tail_size"):
        op.add_column("files", sa.Column(name, sa.BigInteger))
    op.add_column("files", sa.Column("tail_sha256", sa.Text))
    op.add_column("portions", sa.Column("per_day", sa.JSON(none_as_null=True)))
    op.add_column("segments", sa.Column("lost", sa.Boolean))
    op.add_column("sources", sa.Column("writings", sa.JSON(none_as_null=True)))
    op.add_column("interfaces", sa.Column("unhashed_before", sa.Text))
    op.execute("update interfaces set unhashed_before = pruned_before")
    texts = ("interface_id", "cause", "side", "source", "first_day", "last_day", "reason", "sha256", "needed_start")
    op.create_table(
        "gaps",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text) for name in texts),
        *(sa.Column(name, sa.BigInteger) for name in ("file_id", "lines", "size")),
    )
