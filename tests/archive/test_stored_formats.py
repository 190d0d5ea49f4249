"""The format versions of the ledger and the archive."""

import json
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.script import ScriptDirectory
from harness import T

from recon.ledger import database, tables
from recon.model.keys import finding_id


@pytest.fixture
def stored(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    return job


def layout(connection):
    built = sa.MetaData()
    built.reflect(connection, only=list(tables.metadata.tables))
    return {
        name: (
            {column.name: (str(column.type), column.nullable, column.primary_key) for column in table.c},
            {str(sa.schema.CreateIndex(index).compile(connection)) for index in table.indexes},
        )
        for name, table in built.tables.items()
    }


@pytest.mark.parametrize("backend", ["sqlite", "postgres"])
def test_the_migrations_build_what_a_new_ledger_gets(backend, request, tmp_path):
    def empty(name):
        url = f"sqlite:///{tmp_path}/{name}" if backend == "sqlite" else request.getfixturevalue(backend).new_database()
        return database.connected(sa.make_url(url.replace("postgresql:", "postgresql+psycopg:")))

    with empty("migrated") as connection, empty("new") as new:
        settings = database.alembic_config(connection)
        command.upgrade(settings, "head")
        database.migrate(new)
        assert layout(connection) == layout(new)
        assert sorted(sa.inspect(connection).get_table_names()) == sorted(sa.inspect(new).get_table_names())
        assert len(connection.execute(sa.select(tables.identity)).all()) == 1
        revisions = [script.revision for script in ScriptDirectory.from_config(settings).walk_revisions()]
        assert tuple(reversed(revisions)) == database.REVISIONS
        assert database.stored_revision(connection) == revisions[0]


@pytest.mark.parametrize("arguments", [["run"], ["days"]])
def test_a_newer_ledger_is_refused(stored, arguments):
    with closing(sqlite3.connect(stored.folder / "state/ledger.sqlite")) as ledger, ledger:
        ledger.execute("update recon_version set version_num = '9999'")
    outcome = stored.recon(*arguments)
    assert outcome.status == 3, outcome.output
    assert "format 9999, from a newer recon" in outcome.output


@pytest.mark.parametrize("arguments", [["run"], ["trace", "A"]])
def test_a_newer_archive_is_refused(stored, arguments):
    marker = stored.folder / "state/archive/format.json"
    marker.write_text(json.dumps(json.loads(marker.read_text()) | {"format": 99}))
    outcome = stored.recon(*arguments)
    assert outcome.status == 3, outcome.output
    assert "format 99, from a newer recon" in outcome.output


def test_an_archive_whose_ledger_is_gone_is_not_swept_away(stored):
    stored.remove("state/ledger.sqlite*")
    assert "does not belong to this ledger" in stored.run().output
    assert list(stored.folder.glob("state/archive/*/sent/*.parquet"))


def test_ids_stay_as_they_are_stored(stored):
    assert stored.list("findings", "id") == [finding_id("33b4fd29096cbde4", "missing", "A")] == ["5e23f2b96f850350"]
