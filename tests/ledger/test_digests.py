"""Unchanged rows are not stored again, and every change is."""

import random
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
from harness import T

from recon.archive.schema import VALUE
from recon.ledger import results
from recon.model.ids import finding_id
from recon.model.values import decimal_text
from recon.store.digests import ready_to_store, with_digests
from recon.support.duck import Duck

TEXTS = [None, "", "a", "aa", "\x00", "ü", "1", "'"]


def test_rows_share_a_digest_only_if_they_are_equal():
    dice = random.Random(0)
    choices = {
        "kind": TEXTS,
        "key": TEXTS,
        "value": [None, Decimal(0), Decimal("-0.00000001"), Decimal(1)],
        "first_at": [None, 0, 1, -1],
        "last_at": [None, 0, 1, -1],
        "day": [None, date(2026, 6, 1), date(2026, 6, 2)],
        "varied": [None, True, False],
    }
    rows = [{name: dice.choice(cells) for name, cells in choices.items()} for _ in range(20_000)]
    digested = with_digests(Duck.sealed(), "orders", pa.Table.from_pylist(rows)).to_pylist()
    distinct = {tuple(row.values()) for row in rows}
    assert len({tuple(row.values()) for row in digested}) == len(distinct)
    assert len({row["digest"] for row in digested}) == len(distinct)


def test_ids_and_values_are_those_of_the_model():
    dice = random.Random(0)
    numbers = [dice.choice([0, 1, -1]) * dice.randrange(10 ** dice.randrange(1, 20)) for _ in range(500)]
    values = [None, *(Decimal(number).scaleb(-dice.randrange(9)) for number in numbers)]
    keys = ["".join(dice.choices(TEXTS[1:], k=4)) for _ in values]
    rows = pa.table({"kind": ["missing"] * len(keys), "key": keys, "value": pa.array(values, VALUE)})
    stored = ready_to_store(Duck.sealed(), "orders", rows)
    assert stored["id"].to_pylist() == [finding_id("orders", "missing", key) for key in keys]
    assert stored["value"].to_pylist() == list(map(decimal_text, values))


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_late_booking_stores_only_what_has_changed(job, request, monkeypatch, database):
    if database == "postgresql":
        job.configure({"database": request.getfixturevalue("postgres").new_database()})
    job.sent(f"LATE,{T},1", f"LOST,{T},2", f"AGAIN,{T},3")
    job.booked()
    job.run()
    written, staged = [], results.staged

    def watched(connection, table, rows):
        written.extend((table.name, key) for key in rows["key"].to_pylist())
        return staged(connection, table, rows)

    monkeypatch.setattr(results, "staged", watched)
    job.append("booked.csv", f"LATE,{T},1")
    job.append("sent.csv", "AGAIN,2026-06-01 15:00,3")
    job.run()
    assert written == [("findings", "AGAIN"), ("queue", "AGAIN")]
    assert job.findings() == [("AGAIN", "missing"), ("LOST", "missing")]
    assert sorted(job.list("queue", "key attempts")) == [("AGAIN", 2), ("LOST", 1)]
