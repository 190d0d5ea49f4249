"""Where a release's state is kept, and how it is put back to work."""

import json
import shutil
import tarfile
from pathlib import Path

import psycopg

RELEASES = [Path(__file__).parent / version for version in ("0.1.0", "0.2.0")]
LAST_NIGHT = "2026-06-05T06:00"
TRACED_KEYS = [
    *(("orders", key) for key in ("MATCHED", "DOUBLE", "RESENT", "GROWING", "PRUNED", "WRONG")),
    ("invoices", "12|3"),
    *(("payments", key) for key in ("R-ONE", "R-140")),
    ("stock", "STALE"),
    *(("parcels", key) for key in ("REUSED", "ONWARD")),
    *((name, "RETURNED") for name in ("camt", "mt940", "datev", "edifact")),
]


def restore(job, release, database_url=None):
    """Unpacks the job's folder. With the URL of an empty PostgreSQL database, the ledger goes there."""
    with tarfile.open(release / ("postgresql.tar.xz" if database_url else "sqlite.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # absent before Python 3.11.4
        archive.extractall(job.folder)
    if database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute((release / "postgresql.sql").read_bytes())


def use_every_setting(job, release):
    shutil.copytree(release, job.folder, dirs_exist_ok=True)
    shutil.copyfile(release / "every-setting.toml", job.folder / "recon.toml")


def printed_by(release):
    return json.loads((release / "listings.json").read_text("utf-8"))


def addresses(erp, channels):
    """The variables that the stored settings name, for two endpoints."""
    return {
        "ERP_URL": erp.url,
        "CHAT_URL": f"json://127.0.0.1:{channels.port}/chat",
        "PAGER_URL": f"json://127.0.0.1:{channels.port}/pager",
    }


def listings(job):
    shown = {name: job.rows(name) for name in ("days", "sources", "queue", "runs", "flows")}
    shown["findings"] = job.rows("findings", "--state", "all")
    shown["alerts"] = job.rows("alerts", "--state", "all")
    return shown


def traces(job):
    rows, present = [], job.list("sources", "interface")
    for name, key in TRACED_KEYS:
        if name in present:
            # A flow's records are followed through other interfaces.
            rows += job.rows("trace", key, *(() if name == "parcels" else ("--interface", name)))
    return {"trace": rows}
