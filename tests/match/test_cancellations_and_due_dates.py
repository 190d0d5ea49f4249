"""What the sender takes back, records with a due date of their own, and bookings that come late."""

import pytest
from harness import DAY, T

from recon.match import sieve

SENT = {"status": "status", "statuses": {"ok": "new", "failed": "error", "cancelled": "storno"}}
BOOKED = {"status": "status", "statuses": {"booked": "B", "reversal": "R"}}
SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}


def write(job, histories):
    """Each key's rows follow each other by a minute. `new 5` and `B 5` have that value, others 10."""
    rows = {"sent": [], "booked": []}
    for key, history in histories.items():
        for minute, row in enumerate(history.split(", ")):
            status, _, value = row.partition(" ")
            rows["booked" if status in "BR" else "sent"].append(f"{key},{DAY} 10:0{minute},{value or 10},{status}")
    job.sent(*rows["sent"], more="status")
    job.booked(*rows["booked"], more="status")


@pytest.mark.parametrize("match", ["once", "sum", "latest"])
def test_a_cancelled_message_is_not_sent_and_must_not_stay_booked(job, match):
    job.configure(match=match, sent=SENT, booked=BOOKED)
    write(
        job,
        {
            "both": "new, B, storno, R",
            "before its booking": "new, storno",
            "after a failure": "error, storno",
            "sender only": "new 4, B 4, storno 4",
            "receiver only": "new, B, R",
            "again": "new, B, storno, R, new 12, B 12",
            "again and lost": "new, B, storno, R, new 12",
        },
    )
    job.run(at=f"{DAY}T11:00")
    assert job.findings() == [("receiver only", "reversed")]
    job.run()
    lost = "outdated" if match == "latest" else "missing"
    assert job.findings() == [("again and lost", lost), ("receiver only", "reversed"), ("sender only", "not_cancelled")]
    assert job.day("sent not_cancelled") == (3, 1)
    assert job.list("queue", "key") == ["again and lost"]
    if match != "latest":
        assert job.day("sent_value booked booked_value") == ("34.00", 2, "16.00")
        assert job.list("queue", "action") == ["decide"]
    job.append("booked.csv", "sender only,2026-06-02 09:00,4,R")
    job.append("sent.csv", "again and lost,2026-06-02 09:00,12,storno")
    job.run()
    assert job.findings() == [("receiver only", "reversed")]
    assert job.rows("queue") == []


def test_with_dates_alone_a_message_stands_if_it_was_sent_more_often_than_cancelled(job):
    job.configure(sent=SENT)
    rows = {"gone": ["01,new", "01,storno"], "twice": ["01,new", "01,storno", "01,new"]}
    rows["next day"] = ["01,new", "02,storno", "02,new"]
    rows["gone twice"] = ["01,new", "01,storno", "02,new", "02,storno"]
    job.sent(*(f"{key},2026-06-{row[:2]},1{row[2:]}" for key, own in rows.items() for row in own), more="status")
    job.booked()
    job.run(at="2026-06-04T06:00")
    assert job.findings() == [("next day", "missing"), ("twice", "missing")]


def test_cancelling_one_line_does_not_take_its_record_back(job):
    job.configure(sent=SENT | {"parts": True})
    job.sent(f"A,{T},7,new", f"A,{T},3,new", f"A,{DAY} 11:00,3,storno", more="status")
    job.booked()
    job.run()
    assert job.findings() == [("A", "missing")]


def test_a_cancelled_member_does_not_count_in_its_group(job):
    job.configure(match="sum", sent=SENT, booked=SEVERAL)
    rows = [f"RE-{n},{T},10,new" for n in range(1, 7)] + [f"RE-{n},{DAY} 11:00,10,storno" for n in (2, 4, 5, 6)]
    job.sent(*rows, more="status")
    job.booked(f"RE-1 RE-2,{T},10", f"RE-3 RE-4,{T},20", f"RE-5 RE-6,{T},20")
    job.run()
    assert job.findings() == [("RE-3 + RE-4", "value_mismatch"), ("RE-5 + RE-6", "not_cancelled")]
    assert job.day("sent sent_value booked_value") == (2, "20.00", "50.00")


@pytest.mark.parametrize("match", ["once", "sum", "latest"])
def test_grace_and_alerts_count_from_the_due_date(job, match):
    job.configure(match=match, sent={"due": "due"})
    dues = {"day": "02.06.2026", "time": "2026-06-02 12:00", "none": "", "zeros": "00000000", "past": "2026-05-01"}
    dues |= {"never": "9999-12-31", "early": "20260630"}
    job.sent(*(f"{key},{T},1,{due}" for key, due in dues.items()), more="due")
    job.booked(f"early,{DAY} 18:00,1")
    job.run(at="2026-06-02T13:59")
    at_once = ["never", "none", "past", "zeros"]
    assert job.list("findings", "key") == at_once
    job.recon("close", "--kind", "missing", "--reason", "not this test's")
    run = job.run(at="2026-06-03T01:59")
    assert job.list("findings", "key") == ["time"]
    assert "first sent" not in run.output
    run = job.run(at="2026-06-04T02:01")
    assert job.list("findings", "key") == ["day", "time"]
    assert "was due on 2026-06-02" in run.output
    assert job.day("late") == 0


def test_a_due_date_that_is_none_makes_its_line_unreadable(job):
    job.configure(sent={"due": "due"})
    job.sent(f"A,{T},1,soon", f"B,{T},1,", more="due")
    job.booked(f"B,{T},1")
    job.run()
    assert job.list("findings", "kind reason") == [
        ("unreadable", '`due` "soon" is no day or time. Write it as 2026-06-01 with `derive`')
    ]


@pytest.mark.parametrize(("match", "sifted"), [("once", False), ("once", True), ("sum", False), ("latest", False)])
def test_late_counts_in_working_hours(job, monkeypatch, match, sifted):
    monkeypatch.setattr(sieve, "FEWEST_ROWS", 1 if sifted else 10**6)
    job.configure(match=match, hours="Mon-Fri 08:00-18:00", sent={"due": "due"})
    times = {
        "in time": (T, f"{DAY} 12:00"),
        "late": (T, f"{DAY} 12:01"),
        "overnight": (f"{DAY} 17:00", "2026-06-02 08:59"),
        "late overnight": (f"{DAY} 17:00", "2026-06-02 09:01"),
        "date": (DAY, "2026-06-02 09:59"),
        "late date": (DAY, "2026-06-02 10:01"),
    }
    rows = [f"{key},{sent},1," for key, (sent, _) in times.items()]
    job.sent(*rows, f"due,{T},1,2026-06-02", f"twice late,{T},1,", f"twice late,{T}:01,1,", more="due")
    job.booked(*(f"{key},{booked},1" for key, (_, booked) in times.items()), "due,2026-06-02 17:00,1")
    job.append("booked.csv", f"twice late,{DAY} 15:00,1")
    job.run()
    assert job.day("booked late") == (8, 4)


def test_under_latest_an_update_is_late_if_its_key_was_outdated_for_a_while(job):
    job.configure(match="latest")
    next_day = "2026-06-02 10:00"
    job.sent(f"mended,{T},1", f"mended,{next_day},2", f"same,{T},1", f"same,{next_day},1")
    job.booked(f"mended,{next_day},2", f"same,{T},1")
    assert job.run().status == 0
    assert job.list("days", "day late")[:2] == [(DAY, 1), ("2026-06-02", 0)]
    job.booked(f"mended,{T},1", file="booked-late.csv")
    job.run()
    assert job.day("late") == 0


def test_a_sender_may_log_cancellations_beside_http_codes(job):
    job.configure(sent={"status": "status", "statuses": {"cancelled": "storno"}})
    job.sent(f"A,{T},1,504", f"B,{T},1,504", f"B,{T}:30,1,storno", more="status")
    job.booked()
    job.run()
    assert job.list("queue", "key cause") == [("A", "unknown")]


def test_lines_do_not_add_up_across_a_cancellation(job):
    job.configure(sent=SENT | {"parts": True}, booked=BOOKED)
    write(job, {"A": "new 10, new 20, B 30, storno 10, storno 20, R 30, new 40, B 40"})
    assert job.run().status == 0
    assert job.day("sent sent_value") == (1, "40.00")


def test_a_far_due_date_gives_no_time_for_an_earlier_cancellation(job):
    job.configure(sent=SENT | {"due": "due"})
    job.sent(f"A,{T},1,new,", f"A,{T}:20,1,storno,", f"A,{T}:30,1,new,2026-12-01", more="status,due")
    job.booked(f"A,{T}:10,1", f"A,{T}:40,1")
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_a_pruned_booking_must_follow_a_cancellation_and_is_never_resent(job):
    job.configure(sent=SENT, booked=BOOKED)
    keys, old = ("stands", "reversed", "tried again"), "2026-04-01 10:00"
    job.sent(*(f"{key},{old},1,new" for key in keys), more="status")
    job.booked(*(f"{key},{old},1,B" for key in keys), more="status")
    job.run()
    job.recon("prune", "--before", "2026-05-01", "--apply")
    job.append("sent.csv", f"stands,{T},1,storno", f"reversed,{T},1,storno", f"tried again,{T},1,error")
    job.append("booked.csv", f"reversed,{T},1,R")
    job.run()
    assert job.findings() == [("stands", "not_cancelled"), ("tried again", "missing")]
    assert job.list("queue", "key action") == [("tried again", "decide")]
