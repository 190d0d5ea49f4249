"""`recon prune` drops old events and keeps what was concluded from them, under every rule."""

import shutil

import pytest
from harness import DAY, Job, T

SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}
NOW = "2026-06-21T06:00"
LATE = "2026-06-20 10:00"


def archive(job):
    return list(job.folder.glob("state/archive/*/*/*.parquet"))


PRUNE = "prune", "--before", "2026-06-10"
THREE_WEEKS_ON = "2026-06-21T06:00"


@pytest.fixture(scope="module")
def three_weeks(tmp_path_factory):
    """Of the first day's orders one is fine, one is booked late and two are missing, of which one is closed."""
    job = Job(tmp_path_factory.mktemp("three-weeks"))
    job.configure(sent={"payload": "body"})
    late = "2026-06-20 10:00"
    job.sent(*(f"{key},{T},1,body-{key}" for key in ("fine", "open", "closed", "slow")), f"new,{late},1,", more="body")
    job.booked(f"fine,{T},1", f"slow,{late},1", f"new,{late},1")
    job.run()
    job.recon("close", *job.list("findings", "id", "--key", "closed"), "--reason", "test order")
    job.run(at=THREE_WEEKS_ON)
    return job.folder


@pytest.fixture
def aged(job, three_weeks):
    shutil.copytree(three_weeks, job.folder, dirs_exist_ok=True)


def test_without_apply_it_only_says_what_would_go(job, aged):
    outcome = job.recon(*PRUNE)
    assert "3 events before 2026-06-10 would go" in outcome.output
    assert len(job.rows("trace", "fine")) == 2


def test_only_the_events_of_settled_keys_go(job, aged):
    outcome = job.recon(*PRUNE, "--apply")
    assert outcome.status == 0, outcome.output
    events_left = {key: len(job.rows("trace", key)) for key in ("fine", "closed", "open", "slow")}
    assert events_left == {"fine": 0, "closed": 0, "open": 1, "slow": 2}


def test_old_payloads_and_reports_leave_the_disk(job, aged):
    job.recon(*PRUNE, "--apply")
    assert [path for path in archive(job) if b"body-fine" in path.read_bytes()] == []
    assert [path.name for path in job.folder.glob("out/runs/*.html")] == ["000002.html"]


@pytest.mark.parametrize("flags", [[], ["--reread"], ["--from", DAY]], ids=["plain", "reread", "range"])
def test_a_run_after_pruning_keeps_figures_and_decisions_and_reads_nothing_in_again(job, aged, flags):
    figures = job.figures()
    findings = job.rows("findings", "--state", "all")
    job.recon(*PRUNE, "--apply")
    job.run(*flags, at=THREE_WEEKS_ON)
    assert job.figures() == figures
    assert job.rows("findings", "--state", "all") == findings
    assert job.rows("trace", "fine") == []


def test_an_open_finding_of_a_pruned_day_can_still_heal(job, aged):
    job.recon(*PRUNE, "--apply")
    job.append("booked.csv", "open,2026-06-21 10:00,1")
    run = job.run(at="2026-06-22T06:00")
    assert run.status == 0, run.output
    day = job.day_row()
    assert day["sent"] == 4
    assert day["booked"] == 3
    assert day["missing"] == 1
    assert day["status"] == "explained"


def test_a_day_that_is_not_finally_judged_is_not_pruned(job):
    job.sent(f"A,{DAY} 23:59,1")
    job.booked()
    job.run(at="2026-06-02T00:30")
    outcome = job.recon("prune", "--before", "2026-06-02", "--apply")
    assert "not finally judged" in outcome.output
    assert len(job.rows("trace", "A")) == 1


def test_a_mistyped_start_costs_no_pruned_day_and_no_decision(job):
    job.sent(f"A,{T},1", f"B,{T},1", "C,2026-06-02 10:00,1")
    job.booked(f"A,{T},1")
    job.run()
    job.recon("close", "--kind", "missing", "--reason", "test orders")
    job.recon("prune", "--before", "2026-06-02", "--apply")
    figures = job.figures()
    findings = job.rows("findings", "--state", "all")
    for start, status in (("2027-06-01", 2), ("2026-06-03", 0), (None, 0)):
        job.configure(start=start)
        run = job.run()
        assert run.status == status, run.output
    assert job.figures() == figures
    assert job.rows("findings", "--state", "all") == findings


def test_pruned_days_before_start_do_not_hold_up_the_next_pruning(job):
    for day in (1, 2, 3):
        job.sent(f"K{day},2026-06-0{day} 10:00,1", file=f"sent-{day}.csv")
        job.booked(f"K{day},2026-06-0{day} 10:00,1", file=f"booked-{day}.csv")
    job.run(at="2026-06-05T06:00")
    job.recon("prune", "--before", "2026-06-02", "--apply")
    job.configure(start="2026-06-03")
    job.recon("withdraw", "sent-2.csv", "--reason", "a test file")
    job.run(at="2026-06-05T07:00")
    outcome = job.recon("prune", "--before", "2026-06-04", "--apply")
    assert outcome.status == 0, outcome


def prune_and_read_again(job):
    """Nothing that was concluded may change."""
    job.run(at=NOW)
    before = job.figures(), job.list("findings", "id state", "--state", "all")
    outcome = job.recon("prune", "--before", "2026-06-10", "--apply")
    assert outcome.status == 0, outcome
    job.run("--reread", at=NOW)
    assert (job.figures(), job.list("findings", "id state", "--state", "all")) == before


def days_left(job, key):
    return [time[5:10] for time in job.list("trace", "time", key)]


def test_a_group_goes_whole_or_not_at_all(job):
    job.configure(match="sum", booked=SEVERAL, expect_traffic=False)
    job.sent(*(f"RE-{n},{T},50" for n in range(1, 8)), f"RE-8,{LATE},50")
    rows = f"RE-1 RE-2,{T},100", f"RE-3 RE-4 RE-99,{T},90", f"RE-5 RE-6,{T},80", f"RE-7 RE-8,{T},100"
    job.booked(*rows)
    job.run(at=NOW)
    (closed,) = job.list("findings", "id", "--key", "RE-3")
    job.recon("close", closed, "--reason", "a discount")
    prune_and_read_again(job)
    assert [n for n in range(1, 9) if days_left(job, f"RE-{n}")] == [5, 6, 7, 8]
    assert "are pruned" in job.recon("reopen", closed, "--reason", "not agreed").output


def test_an_old_use_of_a_key_goes_while_a_newer_one_stays(job):
    job.configure(key_reuse_after="3d", expect_traffic=False)
    second = "2026-06-08 10:00"
    job.sent(*(f"{key},{time},1" for key in ("fine", "slow", "lost", "open") for time in (T, second)), f"fine,{LATE},1")
    booked = {"fine": [T, second, LATE], "slow": [T, LATE], "lost": [T], "open": [second]}
    job.booked(*(f"{key},{time},1" for key, times in booked.items() for time in times))
    prune_and_read_again(job)
    assert {key: days_left(job, key) for key in booked} == {
        "fine": ["06-20", "06-20"],
        "slow": ["06-08", "06-20"],
        "lost": ["06-08"],
        "open": ["06-01", "06-08", "06-08"],
    }


def test_superseded_updates_go_and_the_newest_states_stay(job):
    job.configure(match="latest", expect_traffic=False)
    updates = {key: [f"{key},2026-06-0{day} 10:00,{day}" for day in range(1, 6)] for key in ("fine", "behind", "lost")}
    job.sent(*(row for rows in updates.values() for row in rows), "fine,2026-06-01 11:00,7")
    job.booked(*updates["fine"], *updates["behind"][:2], f"stray,{T},1", "stray,2026-06-02 10:00,2")
    prune_and_read_again(job)
    assert {key: days_left(job, key) for key in (*updates, "stray")} == {
        "fine": ["06-04", "06-05", "06-05"],
        "behind": ["06-02", "06-04", "06-05"],
        "lost": ["06-04", "06-05"],
        "stray": ["06-01", "06-02"],
    }

    job.sent("fine,2026-06-01 12:00,8", file="sent-late.csv")
    job.append("booked.csv", f"behind,{LATE},5")
    job.run(at=NOW)
    assert job.day("sent attempts booked") == (3, 4, 3)
    assert job.list("findings", "kind") == ["gap", "missing", "unexpected"]
