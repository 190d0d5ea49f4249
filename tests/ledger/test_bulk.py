"""Many rows go into the ledger as they are. Unchanged ones are not written again."""

import random
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
import sqlalchemy as sa

from recon.archive.schema import VALUE
from recon.config.load import load
from recon.ledger import catalog, database, tables
from recon.ledger.results import replace_queue
from recon.model.finding import Gap, GapCause
from recon.model.message import Message
from recon.model.values import decimal_text
from recon.model.vocabulary import Side

DAY = date(2026, 6, 1)


@pytest.fixture(params=["sqlite", "postgresql"])
def ledger(request, job):
    if request.param == "postgresql":
        job.configure({"database": request.getfixturevalue("postgres").new_database()})
    with database.connected(database.ledger_url(load(job.folder / "recon.toml"))) as connection:
        database.migrate(connection)
        yield connection


def test_the_queue_holds_exactly_the_rows_that_were_stored_last(ledger):
    dice = random.Random(0)
    ids = [f"{dice.getrandbits(64):016x}" for _ in range(2500)]
    choices = {
        "key": [None, "", "ü", "'", "?", ":a %s"],
        "attempts": [None, 0, 2**60 + 1],
        "varied": [None, True, False],
        "value": [None, Decimal("-0.1"), Decimal("12345678901234567890.12345678")],
    }
    types = {"id": pa.string(), "day": pa.date32(), "key": pa.string(), "attempts": pa.int64(), "varied": pa.bool_()}
    schema = pa.schema(types | {"value": VALUE})
    for count in (5, 2400, 2400, 1, 0, 5, 5):
        offered = {name: dice.sample(cells, dice.choice([1, 1, 3])) for name, cells in choices.items()}
        rows = {id_: {name: dice.choice(own) for name, own in offered.items()} for id_ in dice.sample(ids, count)}
        messages = pa.Table.from_pylist([{"id": id_, "day": DAY} | row for id_, row in rows.items()], schema)
        replace_queue(ledger, "orders", {DAY}, messages)
        stored = ledger.execute(sa.select(tables.queue.c["id", *choices]))
        expected = {id_: tuple((row | {"value": decimal_text(row["value"])}).values()) for id_, row in rows.items()}
        assert {id_: tuple(cells) for id_, *cells in stored} == expected


def test_only_twins_are_in_their_index(ledger):
    (index,) = [each for each in sa.inspect(ledger).get_indexes("findings") if each["name"] == "findings_twins"]
    assert "twin is not null" in str(index["dialect_options"][f"{ledger.dialect.name}_where"]).lower()


def test_a_loaded_catalog_is_saved_with_every_change(ledger):
    dice, own = random.Random(0), None
    for _ in range(40):
        own = dice.choice([own, None]) or catalog.load(ledger, "i")
        for name in dice.sample("abcdef", 2):
            day = date(2026, 6, dice.randint(1, 2))
            own.open_gap(
                Gap(
                    id=name,
                    cause=GapCause.SET_ASIDE,
                    side=Side.SENT,
                    source="",
                    first_day=day,
                    last_day=day,
                    reason=Message("{count} lines", count=2),
                )
            )
        own.fill_gap(dice.choice(list(own.gaps.values())))
        catalog.save(ledger, own)
        assert catalog.load(ledger, "i").gaps == own.gaps


def test_unchanged_rows_are_not_written_again(tmp_path):
    rows = pa.table({"id": ["a", "b"], "key": ["A", None], "day": [DAY] * 2})
    with database.empty_ledger(tmp_path) as ledger:
        replace_queue(ledger, "orders", {DAY}, rows)
        for change in ("update", "delete"):
            ledger.exec_driver_sql(
                f"create trigger no_{change} before {change} on queue begin select raise(abort, ''); end"
            )
        replace_queue(ledger, "orders", {DAY}, rows)
        assert ledger.scalar(sa.text("select count(*) from queue")) == 2
