"""Writes the demo's traffic as the four systems would log it, up to a given time."""

import csv
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

from recon.commands.demo.traffic import Line, Message, Traffic, later


def write_logs(folder: Path, traffic: Traffic, until: datetime) -> None:
    def lines(days: dict[date, list[Message]], side: str) -> list[Line]:
        every = (line for messages in days.values() for message in messages for line in getattr(message, side))
        return sorted((line for line in every if line.at <= until), key=lambda line: line.at)

    shop, erp, warehouse, bank = (folder / "logs" / name for name in ("shop", "erp", "warehouse", "bank"))
    for system in (shop, erp, warehouse, bank):
        system.mkdir(parents=True, exist_ok=True)

    header = "order_id,sent_at,amount,currency,type,country,http_status,response,body"
    _weekly(shop / "orders-out-.csv", header, lines(traffic.orders, "attempts"), _order)
    _inbox(erp, lines(traffic.orders, "bookings"))

    _weekly(
        erp / "confirmations-.csv",
        "order,created",
        lines(traffic.confirmations, "attempts"),
        lambda line: [line.key, f"{line.at:%Y-%m-%d %H:%M:%S}"],
    )
    entries = [
        f"{line.at.isoformat()} INFO cache warmed\n" * (number % 40 == 0)
        + f"{line.at.isoformat()} INFO order confirmed id={line.key}\n"
        for number, line in enumerate(lines(traffic.confirmations, "bookings"))
    ]
    (shop / "app.log").write_text("".join(entries), "utf-8")

    for week, own in _weeks(lines(traffic.deliveries, "attempts")).items():
        (erp / f"deliveries-{week}.jsonl").write_text(
            "".join(json.dumps(_delivery(line)) + "\n" for line in own), "utf-8"
        )
    _weekly(
        warehouse / "received-.csv",
        "delivery,received_utc,goods_value,pieces",
        lines(traffic.deliveries, "bookings"),
        lambda line: [line.key.zfill(10), _utc(line), _amount(line), line.quantity],
    )

    _weekly(
        warehouse / "shipped-.csv",
        "delivery,shipped_utc",
        lines(traffic.shipments, "attempts"),
        lambda line: [line.key, _utc(line)],
    )
    for path, side in ((warehouse / "stock-.csv", "attempts"), (shop / "stock-.csv", "bookings")):
        _weekly(path, "article,at,level", lines(traffic.stock, side), _stock_level)
    _weekly(erp / "invoices-.csv", "invoice,issued,total", lines(traffic.invoices, "attempts"), _money)
    _weekly(bank / "statement-.csv", "purpose,credited,amount", lines(traffic.invoices, "bookings"), _transfer)
    with closing(sqlite3.connect(erp / "erp.sqlite")) as database, database:
        database.execute(
            "create table if not exists goods_issues (delivery text primary key, posted_at text, document text)"
        )
        rows = [
            (line.key, f"{line.at:%Y-%m-%d %H:%M:%S}", f"49{line.key}") for line in lines(traffic.shipments, "bookings")
        ]
        database.executemany("insert or ignore into goods_issues values (?, ?, ?)", rows)


def _weeks(lines: list[Line]) -> dict[str, list[Line]]:
    weeks = defaultdict(list)
    for line in lines:
        weeks[f"{line.at:%G-w%V}"].append(line)
    return weeks


def _weekly(
    path: Path,
    header: str,
    lines: list[Line],
    cells: Callable[[Line], Sequence[object]],
    delimiter: str = ",",
    encoding: str = "utf-8",
) -> None:
    for week, own in _weeks(lines).items():
        with path.with_stem(path.stem + week).open("w", encoding=encoding, newline="") as file:
            file.write(header + "\r\n")
            csv.writer(file, delimiter=delimiter).writerows(map(cells, own))


def _inbox(folder: Path, bookings: list[Line]) -> None:
    """Each document is logged as waiting before it is booked."""
    rows = []
    for line in bookings:
        document = f"51{int(line.at.timestamp()) % 10**7:07}{line.key[-1:] or 0}"
        rows += [later(line, -1, status="64", note=document)] if line.status == "53" and line.key else []
        rows.append(later(line, 0, note=document))

    def cells(line: Line) -> list[str]:
        return [
            line.note,
            line.key,
            f"{line.at:%d.%m.%Y}",
            f"{line.at:%H:%M:%S}",
            _amount(line).replace(".", ","),
            "EUR",
            line.status,
        ]

    header = "Eingangsprotokoll Aufträge\r\n\r\nBeleg;Fremdbeleg;Datum;Uhrzeit;Betrag;Währung;Status"
    _weekly(folder / "inbox-.csv", header, sorted(rows, key=lambda line: line.at), cells, ";", "cp1252")


def _order(line: Line) -> list[str]:
    body = json.dumps({"order": line.key, "total": _amount(line), "email": "kim@example.org"})
    kind = "express" if line.key.endswith("7") else "standard"
    return [line.key, line.at.isoformat(), _amount(line), "EUR", kind, line.country, line.status, line.note, body]


def _delivery(line: Line) -> dict[str, object]:
    delivery = {"number": line.key, "cents": line.cents, "currency": "EUR", "quantity": line.quantity}
    return {"ts": line.at.isoformat(), "delivery": delivery, "http": {"method": "PUT", "status": int(line.status)}}


def _stock_level(line: Line) -> list[object]:
    return [line.key, line.at.isoformat(), line.quantity]


def _money(line: Line) -> list[str]:
    return [line.key, line.at.isoformat(), _amount(line)]


def _transfer(line: Line) -> list[str]:
    return _money(later(line, 0, key=f"Invoice {line.key}, thank you"))


def _amount(line: Line) -> str:
    return f"{line.cents // 100}.{line.cents % 100:02}"


def _utc(line: Line) -> str:
    return f"{line.at.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
