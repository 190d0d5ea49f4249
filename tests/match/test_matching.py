"""Verdicts and the daily row. test_spark.py runs the same cases on Spark."""

import pytest
from harness import DAY, T

STATUSES = {"booked": "53", "waiting": "64", "failed": "51", "cancelled": "68", "reversal": "ST", "ignored": "00"}


def test_equal_totals_do_not_hide_a_lost_and_a_doubled_order(job):
    job.sent(f"A,{T},100", f"B,{T},100")
    job.booked(f"A,{T},100", f"A,{T},100")
    run = job.run()
    assert run.status == 1, run.output
    for said in (
        "1 record was sent and not booked (B) on 2026-06-01",
        "1 record was booked more than once (A)",
        "the totals agree, but the records do not",
    ):
        assert said in run.output
    day = job.day_row()
    assert day["sent"] == 2
    assert day["booked"] == 2
    assert day["difference"] == 0
    assert day["value_difference"] == "0.00"
    assert day["status"] == "offsetting"
    assert job.findings() == [("A", "duplicate"), ("B", "missing")]


def test_each_key_gets_the_first_verdict_that_fits(job):
    job.configure(sent={"currency": "cur"}, booked={"currency": "cur"}, tolerance="0.01")
    job.sent(
        *(f"{key},{T},10,EUR" for key in ("fine", "lost", "twice", "other", "near", "empty", "usd", "again", "")),
        f"again,{DAY} 11:00,12,EUR",
        more="cur",
    )
    job.booked(
        *(f"{key},{T},10,eur" for key in ("fine", "twice", "stray", "again")),
        f"twice,{T},99,EUR",
        f"other,{T},10.02,EUR",
        f"near,{T},10.01,EUR",
        f"empty,{T},,EUR",
        f"usd,{T},10,USD",
        more="cur",
    )
    job.run()
    assert dict(job.findings()) == {
        "lost": "missing",
        "twice": "duplicate",
        "stray": "unexpected",
        "again": "key_conflict",
        "other": "value_mismatch",
        "empty": "value_mismatch",
        "usd": "value_mismatch",
        None: "no_key",
    }
    day = job.day_row()
    assert day["sent"] == 9
    assert day["attempts"] == 10
    assert day["booked"] == 9
    assert day["sent_value"] == "90.00"
    assert day["booked_value"] == "169.03"
    assert day["currency"] == "mixed"


def test_a_midnight_straggler_is_pending_and_then_counts_on_its_message_s_day(job):
    job.sent(f"A,{DAY} 23:59,1")
    job.booked("A,2026-06-02 00:02,1")
    run = job.run(at="2026-06-02T00:01")
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["pending"] == 1
    assert day["booked"] == 0
    assert day["status"] == "pending"
    run = job.run()
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["booked"] == 1
    assert day["last_success"] == "2026-06-02T00:02:00+02:00"
    assert day["status"] == "ok"
    next_day = job.day_row("2026-06-02")
    assert next_day["booked"] == 0
    assert next_day["last_success"] == "2026-06-02T00:02:00+02:00"
    assert next_day["status"] == "idle"


def test_attempts_are_one_message_on_the_day_of_the_first(job):
    job.configure(sent={"status": "http"})
    job.sent("A,2026-06-02 00:10,5,201", f"A,{DAY} 23:50,,503", more="http")
    job.booked("A,2026-06-02 00:10,5")
    run = job.run()
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["sent"] == 1
    assert day["attempts"] == 2
    assert day["sent_value"] == "5.00"
    assert day["status"] == "ok"


def test_only_the_latest_version_of_a_document_counts(job):
    job.configure(booked={"id": "doc", "status": "state", "statuses": STATUSES})
    job.sent(*(f"{key},{T},1" for key in ("done", "tie", "two", "void", "stuck")))
    job.booked(
        f"done,{T},1,d1,64",
        f"done,{DAY} 10:01,1,d1,51",
        f"done,{DAY} 10:02,1,d1,53",
        f"tie,{T},1,d2,53",
        f"tie,{T},1,d2,64",
        f"two,{T},1,d3,53",
        f"two,{T},1,d4,53",
        f"void,{T},1,d5,53",
        f"void,{DAY} 11:00,1,d5,68",
        f"stuck,{T},1,d6,51",
        f"stray,{T},1,d7,64",
        f"noise,{T},1,d8,00",
        more="doc,state",
    )
    job.run()
    assert dict(job.findings()) == {"two": "duplicate", "void": "reversed", "stuck": "missing", "stray": "unexpected"}
    assert job.list("queue", "key cause") == [("stuck", "receiver_failed")]


def test_a_reversal_cancels_the_booking_of_its_amount_whichever_sign_it_has(job):
    job.configure(booked={"status": "state", "statuses": STATUSES})
    job.sent(f"A,{T},10", f"B,{T},10", f"C,{T},10")
    job.booked(
        f"A,{T},10,53",
        f"A,{DAY} 11:00,99,53",
        f"A,{DAY} 12:00,-99,ST",
        f"B,{T},10,53",
        f"B,{DAY} 11:00,10,ST",
        f"C,{T},7,53",
        f"C,{DAY} 11:00,10,53",
        f"C,{DAY} 12:00,8,ST",
        more="state",
    )
    job.run()
    assert job.findings() == [("B", "reversed")]
    day = job.day_row()
    assert day["booked"] == 2
    assert day["booked_value"] == "19.00"  # the reversal of 8 took back more than the 7 that it cancelled
    assert job.rows("queue") == []


def test_sums_are_exact_beyond_a_float(job):
    rows = f"A,{T},99999999999999999999.99999999", f"B,{T},99999999999999999999.00000002", f"C,{T},0.1"
    job.sent(*rows)
    job.booked(*rows)
    run = job.run()
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["sent_value"] == "199999999999999999999.10000001"
    assert day["value_difference"] == "0.00"


def test_parts_add_up_and_a_repeated_line_shows_a_second_record(job):
    job.configure(booked={"parts": "line"})
    job.sent(f"A,{T},30", f"B,{T},30")
    lines = [f"{key},{T},{value},{line}" for key in "ABB" for line, value in ((1, 10), (2, 20))]
    job.booked(*lines, more="line")
    job.run()
    assert job.list("findings", "key kind bookings booked_value") == [("B", "duplicate", 2, "60.00")]


def test_a_late_booking_heals_its_finding(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    job.booked("A,2026-06-20 09:00,1", file="booked-2.csv")
    job.run(at="2026-06-21T06:00")
    assert job.list("findings", "key kind state", "--state", "all") == [("A", "missing", "healed")]
    assert job.day("booked") == 1


def test_a_late_duplicate_restates_its_day(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    job.booked("A,2026-06-20 09:00,1", file="booked-2.csv")
    job.run(at="2026-06-21T06:00")
    assert job.list("findings", "key kind state", "--state", "all") == [("A", "duplicate", "open")]
    day = job.day_row()
    assert day["booked"] == 2
    assert day["status"] == "difference"
    assert "booked 1 → 2" in job.page()


@pytest.mark.parametrize(
    ("settings", "sent_at", "still_pending", "missing"),
    [
        ({}, T, "2026-06-01T12:00:00", "2026-06-01T12:00:01"),
        ({}, DAY, "2026-06-02T02:00:00", "2026-06-02T02:00:01"),
        # Wednesday evening; Thursday is Corpus Christi.
        (
            {"hours": "Mon-Fri 06:00-20:00", "holidays": "DE-BY"},
            "2026-06-03 19:00",
            "2026-06-05T07",
            "2026-06-05T07:01",
        ),
    ],
)
def test_grace_ends_on_time(job, settings, sent_at, still_pending, missing):
    job.configure(**settings)
    job.sent(f"A,{sent_at},1")
    job.booked()
    job.run(at=still_pending)
    assert job.findings() == []
    job.run(at=missing)
    assert job.findings() == [("A", "missing")]


def test_events_before_start_only_help_to_match(job):
    job.configure(start=DAY)
    job.sent("early,2026-05-31 23:59,1", "lost,2026-05-31 12:00,1")
    job.booked(f"early,{DAY} 00:01,1")
    run = job.run()
    assert run.status == 0, run.output
    assert job.list("days", "day") == [DAY, "2026-06-02", "2026-06-03"]


def test_days_split_by_type_and_currency(job):
    both = {"type": "type", "currency": "cur"}
    job.configure(sent=both, booked=both)
    job.sent(f"A,{T},1,order,EUR", f"B,{T},2,order,USD", f"C,{T},4,credit,EUR", more="type,cur")
    job.booked(f"A,{T},1,order,EUR", f"B,{T},2,order,USD", more="type,cur")
    job.run()
    by = ("--day", DAY, "--by")
    assert job.list("days", "type sent booked", *by, "type") == [("credit", 1, 0), ("order", 2, 2)]
    assert job.list("days", "currency value_difference", *by, "currency") == [("EUR", "4.00"), ("USD", "0.00")]


def test_key_parts_never_run_together(job):
    composite = {"key": ["a", "b"], "value": None}
    job.configure(sent=composite, booked=composite)
    job.write("sent.csv", f"a,b,time\n12,3,{T}\nx|y,z,{T}\n")
    job.write("booked.csv", f"a,b,time\n1,23,{T}\nx,y|z,{T}\n")
    job.run()
    day = job.day_row()
    assert day["missing"] == 2
    assert day["unexpected"] == 2
    assert day["sent_value"] is None
    assert job.list("findings", "key", "--kind", "missing") == ["12|3", "x|y|z"]


def test_lines_in_two_currencies_do_not_add_up_to_a_match(job):
    job.configure(sent={"parts": True, "currency": "cur"}, booked={"parts": True, "currency": "cur"})
    job.sent(f"A,{T},10,EUR", f"A,{T},90,EUR", more="cur")
    job.booked(f"A,{T},10,EUR", f"A,{T},90,USD", more="cur")
    job.run()
    assert job.findings() == [("A", "value_mismatch")]


def test_a_smaller_reversal_reduces_the_booking(job):
    entries = {  # bookings, reversals, and the value that is left
        "part": (["25"], ["-10"], "15.00"),
        "twice": (["25"], ["10", "0.00000001"], "14.99999999"),
        "credit": (["-25"], ["10"], "-15.00"),
        "in steps": (["25"], ["10", "15"], None),
        "too much": (["25"], ["10", "20"], None),
        "zero": (["25"], ["0"], None),
        "then empty": (["25"], ["10", ""], None),
        "second": (["5", "20"], ["8", "3"], "17.00"),
        "double": (["25", "25"], ["10", "15"], "25.00"),
    }
    rows = [
        f"{key},{DAY} 1{hour}:0{minute},{value},{state}"
        for key, (bookings, reversals, _) in entries.items()
        for hour, values, state in ((0, bookings, "53"), (1, reversals, "ST"))
        for minute, value in enumerate(values)
    ]
    job.configure(booked={"status": "state", "statuses": STATUSES})
    job.sent(*(f"{key},{T},99" for key in entries))
    job.booked(*rows, more="state")
    job.run()
    found = {key: rest for key, *rest in job.list("findings", "key kind booked_value")}
    assert found == {key: ["value_mismatch" if left else "reversed", left] for key, (*_, left) in entries.items()}


def test_findings_that_move_no_total_offset_nothing(job):
    job.sent(f"A,{T},5", f"A,{DAY} 11:00,6", f"B,{T},5", f"B,{DAY} 11:00,6")
    job.booked(f"A,{T},5", f"B,{T},5")
    job.run()
    assert job.day("key_conflict status") == (2, "difference")
