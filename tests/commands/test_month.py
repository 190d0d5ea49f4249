"""The month's balance adds up and hides no loss, and `recon sign` keeps it."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from harness import DAY, T

from recon.commands import decide

JULY = "2026-07-03"
NAMES = ("open_at_start", "sent", "booked", "closed", "replaced", "open_at_end")
QUIET = {"expect_traffic": False}
STATUSES = {"status": "status", "currency": "currency"}


def audit(job, month="2026-06"):
    return job.rows("audit", "--month", month)


def counts(job, month="2026-06"):
    (row,) = audit(job, month)["balances"]
    return [row[name] for name in NAMES]


def sign(job, month="2026-06"):
    return job.recon("sign", "--month", month, "--by", "controlling", "--reason", "monthly <check>")


def close_on(job, monkeypatch, day, *chosen):
    with monkeypatch.context() as patch:
        patch.setattr(decide, "now", lambda: int(datetime.fromisoformat(f"{day}T12:00Z").timestamp()) * 10**6)
        outcome = job.recon("close", *chosen, "--reason", "written off")
    assert outcome.status == 0, outcome.output


@pytest.mark.parametrize(("seed", "match"), [(1, "once"), (2, "once"), (3, "sum")])
def test_the_balance_is_what_happened_and_adds_up_from_month_to_month(job, monkeypatch, seed, match):
    """Each record has a fate, and a month for each step of it."""
    chance = random.Random(seed)
    sent, booked, expected, to_close = [], [], [], {}
    for number in range(150):
        key, currency = f"K{number}", chance.choice(["EUR", "JPY"])
        value = Decimal(chance.randint(2, 9999)) * chance.choice([1, 1, -1])
        first, second, third = sorted(chance.choices([4, 5, 6, 7], k=3))
        fate = chance.choice(["booked", "pieces", "lost", "closed", "cancelled", "reversed"])
        steps = [(first, "sent", 1)]
        sent.append(f"{key},2026-0{first}-01 00:00,{value},ok,{currency}")
        if fate == "cancelled":
            sent.append(f"{key},2026-0{second}-03 10:00,{value},void,{currency}")
            continue
        if fate == "pieces" and match == "sum":
            booked.append(f"{key},2026-0{first}-02 10:00,{value / 2},ok,{currency}")
            booked.append(f"{key},2026-0{second}-30 23:59,{value / 2},ok,{currency}")
            steps.append((second, "booked", 1))
        elif fate in ("booked", "pieces", "reversed"):
            booked.append(f"{key},2026-0{second}-02 10:00,{value},ok,{currency}")
            steps.append((second, "booked", 1))
        if fate == "reversed":
            booked.append(f"{key},2026-0{third}-04 10:00,{value},undo,{currency}")
            steps.append((third, "booked", -1))
        if fate == "closed":
            to_close.setdefault(second, []).append(key)
            steps.append((second, "closed", 1))
        expected += [(month, currency, name, sign_, sign_ * value) for month, name, sign_ in steps]
    job.configure(
        match=match,
        sent=STATUSES | {"statuses": {"ok": ["ok"], "cancelled": ["void"]}},
        booked=STATUSES | {"statuses": {"booked": ["ok"], "reversal": ["undo"]}},
        **QUIET,
    )
    job.sent(*sent, more="status,currency")
    job.booked(*booked, more="status,currency")
    job.run(at="2026-08-02")
    ids = {row["key"]: row["id"] for row in job.rows("findings", "--kind", "missing")}
    for month, keys in to_close.items():
        close_on(job, monkeypatch, f"2026-0{month}-20", *(ids[key] for key in keys))

    carried = {}
    for month in (4, 5, 6):
        rows = audit(job, f"2026-0{month}")["balances"]
        assert [row["currency"] for row in rows] == ["EUR", "JPY"]
        for row in rows:
            for place, suffix in ((3, ""), (4, "_value")):
                start, more, *less, end = (Decimal(row[name + suffix]) for name in NAMES)
                assert start + more - sum(less) == end
                assert start == carried.get((row["currency"], suffix), 0)
                carried[row["currency"], suffix] = end
                for name in ("sent", "booked", "closed"):
                    happened = sum(each[place] for each in expected if each[:3] == (month, row["currency"], name))
                    assert Decimal(row[name + suffix]) == happened


def test_a_state_that_never_arrived_stays_open_until_a_newer_one_replaces_it(job):
    job.configure(match="latest", **QUIET)
    job.sent("A,2026-05-04 10:00,1", "B,2026-05-04 10:00,1", "C,2026-05-04 10:00,1", f"B,{T},2", f"C,{T},2")
    job.booked("C,2026-05-04 10:01,1", f"B,{T}:30,2")
    job.run(at=JULY)
    assert counts(job, "2026-05") == [0, 3, 1, 0, 0, 2]
    assert counts(job) == [2, 2, 1, 0, 1, 2]
    assert [row["key"] for row in audit(job)["in_transit"]] == ["C", "A"]


def test_a_wrong_amount_a_duplicate_and_a_record_without_a_key_are_on_the_opening_page(job):
    job.sent(f"A,{T},100", f"B,{T},5", f",{T},7")
    job.booked(f"A,{T},10", f"B,{T},5", f"B,{DAY} 11:00,5")
    job.run(at=JULY)
    assert counts(job) == [0, 3, 2, 0, 0, 1]
    found = [(row["kind"], row["value"]) for row in audit(job)["findings"]]
    assert found == [("duplicate", "5.00"), ("value_mismatch", "90.00"), ("no_key", "7.00")]


def test_a_loss_that_is_closed_until_a_day_stays_open(job, monkeypatch):
    job.sent(f"A,{T},1", f"lost,{T},2")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    close_on(job, monkeypatch, "2026-06-10", "--kind", "missing", "--reopen-on", "2026-08-01")
    assert counts(job) == [0, 2, 1, 0, 0, 1]


def test_a_wrong_amount_that_is_closed_until_a_day_counts_as_open(job, monkeypatch):
    job.configure()
    job.sent(f"A,{T},100")
    job.booked(f"A,{T},1")
    job.run()
    close_on(job, monkeypatch, "2026-06-20", "--kind", "value_mismatch", "--reopen-on", "2026-08-01")
    job.run(at=JULY)
    assert [(row["kind"], row["state"]) for row in audit(job)["findings"]] == [("value_mismatch", "open")]


def test_what_lies_before_start_is_not_carried(job):
    job.configure(start=DAY)
    job.sent("old,2026-05-04 10:00,1", f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    assert counts(job) == [0, 1, 1, 0, 0, 0]


def test_a_closed_loss_stays_in_transit_after_its_events_are_pruned(job, monkeypatch):
    job.sent("lost,2026-05-04 10:00,3", f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    close_on(job, monkeypatch, "2026-06-10", "--kind", "missing")
    assert job.recon("prune", "--before", DAY, "--apply").status == 0
    assert counts(job) == [1, 1, 1, 1, 0, 0]
    assert [(row["key"], row["closed"][:10]) for row in audit(job)["in_transit"]] == [("lost", "2026-06-10")]
    assert audit(job, "2026-05")["balances"] == []


def test_pruning_a_signed_month_changes_nothing(job):
    job.configure(**QUIET)
    job.sent(f"A,{T},1", "B,2026-07-02 10:00,1")
    job.booked(f"A,{T},1", "B,2026-07-02 10:00,1")
    job.run(at=JULY)
    assert sign(job).status == 0
    assert job.recon("prune", "--before", "2026-07-01", "--apply").status == 0
    assert audit(job)["changed_since_signed"] == []


def test_lines_with_a_broken_time_are_counted_and_stop_a_signature_until_they_are_closed(job):
    job.sent(f"A,{T},1", *(f"B{number},soon,1" for number in range(5)))
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    found = audit(job)
    assert sum(row["unreadable"] for row in found["logs"]) == 5
    assert [row["certain"] for row in found["in_transit_counts"]] == [False]
    assert [row["what"] for row in audit(job, "2026-07")["not_seen"]] in (["earlier"], ["unreadable"])
    assert sign(job).status == 3
    assert audit(job)["signatures"] == []
    job.recon("close", "--kind", "unreadable", "--reason", "a test")
    outcome = sign(job)
    assert outcome.status == 0, outcome.output
    assert "NOT SEEN: Unreadable lines: 5" in outcome.output
    assert [(row["action"], row["kind"]) for row in audit(job)["decisions"]] == [("close", "unreadable")] * 5


def test_a_gap_s_reason_keeps_the_backticks_of_a_file_s_name(job):
    job.configure()
    job.sent(f"A,{T},1", file="sent-`old`.csv")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    job.remove("**/*.parquet", "sent-`old`.csv")
    job.sent("C,2026-06-03 10:00,1")
    job.run(at=JULY)
    assert job.recon("audit", "--month", "2026-06").status == 0
    assert "sent-`old`.csv" in job.page("audit-2026-06.html").partition('<section id="gaps">')[2].split("</section>")[0]


def test_a_removed_interface_keeps_its_month(job):
    job.sent(f"A,{T},1", f"lost,{T},2")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    before = audit(job)
    job.configure(name="other")
    after = audit(job)
    for section in ("balances", "totals", "in_transit", "files", "logs"):
        assert [row for row in after[section] if row["interface"] == "orders"] == before[section]
    assert ("orders", "removed") in [(row["interface"], row["limit"]) for row in after["limits"]]


def test_the_settings_that_restated_a_day_are_listed(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1.01")
    job.run(at=JULY)
    job.configure(tolerance="0.05")
    job.run(at="2026-07-04")
    found = audit(job)
    assert [row["settings"] for row in found["restatements"]] == [found["settings"][1]["sha256"]]


def test_signing_asks_the_database_again_and_later_changes_are_listed(job):
    def book(key):
        with closing(sqlite3.connect(job.folder / "erp.db")) as erp, erp:
            erp.execute("create table if not exists booked (key, time, value)")
            erp.execute("insert into booked values (?, ?, 1)", (key, f"{T}:00"))

    job.configure(booked={"url": "sqlite:///erp.db", "query": "select * from booked where time >= :since"}, start=DAY)
    job.sent(*(f"{key},{T},1" for key in "ABC"))
    book("A")
    job.run(at="2026-08-20")
    book("B")
    job.run(at="2026-08-21")
    assert counts(job)[-1] == 2
    outcome = sign(job)
    assert outcome.status == 0, outcome.output
    found = audit(job)
    assert found["signatures"][0]["figures"][0]["balances"][0]["open_at_end"] == 1
    assert found["changed_since_signed"] == []

    book("C")
    job.run("--from", DAY, at="2026-08-22")
    found = audit(job)
    assert ("open_at_end", 1, 0) in [(row["figure"], row["was"], row["now"]) for row in found["changed_since_signed"]]
    assert [row["since_signed"] for row in found["restatements"]] == [False, True]
    assert job.recon("audit", "--month", "2026-06").status == 0
    assert "Figures have changed" in job.page("audit-2026-06.html")
    assert "monthly &lt;check&gt;" in job.page("audit-2026-06.html")
    assert sign(job).status == 0
    assert audit(job)["changed_since_signed"] == []

    job.remove("erp.db")
    assert sign(job).status == 3


def test_one_loss_in_place_of_an_equal_one_is_a_change(job):
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run(at=JULY)
    sign(job)
    job.booked(f"B,{T},1")
    job.run("--reread", at="2026-07-04")
    assert [row["figure"] for row in audit(job)["changed_since_signed"]] == ["fingerprint"]


def test_a_month_that_is_not_over_cannot_be_signed(job):
    job.configure(top={"timezone": "UTC"})
    assert sign(job, f"{datetime.now(UTC):%Y-%m}").status == 2
