"""The first format."""

import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# Per table: its primary key, its index, and its columns by type.
_TABLES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "identity": ("id", "", {sa.Text: "id"}),
    "runs": (
        "id",
        "",
        {
            sa.Integer: "id",
            sa.Text: "command state first_day last_day interface user host settings_sha256 output report",
            sa.BigInteger: "started finished clock exit_status pid",
            sa.Boolean: "committed",
        },
    ),
    "interfaces": (
        "id",
        "",
        {
            sa.Text: "id name direction settings pruned_before",
            sa.BigInteger: "clock sighted_clock missing_before sent_known_until resends_seen first_event last_sent "
            "last_booked",
        },
    ),
    "sources": (
        "interface_id side name",
        "",
        {
            sa.Text: "interface_id side name state location",
            sa.BigInteger: "processed_lines filtered_lines failed_lines first_time last_time last_good_read file_count",
            sa.JSON: "files errors problems notes",
        },
    ),
    "files": (
        "id",
        "interface_id",
        {
            sa.BigInteger: "id first_read last_read size resume_at last_instant",
            sa.Text: "interface_id side source name description sha256 first_record failure",
            sa.Boolean: "is_query whole withdrawn",
            sa.JSON: "places counts tail_counts problems",
        },
    ),
    "readings": (
        "id",
        "",
        {
            sa.BigInteger: "id file_id run clock size",
            sa.Text: "interface_id name sha256 description",
            sa.Boolean: "writable",
        },
    ),
    "portions": (
        "id",
        "interface_id",
        {
            sa.BigInteger: "id file_id reading rows bad_rows dated_rows first_instant last_instant",
            sa.Text: "interface_id description standing segment",
            sa.Date: "first_day last_day",
        },
    ),
    "segments": ("id", "", {sa.Text: "id interface_id sha256", sa.BigInteger: "size changed", sa.JSON: "portions"}),
    "days": (
        "interface_id day",
        "",
        {
            sa.Text: "interface_id day status currency sent_value booked_value value_difference",
            sa.BigInteger: "sent booked difference attempts missing duplicate unexpected reversed value_mismatch "
            "key_conflict no_key pending held last_success last_booked newest_attempt newest_booking "
            "last_hour",
            sa.Boolean: "blind final stale",
            sa.JSON: "detail pruned",
        },
    ),
    "restatements": (
        "id",
        "",
        {sa.Integer: "id", sa.Text: "interface_id day", sa.BigInteger: "run clock", sa.JSON: "was now"},
    ),
    "findings": (
        "id",
        "interface_id state kind day",
        {
            sa.Text: "id interface_id kind key day first_day last_day state type sent_value booked_value "
            "sent_currency booked_currency side reason text closed_by closed_reason",
            sa.BigInteger: "attempts bookings lines first_at file_id line first_seen first_run closed_at",
            sa.Boolean: "pruned",
        },
    ),
    "finding_changes": (
        "id",
        "finding_id",
        {sa.Integer: "id", sa.Text: "finding_id change", sa.BigInteger: "run clock"},
    ),
    "queue": (
        "id",
        "interface_id day",
        {
            sa.Text: "id interface_id key day value currency outcome status retry_after method payload wire_key "
            "receiver_outcome receiver_status error error_type cause",
            sa.BigInteger: "attempts code first_at last_at entered_at",
            sa.Boolean: "maybe_applied varied held",
        },
    ),
    "decisions": (
        "id",
        "subject",
        {sa.Integer: "id", sa.Text: "interface_id action subject user reason", sa.BigInteger: "at attempts last_at"},
    ),
    "resends": (
        "id",
        "",
        {sa.Integer: "id", sa.Text: "interface_id key method retry_after error", sa.BigInteger: "run at code"},
    ),
    "polls": ("id", "", {sa.Integer: "id", sa.Text: "message_id result", sa.BigInteger: "run at code"}),
    "alerts": (
        "id",
        "",
        {
            sa.Text: "id interface_id rule subject state summary owner deputy acknowledged_by",
            sa.BigInteger: "raised_at due resolved_at acknowledged_at",
            sa.JSON: "wording",
        },
    ),
    "channels": ("id", "", {sa.Text: "id", sa.BigInteger: "since"}),
    "deliveries": ("channel_id subject step", "", {sa.Text: "channel_id subject step", sa.BigInteger: "at"}),
}


def upgrade() -> None:
    for table, (key, index, groups) in _TABLES.items():
        columns = [
            sa.Column(name, kind, autoincrement=kind is sa.Integer)
            for kind, names in groups.items()
            for name in names.split()
        ]
        op.create_table(table, *columns, sa.PrimaryKeyConstraint(*key.split()))
        if index:
            op.create_index(f"{table}_lookup", table, index.split())
    op.execute(sa.table("identity", sa.column("id")).insert().values(id=uuid.uuid4().hex))
