"""The ledger's tables. The records in recon.model explain their columns; see also rows.py.

Instants are microseconds since 1970. Days and values are text, which every database keeps exactly.
"""

from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData()


def _columns(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names.split()]


def _text(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.Text, names)


def _whole(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.BigInteger, names)


def _flag(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.Boolean, names)


def _json(names: str) -> list[sa.Column[Any]]:
    return _columns(sa.JSON(none_as_null=True), names)


def _serial() -> list[sa.Column[Any]]:
    return [sa.Column("id", sa.Integer)]


def _table(name: str, key: str, *groups: list[sa.Column[Any]], index: str = "") -> sa.Table:
    columns = [column for group in groups for column in group]
    for column in columns:
        column.autoincrement = type(column.type) is sa.Integer
    indexes = [sa.Index(f"{name}_lookup", *index.split())] if index else []
    return sa.Table(name, metadata, *columns, sa.PrimaryKeyConstraint(*key.split()), *indexes)


# One row: the id that ties this ledger to its archive, and where `recon move-ledger` has taken it.
identity = _table("identity", "id", _text("id moved_to"))

# A command that wrote, with its output.
runs = _table(
    "runs",
    "id",
    _serial(),
    _text("command state first_day last_day interface user host settings_sha256 output report verdict"),
    _whole("started finished clock exit_status pid"),
    _flag("committed"),  # whether its results are in the ledger
)

# How far each interface has been judged.
interfaces = _table(
    "interfaces",
    "id",
    _text("id name direction settings_hash pruned_before unhashed_before explained_basis"),
    _whole("clock complete_clock missing_before sent_known_until resends_seen first_event last_sent last_booked"),
)

# How each source's last reading went.
sources = _table(
    "sources",
    "interface_id side name",
    _text("interface_id side name state location"),
    _whole("processed_lines filtered_lines failed_lines first_time last_time last_good_read file_count"),
    _json("files errors problems notes writings oldest_rows proved_by"),
)

# The next five store archive.catalog.
files = _table(
    "files",
    "id",
    _whole("id first_read last_read size resume_at first_instant last_instant written tail_size"),
    _text("interface_id side source first_source name rules_hash sha256 tail_sha256 first_record failure"),
    _text("state"),
    _flag("is_query whole"),
    _json("places counts tail_counts problems field_runs controls"),
    index="interface_id",
)
readings = _table(
    "readings",
    "id",
    _whole("id file_id run clock size"),
    _text("interface_id name sha256 rules_hash"),
    _flag("writable"),
)
event_sets = _table(
    "event_sets",
    "id",
    _whole("id file_id reading rows bad_rows dated_rows correlated_rows first_instant last_instant"),
    _text("interface_id rules_hash presence segment first_day last_day"),
    _json("per_day"),
    index="interface_id",
)
segments = _table(
    "segments", "id", _text("id interface_id sha256"), _whole("size changed"), _json("event_sets"), _flag("lost")
)
gaps = _table(
    "gaps",
    "id",
    _text("id interface_id cause side source first_day last_day reason sha256 needed_start field"),
    _whole("file_id lines size since"),
)

days = _table(
    "days",
    "interface_id day",
    _text("interface_id day status currency sent_value booked_value value_difference tolerated_value"),
    _whole("sent booked difference attempts missing duplicate unexpected reversed value_mismatch key_conflict no_key"),
    _whole("field_mismatch outdated stuck vanished not_cancelled late"),
    _whole("pending withheld_keys last_success last_booked newest_attempt newest_booking last_hour"),
    _flag("source_failed final stale"),
    _json("detail pruned"),  # a DayDetail; and the share of it that comes from pruned keys
)

# How far the records of one day got in a flow.
flow_days = _table(
    "flow_days", "flow_id day", _text("flow_id day first_day last_day"), _flag("loose undecided"), _json("sent booked")
)

# A change to a daily row that was final.
restatements = _table("restatements", "id", _serial(), _text("interface_id day"), _whole("run clock"), _json("was now"))

findings = _table(
    "findings",
    "id",
    _text("id interface_id kind key day first_day last_day state type"),
    _text("sent_value booked_value sent_currency booked_currency side reason text closed_by closed_reason"),
    _text("differences twin origin assignee incident reopen_on"),
    _json("comments"),
    _whole("attempts bookings lines first_at file_id line first_seen first_run closed_at"),
    _whole("sendings succeeded_at"),  # see results.py
    _flag("pruned"),
)
_TWINNED = findings.c.twin.is_not(None)
_TWINS = sa.Index("findings_twins", findings.c.interface_id)


@sa.event.listens_for(_TWINS, "before_create")
def _index_only_twins(index: sa.Index, connection: sa.Connection, **_: object) -> None:
    """Naming a dialect imports it, which every command would wait for."""
    index.dialect_kwargs[f"{connection.dialect.name}_where"] = _TWINNED


# A likely cause, which its findings name.
incidents = _table(
    "incidents", "id", _text("id interface_id pattern kind"), _json("summary columns picture"), _flag("ongoing")
)

# What happened to a finding after it first opened. Append-only.
finding_changes = _table(
    "finding_changes", "id", _serial(), _text("finding_id change"), _whole("run clock"), index="finding_id"
)

# The messages that are not booked.
queue = _table(
    "queue",
    "id",
    _text("id interface_id key day value currency outcome status retry_after method payload wire_key"),
    _text("state_key receiver_outcome receiver_status error error_type cause"),
    _whole("attempts code first_at last_at entered_at due_at sendings"),
    _flag("maybe_applied varied reused withheld was_pruned called_off"),
)

# SQLite groups a million rows quickly only in the order of an index. PostgreSQL needs none for it, and could not
# index a long currency or error type.
FINDINGS_ORDER = findings.c["kind", "day", "first_seen", "sent_currency", "booked_currency"]  # within one state
QUEUE_ORDER = queue.c["day", "cause", "error_type", "code", "attempts", "varied"]
sa.Index("findings_groups", *findings.c["interface_id", "state"], *FINDINGS_ORDER).ddl_if(dialect="sqlite")
sa.Index("queue_groups", queue.c.interface_id, *QUEUE_ORDER).ddl_if(dialect="sqlite")
sa.Index("findings_lookup", *findings.c["interface_id", "state", "kind", "day"]).ddl_if(dialect="postgresql")
sa.Index("queue_lookup", *queue.c["interface_id", "day"]).ddl_if(dialect="postgresql")

# Append-only. `attempts` and `last_at` say which attempts of a message were confirmed or closed.
decisions = _table(
    "decisions",
    "id",
    _serial(),
    _text("interface_id action subject user reason reopen_on wire_key value payload_hash"),
    _whole("at attempts first_at last_at"),
    index="subject",
)

# Append-only.
signatures = _table("signatures", "id", _serial(), _text("month user reason"), _whole("at run"), _json("figures"))

# A repeat that the receiver booked twice. It outlives its finding and its events.
disproofs = _table("disproofs", "id", _serial(), _text("interface_id key"), _whole("booked_at"), _flag("lifted"))

# Each is recorded before it is made; `code` stays 0 unless an answer is recorded too.
resends = _table("resends", "id", _serial(), _text("interface_id key method retry_after error"), _whole("run at code"))
polls = _table("polls", "id", _serial(), _text("message_id result retry_after"), _whole("run at code"))

alerts = _table(
    "alerts",
    "id",
    _text("id interface_id rule subject state summary owner deputy acknowledged_by"),
    _whole("raised_at due resolved_at acknowledged_at"),
    _json("wording"),
)

# A channel is told nothing of alerts that were resolved before `since`.
channels = _table("channels", "id", _text("id"), _whole("since"))
# Each step of an alert that a channel was told.
deliveries = _table("deliveries", "channel_id subject step", _text("channel_id subject step"), _whole("at"))
