"""Has a release write the state, the listings and the names that the tests beside this file hold later ones to.

    PYTHONPATH=tests RELEASE_VENV/bin/python tests/released/make_state.py

That environment holds the newest release with its extra `test`. Release 0.1.0 is commit 0d47130, and has only the
orders and the invoices. Release 0.2.0 is commit d2e81de. Never make their files again with other code: that would
hide the very break that they are kept to show. A later release gets a folder of its own.
"""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import partner_files
import public_surface
import servers
from harness import ROOT, Job
from partner_files import Entry
from partners import Endpoint
from pydantic import BaseModel
from stored_state import LAST_NIGHT, RELEASES, addresses, listings, traces, use_every_setting

import recon
from recon.config.load import load

RELEASE = RELEASES[-1]


class ReleasedJob(Job):
    """A job whose commands run at a time that the script sets."""

    def __init__(self, folder):
        super().__init__(folder)
        self.set_clock("2026-06-02T05:00")

    def set_clock(self, moment):
        """`resend`, `notify` and the decisions have no --as-of, and the stored state must lie in the past."""
        self.clock = int(datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp())
        time.time_ns = lambda: self.clock * 10**9

    def do(self, *arguments, status=0):
        command = self.recon(*arguments)
        assert command.status == status, command.output

    def night(self, moment, status):
        self.set_clock(moment)
        for log in self.folder.glob("*-*"):
            os.utime(log, (self.clock - 60, self.clock - 60))
        self.do("run", status=status)

    def id_of(self, listing, **fields):
        (row,) = [row for row in self.rows(listing) if fields.items() <= row.items()]
        return row["id"]

    def logs(self, name, day, sent, booked, more=("", "")):
        """Rows are a key, a time of day and further cells. They replace the interface's earlier logs."""
        self.remove(f"{name}-*")
        for side, rows, columns in zip(("sent", "booked"), (sent, booked), more, strict=True):
            dated = [row.replace(",", f",2026-06-{day} ", 1) for row in rows]
            self.sent(*dated, more=columns, file=f"{name}-{side}-{day}.csv")

    def stock(self, day, sent, booked):
        self.logs("stock", day, sent, booked, ("price", "price"))

    def parcels(self, day, sent, booked, labels):
        self.logs("parcels", day, sent, booked, ("city,http,call", "city,label"))
        self.logs("labels", day, [], [f"{label},12:01," for label in labels])
        self.remove("labels-sent*")
        with closing(sqlite3.connect(self.folder / "store.db")) as database, database:
            database.execute("create table if not exists outbox (label text, at text)")
            database.executemany(
                "insert into outbox values (?, ?)", [(each, f"2026-06-{day} 12:00") for each in labels]
            )

    def meters(self, day, arrives=True):
        readings = [f"M{day}-{hour},{hour}:00," for hour in range(10, 22)]
        self.logs("meters", day, readings, readings if arrives else [])

    def claims(self, day, sent, booked):
        """The same bookings in each business format."""
        self.logs("claims", day, sent, [])
        self.remove("claims-booked*")
        for name, written in partner_files.FORMATS.items():
            self.remove(f"{name}-*")
            self.write(f"{name}-{day}", written(day, booked))

    def orders(self, day, sent, booked):
        self.remove("orders-*")
        self.sent(*sent, more="http,body", file=f"orders-sent-{day}.csv")
        self.booked(*booked, file=f"orders-booked-{day}.csv")

    def invoices(self, day, sent, booked):
        self.remove("invoices-*")
        self.sent(*sent, more="company", file=f"invoices-sent-{day}.csv")
        self.booked(*booked, more="company", file=f"invoices-booked-{day}.csv")


def first_night(job):
    """A finding is closed and the day is pruned. Of two composite keys with the same digits, one is missing."""
    job.orders(
        "01",
        sent=["PRUNED,2026-06-01 10:00,10,200,", "CLOSED,2026-06-01 11:00,20,200,"],
        booked=["PRUNED,2026-06-01 10:01,10"],
    )
    job.invoices(
        "01",
        sent=["3,2026-06-01 10:00,1.50,12", "23,2026-06-01 10:00,2.50,1"],
        booked=["23,2026-06-01 10:01,2.50,1"],
    )
    job.logs("payments", "01", ["R-OLD,10:00,1"], ["R-OLD,10:01,1"])
    job.stock("01", ["STALE,10:00,1,9", "FRESH,10:00,1,9"], ["STALE,10:01,1,9", "FRESH,10:01,1,9"])
    job.parcels("01", ["OLD,10:00,1,Ulm,,1", ",10:00,,,200,1"], ["OLD,10:01,1,Ulm,L-OLD"], labels=["L-OLD"])
    job.meters("01")
    job.claims("01", ["OLD,10:00,1"], [Entry("OLD", 1)])
    job.night("2026-06-02T06:00", status=1)
    job.do("notify", "--apply")
    job.do("close", job.id_of("findings", key="CLOSED"), "--reason", "a test order")
    job.do("prune", "--before", "2026-06-02", "--apply")


def faults_of_every_rule(job):
    job.logs(
        "payments",
        "02",
        sent=[f"R-{key},10:00,10" for key in ("PIECES", "SHORT", "ONE", "TWO", "140")],
        booked=["R-PIECES,11:00,4", "R-PIECES,12:00,6", "R-SHORT,11:00,4", "R-ONE R-TWO,11:00,15", "R-104,10:01,10"],
    )
    job.stock("02", ["STALE,10:00,2,8", "FRESH,10:00,2,9"], ["STALE,10:01,2,9", "FRESH,10:01,2,9"])
    job.parcels(
        "02",
        sent=[
            *(f"{key},09:00,1,Ulm,,2" for key in ("ONWARD", "STUCK", "MOVED", "REUSED")),
            ",09:01,,,200,2",
            "REFUSED,09:02,1,Ulm,,3",
            ",09:03,,,422,3",
        ],
        booked=["ONWARD,10:00,1,ULM,L-1", "STUCK,10:00,1,Ulm,L-2", "MOVED,10:00,1,Bonn,L-3", "REUSED,10:00,1,Ulm,L-4"],
        labels=["L-1", "L-3", "L-4"],
    )
    job.meters("02")
    job.claims(
        "02",
        sent=["PAID,10:00,10", "RETURNED,10:00,20", "LESS,10:00,30", "DEBIT,10:00,-40"],
        booked=[Entry("PAID", 10), Entry("RETURNED", 20), Entry("LESS", 25), Entry("DEBIT", -40)],
    )


def decisions_of_every_kind(job):
    job.do("pair", "R-140", "R-104", "--reason", "swapped digits")
    short = job.id_of("findings", key="R-SHORT")
    job.do("assign", short, "--to", "accounting")
    job.do("comment", short, "--text", "the rest is promised")
    for name in partner_files.FORMATS:
        job.do("close", job.id_of("findings", interface=name, key="RETURNED"), "--reason", "the account is closed")
        job.do("close", job.id_of("findings", interface=name, key="UNSEEN"), "--reason", "from before recon")
        job.do("comment", job.id_of("findings", interface=name, key="DEBIT"), "--text", "asked the partner")


def second_night(job):
    """Faults that stay open, a file that is withdrawn, and two unreadable lines of which one is closed."""
    job.orders(
        "02",
        sent=[
            "MATCHED,2026-06-02 10:00,30.25,200,",
            "LOST,2026-06-02 11:00,40,200,",
            "DOUBLE,2026-06-02 12:00,50,200,",
            "LATE,2026-06-02 13:00,60,200,",
            ",2026-06-02 14:00,70,200,",
        ],
        booked=["MATCHED,2026-06-02 09:55,30.25", "DOUBLE,2026-06-02 12:01,50", "DOUBLE,2026-06-02 12:01,50"],
    )
    job.booked("WRONG,2026-06-02 15:00,80", file="orders-booked-wrong.csv")
    job.invoices(
        "02",
        sent=["4,2026-06-02 10:00,4,12", "5,2026-06-02 11:00,open?,12", "6,2026-06-02 12:00,closed?,12"],
        booked=["4,2026-06-02 10:01,4,12"],
    )
    faults_of_every_rule(job)
    job.night("2026-06-03T06:00", status=3)
    job.do("withdraw", "orders-booked-wrong.csv", "--reason", "from the test system")
    job.do("close", job.id_of("findings", kind="unreadable", line=4), "--reason", "no invoice")


def third_night(job, erp):
    """Three calls time out. One is confirmed and resent, one is only confirmed, and one has no proof."""
    job.orders(
        "03",
        sent=[
            "RESENT,2026-06-03 10:00,1,504,first body",
            "CONFIRMED,2026-06-03 10:01,2,504,second body",
            "UNPROVEN,2026-06-03 10:02,3,504,third body",
        ],
        booked=["LATE,2026-06-03 09:00,60"],
    )
    job.invoices("03", sent=["7,2026-06-03 10:00,7,12"], booked=["7,2026-06-03 10:01,7,12"])
    job.write("invoices-booked-broken.csv", b"key,time,value,company\n8,2026-06-03 11:00,8,M\xfcller\n")
    job.meters("03")
    # These files stay. Two of their reversals are of bookings whose files are gone.
    job.claims(
        "03",
        sent=["KEPT,10:00,50"],
        booked=[Entry("KEPT", 50), Entry("RETURNED", 20, True), Entry("DEBIT", -40, True), Entry("UNSEEN", 7, True)],
    )
    job.night("2026-06-04T06:00", status=3)
    decisions_of_every_kind(job)
    job.do("confirm", job.id_of("queue", key="RESENT"), "--reason", "never arrived")
    job.set_clock("2026-06-04T07:00")
    job.do("resend", "--apply", "--interface", "orders")
    assert [call.body for call in erp.calls] == ["first body"]
    job.do("confirm", job.id_of("queue", key="CONFIRMED"), "--reason", "never arrived")


def last_night(job):
    """The failed file is gone, and tonight's logs stay. A number is used again, and a gap opens.

    One alert is acknowledged; the others reach the deputy.
    """
    job.orders("04", sent=["GROWING,2026-06-04 10:00,5,200,"], booked=["GROWING,2026-06-04 10:01,5"])
    job.invoices("04", sent=["9,2026-06-04 10:00,9,12"], booked=["9,2026-06-04 10:01,9,12"])
    job.parcels("04", ["REUSED,11:00,2,Ulm,,4", ",11:01,,,200,4"], [], labels=[])
    job.meters("04", arrives=False)
    job.night(LAST_NIGHT, status=3)
    job.do("ack", job.id_of("alerts", interface="orders", rule="oldest_open"))
    job.do("notify", "--apply")
    job.set_clock("2026-06-05T12:00")
    job.do("notify", "--apply")


def play(job, settings):
    job.write("recon.toml", settings)
    with Endpoint() as erp, Endpoint() as channels:
        os.environ.update(addresses(erp, channels))
        first_night(job)
        second_night(job)
        third_night(job, erp)
        last_night(job)


def without_owner(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack(job, name):
    with tarfile.open(RELEASE / name, "w:xz") as archive:
        for path in sorted(job.folder.iterdir()):
            archive.add(path, path.name, filter=without_owner)


def dump(url):
    pg_dump = servers.program("pg_dump", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    lines = subprocess.check_output([pg_dump, "--inserts", "--no-owner", url]).splitlines(keepends=True)
    only_for_psql = (b"\\restrict", b"\\unrestrict")
    (RELEASE / "postgresql.sql").write_bytes(b"".join(line for line in lines if not line.startswith(only_for_psql)))


def check_every_setting(job):
    known, used = set(), set()

    def visit(value):
        if isinstance(value, BaseModel):
            known.update((type(value).__name__, name) for name in type(value).model_fields)
            used.update((type(value).__name__, name) for name in value.model_fields_set)
            value = dict(value)
        for child in value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ():
            visit(child)

    use_every_setting(job, RELEASE)
    visit(load(job.folder / "recon.toml"))
    assert known == used, sorted(known - used)


def record_surface(job):
    surface = {
        "command-line.txt": public_surface.command_line(job),
        "output-fields.txt": public_surface.output_fields(job),
        "python-api.txt": public_surface.python_api(job, sys.executable),
    }
    for file, names in surface.items():
        (RELEASE / file).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")


def main(folder):
    check_every_setting(ReleasedJob(folder / "settings"))
    settings = (RELEASE / "recon.toml").read_text("utf-8")

    on_sqlite = ReleasedJob(folder / "sqlite")
    play(on_sqlite, settings)
    pack(on_sqlite, "sqlite.tar.xz")
    printed = listings(on_sqlite) | traces(on_sqlite)
    (RELEASE / "listings.json").write_text(json.dumps(printed, indent=1) + "\n", "utf-8")
    record_surface(on_sqlite)

    on_postgresql = ReleasedJob(folder / "postgresql")
    with servers.postgres() as server:
        url = server.new_database()
        os.environ["LEDGER_URL"] = url
        play(on_postgresql, 'database = "${LEDGER_URL}"\n' + settings)
        pack(on_postgresql, "postgresql.tar.xz")
        dump(url)
        assert listings(on_postgresql) | traces(on_postgresql) == printed


if __name__ == "__main__":
    assert not Path(recon.__file__).is_relative_to(ROOT.absolute()), "run it with the release's Python"
    socket.gethostname = lambda: "example"
    os.environ["SUDO_USER"] = "operator"
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="recon-") as scratch:
        main(Path(scratch))
