"""A request and its answer on separate lines."""

import pytest
from harness import DAY, Job, T
from hypothesis import given, settings
from hypothesis import strategies as st

SENT = {"status": "status", "correlation": "cid"}
NEXT = "2026-06-02"


def log(job, *rows, file="sent.csv"):
    job.sent(*rows, more="cid,status", file=file)


def request(key, cid, time=T):
    return f"{key},{time},1,{cid},"


def answer(status, cid, time=T):
    return f",{time},,{cid},{status}"


@pytest.fixture(autouse=True)
def correlated(job):
    job.configure(sent=SENT)
    job.booked()


def causes(job):
    return job.list("queue", "key cause")


def test_an_answer_goes_to_every_record_of_its_request(job):
    log(job, request("A", 1), request("B", 1), request("C", 2), request("D", 3), answer(422, 2), answer(200, 1))
    job.run()
    assert causes(job) == [("A", "silent_loss"), ("B", "silent_loss"), ("C", "refused"), ("D", "unknown")]
    assert job.day("attempts no_key") == (4, 0)


def test_a_value_that_is_used_again_within_a_second_goes_by_the_order_of_lines(job):
    log(job, request("A", 1), answer(422, 1), request("B", 1), answer(200, 1), request("C", 1))
    job.run()
    assert causes(job) == [("A", "refused"), ("B", "silent_loss"), ("C", "unknown")]


def test_an_answer_without_a_request_is_a_record_without_a_key(job):
    log(job, answer(200, 1), request("A", 1, f"{DAY} 11:00"))
    job.run()
    assert job.findings() == [("A", "missing"), (None, "no_key")]


def test_a_success_stands_whatever_answer_follows(job):
    log(job, request("A", 1), answer(200, 1), answer(429, 1))
    job.run()
    assert causes(job) == [("A", "silent_loss")]


def test_with_listed_statuses_a_request_needs_none_of_its_own(job):
    job.configure(sent=SENT | {"statuses": {"ok": ["DONE"], "failed": ["ERROR"]}})
    log(job, request("A", 1), answer("DONE", 1), request("B", 2))
    job.run()
    assert causes(job) == [("A", "silent_loss"), ("B", "unknown")]


def test_an_answer_in_a_later_run_reaches_a_finished_day(job):
    log(job, request("A", 1, f"{DAY} 23:59"))
    job.run()
    log(job, answer(422, 1, f"{NEXT} 00:01"), file="sent2.csv")
    job.run()
    assert causes(job) == [("A", "refused")]


def test_a_request_in_a_later_run_heals_its_lone_answer(job):
    log(job, answer(200, 1, f"{NEXT} 00:01"))
    job.booked(f"A,{NEXT} 00:01,1")
    job.run()
    log(job, request("A", 1, f"{DAY} 23:59"), file="sent2.csv")
    run = job.run()
    assert run.status == 0, run


def test_pruning_keeps_requests_and_answers_together(job):
    exchanges = [request("GOES", 1), answer(200, 1), request("HELD", 2), request("OPEN", 2), answer(422, 2)]
    log(job, *exchanges, request("LATE", 1, f"{DAY} 23:59"), answer(200, 1, f"{NEXT} 00:01"))
    job.booked(f"GOES,{T},1", f"HELD,{T},1", f"LATE,{DAY} 23:59,1")
    job.run()
    before = job.figures()
    assert "removed 3 events" in job.recon("prune", "--before", NEXT, "--apply").output
    job.run("--reread")
    assert job.figures() == before


@pytest.mark.slow
@settings(max_examples=6)
@given(st.data())
def test_overlapping_files_in_any_order_give_what_one_log_gives(tmp_path_factory, data):
    steps = data.draw(
        st.lists(st.tuples(st.sampled_from("xy"), st.sampled_from([None, 200, 422])), min_size=4, max_size=20)
    )
    times = [f"{DAY} 23:{at // 2:02}" for at in range(len(steps))]
    rows = [
        answer(status, cid, time) if status else request(f"K{at}", cid, time)
        for at, ((cid, status), time) in enumerate(zip(steps, times, strict=True))
    ]
    whole, pieces = (Job(tmp_path_factory.mktemp("job")) for _ in range(2))
    for each in (whole, pieces):
        each.configure(sent=SENT)
        each.booked()
    log(whole, *rows)
    whole.run()
    # The later file begins with a new minute, and the earlier one may reach into it.
    begin = data.draw(
        st.sampled_from([at for at in range(1, len(rows)) if rows[at].split(",")[1] > rows[at - 1].split(",")[1]])
    )
    end = data.draw(st.integers(begin, len(rows)))
    for name, part in data.draw(st.permutations([("sent1.csv", rows[:end]), ("sent2.csv", rows[begin:])])):
        log(pieces, *part, file=name)
        pieces.run()
    assert pieces.figures() == whole.figures()
