"""A file's state gets a column, and a day that must be judged again says so itself."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("files", sa.Column("state", sa.Text))
    op.execute("""
        update files set state = case
            when failure <> '' then 'failed'
            when description = '' then 'mended'
            when withdrawn and size = 0 then 'readmitted'
            when withdrawn then 'withdrawn'
            else 'counted'
        end""")
    op.drop_column("files", "withdrawn")
    op.execute("update days set stale = true where interface_id in (select id from interfaces where settings is null)")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("set local datestyle = 'ISO'")
    with op.batch_alter_table("portions") as portions:  # days are text everywhere else
        portions.alter_column("first_day", type_=sa.Text)
        portions.alter_column("last_day", type_=sa.Text)
