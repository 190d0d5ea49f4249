"""The stored state of one configuration, opened read-only or, under the lock, for writing."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from recon.archive import marker
from recon.archive.catalog import Ids
from recon.archive.state_dir import has_readers_inside, make_state_dir
from recon.config.settings import Config, Interface
from recon.config.source import BUSINESS_FORMATS
from recon.errors import ReconError
from recon.ledger import catalog, database, findings, interfaces, queue, runs
from recon.model.run import Scope
from recon.model.vocabulary import Exit, RunState
from recon.support.text import first_line

if TYPE_CHECKING:  # listings start faster without DuckDB and pyarrow
    from recon.archive.archive import Archive
    from recon.match.matcher import Matcher
    from recon.support.duck import Duck


class Workspace:
    def __init__(self, config: Config, ledger: sa.Connection, scratch: Path, stack: ExitStack) -> None:
        self.config, self.ledger, self.scratch = config, ledger, scratch
        self.archive_folder = _archive_folder(config)
        self._stack = stack
        interfaces.attach_histories(ledger, config)

    @cached_property
    def duck(self) -> "Duck":
        from recon.support.duck import Duck

        duck = Duck.open(self.scratch, self.config.memory_limit)
        self._stack.callback(duck.close)
        return duck

    def archive(self, interface_id: str, ids: Ids | None = None, dry: bool = False) -> "Archive":
        """Adding to it takes `ids`: see catalog.id_sequences."""
        from recon.archive.archive import Archive

        return Archive(self.archive_folder, self.scratch, catalog.load(self.ledger, interface_id), ids or {}, dry)

    def matcher(self, interface: Interface, archive: "Archive", clock: int) -> "Matcher":
        from recon.match.matcher import Matcher

        resent = queue.resent_attempts(self.ledger, interface.id)
        pairs = findings.pairs_of(self.ledger, interface.id)
        if interface.key_reuse_after:
            found = findings.found_before_reuse(self.ledger, interface.id)
        else:
            found, pairs = [], [pair.without_reuse() for pair in pairs]
        has_business_files = any(source.format in BUSINESS_FORMATS for _, source in interface.all_sources())
        return Matcher(
            config=self.config,
            interface=interface,
            archive=archive,
            duck=self.duck,
            event_sets=archive.catalog.counted(),
            clock=clock,
            resent=resent,
            pairs=pairs,
            found_before_reuse=found,
            found_without_key=findings.found_without_key(self.ledger, interface.id) if has_business_files else (),
        )

    def sweep(self) -> None:
        marker.sweep(self.archive_folder, catalog.segment_names(self.ledger))

    @contextmanager
    def recorded(self, command: str, clock: int, scope: Scope | None = None) -> Iterator[int]:
        """Lists a command among the runs. If it ends by an exception, it is listed as failed, with the reason."""
        run = runs.start(self.ledger, command, clock, self.config.sha256, scope or Scope())
        self.ledger.commit()
        try:
            yield run
        except BaseException as error:
            with suppress(sa.exc.SQLAlchemyError):  # then the next command finds it dead
                self.ledger.rollback()
                runs.append_output(self.ledger, run, [f"Stopped: {first_line(error)}"])
                runs.finish(self.ledger, run, Exit.INCOMPLETE, RunState.FAILED)
                self.ledger.commit()
            raise
        marker.note_ended(self.archive_folder, database.ledger_id(self.ledger), runs.newest_ids(self.ledger)[1])


def _archive_folder(config: Config) -> Path:
    return config.resolve(config.state_dir) / "archive"


def _upgrade_catalogs(workspace: Workspace) -> None:
    """The part of an upgrade that needs the archive's files, which the ledger's migrations cannot reach."""
    for interface_id in catalog.with_uncounted_days(workspace.ledger):
        from recon.read.first_release import count_days

        archive = workspace.archive(interface_id)
        count_days(archive, workspace.duck)
        catalog.save(workspace.ledger, archive.catalog)


def _require_fit(archive: marker.Survey, ledger: sa.Connection) -> None:
    database.require_unmoved(ledger)
    marker.require_fit(archive, database.ledger_id(ledger), marker.Progress(*runs.newest_ids(ledger)))


@contextmanager
def read_only(config: Config) -> Iterator[Workspace]:
    """One consistent view, whatever a run commits meanwhile. Before the first run, it is of an empty ledger."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="recon-")))
        url, archive = database.ledger_url(config), marker.survey(_archive_folder(config))
        stored = None if database.is_absent(url) else stack.enter_context(database.for_reading(url))
        revision = database.stored_revision(stored) if stored else None
        if stored is None or revision is None:
            marker.require_fit(archive, None, marker.Progress(0, 0))
            yield Workspace(config, stack.enter_context(database.empty_ledger(scratch)), scratch, stack)
            return
        is_older = revision != database.REVISIONS[-1]
        ledger = stack.enter_context(database.upgraded_view(stored, scratch)) if is_older else stored
        _require_fit(archive, ledger)
        yield Workspace(config, ledger, scratch, stack)


@contextmanager
def writing(config: Config, dry: bool = False, mend: Callable[[Workspace], None] | None = None) -> Iterator[Workspace]:
    """With `dry`, nothing may be committed, and nothing is created. `mend` makes an archive fit that does not."""
    url = database.ledger_url(config)
    if dry and database.is_absent(url):
        with read_only(config) as workspace:
            yield workspace
        return
    with ExitStack() as stack:
        state_dir = make_state_dir(config)
        ledger = stack.enter_context(database.locked(url, state_dir))
        scratch = state_dir / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(0o700 if has_readers_inside(config) else 0o777)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        database.migrate(ledger)
        workspace = Workspace(config, ledger, scratch, stack)
        archive = marker.survey(workspace.archive_folder)
        try:
            _require_fit(archive, ledger)
        except ReconError:
            if mend is None:
                raise
            mend(workspace)
        _upgrade_catalogs(workspace)
        if not dry:
            runs.fail_dead_runs(ledger)
            ledger.commit()
            marker.claim_archive(workspace.archive_folder, database.ledger_id(ledger))
            workspace.sweep()
        yield workspace


@contextmanager
def deciding(config: Config) -> Iterator[Workspace]:
    """For one short change to the ledger alone. It leaves the archive as it is, and does not wait for a run."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="recon-")))
        url, state_dir = database.ledger_url(config), make_state_dir(config)
        ledger = stack.enter_context(database.locked(url, state_dir, brief=True))
        database.migrate(ledger)
        _require_fit(marker.survey(_archive_folder(config)), ledger)
        yield Workspace(config, ledger, scratch, stack)
