"""Where a release's state is kept, and how it is put back to work."""

import tarfile
from pathlib import Path

import psycopg

RELEASE = Path(__file__).parent / "0.1.0"
LAST_NIGHT = "2026-06-05T06:00"
TRACED_KEYS = ("MATCHED", "DOUBLE", "RESENT", "GROWING", "PRUNED", "WRONG", "12|3")


def restore(job, database_url=None):
    """Unpacks the job's folder. With the URL of an empty PostgreSQL database, the ledger goes there."""
    with tarfile.open(RELEASE / ("postgresql.tar.xz" if database_url else "sqlite.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # absent before Python 3.11.4
        archive.extractall(job.folder)
    if database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute((RELEASE / "postgresql.sql").read_bytes())


def addresses(erp, channels):
    """The variables that the stored settings name, for two endpoints."""
    return {
        "ERP_URL": erp.url,
        "CHAT_URL": f"json://127.0.0.1:{channels.port}/chat",
        "PAGER_URL": f"json://127.0.0.1:{channels.port}/pager",
    }


def listings(job):
    shown = {name: job.rows(name) for name in ("days", "sources", "queue", "runs")}
    shown["findings"] = job.rows("findings", "--state", "all")
    shown["alerts"] = job.rows("alerts", "--state", "all")
    shown["trace"] = [row for key in TRACED_KEYS for row in job.rows("trace", key)]
    return shown
