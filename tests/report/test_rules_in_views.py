"""Fields, sums, groups and reused keys, wherever a person looks."""

import json
import re

from harness import DAY, T

SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}
FIELDS = {"fields": {"city": "city"}}
JULY = "2026-07-20T06:00"


def timelines(job):
    return re.findall(r'<ol class="timeline">(.*?)</ol>', job.page(), re.S)


def in_transit(job):
    outcome = job.recon("audit", "--month", "2026-06", "--format", "json")
    assert outcome.status == 0, outcome.output
    rows = json.loads(outcome.output)["in_transit"]
    assert job.recon("audit", "--month", "2026-06").status == 0
    return sorted((row["key"], row["booked_value"], row["group"], row["booked"] and row["booked"][:10]) for row in rows)


def test_fields_are_shown_redacted_and_as_text(job):
    job.configure(sent=FIELDS | {"redact": ["secret"]}, booked=FIELDS)
    job.sent(f"A,{T},1,<b>secret", more="city")
    job.booked(f"A,{T},1,Ulm", more="city")
    job.run()
    assert re.search(r"<td>&lt;b&gt;[^<]+</td><td>Ulm</td>", job.page())
    assert job.rows("trace", "A")[1]["fields"] == {"city": "Ulm"}
    outputs = [job.recon(*command).output for command in (["findings"], ["trace", "A"], ["preview"])]
    assert all('"Ulm"' in output for output in outputs)
    assert "secret" not in "".join([*outputs, job.page()])


def test_a_group_shows_the_rows_of_all_members(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(f"RE-1,{T},10", f"RE-2,{T},20", f"RE-3,{T},5")
    job.booked(f"RE-1 RE-2,{T}:05,31", f"RE-3,{T},5")
    job.run()
    traced = [(row["key"], row["other_keys"]) for row in job.rows("trace", "RE-2")]
    assert traced == [("RE-1", []), ("RE-2", []), ("RE-1", ["RE-2"])]
    assert [timeline.count("<li") for timeline in timelines(job)] == [3]
    assert "RE-2" in job.recon("preview").output.partition("other_keys")[2]


def test_a_reused_key_is_not_booked_by_last_year_s_row(job):
    job.configure(key_reuse_after="300d")
    job.sent("A,2025-06-01 10:00,7", f"A,{T},9")
    job.booked("A,2025-06-01 10:01,7", f"other,{T},1")
    job.run()
    (own,) = [timeline for timeline in timelines(job) if "sent.csv" in timeline]
    assert own.count("<li") == 1
    assert len(job.rows("trace", "A")) == 3
    assert in_transit(job) == [("A", None, None, None)]


def test_in_transit_is_what_was_not_wholly_paid_at_the_month_s_end(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(*(f"RE-{number},{T},10" for number in range(1, 7)))
    june = f"RE-1 RE-2,{T},20", f"RE-3,{T},4", f"RE-5 RE-6,{T},15"
    job.booked(*june, "RE-3 RE-4,2026-07-02 10:00,16")
    job.run(at=JULY)
    assert in_transit(job) == [
        ("RE-3", "4.00", None, "2026-07-02"),
        ("RE-4", None, None, "2026-07-02"),
        ("RE-5", "15.00", "RE-5 + RE-6", None),
        ("RE-6", "15.00", "RE-5 + RE-6", None),
    ]


def test_a_message_that_a_transfer_names_second_is_no_backlog(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(*(f"RE-{hour}{number},{DAY} {hour}:30,1" for hour in (10, 11, 12) for number in (1, 2)))
    job.booked(*(f"RE-{hour}1 RE-{hour}2,{DAY} {hour}:31,2" for hour in (10, 11, 12)))
    job.run(at=f"{DAY}T13:00")
    assert job.rows("alerts", "--rule", "receiver_backlog") == []


def test_last_year_s_bookings_hide_no_backlog(job):
    job.configure(key_reuse_after="300d")
    last_year = [f"K{hour},2025-06-01 10:00,1" for hour in (10, 11, 12)]
    job.sent(*last_year, *(f"K{hour},{DAY} {hour}:30,1" for hour in (10, 11, 12)))
    job.booked(*last_year)
    job.run(at=f"{DAY}T13:00")
    assert len(job.rows("alerts", "--rule", "receiver_backlog")) == 1
