"""The ways in which one side's records reach recon, night after night."""

import os
import sqlite3
from contextlib import closing
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

HEADER = "key,time,value,currency\n"
ERROR_PAGE = "<html>500 export failed</html>\n"


class Delivery:
    """`records` has the lines that were logged on each day. `deliver` is called just after a day's end."""

    def __init__(self, job, side):
        self.job, self.side, self.records = job, side, {}

    @property
    def settings(self):
        return {"path": f"{self.side}*"}

    def deliver(self, day):
        raise NotImplementedError

    def break_down(self, day):
        """By default, a broken delivery is an absent one."""

    def deliver_late(self, day, today):
        self.write(f"{self.side}-late-{day}.csv", self.text([day]), today)

    def expire(self, before):
        """Removes the logs of older days."""

    def text(self, days):
        return HEADER + "".join(f"{line}\n" for day in days for line in self.records.get(day, []))

    def write(self, name, text, day):
        written = datetime.combine(day + timedelta(days=1), time(0, 0, 30), ZoneInfo("Europe/Berlin")).timestamp()
        os.utime(self.job.write(name, text), (written, written))


class DailyFiles(Delivery):
    def deliver(self, day):
        self.write(f"{self.side}-{day}.csv", self.text([day]), day)

    def break_down(self, day):
        self.write(f"{self.side}-{day}.csv", ERROR_PAGE, day)

    def deliver_late(self, day, today):
        self.write(f"{self.side}-{day}.csv", self.text([day]), today)

    def expire(self, before):
        self.job.remove(*(f"{self.side}-{day}.csv" for day in self.records if day < before))


class OverwrittenExport(Delivery):
    days_held = 1

    @property
    def settings(self):
        return super().settings | {"max_age": "26h"}

    def deliver(self, day):
        days = [day - timedelta(days=back) for back in reversed(range(self.days_held))]
        self.write(f"{self.side}.csv", self.text(days), day)

    def break_down(self, day):
        self.write(f"{self.side}.csv", ERROR_PAGE, day)


class RollingExport(OverwrittenExport):
    days_held = 3


class RotatedLog(Delivery):
    """Rotated every other day. Older rotations are compressed, and the oldest is dropped."""

    def deliver(self, day):
        live, first = (self.job.folder / f"{self.side}.csv{ending}" for ending in ("", ".1"))
        if live.exists() and day.day % 2:
            if first.exists():
                self.job.write(f"{self.side}.csv.2.gz", first.read_bytes())
            live.replace(first)
        if not live.exists():
            live.write_text(HEADER)
        self.job.append(live.name, *self.records[day])


class Table(Delivery):
    @property
    def settings(self):
        return {"url": f"sqlite:///{self.side}.db", "query": "select * from log"}

    def deliver(self, day):
        self._run("insert into log values (?, ?, ?, ?)", [line.split(",") for line in self.records[day]])

    def deliver_late(self, day, today):
        self.deliver(day)

    def expire(self, before):
        self._run("delete from log where time < ?", [[str(before)]])

    def _run(self, statement, rows):
        with closing(sqlite3.connect(self.job.folder / f"{self.side}.db")) as database, database:
            database.execute("create table if not exists log (key, time, value, currency)")
            database.executemany(statement, rows)


STYLES = [DailyFiles, OverwrittenExport, RollingExport, RotatedLog, Table]
