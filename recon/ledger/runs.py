"""The record of each command that wrote, with its output."""

import os
import pwd
import socket
from typing import Any

import sqlalchemy as sa

from recon.errors import UsageError
from recon.ledger.records import all_records, as_stored, first_record
from recon.ledger.tables import runs
from recon.model.clock import FOREVER, now
from recon.model.run import Run, Scope
from recon.model.vocabulary import Exit, RunState

_RECORD = sa.select(*(column for column in runs.c if column.name != "output"))
UNRANGED = runs.c.first_day.is_(None), runs.c.last_day.is_(None)


def user_name() -> str:
    """The person behind sudo, where there is one."""
    try:
        return os.environ.get("SUDO_USER") or os.environ.get("USER") or pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return f"uid {os.getuid()}"


def start(connection: sa.Connection, command: str, clock: int, settings_sha256: str, scope: Scope) -> int:
    insert = runs.insert().values(
        command=command,
        state=RunState.RUNNING.value,
        started=now(),
        clock=clock,
        output="",
        committed=False,
        user=user_name(),
        host=socket.gethostname(),
        pid=os.getpid(),
        settings_sha256=settings_sha256,
        first_day=as_stored(scope.first_day),
        last_day=as_stored(scope.last_day),
        interface=scope.interface,
    )
    return int(connection.execute(insert.returning(runs.c.id)).scalar_one())


def next_id(connection: sa.Connection) -> int:
    """For a dry run, which is not stored."""
    return (connection.scalar(sa.select(sa.func.max(runs.c.id))) or 0) + 1


def newest_ids(connection: sa.Connection) -> tuple[int, int]:
    """Of all runs, and of those that have ended. 0 where there is none."""
    newest = sa.select(sa.func.coalesce(sa.func.max(runs.c.id), 0))
    ended = newest.where(runs.c.state != RunState.RUNNING.value)
    return connection.execute(newest).scalar_one(), connection.execute(ended).scalar_one()


def _update(connection: sa.Connection, run: int, **fields: Any) -> None:
    connection.execute(runs.update().where(runs.c.id == run).values(fields))


def mark_committed(connection: sa.Connection, run: int, exit_status: Exit) -> None:
    _update(connection, run, committed=True, exit_status=int(exit_status))


def set_report(connection: sa.Connection, run: int, report: str | None) -> None:
    _update(connection, run, report=report)


def append_output(connection: sa.Connection, run: int, lines: list[str]) -> None:
    _update(connection, run, output=runs.c.output + "".join(line + "\n" for line in lines))


def finish(connection: sa.Connection, run: int, exit_status: Exit, state: RunState = RunState.FINISHED) -> None:
    _update(connection, run, state=state.value, exit_status=int(exit_status), finished=now())


def fail_dead_runs(connection: sa.Connection) -> None:
    """Whoever holds the lock knows that nothing else is running."""
    note = runs.c.output + "The command ended before it had finished.\n"
    dead = runs.update().where(runs.c.state == RunState.RUNNING.value)
    connection.execute(dead.values(state=RunState.FAILED.value, exit_status=int(Exit.INCOMPLETE), output=note))


def current_state(run: Run) -> RunState:
    """A command that was killed stays `running` in the ledger until the next one takes the lock."""
    if run.state is RunState.RUNNING and run.host == socket.gethostname():
        try:
            os.kill(run.pid, 0)
        except ProcessLookupError:
            return RunState.FAILED
        except PermissionError:
            pass  # alive, under another user
    return run.state


def output_of(connection: sa.Connection, run: int | None) -> str:
    last_to_end = sa.func.coalesce(runs.c.finished, runs.c.started).desc()
    query = sa.select(runs.c.output).where(runs.c.id == run if run else sa.true()).order_by(last_to_end).limit(1)
    if (output := connection.scalar(query)) is None:
        raise UsageError(f"there is no run {run}. `recon runs` lists them" if run else "there has been no run yet")
    return str(output)


def by_id(connection: sa.Connection, run: int) -> Run:
    return all_records(connection, Run, _RECORD.where(runs.c.id == run))[0]


def latest(connection: sa.Connection, limit: int | None, with_report: bool = False) -> list[Run]:
    """The newest first."""
    query = _RECORD.where(runs.c.report.is_not(None)) if with_report else _RECORD
    return all_records(connection, Run, query.order_by(runs.c.id.desc()).limit(limit))


def last_reconciliation(connection: sa.Connection, unranged: bool = False, until: int = FOREVER) -> Run | None:
    """The last run whose results are stored, with a clock no later than `until`."""
    query = _RECORD.where(runs.c.committed, runs.c.clock <= until, *(UNRANGED if unranged else ()))
    return first_record(connection, Run, query.order_by(runs.c.id.desc()))


def shown_run(connection: sa.Connection) -> Run | None:
    """The morning's. A run of a range is shown only if there is no other."""
    return last_reconciliation(connection, unranged=True) or last_reconciliation(connection)
