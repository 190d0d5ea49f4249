"""What revision 0011 makes of rows that a release stored."""

import json
from datetime import UTC, date

import pytest
import sqlalchemy as sa
from alembic import command

from recon.config.load import load
from recon.ledger.alerts import alerts_of
from recon.ledger.database import alembic_config, connected, ledger_url, migrate
from recon.ledger.days import details_of, pruned_details, rows_of
from recon.report.language import Language

DAY = date(2026, 6, 1)


@pytest.fixture(params=["sqlite", "postgres"])
def ledger(request, job):
    on_postgres = request.param == "postgres"
    job.configure({"database": request.getfixturevalue("postgres").new_database()} if on_postgres else {})
    with connected(ledger_url(load(job.folder / "recon.toml"))) as connection:
        command.upgrade(alembic_config(connection), "0010")
        yield connection


def insert(ledger, table, **cells):
    statement = f"insert into {table} ({', '.join(cells)}) values ({', '.join(f':{name}' for name in cells)})"
    ledger.execute(sa.text(statement), cells)


def test_stored_alerts_get_todays_words(ledger):
    wordings = [
        ("The oldest message in the queue was first sent at {at}", {"at": 60_000_000}),
        ("A source failed, so nothing was judged: {sources}", {"sources": "sent, booked a, b"}),
        ("{count} line is unreadable|{count} lines are unreadable", {"count": 1200}),
    ]
    alike = {"interface_id": "i", "rule": "source_failed", "subject": "", "state": "open", "summary": ""}
    for number, (text, values) in enumerate(wordings):
        wording = json.dumps({"text": text, "values": values})
        insert(ledger, "alerts", id=str(number), raised_at=number, wording=wording, **alike)
    migrate(ledger)
    oldest, failed, lines = (Language("de", UTC).say(alert.wording) for alert in alerts_of(ledger, "i"))
    assert oldest.startswith("Ein Vorgang, der am 01.01.1970 00:01")
    assert failed.endswith("nichts geprüft: gesendet, gebucht a, b")
    assert lines == "1.200 Zeilen sind unlesbar"


def test_a_day_keeps_what_it_withheld(ledger):
    total = {"verdict": "pending", "held": True, "keys": 2, "sent": 2, "attempts": 2, "booked": 0}
    detail = json.dumps({"totals": [total], "hours": [], "delays": [], "booked_anyway": []})
    figures = {"status": "incomplete", "sent": 2, "booked": 0, "difference": 2, "attempts": 2}
    insert(ledger, "days", interface_id="i", day=str(DAY), held=2, blind=True, detail=detail, pruned=detail, **figures)
    migrate(ledger)
    (row,) = rows_of(ledger, "i")
    assert (row.withheld_keys, row.source_failed) == (2, True)
    assert details_of(ledger, "i", DAY, DAY)[DAY].totals[0].withheld
    assert pruned_details(ledger, "i")[DAY].totals[0].withheld
