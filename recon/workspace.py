"""The stored state of one configuration, opened for reading or, under the lock, for writing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from recon.config.settings import Config
from recon.errors import ReconError
from recon.ledger import database, runs, tables
from recon.model.vocabulary import Exit
from recon.support.safe_text import first_line

if TYPE_CHECKING:  # listings start faster without DuckDB and pyarrow
    from recon.archive.store import Store
    from recon.ledger.catalog import StoredCatalog
    from recon.support.duck import Duck


class Workspace:
    def __init__(self, config: Config, ledger: sa.Connection, scratch: Path, stack: ExitStack) -> None:
        self.config, self.ledger, self.scratch = config, ledger, scratch
        self.archive = config.resolve(config.state_dir) / "archive"
        self._stack = stack

    @cached_property
    def duck(self) -> "Duck":
        from recon.support.duck import Duck

        duck = Duck.open(self.scratch, self.config.memory_limit)
        self._stack.callback(duck.close)
        return duck

    def store(self, interface_id: str, ids: Iterator[int], dry: bool = False) -> tuple["Store", "StoredCatalog"]:
        from recon.archive.store import Store
        from recon.ledger.catalog import StoredCatalog

        stored = StoredCatalog.load(self.ledger, interface_id)
        return Store(self.archive, self.scratch, stored.catalog, ids, dry), stored

    def check_archive(self, create: bool = False) -> None:
        from recon.archive.marker import check_archive

        check_archive(self.archive, self.ledger.execute(sa.select(tables.identity.c.id)).scalar_one(), create)

    def sweep(self) -> None:
        from recon.archive.marker import sweep

        sweep(self.archive, set(self.ledger.scalars(sa.select(tables.segments.c.id))))

    @contextmanager
    def recorded(self, command: str, clock: int, **fields: object) -> Iterator[int]:
        """Lists a command among the runs. If it ends by an exception, it is listed as failed, with the reason."""
        run = runs.start(self.ledger, command, clock, settings_sha256=self.config.sha256, **fields)
        self.ledger.commit()
        try:
            yield run
        except BaseException as error:
            with suppress(sa.exc.SQLAlchemyError):  # then the next command finds it dead
                self.ledger.rollback()
                runs.append_output(self.ledger, run, [f"Stopped: {first_line(error)}"])
                runs.finish(self.ledger, run, Exit.INCOMPLETE, runs.FAILED)
                self.ledger.commit()
            raise


@contextmanager
def reading(config: Config) -> Iterator[Workspace]:
    """One consistent view, whatever a run commits meanwhile. Before the first run, it is of an empty ledger."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="recon-")))
        url = database.ledger_url(config)
        ledger = None if database.is_absent(url) else stack.enter_context(database.connected(url))
        revision = ledger and database.stored_revision(ledger)
        if ledger is None or revision is None:
            ledger = _empty_ledger(stack, scratch)
        elif revision != database.REVISIONS[-1]:
            raise ReconError("the ledger has an older format. `recon run` upgrades it")
        workspace = Workspace(config, ledger, scratch, stack)
        if revision:
            workspace.check_archive()
        yield workspace


@contextmanager
def writing(config: Config, dry: bool = False) -> Iterator[Workspace]:
    """With `dry`, nothing may be committed, and nothing is created."""
    url, state_dir = database.ledger_url(config), config.resolve(config.state_dir)
    if dry and database.is_absent(url):
        with reading(config) as workspace:
            yield workspace
        return
    with ExitStack() as stack:
        ledger = stack.enter_context(database.locked(url, state_dir))
        scratch = state_dir / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        database.migrate(ledger)
        workspace = Workspace(config, ledger, scratch, stack)
        workspace.check_archive()
        if not dry:
            runs.fail_dead_runs(ledger)
            ledger.commit()
            workspace.check_archive(create=True)
            workspace.sweep()
        yield workspace


def _empty_ledger(stack: ExitStack, scratch: Path) -> sa.Connection:
    ledger = stack.enter_context(database.connected(sa.URL.create("sqlite", database=str(scratch / "ledger"))))
    tables.metadata.create_all(ledger)
    return ledger
