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
from recon.ledger.results import upsert
from recon.model.finding import Gap, GapCause
from recon.model.keys import finding_id
from recon.model.values import decimal_text
from recon.model.vocabulary import Side
from recon.retry.rules import cause_of
from recon.store.queue import _causes
from recon.store.rows import ready_to_store
from recon.support.duck import Duck

TEXTS = [None, "", "a", "aa", "\x00", "ü", "1", "'"]


@pytest.mark.parametrize("many_rows", [0, 10_000])
def test_ids_and_values_are_those_of_the_model(monkeypatch, many_rows):
    monkeypatch.setattr("recon.store.rows.MANY_ROWS", many_rows)
    dice = random.Random(0)
    numbers = [dice.choice([0, 1, -1]) * dice.randrange(10 ** dice.randrange(1, 20)) for _ in range(500)]
    values = [None, *(Decimal(number).scaleb(-dice.randrange(9)) for number in numbers)]
    keys = ["".join(dice.choices(TEXTS[1:], k=4)) for _ in values]
    rows = pa.table({"kind": ["missing"] * len(keys), "key": keys, "value": pa.array(values, VALUE)})
    stored = ready_to_store(Duck.sealed(), "orders", rows.append_column("line", [range(len(keys))])).sort_by("line")
    assert stored["key"].to_pylist() == keys
    assert stored["id"].to_pylist() == [finding_id("orders", "missing", key) for key in keys]
    assert stored["value"].to_pylist() == list(map(decimal_text, values))


def test_each_message_gets_the_cause_of_its_own_answer(job):
    job.configure()
    interface, dice = load(job.folder / "recon.toml").interface[0], random.Random(0)
    choices = {
        "receiver_outcome": [None, "waiting", "failed"],
        "outcome": ["ok", "accepted", "failed"],
        "code": [None, 200, 409, 422, 504],
        "maybe_applied": [True, False],
    }
    answers = [{name: dice.choice(own) for name, own in choices.items()} for _ in range(300)]
    causes = _causes(interface, pa.Table.from_pylist(answers)).to_pylist()
    assert causes == [cause_of(interface.retry, **answer) for answer in answers]


@pytest.fixture(params=["sqlite", "postgresql"])
def ledger(request, job):
    if request.param == "postgresql":
        job.configure({"database": request.getfixturevalue("postgres").new_database()})
    with database.connected(database.ledger_url(load(job.folder / "recon.toml"))) as connection:
        database.migrate(connection)
        yield connection


def test_merging_is_inserting_or_updating_row_by_row(ledger, monkeypatch):
    monkeypatch.setattr("recon.ledger.results._ROWS_AT_ONCE", 260)
    dice, expected = random.Random(0), {}
    ids = [f"{dice.getrandbits(64):016x}"[: dice.choice([4, 16, 16])] for _ in range(700)]
    choices = {"key": [None, "", "ü", "'", "?", ":a %s"], "attempts": [None, 0, 2**40], "varied": [None, True, False]}
    schema = pa.schema({"id": pa.string(), "key": pa.string(), "attempts": pa.int64(), "varied": pa.bool_()})
    for turn in range(30):
        offered = {name: dice.sample(cells, dice.choice([1, 1, 3])) for name, cells in choices.items()}
        chosen = sorted(set(dice.sample(ids, dice.choice([0, 1, 5, 600]))), reverse=True)
        rows = [{"id": id_} | {name: dice.choice(cells) for name, cells in offered.items()} for id_ in chosen]
        upsert(ledger, tables.queue, pa.Table.from_pylist(rows, schema), when_new={"code": turn})
        for row in rows:
            expected[row["id"]] = expected.get(row["id"], {"code": turn}) | row
        stored = ledger.execute(sa.select(tables.queue.c["id", "key", "attempts", "varied", "code"])).mappings()
        assert {row["id"]: dict(row) for row in stored} == expected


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
                    reason="r",
                )
            )
        own.fill_gap(dice.choice(list(own.gaps.values())))
        catalog.save(ledger, own)
        assert catalog.load(ledger, "i").gaps == own.gaps


def test_unchanged_rows_are_not_written_again(tmp_path):
    rows = pa.table({"id": ["a", "b"], "key": ["A", None], "day": [date(2026, 6, 1)] * 2})
    with database.empty_ledger(tmp_path) as ledger:
        upsert(ledger, tables.queue, rows, when_new={"code": 1})
        upsert(ledger, tables.queue, rows, when_new={"code": 2})
        assert ledger.scalar(sa.text("select total_changes()")) == 2


def test_a_column_that_a_merge_leaves_out_is_null():
    assert not [column for table in tables.metadata.tables.values() for column in table.c if column.server_default]
