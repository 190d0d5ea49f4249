"""How far each day's records got in a flow."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "flow_days",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("flow_id", "day")),
        *(sa.Column(name, sa.Text) for name in ("first_day", "last_day")),
        *(sa.Column(name, sa.Boolean) for name in ("loose", "undecided")),
        *(sa.Column(name, sa.JSON(none_as_null=True)) for name in ("sent", "booked")),
    )
