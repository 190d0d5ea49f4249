import pytest
from harness import DAY, T


@pytest.fixture
def job(job):
    job.sent(f"A,{T},1", f"B,{T},1", f"C,{T},1", "D,2026-06-02 10:00,1")
    job.booked(f"A,{T},1", f"A,{T},1")
    job.run()
    return job


def test_a_closed_finding_is_kept_with_who_when_and_why(job):
    (finding,) = job.list("findings", "id", "--key", "D")
    assert job.recon("close", finding, "--reason", "cancelled by phone", "--by", "ops").status == 0
    job.run()
    (row,) = job.rows("findings", "--state", "closed")
    assert (row["id"], row["closed_by"], row["closed_reason"]) == (finding, "ops", "cancelled by phone")
    assert row["closed_at"]
    assert (job.day("missing status", "2026-06-02"), job.list("queue", "key")) == ((1, "explained"), ["B", "C"])
    job.recon("reopen", finding)
    assert (job.day("status", "2026-06-02"), job.list("queue", "key")) == ("difference", ["B", "C", "D"])


def test_many_are_closed_at_once(job):
    assert "Closed 2 findings" in job.recon("close", "--day", DAY, "--kind", "missing", "--reason", "outage")
    assert job.findings() == [("A", "duplicate"), ("D", "missing")]
    job.recon("close", "--interface", "orders", "--reason", "the rest")
    assert job.run().status == 0


def test_a_closed_finding_opens_again_when_its_bookings_change(job):
    job.recon("close", "--kind", "duplicate", "--reason", "known")
    job.append("booked.csv", "A,2026-06-02 09:00,1")
    job.run()
    assert job.list("findings", "key bookings closed_by", "--kind", "duplicate") == [("A", 3, None)]


def test_a_message_can_leave_the_queue_before_it_is_missing(job):
    job.configure(sent={"status": "value", "value": None})
    job.sent("E,2026-06-03 05:59,422")
    job.run()
    job.recon("close", *job.list("queue", "id", "--key", "E"), "--reason", "a test order")
    for clock in ("2026-06-03T06:30", "2026-06-04T06:00"):
        job.run(at=clock)
        assert (job.rows("queue", "--key", "E"), job.findings("--key", "E")) == ([], [])


@pytest.mark.parametrize(
    "arguments",
    [
        ["--reason", "all of them"],
        ["0123456789abcdef", "--reason", "x"],
        ["--day", DAY],
        ["--day", DAY, "--reason", " "],
    ],
)
def test_an_unclear_decision_changes_nothing(job, arguments):
    assert job.recon("close", *arguments).status == 2
    assert len(job.findings()) == 4


def test_a_decision_outlasts_an_unreadable_line_of_its_key(job):
    job.recon("close", "--kind", "duplicate", "--reason", "refunded")
    for value in ("much", 1):
        job.sent(f"A,{DAY} 10:30,{value}", file="sent-2.csv")
        job.run()
        assert job.findings("--state", "closed") == [("A", "duplicate")]


def test_a_message_that_was_called_off_stays_closed_after_a_pending_spell(job):
    job.configure(sent={"status": "value", "value": None})
    job.sent("E,2026-06-03 05:59,503")
    job.run()
    job.recon("close", *job.list("queue", "id", "--key", "E"), "--reason", "a test order")
    job.append("sent.csv", "E,2026-06-03 06:10,200")
    for clock in ("2026-06-03T06:30", "2026-06-04T06:00"):
        job.run(at=clock)
    assert job.list("findings", "key closed_reason", "--state", "closed") == [("E", "a test order")]
