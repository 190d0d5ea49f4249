"""A source proves that it is whole: by running numbers, a trailer, a total row, or what its reader hands over."""

import json
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest
from harness import T, interface

from recon.model.control import Link, Proof, compared, lacks_end
from recon.model.message import Message
from recon.sources.formats import registry
from recon.sources.formats.business import BusinessReader, Record

TRAILER = r"^END,(?P<count>\d+),(?P<sum>[\d.]+)"
A, B = f"A,{T},1.50", "B,2026-06-01 11:00,2"


def gaps(job):
    return job.list("findings", "id reason", "--kind", "gap")


def proof(job):
    return dict(job.list("sources", "side proved_by"))["sent"]


def test_absent_numbers_are_a_gap_until_they_arrive(job):
    job.configure(sent={"sequence": "n", "where": "key <> 'PING'"})
    job.sent(f"{A},41", "PING,,,42", f"{B},43", "PING,2026-06-01 14:00,0,47", more="n")
    job.booked(A, B)
    assert job.run().status == 3
    ((id_, reason),) = gaps(job)
    assert "44–46" in reason and proof(job) is None
    job.remove("sent.csv")
    job.sent("PING,2026-06-01 12:00,0,44", more="n", file="sent2.csv")
    job.run()
    ((same, reason),) = gaps(job)
    assert same == id_ and "45–46" in reason
    job.append("sent2.csv", "PING,2026-06-01 12:30,0,45", "PING,2026-06-01 13:00,0,46")
    assert job.run().status == 0
    assert proof(job) == "sequence"
    assert "Proved whole by: running numbers" in job.page("index.html")
    audit = json.loads(job.recon("audit", "--month", "2026-06", "--format", "json").output)
    assert [(row["side"], row["proved_by"]) for row in audit["proofs"]] == [("sent", "sequence"), ("booked", None)]


def test_numbers_outlast_pruning_and_a_wrong_one_can_be_corrected(job):
    job.configure(sent={"sequence": "n"})
    job.sent("O,2026-04-01 10:00,1,7", more="n")
    job.booked("O,2026-04-01 10:00,1", A, B)
    job.sent(f"{A},8", f"{B},9000", more="n", file="sent2.csv")
    job.run()
    assert "9–8999" in gaps(job)[0][1]
    job.sent(f"{A},8", f"{B},9", more="n", file="sent2.csv")
    assert job.run().status == 0
    assert job.recon("prune", "--before", "2026-05-01", "--apply").status == 0
    job.remove("sent.csv")
    assert job.recon("withdraw", "sent2.csv", "--reason", "wrong").status == 0
    job.sent(f"{B},9", more="n", file="sent3.csv")
    job.run()
    assert "running number 8." in gaps(job)[0][1]


def test_a_table_has_running_numbers_too(job):
    def insert(*numbers):
        with closing(sqlite3.connect(job.folder / "shop.db")) as database, database:
            database.execute("create table if not exists t (n, key, time, value)")
            database.executemany("insert into t values (?, ?, ?, 1)", [(n, f"K{n}", T) for n in numbers])

    job.configure(sent={"url": "sqlite:///shop.db", "query": "select * from t", "sequence": "n"})
    job.booked(*(f"K{n},{T},1" for n in (1, 2, 3)))
    insert(3, 1)
    job.run()
    assert "running number 2." in gaps(job)[0][1]
    insert(2)
    assert job.run().status == 0


def test_each_line_format_proves_itself(job):
    pattern = r"(?P<n>\d+) (?P<key>\w+) (?P<time>\S+ \S+) (?P<value>\S+)$"
    text, trailer = {"pattern": pattern, "sequence": "n"}, {"trailer": TRAILER}
    lines = [json.dumps(dict(zip(("key", "time", "value"), row.split(","), strict=True))) for row in (A, B)]
    files = {
        "a.jsonl": (trailer, "\n".join([*lines, "END,2,3.50"])),
        "b.csv.gz": (trailer, f"key,time,value\r\n{A}\r\n{B}\r\nEND,2,3.50\r\n\r\n"),
        "c.log": (text | trailer | {"entry_start": r"^\d"}, f"1 A {T} 1.50\n2 B {T} 2\nEND,2,3.50\n"),
        "d.log": (text | {"select": " [AB] "}, f"1 A {T} 1.50\n2 PING {T} 0\n3 B {T} 2\n"),
        "e.csv": ({}, f"key,time,value\n{A}\n{B}\nTotal,,3.50\n"),
        "f.csv": (trailer | {"where": "key <> 'PING'"}, f"key,time,value\n{A}\nPING,{T},1\n{B}\nEND,3,4.50\n"),
    }
    for name, (_, content) in files.items():
        job.write(name, content)
    job.booked(A, B)
    own = [interface(name=name[0], sent=settings | {"path": name}) for name, (settings, _) in files.items()]
    job.configure({"interface": own})
    assert job.run().status == 0
    proofs = [row["proved_by"] for row in job.rows("sources") if row["side"] == "sent"]
    assert proofs == ["trailer", "trailer", "sequence, trailer", "sequence", "total_row", "trailer"]


def test_a_file_breaks_off_then_disagrees_then_is_mended(job):
    job.configure(sent={"trailer": TRAILER})
    job.sent(A)
    job.booked(A, B)
    assert job.run().status == 3
    assert "breaks off" in gaps(job)[0][1]
    job.append("sent.csv", B, "END,3,8.00")
    assert job.run().status == 3
    ((_, reason),) = gaps(job)
    assert "stated as 3, but the records give 2" in reason and "8.00, but the records give 3.50" in reason
    assert job.day("sent") == 2
    job.sent(A, B, "END,2,3.50")
    assert job.run().status == 0


def test_a_fault_stays_when_the_export_moves_on(job):
    job.configure(sent={"trailer": TRAILER})
    later = "C,2026-06-02 10:00,1"
    job.sent(A, B, "END,3,9")
    job.booked(A, B, later)
    job.run()
    before = gaps(job)
    job.sent(B, later, "END,2,3")
    job.run()
    assert gaps(job) == before != []
    job.recon("withdraw", "sent.csv", "--reason", "wrong")
    job.run()
    assert gaps(job) == []


def test_todays_log_may_lack_its_trailer(job):
    job.configure(sent={"trailer": TRAILER})
    job.sent(A)
    job.booked(A)
    assert job.run(at="2026-06-01T12:00").status == 0
    assert proof(job) is None
    assert job.run().status == 3


@pytest.mark.parametrize(("total", "failed"), [("Total,,4.50", 0), ("Total,,3", 1), ("T1,,4.50", 1)])
def test_a_total_that_is_appended_is_that_of_all_rows(job, total, failed):
    job.sent(A)
    job.booked(A)
    job.run()
    job.append("sent.csv", B, f"C,{T},1", total)
    job.run()
    assert job.lines()[2:] == (3, 1 - failed, failed)


@pytest.mark.parametrize("settings", [{"trailer": "^END"}, {"trailer": TRAILER, "value": None}])
def test_a_trailer_that_can_prove_nothing_is_refused(job, settings):
    job.configure(sent=settings)
    outcome = job.run()
    assert outcome.status == 2 and "`trailer` needs" in outcome.output


def test_a_reader_hands_over_figures_ends_and_links(job, monkeypatch):
    def records(content, _):
        with content.stream() as stream:
            number, opening, amount, closing, *end = map(int, stream.read().split())
        day = date(2026, 5, number)
        yield Record(line=1, reference=f"K{number}", date=str(day), amount=Decimal(amount), currency="EUR")
        yield compared(Proof.BALANCES, Message("the sum"), closing, opening + amount, part=f"statement {number}")
        yield Link(Proof.BALANCES, "DE1", Decimal(opening), Decimal(closing), day, day)
        if not end:
            yield lacks_end(Proof.BALANCES, Message.verbatim("UNZ"))

    monkeypatch.setitem(registry._READERS, "mt940", BusinessReader(records, bool, ()).read)
    job.configure(sent={"format": "mt940", "key": None, "time": None, "value": None, "id": "text"})
    job.booked(*(f"K{day},2026-05-{day},1" for day in (27, 28, 29)))
    job.write("sent27", "27 0 1 1")
    job.write("sent29", "29 2 1 4 0")
    job.run()
    reasons = " ".join(reason for _, reason in gaps(job))
    assert len(gaps(job)) == 3
    assert "closes with 1.00" in reasons and "without UNZ" in reasons and "stated as 4, but" in reasons
    job.write("sent27", "27 0 1 1 0")
    job.write("sent28", "28 1 1 2 0")
    job.write("sent29", "29 2 1 3 0")
    assert job.run().status == 0
    assert proof(job) == "balances"


def test_closing_a_trailer_s_gap_covers_only_its_figures(job):
    job.configure(sent={"trailer": TRAILER})
    job.sent(A, B, "END,3,3.50")
    job.booked(A, B)
    job.run()
    job.recon("close", gaps(job)[0][0], "--reason", "miscounted")
    assert job.run().status == 0
    job.sent(A, B, "END,9,3.50")
    assert job.run().status == 3
    assert "stated as 9" in gaps(job)[0][1]


@pytest.mark.parametrize(
    ("rows", "heals"), [((A, B, "END,2,3.50"), True), (("C,2026-06-03 10:00,1", "END,1,1"), False)]
)
def test_an_export_that_broke_off_before_its_first_row_needs_that_day_s_file(job, read, rows, heals):
    job.configure(sent={"trailer": TRAILER})
    job.booked(A, B)
    job.sent(A, B, "END,2,3.50")
    read("2026-06-02T06:00")
    job.sent()
    assert "breaks off" in read().reasons
    job.sent(*rows)
    assert read("2026-06-04T06:00").is_calm == heals
    assert read("2026-06-05T06:00").is_calm == heals
