"""A command as a real process that signals itself at a chosen point.

A point is a pattern for something that the process does to its files or its ledger:

    opening PATH, removing PATH, renaming PATH, renamed PATH (to that path), executed SQL, committing, committed

`a > b` is the first `b` after the first `a`. So points hold however recon's own functions are named.
"""

import os
import sys
from fnmatch import fnmatchcase
from pathlib import Path


def interrupted(job, point, number, *arguments, prelude=""):
    """`number` is the signal's. `prelude` is code to run first."""
    script = f"import interruptions\ninterruptions.signal_at({point!r}, {int(number)})\n{prelude}\n"
    command = [sys.executable, "-c", script + "from recon.cli import main\nmain()"]
    return job.start(*arguments, command=command, env={"PYTHONPATH": str(Path(__file__).parent)})


def signal_at(point, number):
    import sqlalchemy as sa

    awaited = point.lower().split(" > ")

    def happens(event):
        if awaited and fnmatchcase(event.lower(), awaited[0]):
            del awaited[0]
            if not awaited:
                os.kill(os.getpid(), number)

    def audited(event, arguments):
        if verb := {"open": "opening", "os.remove": "removing"}.get(event):
            happens(f"{verb} {arguments[0]}")

    # An audit hook and SQLAlchemy tell only of what is about to happen, so these two are wrapped.
    def replace(source, target, original=os.replace):
        happens(f"renaming {target}")
        original(source, target)
        happens(f"renamed {target}")

    def commit(connection, original=sa.Connection.commit):
        happens("committing")
        original(connection)
        happens("committed")

    sys.addaudithook(audited)
    os.replace, sa.Connection.commit = replace, commit
    sa.event.listen(sa.Engine, "after_cursor_execute", lambda _, __, sql, *rest: happens(f"executed {sql.strip()}"))
