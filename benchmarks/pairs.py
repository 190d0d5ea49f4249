"""Seeded pairs of logs with planted faults, each side in the shape of some real system's log or export.

A shape writes its side and returns the settings that a person would give it, which show that recon can read the pair.
The days are the last few, since a syslog line has no year and a table is asked for recent rows.
"""

import csv
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from itertools import accumulate, groupby
from pathlib import Path
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

import xlsxwriter

ZONES = ("Europe/Berlin", "Europe/Berlin", "Europe/London", "America/New_York")
NAMES = ("Müller GmbH", "Acme Ltd", "J. Okafor", "Søren Holm", "Bäckerei Weiß", "Rossi SpA", "Lee and Sons", "A. Novak")
PREFIXES = ("", "", "RE-2026-", "SO", "ORD-", "INV/")
PRICES = (499, 990, 1990, 2495, 4900, 12900)

Settings = dict[str, Any]
Row = dict[str, Any]


@dataclass(frozen=True)
class Record:
    key: str
    at: datetime
    amount: int  # cents, or pieces in stock
    customer: int

    @property
    def net(self) -> int:
        return round(self.amount / 1.19)

    @property
    def fee(self) -> int:
        return 25 + abs(self.amount) * 14 // 1000

    @property
    def name(self) -> str:
        return NAMES[self.customer % len(NAMES)]

    @property
    def utc(self) -> datetime:
        return self.at.astimezone(UTC)


@dataclass(frozen=True)
class Side:
    records: list[Record]
    folder: Path
    dice: Random
    key_pattern: str
    booked: bool

    def numbered(self) -> Iterator[tuple[int, Record]]:
        """With the system's own running numbers."""
        return enumerate(self.records, self.dice.choice((1, 5_001, 880_001, 5_100_000_001)))

    def token(self, digits: int = 12) -> str:
        return f"{self.dice.getrandbits(4 * digits):0{digits}x}"

    def article(self) -> str:
        return str(40_000 + self.dice.randrange(60) * 7)

    def padded(self, record: Record) -> str:
        return record.key.zfill(10) if record.key.isdigit() else record.key

    def text(self, name: str, lines: Iterable[str]) -> Settings:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return {"path": name}

    def csv(self, name: str, rows: list[Row], delimiter: str = ",", encoding: str = "utf-8", top: str = "") -> Settings:
        with (self.folder / name).open("w", encoding=encoding, newline="") as file:
            file.write(top)
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
        return {"path": name} | ({"encoding": encoding} if encoding == "cp1252" else {})


@dataclass(frozen=True)
class Pair:
    shapes: tuple[str, str]
    samples: tuple[str, str]  # what a person would hand to `recon init`
    zone: str
    as_of: datetime
    faults: set[tuple[str, str]]  # key and kind of finding
    reference: Settings  # the interface, as a person would write it


def point(cents: int) -> str:
    return f"{cents / 100:.2f}"


def comma(cents: int) -> str:
    return f"{cents / 100:,.2f}".translate(str.maketrans(",.", ".,"))


def columns(key: str, when: str | list[str], value: str, **more: Any) -> Settings:
    return {"key": key, "time": when, "value": value} | more


def shop_csv(side: Side) -> Settings:
    rows = [
        {"Id": n, "Name": r.key, "Customer ID": r.customer, "Created at": f"{r.at:%F %T %z}", "Currency": "EUR"}
        | {"Subtotal": point(r.net), "Taxes": point(r.amount - r.net), "Total": point(r.amount)}
        | {"Items": side.dice.randint(1, 5), "Billing Name": r.name}
        for n, r in side.numbered()
    ]
    return side.csv("orders_export.csv", rows) | columns("Name", "Created at", "Total")


def shop_csv_german(side: Side) -> Settings:
    rows = [
        {"Kundennr": r.customer, "Bestellnummer": r.key, "Bestelldatum": f"{r.at:%d.%m.%Y %H:%M}", "Kunde": r.name}
        | {"Artikelnr": side.article(), "Menge": side.dice.randint(1, 9), "Netto": comma(r.net)}
        | {"Brutto": comma(r.amount), "Versand": side.dice.choice(("0,00", "4,90"))}
        for r in side.records
    ]
    written = side.csv("bestellungen.csv", rows, ";", side.dice.choice(("utf-8-sig", "cp1252")))
    return written | columns("Bestellnummer", "Bestelldatum", "Brutto")


def erp_csv_german(side: Side) -> Settings:
    rows = [
        {"Belegnummer": n, "BuKr": 1000, "Debitor": f"{r.customer:010}", "Referenz": side.padded(r)}
        | {"Erfasst am": f"{r.at:%d.%m.%Y}", "Uhrzeit": f"{r.at:%T}"}
        | {"Fällig am": f"{r.at + timedelta(30):%d.%m.%Y}", "Steuer": comma(abs(r.amount - r.net))}
        | {"Betrag": comma(abs(r.amount)) + "-" * (r.amount < 0), "Währg": "EUR"}
        for n, r in side.numbered()
    ]
    return side.csv("belege.csv", rows, ";") | columns("Referenz", ["Erfasst am", "Uhrzeit"], "Betrag")


def erp_csv(side: Side) -> Settings:
    rows = [
        {"Entry No.": n, "Posted": f"{r.at:%m/%d/%Y %I:%M %p}", "Customer No.": f"C{r.customer}"}
        | {"External Document No.": r.key, "Amount": point(r.net), "Amount Including VAT": f"{r.amount / 100:,.2f}"}
        for n, r in side.numbered()
    ]
    written = side.csv("posted_invoices.txt", rows, "\t") | {"format": "csv", "time_format": "%m/%d/%Y %I:%M %p"}
    return written | columns("External Document No.", "Posted", "Amount Including VAT")


def _with_balances(side: Side) -> Iterator[tuple[Record, int]]:
    opening = side.dice.randrange(10**7)
    return zip(side.records, (opening + moved for moved in accumulate(r.amount for r in side.records)), strict=True)


def bank_debit_credit(side: Side) -> Settings:
    rows = [
        {"Date": f"{r.at:%d %b %Y}", "Counterparty": r.name, "Reference": r.key}
        | {"Paid out": point(-r.amount) * (r.amount < 0), "Paid in": point(r.amount) * (r.amount > 0)}
        | {"Balance": point(balance)}
        for r, balance in _with_balances(side)
    ]
    derive = {"moved": """case when "Paid in" = '' then '-' || "Paid out" else "Paid in" end"""}
    return side.csv("statement.csv", rows) | columns("Reference", "Date", "moved", derive=derive)


def bank_sign_column(side: Side) -> Settings:
    rows = [
        {"Buchungstag": f"{r.at:%d.%m.%Y}", "Auftraggeber": r.name, "Kundenreferenz": r.key, "Währung": "EUR"}
        | {"Umsatz": comma(abs(r.amount)), "Soll/Haben": "S" if r.amount < 0 else "H"}
        for r in side.records
    ]
    written = side.csv("umsaetze.csv", rows, ";", "cp1252", top="Umsatzanzeige\r\nKonto:;1234567\r\n\r\n")
    return written | columns("Kundenreferenz", "Buchungstag", "Umsatz", negative_when="\"Soll/Haben\" = 'S'")


def bank_free_text(side: Side) -> Settings:
    texts = ("Rechnung {0} Kd {1}", "{0}", "Kundennr. {1} Zahlung zu {0} vielen Dank", "SVWZ+Bestellung {0}")
    rows = [
        {"Auftragskonto": "DE02120300000000202051", "Buchungstag": f"{r.at:%d.%m.%y}", "Name": r.name}
        | {"Verwendungszweck": side.dice.choice(texts).format(r.key, r.customer)}
        | {"Betrag": comma(r.amount), "Saldo nach Buchung": comma(balance)}
        for r, balance in _with_balances(side)
    ]
    written = side.csv(f"konto_{side.records[-1].at:%Y%m%d}.csv", rows[::-1], ";")
    spelling = {"key_pattern": f"({side.key_pattern})", "time_format": "%d.%m.%y"}
    return written | columns("Verwendungszweck", "Buchungstag", "Betrag") | spelling


def provider_csv(side: Side) -> Settings:
    rows = [
        {"balance_transaction_id": f"txn_{side.token()}", "created_utc": f"{r.utc:%F %T}"}
        | {"available_on_utc": f"{r.utc + timedelta(7):%F} 00:00:00", "currency": "eur", "net": point(r.amount - r.fee)}
        | {"fee": point(r.fee), "gross": point(r.amount), "description": f"Payment for order {r.key}"}
        for r in side.records
    ]
    spelling = {"key_pattern": f"({side.key_pattern})", "timezone": "UTC"}
    return side.csv("balance_change.csv", rows) | columns("description", "created_utc", "gross") | spelling


def provider_json(side: Side) -> Settings:
    data = [
        {"id": f"ch_{side.token()}", "object": "charge", "amount": r.amount, "fee": r.fee, "net": r.amount - r.fee}
        | {"created": int(r.at.timestamp()), "currency": "eur", "metadata": {"customer": r.customer, "order": r.key}}
        for r in side.records[::-1]
    ]
    written = side.text("charges.json", [json.dumps({"object": "list", "data": data, "has_more": False}, indent=2)])
    return written | columns("metadata.order", "created", "amount", records="data", scale=2, time_format="epoch_s")


def daily_files(side: Side) -> Settings:
    """Only a file's name has the day."""
    for day, records in groupby(side.records, lambda r: r.at.date()):
        rows = [
            {"psp_reference": side.token(), "merchant_reference": r.key, "commission": r.fee, "amount_minor": r.amount}
            for r in records
        ]
        name = side.csv(f"settlement_{day}.csv", rows)["path"]
        written = datetime.combine(day + timedelta(1), time(5), side.records[0].at.tzinfo).timestamp()
        os.utime(side.folder / name, (written, written))
    more = {"path": "settlement_*.csv", "derive": {"day": "substr(_file, 12, 10)"}, "overlap": False}
    return columns("merchant_reference", "day", "amount_minor", scale=2) | more


def workbook(side: Side) -> Settings:
    with xlsxwriter.Workbook(side.folder / "Journal.xlsx", {"default_date_format": "dd.mm.yyyy hh:mm"}) as book:
        sheet = book.add_worksheet("Journal")
        sheet.write(0, 0, "Sales journal")
        sheet.write_row(2, 0, ("No", "Account", "Entered", "Your ref", "Net", "VAT", "Gross"))
        for line, (n, r) in enumerate(side.numbered(), 3):
            key = int(r.key) if r.key.isdigit() else r.key
            amounts = (r.net / 100, (r.amount - r.net) / 100, r.amount / 100)
            sheet.write_row(line, 0, (n, r.customer, r.at.replace(tzinfo=None), key, *amounts))
    return {"path": "Journal.xlsx"} | columns("Your ref", "Entered", "Gross")


def json_lines(side: Side) -> Settings:
    """Some of the other lines name the order too."""
    done = "order booked" if side.booked else "order sent"

    def lines(r: Record) -> Iterator[Row]:
        head = {"level": "info", "ts": f"{r.utc:%FT%T}.{side.dice.randrange(1000):03}Z", "request_id": side.token()}
        if side.dice.random() < 0.5:
            yield head | {"msg": "order validated", "order": {"id": r.key}}
        order = {"id": r.key, "customer": {"id": r.customer}, "total": {"net": r.net / 100, "gross": r.amount / 100}}
        yield head | {"msg": done, "order": order, "duration_ms": side.dice.randrange(900)}
        for _ in range(side.dice.randrange(3)):
            yield head | {"msg": "health check", "request_id": side.token(), "duration_ms": side.dice.randrange(9)}

    written = side.text("service.jsonl", (json.dumps(line) for r in side.records for line in lines(r)))
    return written | columns("order.id", "ts", "order.total.gross", where=f"msg = '{done}'")


def json_lines_epoch(side: Side) -> Settings:
    """A `.log` that holds JSON."""

    def lines(n: int, r: Record) -> Iterator[Row]:
        head = {"level": 30, "time": int(r.at.timestamp() * 1000) + side.dice.randrange(1000), "pid": 412, "reqId": n}
        yield head | {"event": "payment", "data": {"userId": r.customer, "ref": r.key, "cents": r.amount}}
        if side.dice.random() < 0.6:
            yield head | {"event": "login", "data": {"userId": r.customer}}

    written = side.text("api.log", (json.dumps(line) for n, r in side.numbered() for line in lines(n, r)))
    more = {"format": "jsonl", "where": "event = 'payment'", "time_format": "epoch_ms", "scale": 2}
    return written | columns("data.ref", "time", "data.cents") | more


def xml(side: Side) -> Settings:
    orders = [
        f'<Order id="{n}"><Header><Number>{r.key}</Number><Created>{r.at.isoformat()}</Created></Header>'
        f'<Buyer no="{r.customer}">{r.name}</Buyer>'
        f'<Totals><Net>{point(r.net)}</Net><Payable currency="EUR">{point(r.amount)}</Payable></Totals></Order>'
        for n, r in side.numbered()
    ]
    lines = ['<?xml version="1.0"?>', '<Export xmlns="urn:example:orders"><Orders>', *orders, "</Orders></Export>"]
    return side.text("export.xml", lines) | columns(
        "Header.Number", "Header.Created", "Totals.Payable", records="Order"
    )


def log4j(side: Side) -> Settings:
    verb = "Posted" if side.booked else "Exported"

    def lines(n: int, r: Record) -> Iterator[str]:
        head = f"{r.at:%F %T},{side.dice.randrange(1000):03}"
        thread = f"[exec-{side.dice.randint(1, 8)}]"
        if side.dice.random() < 0.4:
            yield f"{head} DEBUG {thread} c.e.OrderService - Loading order {r.key}"
        yield (
            f"{head} INFO  {thread} c.e.OrderService - {verb} order {r.key} for customer {r.customer},"
            f" total {point(r.amount)} EUR (job {n}, {side.dice.randrange(900)} ms)"
        )
        if side.dice.random() < 0.1:
            yield f"{head} WARN  {thread} c.e.Pool - Connection lost\njava.io.IOException: reset"
            yield "\tat com.example.Pool.get(Pool.java:88)"

    written = side.text("application.log", (line for n, r in side.numbered() for line in lines(n, r)))
    pattern = r"^(?P<at>\S+ [\d:]+).* order (?P<key>\S+) .* total (?P<value>\S+)"
    return written | columns("key", "at", "value", select=verb, pattern=pattern)


def nginx(side: Side) -> Settings:
    def lines(r: Record) -> Iterator[str]:
        head = f"192.0.2.{side.dice.randrange(255)} - - [{r.utc:%d/%b/%Y:%T %z}]"
        request = f"POST /api/pay?customer={r.customer}&order={r.key}&amount={point(r.amount)}"
        yield f'{head} "{request} HTTP/1.1" 200 {side.dice.randrange(200, 999)} "-" "okhttp/4.12.0"'
        for _ in range(side.dice.randrange(3)):
            yield f'{head} "GET /articles/{side.article()} HTTP/1.1" 200 {side.dice.randrange(9999)} "-" "Mozilla/5.0"'

    written = side.text("access.log", (line for r in side.records for line in lines(r)))
    pattern = r"\[(?P<at>[^]]+)\].*order=(?P<key>[^&]+)&amount=(?P<value>\S+)"
    return written | columns("key", "at", "value", select="POST /api/pay", pattern=pattern)


def syslog(side: Side) -> Settings:
    def lines(r: Record) -> Iterator[str]:
        head = f"{r.at:%b} {r.at.day:2} {r.at:%T} app01"
        words = f"txn={side.token(8)} ref={side.padded(r)} fee={point(r.fee)} amount={point(r.amount)}"
        yield f"{head} billing[{side.dice.randrange(900, 32000)}]: transfer done {words}"
        if side.dice.random() < 0.5:
            yield f"{head} systemd[1]: Started Session {side.dice.randrange(9999)} of user backup."

    written = side.text("billing.log", (line for r in side.records for line in lines(r)))
    pattern = r"^(?P<at>.{15}).* ref=(?P<key>\S+) .* amount=(?P<value>\S+)"
    return written | columns("key", "at", "value", select="transfer done", pattern=pattern)


def table(side: Side) -> Settings:
    """Its times are in UTC, and do not say so."""
    rows = [(n, r.customer, r.key, r.net, r.amount, f"{r.utc:%F %T}") for n, r in side.numbered()]
    with closing(sqlite3.connect(side.folder / "app.db")) as database, database:
        database.execute(
            "create table invoices (id integer primary key, customer_id integer, order_ref text,"
            " net_cents integer, total_cents integer, created_at text)"
        )
        database.executemany("insert into invoices values (?, ?, ?, ?, ?, ?)", rows)
    place = {"url": "sqlite:///app.db", "query": "select * from invoices where created_at >= :since"}
    return place | columns("order_ref", "created_at", "total_cents", scale=2, timezone="UTC")


def order_lines(side: Side) -> Settings:
    rows = []
    for n, r in side.numbered():
        shares = [r.amount * side.dice.randint(10, 30) // 100 for _ in range(side.dice.randrange(4))]
        rows += [
            {"document": n, "line": 10 * line, "order_no": r.key, "entered": f"{r.at:%F %T}", "sku": side.article()}
            | {"qty": side.dice.randint(1, 4), "line_total": point(share)}
            for line, share in enumerate([*shares, r.amount - sum(shares)], 1)
        ]
    return side.csv("order_lines.csv", rows) | columns("order_no", "entered", "line_total", parts="line")


def stock_csv(side: Side) -> Settings:
    rows = [
        {"Lfd": n, "Lager": "01", "Artikel": side.padded(r), "Bestand": r.amount}
        | {"Reserviert": side.dice.randrange(9), "Stand": f"{r.at:%d.%m.%Y %T}"}
        for n, r in side.numbered()
    ]
    return side.csv("bestand.csv", rows, ";") | columns("Artikel", "Stand", "Bestand")


def stock_json_lines(side: Side) -> Settings:
    lines = [
        {"event_id": side.token(), "updated_at": f"{r.utc:%FT%TZ}", "location_id": 7}
        | {"item": {"sku": r.key, "supplier": r.customer}, "available": r.amount, "incoming": side.dice.randrange(50)}
        for r in side.records
    ]
    return side.text("inventory.jsonl", map(json.dumps, lines)) | columns("item.sku", "updated_at", "available")


def stock_feed(side: Side) -> Settings:
    rows = [
        {"quantity": r.amount, "price": point(PRICES[r.customer % 6]), "sku": r.key, "time": int(r.at.timestamp())}
        for r in side.records
    ]
    return side.csv("feed.csv", rows) | columns("sku", "time", "quantity", time_format="epoch_s")


EITHER = (provider_json, workbook, json_lines, json_lines_epoch, xml, log4j, nginx, syslog, table, order_lines)
SENDERS = (shop_csv, shop_csv_german, erp_csv, erp_csv_german, *EITHER)
BANKS = (bank_debit_credit, bank_sign_column, bank_free_text, provider_csv, daily_files)
RECEIVERS = (erp_csv, erp_csv_german, *BANKS, *EITHER)
STOCKS = (stock_csv, stock_json_lines, stock_feed)
PADDING = {erp_csv_german, syslog, stock_csv}

Traffic = tuple[list[Record], list[Record], set[tuple[str, str]]]  # sent, booked and the faults


def _arrived(dice: Random, record: Record) -> Record:
    return replace(record, at=record.at + timedelta(seconds=dice.randint(2, 240)))


def _payments(dice: Random, keys: list[str], times: list[datetime]) -> Traffic:
    refunds, list_prices = dice.choice((0.05, 0.1, 0.3)), dice.choice((0, 0.3, 0.9))
    records = []
    for key, at in zip(keys, times, strict=True):
        amount = dice.choice(PRICES) if dice.random() < list_prices else 300 + int(dice.lognormvariate(9, 1.2))
        records.append(Record(key, at, -amount if dice.random() < refunds else amount, dice.randrange(10_000, 10_400)))
    kinds = [
        kind for kind in ("missing", "duplicate", "value_mismatch", "unexpected") for _ in range(dice.randint(1, 2))
    ]
    faults = dict(zip(dice.sample(keys, len(kinds)), kinds, strict=True))
    booked = []
    for record in records:
        booking, kind = _arrived(dice, record), faults.get(record.key)
        if kind == "value_mismatch":
            booking = replace(booking, amount=booking.amount + dice.choice((1, 100, -150)))
        if kind != "missing":
            booked.append(booking)
        if kind == "duplicate":
            booked.append(_arrived(dice, booking))
    return [r for r in records if faults.get(r.key) != "unexpected"], booked, set(faults.items())


def _stock(dice: Random, keys: list[str], times: list[datetime]) -> Traffic:
    """Each article has several states. One never arrives, and another's last state is lost."""
    articles = keys[: len(keys) // 4]
    suppliers = {article: dice.randrange(10_000, 10_020) for article in articles}
    turns = (dice.sample(articles, len(articles)) * 5)[: len(times)]
    sent = [
        Record(article, at, amount, suppliers[article])
        for article, at, amount in zip(turns, times, dice.sample(range(900), len(times)), strict=True)
    ]
    absent, stale = dice.sample(articles, 2)
    lost = next(r for r in reversed(sent) if r.key == stale)
    booked = [_arrived(dice, r) for r in sent if r.key != absent and r is not lost]
    return sent, booked, {(absent, "missing"), (stale, "outdated")}


def write_pair(seed: int, folder: Path) -> Pair:
    """Into an empty folder. The files were written an hour before `as_of`."""
    dice = Random(seed)
    zone = ZoneInfo(dice.choice(ZONES))
    midnight = datetime.combine(datetime.now(zone).date() - timedelta(1), time(), zone)
    count, days = dice.randint(64, 296), dice.randint(1, 3)
    times = sorted(midnight - timedelta(1 + n % days, -dice.randrange(7 * 3600, 22 * 3600)) for n in range(count))
    prefix, step = dice.choice(PREFIXES), dice.choice((1, 1, 9))
    numbers = accumulate((dice.randint(1, step) for _ in range(count - 1)), initial=dice.randrange(200_000, 800_000))
    keys = [f"{prefix}{number}" for number in numbers]

    is_stock = dice.random() < 0.1
    *sides, faults = (_stock if is_stock else _payments)(dice, keys, times)
    sender = dice.choice(STOCKS if is_stock else SENDERS)
    receiver = dice.choice([shape for shape in (STOCKS if is_stock else RECEIVERS) if shape is not sender])
    reference: Settings = {"match": "latest"} if is_stock else {}
    for name, shape, records in zip(("sent", "booked"), (sender, receiver), sides, strict=True):
        side = Side(sorted(records, key=lambda r: r.at), folder, dice, prefix + r"\d{6}", name == "booked")
        reference[name] = shape(side) | ({"key_strip_zeros": True} if shape in PADDING and not prefix else {})

    written = (midnight + timedelta(hours=5)).timestamp()
    for file in folder.iterdir():
        os.utime(file, (min(written, file.stat().st_mtime),) * 2)
    samples = (_sample(reference["sent"], folder), _sample(reference["booked"], folder))
    shapes = (sender.__name__, receiver.__name__)
    return Pair(shapes, samples, zone.key, midnight + timedelta(hours=6), faults, reference)


def _sample(source: Settings, folder: Path) -> str:
    return f"{source['url']}#invoices" if "url" in source else max(folder.glob(source["path"])).name
