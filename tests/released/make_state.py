"""Has a release write the state, the listings and the names that the tests beside this file hold later ones to.

    PYTHONPATH=tests .venv/bin/python tests/released/make_state.py RELEASE_VENV/bin/recon

Release 0.1.0 is commit 0d47130. Never make its files again with other code: that would hide the very break that
they are kept to show. A later release gets a folder of its own.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import public_surface
import servers
from harness import Job
from partners import Endpoint
from stored_state import LAST_NIGHT, RELEASE, addresses, listings

_UNUSED_SETTINGS = """
from pydantic import BaseModel
from recon.config.load import load
known, used = set(), set()
def visit(value):
    if isinstance(value, BaseModel):
        known.update((type(value).__name__, name) for name in type(value).model_fields)
        used.update((type(value).__name__, name) for name in value.model_fields_set)
        value = dict(value)
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ():
        visit(child)
visit(load())
print(sorted(known - used))
"""


class ReleasedJob(Job):
    """A job whose commands are the release's, run at a time that the script sets."""

    def __init__(self, folder, command):
        super().__init__(folder)
        self.command = command
        self.python = command.with_name("python")
        self.environment = {"SUDO_USER": "operator", "PYTHONPATH": str(Path(__file__).absolute().parent / "stand_in")}
        self.set_clock("2026-06-02T05:00")

    def set_clock(self, time):
        self.clock = int(datetime.fromisoformat(time).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp())

    def start(self, *arguments, **options):
        return super().start(*arguments, env=self.environment | {"STAND_IN_CLOCK": str(self.clock)}, **options)

    def recon(self, *arguments):
        return self.process(*arguments, command=[self.command])

    def do(self, *arguments, status=0):
        command = self.recon(*arguments)
        assert command.status == status, command.output

    def night(self, time, status):
        self.set_clock(time)
        for log in self.folder.glob("*.csv"):
            os.utime(log, (self.clock - 60, self.clock - 60))
        self.do("run", status=status)

    def id_of(self, listing, **fields):
        (row,) = [row for row in self.rows(listing) if fields.items() <= row.items()]
        return row["id"]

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
    job.night("2026-06-02T06:00", status=1)
    job.do("notify", "--apply")
    job.do("close", job.id_of("findings", key="CLOSED"), "--reason", "a test order")
    job.do("prune", "--before", "2026-06-02", "--apply")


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
    job.night("2026-06-04T06:00", status=3)
    job.do("confirm", job.id_of("queue", key="RESENT"), "--reason", "never arrived")
    job.set_clock("2026-06-04T07:00")
    job.do("resend", "--apply", "--interface", "orders")
    assert [call.body for call in erp.calls] == ["first body"]
    job.do("confirm", job.id_of("queue", key="CONFIRMED"), "--reason", "never arrived")


def last_night(job):
    """The failed file is gone, and tonight's logs stay. One alert is acknowledged; the others reach the deputy."""
    job.orders("04", sent=["GROWING,2026-06-04 10:00,5,200,"], booked=["GROWING,2026-06-04 10:01,5"])
    job.invoices("04", sent=["9,2026-06-04 10:00,9,12"], booked=["9,2026-06-04 10:01,9,12"])
    job.night(LAST_NIGHT, status=3)
    job.do("ack", job.id_of("alerts", interface="orders", rule="oldest_open"))
    job.do("notify", "--apply")
    job.set_clock("2026-06-05T12:00")
    job.do("notify", "--apply")


def play(job, settings):
    job.write("recon.toml", settings)
    with Endpoint() as erp, Endpoint() as channels:
        job.environment |= addresses(erp, channels)
        first_night(job)
        second_night(job)
        third_night(job, erp)
        last_night(job)


def pack(job, name):
    def without_owner(member):
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    with tarfile.open(RELEASE / name, "w:xz") as archive:
        for path in sorted(job.folder.iterdir()):
            archive.add(path, path.name, filter=without_owner)


def dump(url):
    pg_dump = servers.program("pg_dump", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    lines = subprocess.check_output([pg_dump, "--inserts", "--no-owner", url]).splitlines(keepends=True)
    only_for_psql = (b"\\restrict", b"\\unrestrict")
    (RELEASE / "postgresql.sql").write_bytes(b"".join(line for line in lines if not line.startswith(only_for_psql)))


def check_every_setting(job):
    job.write("recon.toml", (RELEASE / "every-setting.toml").read_bytes())
    job.do("days")
    unused = job.process("-c", _UNUSED_SETTINGS, command=[job.python])
    assert unused.output == "[]\n", unused.output


def record_surface(job):
    surface = {
        "command-line.txt": public_surface.command_line(job),
        "output-fields.txt": public_surface.output_fields(job),
        "python-api.txt": public_surface.python_api(job, job.python),
    }
    for file, names in surface.items():
        (RELEASE / file).write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")


def main(command, folder):
    check_every_setting(ReleasedJob(folder / "settings", command))
    settings = (RELEASE / "recon.toml").read_text("utf-8")

    on_sqlite = ReleasedJob(folder / "sqlite", command)
    play(on_sqlite, settings)
    pack(on_sqlite, "sqlite.tar.xz")
    printed = listings(on_sqlite)
    (RELEASE / "listings.json").write_text(json.dumps(printed, indent=1) + "\n", "utf-8")
    record_surface(on_sqlite)

    on_postgresql = ReleasedJob(folder / "postgresql", command)
    with servers.postgres() as server:
        url = server.new_database()
        on_postgresql.environment["LEDGER_URL"] = url
        play(on_postgresql, 'database = "${LEDGER_URL}"\n' + settings)
        pack(on_postgresql, "postgresql.tar.xz")
        dump(url)
        assert listings(on_postgresql) == printed


if __name__ == "__main__":
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="recon-") as scratch:
        main(Path(sys.argv[1]).absolute(), Path(scratch))
