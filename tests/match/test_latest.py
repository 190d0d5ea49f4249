"""`match = "latest"`: a key is a thing whose newest state must arrive."""

import json
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import pytest
from harness import DAY, ago
from partners import Endpoint

from recon.match import lookups, stage, verdicts

START = datetime(2026, 6, 1, tzinfo=UTC)
COUNTS = ("sent", "booked", "missing", "outdated", "unexpected", "pending")


def at(hours):
    return (START + timedelta(hours=hours)).isoformat()


def model(sent, booked, clock, grace, valued):
    """The findings and the days' counts. Rows are a key, an hour and a value."""
    findings, days = [], defaultdict(Counter)
    for key in {row[0] for row in sent + booked}:
        updates, bookings = ([row[1:] for row in rows if row[0] == key and row[1] <= clock] for rows in (sent, booked))
        if not updates:
            if bookings:
                findings.append((key, "unexpected", at(min(bookings)[0])[:10]))
            continue
        newest = max(updates)[0]
        due = max((hour for hour, _ in updates if hour < clock - grace), default=None)
        has = [each for each in bookings if each[0] == max(bookings)[0]]
        arrived = [hour for hour, value in updates if any(value == v if valued else h >= hour for h, v in has)]
        since = {value for hour, value in bookings if hour >= min(newest, max(bookings)[0])}
        if len(tied := {value for hour, value in updates if hour == newest}) > 1 and not tied <= since:
            waits = due != newest and newest in arrived
            arrived = [hour for hour in arrived if hour != newest] + [newest - 0.5] * waits
        if newest not in arrived and due is not None and max(arrived, default=-1) < due:
            findings.append((key, "outdated" if bookings else "missing", at(due)[:10]))
        for day in {at(hour)[:10] for hour, _ in updates}:
            done = newest in arrived or day < at(newest)[:10]
            waits = not done and not any(each[::2] == (key, day) for each in findings)
            days[day].update(sent=1, booked=done, pending=waits)
    for _, kind, day in findings:
        days[day][kind] += 1
    return sorted(findings), {day: tuple(counts[name] for name in COUNTS) for day, counts in days.items()}


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "grace", "valued"), [(1, 2, True), (2, 40, True), (3, 20, False)])
def test_night_after_night_equals_a_plain_model_whenever_the_rows_arrive(job, seed, grace, valued):
    dice = random.Random(seed)
    side = {} if valued else {"value": None}
    job.configure({"timezone": "UTC"}, match="latest", grace=f"{grace}h", expect_traffic=False, sent=side, booked=side)
    sent = [(f"K{dice.randrange(120)}", dice.randrange(0, 96, 3), dice.randrange(3) * valued) for _ in range(400)]
    booked = [(key, hour + dice.choice([0, 1, 1, 9, 30]), value) for key, hour, value in sent if dice.random() < 0.7]
    booked += [(f"STRAY{n % 4}", dice.randrange(120), 1) for n in range(10)]
    # The night of its delivery: early, on time or late, and some twice.
    nights = [
        [(row[1] // 24 + dice.choice([-1, 0, 0, 0, 1, 2]), row) for row in rows + rows[::9]] for rows in (sent, booked)
    ]
    for night in range(6):
        for write, rows in zip((job.sent, job.booked), nights, strict=True):
            lines = {f"{key},{at(hour)},{value}" for when, (key, hour, value) in rows if max(when, 0) == night}
            write(*dice.sample(sorted(lines), len(lines)), file=f"{write.__name__}{dice.random()}.csv")
        clock = night * 24 + 25
        job.run(at=at(clock))
        known = ([row for when, row in rows if when <= night] for rows in nights)
        findings, days = model(*known, clock, grace, valued)
        assert job.list("findings", "key kind day") == findings
        assert {row[0]: row[1:] for row in job.list("days", f"day {' '.join(COUNTS)}") if any(row[1:])} == days
    nightly = job.figures()
    (job.folder / "state").rename(job.folder / "nightly")
    job.run(at=at(clock))
    assert job.figures() == nightly


def test_differences_name_the_value_and_the_fields_beyond_their_tolerance(job):
    side = {"fields": {"price": "price"}}
    compare = {"price": {"as": "number", "tolerance": "0.5"}}
    job.configure(match="latest", tolerance="1", compare=compare, sent=side, booked=side)
    job.sent(*(f"{key},{at(9)},10,5" for key in ("NEAR", "BOTH", "PRICE")), more="price")
    job.booked(f"NEAR,{at(10)},11,5.5", f"BOTH,{at(10)},20,7", f"PRICE,{at(10)},11,6", more="price")
    job.run()
    assert {row["key"]: [tuple(each.values()) for each in row["differences"]] for row in job.rows("findings")} == {
        "BOTH": [("value", "10", "20"), ("price", "5", "7")],
        "PRICE": [("price", "5", "6")],
    }
    assert set(job.list("days", "sent_value booked_value", "--by", "currency")) == {(None, None)}


def test_failed_and_cancelled_rows_of_the_receiver(job):
    statuses = {"booked": ["ok"], "failed": ["error"], "cancelled": ["void"]}
    job.configure(match="latest", booked={"id": "doc", "status": "status", "statuses": statuses})
    job.sent(*(f"{key},{at(9)},1" for key in ("KEPT", "UNDONE", "OTHER", "FAILED")))
    rows = [f"{key},{at(10)},1,ok,1" for key in ("KEPT", "UNDONE", "OTHER")]
    rows += [f"KEPT,{at(11)},1,error,2", f"UNDONE,{at(11)},1,void,1", f"OTHER,{at(11)},1,void,2"]
    job.booked(*rows, f"FAILED,{at(11)},1,error,1", more="status,doc")
    job.run()
    assert job.findings() == [("FAILED", "missing"), ("UNDONE", "reversed")]
    assert job.list("queue", "key cause") == [("FAILED", "receiver_failed")]


def test_the_lines_of_one_time_are_one_state(job):
    job.configure(match="latest", sent={"parts": True})
    job.sent(*(f"{key},{at(hour)},{value}" for key in "AB" for hour, value in ((8, 9), (9, 1), (9, 2))))
    job.booked(f"A,{at(10)},3", f"B,{at(10)},2")
    job.run()
    assert job.list("findings", "key sent_value") == [("B", "3.00")]


def test_a_finding_stays_while_an_export_is_old_a_line_unreadable_or_a_source_failed(job):
    job.configure(match="latest", booked={"max_age": "3d"})
    job.sent(f"A,{at(1)},1", f"A,{at(9)},2")
    booked = f"key,time,value\nA,{at(2)},1\n"
    for written, findings in (("12:00", []), ("23:00", [("A", "outdated")]), ("12:00", [("A", "outdated")])):
        job.write("booked.csv", booked, written=f"{DAY}T{written}")
        job.run(at=at(23))
        assert job.findings() == findings
    job.remove("booked.csv")
    assert job.run(at=at(24)).status == 3
    job.write("booked.csv", f"{booked}A,{at(10)},2\nA,{at(11)},many\n", written=f"{DAY}T23:30")
    job.run(at=at(25))
    assert job.findings("--kind", "outdated") == [("A", "outdated")]
    job.recon("close", *job.list("findings", "id", "--kind", "unreadable"), "--reason", "a test row")
    job.run(at=at(26))
    assert job.findings() == []


def test_a_night_judges_only_the_end_of_a_long_history(job, monkeypatch):
    job.configure({"timezone": "UTC"}, match="latest", expect_traffic=False)
    job.sent(*(f"A,{at(hour)},{hour}" for hour in range(-2400, 0)))
    job.booked(*(f"A,{at(hour)},{hour}" for hour in range(-2400, 0)))
    job.run(at=at(1))
    judged = []
    monkeypatch.setattr(stage, "judge", lambda *given: judged.append(len(given[1].days)) or verdicts.judge(*given))
    job.sent(*(f"A,{at(hour)},{hour}" for hour in range(24)), file="sent2.csv")
    job.run(at=at(25))
    assert job.findings() == [("A", "outdated")]
    assert judged == [3]


def test_backlog_and_transit_count_the_keys_whose_newest_state_has_not_arrived(job, monkeypatch):
    job.configure({"timezone": "UTC"}, match="latest")
    job.sent(*(f"{key},{at(-9)},1" for key in "ABC"), f"A,{at(-2)},2", f"B,{at(-1)},2", f"C,{at(-1)},1")
    job.booked(*(f"{key},{at(-8)},1" for key in "ABC"), f"A,{at(0.25)},2")
    counts, backlog = [], lookups.backlog
    monkeypatch.setattr(lookups, "backlog", lambda *given: counts.extend(backlog(*given)) or counts)
    job.run(at=at(-0.5))
    assert counts[-3:] == [0, 1, 2]
    audit = json.loads(job.recon("audit", "--month", "2026-05", "--format", "json").output)
    assert [(row["key"], bool(row["booked"])) for row in audit["in_transit"]] == [("B", False), ("A", True)]


@pytest.fixture
def receiver(job):
    with Endpoint() as serving:
        serving.answer = lambda call: (503, "", {})
        retry = {"idempotent": True, "waits": ["0s"] * 4}
        sent = {"status": "http", "payload": "body"}
        job.configure(match="latest", sent=sent, retry=retry, resend={"url": serving.url + "/stock/{key}"})
        job.booked(f"A,{ago(minutes=59)},1")
        rows = f"A,{ago(minutes=60)},1,200,one", f"A,{ago(minutes=50)},2,503,two", f"A,{ago(minutes=40)},3,503,three"
        job.sent(*rows, f"A,{ago(minutes=35)},3,503,three", more="http,body")
        job.run(at=None)
        yield serving


def test_only_the_newest_state_is_resent_with_its_own_attempts_and_idempotency_key(job, receiver):
    assert job.list("queue", "key attempts") == [("A", 2)]
    job.recon("resend", "--apply")
    job.recon("resend", "--apply")
    assert job.list("queue", "key attempts") == [("A", 4)]
    job.append("sent.csv", f"A,{ago(minutes=20)},4,503,four")  # older than the resends, and logged after them
    job.recon("resend", "--apply")
    assert job.list("queue", "key attempts") == [("A", 2)]
    assert [(call.path, call.body) for call in receiver.calls] == [("/stock/A", b) for b in ("three", "three", "four")]
    first, again, newer = (call.headers["Idempotency-Key"] for call in receiver.calls)
    assert first == again != newer


def test_a_state_that_is_called_off_stays_so_after_its_grace(job, receiver):
    assert job.recon("close", *job.list("queue", "id"), "--reason", "set by hand").status == 0
    for clock in (None, ago(hours=-3)):
        job.run(at=clock)
        assert (job.rows("queue"), job.findings()) == ([], [])


def test_init_suggests_it_when_keys_come_again_with_new_values(job):
    rows = [f"ART-{n % 5},{at(n)},{n}.50" for n in range(30)]
    for sent, suggested in ((rows, True), (rows[:5], False)):
        job.remove("recon.toml")
        output = job.recon("init", job.sent(*sent), job.booked(*rows)).output
        written = "".join(path.read_text() for path in job.folder.glob("*.toml"))
        assert ('match = "latest"' in output + written) is suggested


def test_a_booking_may_belong_to_an_update_that_the_sent_export_does_not_show_yet(job):
    job.configure(match="latest", sent={"max_age": "3d"})
    job.booked(f"A,{at(2)},1", f"A,{at(12)},2")
    for written, findings in (("12:00", []), ("23:00", [("A", "outdated")]), ("12:00", [("A", "outdated")])):
        job.write("sent.csv", f"key,time,value\nA,{at(1)},1\n", written=f"{DAY}T{written}")
        job.run(at=at(23))
        assert job.findings() == findings


def test_no_key_becomes_outdated_in_a_gap_until_that_is_closed(job):
    job.configure({"timezone": "UTC"}, match="latest")
    rows = [f"K{n},{at(day * 24 + 9)},{day}" for day in range(4) for n in range(10)]
    job.sent(*rows, f",{at(1)},1")
    job.booked(*rows[:30])
    assert job.run(at=at(100)).status == 3
    assert sorted(job.list("findings", "kind")) == ["gap", "no_key"]
    job.recon("close", *job.list("findings", "id", "--kind", "gap"), "--reason", "the receiver was down")
    job.run(at=at(101))
    assert job.day("sent booked outdated", "2026-06-04") == (10, 0, 10)


def test_a_busy_key_is_judged_by_the_newest_booking_that_the_sent_export_covers(job):
    job.configure({"timezone": "UTC"}, match="latest", expect_traffic=False, sent={"max_age": "3d"})
    for night, findings in ((1, [("WRONG", "outdated")]), (2, [("WRONG", "outdated")]), (3, [])):
        end = night * 24
        sent = "".join(f"{key},{at(hour)},{hour}\n" for key in ("RIGHT", "WRONG") for hour in range(end))
        job.write("sent.csv", f"key,time,value\n{sent}", written=f"2026-06-0{night + 1}T02:00")
        wrong = (f"WRONG,{at(hour + 0.1)},{hour if hour > 60 else -1}" for hour in range(end + 5))
        job.booked(*(f"RIGHT,{at(hour + 0.1)},{hour}" for hour in range(end + 5)), *wrong)
        job.run(at=at(end + 6))
        assert job.findings() == findings


def test_a_state_is_not_queued_while_the_receiver_may_have_a_newer_one(job):
    job.configure(match="latest", sent={"max_age": "3d", "status": "http"})
    job.write("sent.csv", f"key,time,value,http\nA,{at(1)},1,503\nB,{at(1)},1,503\n", written=f"{DAY}T12:00")
    job.booked(f"A,{at(15)},2")
    job.run(at=at(20))
    assert job.list("queue", "key") == ["B"]


def test_a_later_export_replaces_a_booking_of_the_same_id_and_time(job):
    job.configure(match="latest", booked={"id": "doc"})
    job.sent(f"A,{at(9)},1")
    for value, findings in ((1, []), (5, [("A", "outdated")])):
        job.booked(f"A,{at(10)},{value},D1", more="doc", file=f"booked{value}.csv")
        job.run()
        assert job.findings() == findings


def test_no_state_is_resent_across_a_gap_of_the_sent_side(job, receiver):
    job.sent(f"A,{ago(minutes=35)},3,503,three", more="http,body", file="sent2.csv")
    job.sent(f"A,{ago(minutes=35)},3,503,three", more="http,body", file="sent3.csv")
    sent = {"status": "http", "payload": "body", "overlap": False}
    retry = {"idempotent": True, "waits": ["0s"] * 4}
    job.configure(match="latest", sent=sent, retry=retry, resend={"url": receiver.url + "/stock/{key}"})
    assert "a gap in the sent log" in job.recon("resend", "--apply").output
    assert receiver.calls == []


@pytest.mark.parametrize(("lost", "findings"), [(None, []), (40, [("A", "outdated")])])
def test_each_of_a_crowd_of_tied_updates_must_arrive(job, lost, findings):
    job.configure(match="latest", tolerance=0.5, expect_traffic=False)
    job.sent(*(f"A,{DAY},{n * 10}" for n in range(100)))
    job.booked(*(f"A,{DAY},{n * 10 + n % 3 / 4 - 0.25}" for n in range(100) if n != lost))
    job.run(at="2026-06-05T06:00")
    assert job.findings() == findings


def test_a_crowd_of_tied_updates_is_told_apart_by_its_fields(job):
    fields = {"fields": {"city": "city"}}
    job.configure(match="latest", tolerance=5, sent=fields, booked=fields, expect_traffic=False)
    job.sent(*(f"A,{DAY},{n / 100},c{n}" for n in range(100)), more="city")
    job.booked(*(f"A,{DAY},{1 - n / 100:.2f},c{n}" for n in range(100)), more="city")
    job.run(at="2026-06-05T06:00")
    assert job.day("sent booked") == (1, 1)
