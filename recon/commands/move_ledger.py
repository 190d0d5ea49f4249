"""`recon move-ledger`: copies the ledger to an empty database, and hands the archive over to the copy.

The copy has an id of its own, and the archive names one id. So wherever this is killed, just one of the two fits.
"""

from pathlib import Path

import sqlalchemy as sa

from recon.archive import marker
from recon.archive.state_dir import has_readers_inside
from recon.config.database import database_name
from recon.config.settings import Config
from recon.errors import ReconError, UsageError
from recon.ledger import database, runs
from recon.support.text import counted, first_line
from recon.workspace import writing


def move_ledger(config: Config, given: str) -> list[str]:
    url, name = database.url_of(given, "URL", config), database_name(given, otherwise="the new database")
    with writing(config) as workspace:
        old = workspace.ledger
        _create_closed(url, config)
        new_id, rows = _copy(old, url, name)
        marker.note_ended(workspace.archive_folder, new_id, runs.newest_ids(old)[1])  # the move takes effect
        database.note_moved(old, name)
        old.commit()
    return [
        f"Moved the ledger to {name}: {counted(rows, 'row')}.",
        f"Now set `database` in {config.file} to the URL that you gave. Write a password in it as ${{NAME}}.",
        "Until then every command is refused. The old ledger is no longer used, and nothing in it was deleted.",
    ]


def _create_closed(url: sa.URL, config: Config) -> None:
    """A ledger holds what the logs hold, so a file that `state_dir` does not protect is closed to other users."""
    if not database.is_absent(url):
        return
    file = Path(url.database or "").resolve()
    if has_readers_inside(config) or not file.is_relative_to(config.resolve(config.state_dir).resolve()):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)


def _copy(old: sa.Connection, url: sa.URL, name: str) -> tuple[str, int]:
    """In one transaction. Returns the copy's id, and how many rows it has."""
    try:
        with database.connected(url) as new:
            if taken := sa.inspect(new).get_table_names():
                raise UsageError(
                    f"{name} is not empty: it has the table `{min(taken)}`. Nothing was changed. Name an empty"
                    " database, or a file that does not exist yet"
                )
            rows = database.copy(old, new)
            new_id = database.ledger_id(new)
            new.commit()
    except ReconError as error:
        if not isinstance(error.__cause__, sa.exc.DBAPIError):
            raise
        why = first_line(error.__cause__)
        raise ReconError(f"the ledger stays where it is, since it could not be copied to {name}: {why}") from error
    return new_id, rows
