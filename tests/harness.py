"""A folder with logs and a recon.toml, and the commands run in it."""

import gzip
import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from recon.cli import invoke

ROOT = Path(__file__).parent.parent
RECON = [sys.executable, "-m", "recon"]
# Root can list every folder, unless it gives that right up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
MORNING = "2026-06-03T06:00"
DAY = "2026-06-01"
T = f"{DAY} 10:00"  # when most test records are sent and booked


def ago(**duration):
    return (datetime.now(UTC) - timedelta(**duration)).isoformat(timespec="seconds")


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _pairs(table):
    return [f"{toml(name)} = {toml(value)}" for name, value in table.items() if value is not None]


def source(side, **settings):
    """A setting of None drops the default."""
    path = None if "url" in settings else f"{side}*"
    return {"path": path, "key": "key", "time": "time", "value": "value"} | settings


def interface(sent=None, booked=None, **settings):
    sides = {
        side: own if isinstance(own, list) else source(side, **own or {})
        for side, own in (("sent", sent), ("booked", booked))
    }
    return {"name": "orders", "direction": "shop->erp"} | sides | settings


@dataclass
class Outcome:
    status: int
    output: str

    def __repr__(self):
        return f"exit status {self.status}, after this output:\n{self.output}"


class Lines(NamedTuple):
    """How the last reading of a source ended, and what became of its lines."""

    state: str
    total: int
    processed: int
    filtered: int
    failed: int


class Job:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self.configure()

    def configure(self, top=None, **settings):
        tables = {"timezone": "Europe/Berlin", "interface": [interface(**settings)]} | (top or {})
        self.write("recon.toml", "\n".join(_pairs(tables)) + "\n")

    def write(self, name, content, encoding="utf-8", written=None):
        data = content if isinstance(content, bytes) else content.encode(encoding)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        if written:
            seconds = datetime.fromisoformat(written).replace(tzinfo=ZoneInfo("Europe/Berlin")).timestamp()
            os.utime(path, (seconds, seconds))
        return path

    def sent(self, *rows, more="", file="sent.csv"):
        return self.write(file, "".join(f"{row}\n" for row in (f"key,time,value{more and ','}{more}", *rows)))

    def booked(self, *rows, more="", file="booked.csv"):
        return self.sent(*rows, more=more, file=file)

    def append(self, name, *rows):
        with (self.folder / name).open("a", encoding="utf-8") as file:
            file.writelines(f"{row}\n" for row in rows)

    def remove(self, *patterns):
        for path in [path for pattern in patterns for path in self.folder.glob(pattern)]:
            path.unlink()

    def recon(self, *arguments):
        """In this process, which saves the start-up."""
        screen = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        with chdir(self.folder), redirect_stdout(screen), redirect_stderr(screen):
            status = invoke(list(map(str, arguments)))
        return _checked(status, screen.buffer.getvalue().decode())

    def run(self, *flags, at=MORNING):
        return self.recon("run", *flags, *(["--as-of", at] if at else []))

    def start(self, *arguments, command=RECON, env=None, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        environment = os.environ | (env or {})
        return subprocess.Popen([*command, *arguments], cwd=self.folder, env=environment, **streams | options)

    def process(self, *arguments, **options):
        return finished(self.start(*arguments, **options))

    def rows(self, listing, *flags):
        outcome = self.recon(listing, *flags, "--format", "json")
        assert outcome.status == 0, outcome.output
        return json.loads(outcome.output)

    def list(self, listing, fields, *flags):
        """Sorted tuples of the named fields, or sorted values of a single one."""
        rows = [tuple(row[name] for name in fields.split()) for row in self.rows(listing, *flags)]
        return [row if " " in fields else row[0] for row in sorted(rows, key=str)]

    def findings(self, *flags):
        return self.list("findings", "key kind", *flags)

    def day(self, fields, day=DAY):
        (row,) = self.list("days", fields, "--day", day)
        return row

    def day_row(self, day=DAY):
        (row,) = self.rows("days", "--day", day)
        return row

    def lines(self, side="sent"):
        rows = self.list("sources", "side state total_lines processed_lines filtered_lines failed_lines")
        return next(Lines(*row[1:]) for row in rows if row[0] == side)

    def figures(self):
        """Everything that must not depend on the way to it."""
        findings = self.list("findings", "id day kind key attempts bookings sent_value booked_value")
        return self.rows("days"), findings, self.rows("queue")

    def page(self, name="index.html"):
        return (self.folder / "out" / name).read_text("utf-8")


def finished(process):
    output, _ = process.communicate(timeout=600)
    return _checked(process.returncode, output)


def _checked(status, output):
    assert not any(words in output for words in ("Traceback", "internal error", "their causes failed")), output
    return Outcome(status, output)
