"""`recon prune` with groups, reused keys and states."""

from harness import T

SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}
NOW = "2026-06-21T06:00"
LATE = "2026-06-20 10:00"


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
