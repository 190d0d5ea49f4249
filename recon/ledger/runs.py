"""The record of each command that wrote, and what the audit asks about it."""

import os
import pwd
import socket
from collections.abc import Collection
from datetime import date
from typing import Any

import sqlalchemy as sa

from recon.errors import UsageError
from recon.ledger.rows import all_records, as_stored, first_record
from recon.ledger.tables import alerts, decisions, findings, interfaces, queue, runs, signatures
from recon.model.clock import FOREVER, days_between, now
from recon.model.decision import PAIRING, DecisionKind, SignedMonth, TracedDecision
from recon.model.keys import members_of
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


def set_report(connection: sa.Connection, run: int, report: str | None, verdict: str | None = None) -> None:
    _update(connection, run, report=report, verdict=verdict)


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


# What the audit asks about runs and decisions.


def clocks_by_settings(
    connection: sa.Connection, start: int, end: int, other_runs: Collection[int]
) -> dict[str | None, list[int]]:
    """When each version of the settings was used, by its hash: from `start` to `end`, and in `other_runs`."""
    query = sa.select(runs.c.id, runs.c.clock, runs.c.settings_sha256).where(runs.c.committed).order_by(runs.c.id)
    clocks: dict[str | None, list[int]] = {}
    for run, clock, sha256 in connection.execute(query):
        if start <= clock <= end or run in other_runs:
            clocks.setdefault(sha256, []).append(clock)
    return clocks


def decisions_of(
    connection: sa.Connection, start: int, end: int, first_day: date, last_day: date, also: Collection[int]
) -> list[TracedDecision]:
    """Those made from `start` to `end`, those about the findings and alerts of these days, and `also` these ids."""
    on_these_days = findings.c.day.between(str(first_day), str(last_day))
    named = decisions.c.id.in_([*_pairings(connection, on_these_days), *also])
    key, day = (sa.func.coalesce(findings.c[name], queue.c[name]).label(name) for name in ("key", "day"))
    about_these_days = sa.func.coalesce(day.element, alerts.c.subject).in_(
        [str(each) for each in days_between(first_day, last_day)]
    )
    may_be_of_these_days = (
        findings.c.day.is_(None),
        findings.c.first_day <= str(last_day),
        findings.c.last_day >= str(first_day),
    )
    about = findings.c.kind, key, day, alerts.c.wording, interfaces.c.name.label("interface")
    query = (
        sa.select(decisions, *about, interfaces.c.direction)
        .outerjoin(findings, findings.c.id == decisions.c.subject)
        .outerjoin(queue, queue.c.id == decisions.c.subject)
        .outerjoin(alerts, alerts.c.id == decisions.c.subject)
        .outerjoin(interfaces, interfaces.c.id == decisions.c.interface_id)
        .where(decisions.c.at.between(start, end) | about_these_days | sa.and_(*may_be_of_these_days) | named)
    )
    return all_records(connection, TracedDecision, query.order_by(decisions.c.id))


def add_signature(connection: sa.Connection, signed: SignedMonth) -> None:
    connection.execute(signatures.insert().values(vars(signed)))


def signatures_of(connection: sa.Connection, month: str) -> list[SignedMonth]:
    """The oldest first."""
    query = sa.select(*(column for column in signatures.c if column.name != "id")).where(signatures.c.month == month)
    return [SignedMonth(**row) for row in connection.execute(query.order_by(signatures.c.id)).mappings()]


def with_action(connection: sa.Connection, *actions: DecisionKind) -> list[TracedDecision]:
    """The oldest first."""
    query = sa.select(decisions).where(decisions.c.action.in_([action.value for action in actions]))
    return all_records(connection, TracedDecision, query.order_by(decisions.c.id))


def _pairings(connection: sa.Connection, among: sa.ColumnElement[bool]) -> list[int]:
    """The ids of the pairs and unpairs that concern any of these findings."""
    columns = decisions.c.id, decisions.c.interface_id, decisions.c.subject
    made = connection.execute(sa.select(*columns).where(decisions.c.action.in_(PAIRING))).all()
    if not made:
        return []
    keys = set(map(tuple, connection.execute(sa.select(findings.c.interface_id, findings.c.key).where(among))))
    return [id_ for id_, own, subject in made if any((own, member) in keys for member in members_of(subject))]
