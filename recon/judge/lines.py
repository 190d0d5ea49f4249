"""Unreadable lines become findings, and hold their keys back from a verdict."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

import pyarrow as pa

from recon.archive.catalog import LogFile, Standing, day_span
from recon.archive.store import Store
from recon.ledger.findings import finding_id
from recon.model.clock import ONE_DAY, day_of
from recon.model.vocabulary import PENDING, Kind, Row
from recon.read.parse.records import SAMPLES_PER_FILE
from recon.support.duck import Duck
from recon.support.safe_text import counted

HELD = pa.schema({"key": pa.string(), "verdict": pa.string()})


@dataclass
class BadLines:
    findings: list[Row]
    held: pa.Table  # the keys of those that no person has closed


def bad_lines(store: Store, duck: Duck, zone: ZoneInfo, start: date, clock: int, closed: set[str]) -> BadLines:
    catalog = store.catalog
    portions = {portion.id: portion for portion in catalog.live() if portion.bad_rows}
    if not portions:
        return BadLines([], HELD.empty_table())
    judged = f"outcome = 'unreadable' and coalesce(instant <= {clock} and day >= '{start}', true)"
    lines = store.select(portions.values()).where(judged).sql
    spans = {
        file_id: _days_of(store, catalog.files[file_id], zone) for file_id in {p.file_id for p in portions.values()}
    }
    found: dict[str, Row] = {}

    def finding(line: Row, subject: str) -> Row:
        file = catalog.files[portions[line["portion"]].file_id]
        first, last = (line["day"], line["day"]) if line["day"] else spans[file.id]
        identity = finding_id(catalog.interface_id, Kind.UNREADABLE, f"{file.side} {file.source} {subject}")
        fields = {"id": identity, "kind": Kind.UNREADABLE.value, "side": file.side, "file_id": file.id}
        days = {"day": line["day"] and line["day"].isoformat(), "first_day": str(first), "last_day": str(last)}
        same = {name: line.get(name) for name in ("key", "line", "reason", "text")}
        return found.setdefault(identity, fields | days | same | {"lines": 0, "attempts": 0, "bookings": 0})

    held_keys, copies = set(), Counter[tuple[int, str]]()
    samples = duck.rows(
        f"select portion, key, day, line, reason, text from {lines} where text is not null order by all"
    )
    # Where a line stands in several readings, the one that is still in a file says where.
    for line in sorted(
        samples, key=lambda line: (portions[line["portion"]].standing == Standing.KEPT, line["line"] or 0)
    ):
        copy = portions[line["portion"]].reading, line["text"]
        copies[copy] += 1
        row = finding(line, f"{copies[copy]} {line['text']}")
        row["lines"] = 1
        if line["key"] and row["id"] not in closed:
            held_keys.add(line["key"])

    open_groups = []
    for group in duck.rows(
        f"select portion, day, min(line) as line, count(*) as lines from {lines}"
        " where text is null group by all order by all"
    ):
        row = finding(group, f"more {portions[group['portion']].file_id} {group['day']}")
        row["lines"] += group["lines"]
        row["reason"] = f"{counted(row['lines'], 'more unreadable line')} after the file's first {SAMPLES_PER_FILE}"
        if row["id"] not in closed:
            open_groups.append({"portion": group["portion"], "day": group["day"]})
    keys = pa.array(held_keys, pa.string())
    if open_groups:
        duck.register(
            "open_groups", pa.Table.from_pylist(open_groups, pa.schema({"portion": pa.int64(), "day": pa.date32()}))
        )
        more = duck.table(
            f"select key from {lines} line semi join open_groups on line.portion = open_groups.portion"
            " and line.day is not distinct from open_groups.day where text is null and key is not null"
        )
        keys = pa.chunked_array([keys, *more["key"].cast(pa.string()).chunks]).unique()
    return BadLines(list(found.values()), pa.table([keys, pa.repeat(PENDING, len(keys))], schema=HELD))


def lost_files(store: Store, zone: ZoneInfo, start: date) -> list[Row]:
    """A finding for each file that failed and is gone, so that a person can give it up."""
    found: list[Row] = []
    for file in store.catalog.files.values():
        if file.failure and not file.places:
            day = str(max(start, day_of(min(file.last_instant or file.first_read, file.first_read), zone)))
            found.append(
                {"id": file.finding_id, "kind": Kind.UNREADABLE.value}
                | {"side": file.side, "file_id": file.id, "day": day, "first_day": day, "last_day": day}
                | {
                    "key": None,
                    "line": None,
                    "reason": f"the file is gone, and was never read to its end: {file.failure}",
                }
                | {"text": None, "lines": 1, "attempts": 0, "bookings": 0}
            )
    return found


def _days_of(store: Store, file: LogFile, zone: ZoneInfo) -> tuple[date, date]:
    """A file without any readable date is held against the night on which it was first read."""
    first_read = day_of(file.first_read, zone)
    portions = store.catalog.of_file(file, Standing.CURRENT, Standing.TAIL, Standing.KEPT)
    return day_span(portions) or (first_read - ONE_DAY, first_read)
