import os
import pty

import pytest
from harness import DAY, T, interface

LATER = "2026-06-02 15:00"
REASON = ("--reason", "a typo")


def refusal(job, *arguments):
    outcome = job.recon(*arguments, *REASON)
    assert outcome.status == 2, outcome
    return outcome.output


def test_a_pair_leaves_the_queue_at_once_and_unpair_brings_everything_back(job):
    job.configure(sent={"key_ignore_case": True}, booked={"key_ignore_case": True})
    job.sent(f"RE-140,{T},5")
    job.booked(f"RE-104,{LATER},5")
    job.run()
    before = job.figures()
    for runs_between in (False, True):
        paired = job.recon("pair", "re-140", "RE-104", *REASON)
        assert "Paired RE-104 + RE-140" in paired.output and "agree" not in paired.output
        assert job.rows("queue") == []
        assert "paired already" in refusal(job, "pair", "RE-104", "RE-140")
        if runs_between:
            assert job.run().status == 0
        assert job.recon("unpair", "RE-104 + RE-140").status == 0
        job.run()
        assert job.figures() == before


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "status", "queued"), [(b"\n", 2, ["A"]), (b"y\n", 0, [])])
def test_a_terminal_asks_before_it_pairs_sums_that_differ(job, answer, status, queued):
    job.sent(f"A,{T},5")
    job.booked(f"X,{T},7.5")
    job.run()
    near, far = pty.openpty()
    with os.fdopen(near, "r+b", buffering=0) as screen, os.fdopen(far, "r+b", buffering=0) as terminal:
        screen.write(answer)
        assert job.start("pair", "A", "X", *REASON, stdin=terminal, stdout=terminal).wait(120) == status
        assert b"7.50 booked. Pair them anyway?" in screen.read(4096)
    assert job.list("queue", "key") == queued


def test_sums_that_differ_are_said_at_once_and_the_group_can_grow(job):
    job.sent(f"A,{T},5", f"B,{T},2.5")
    job.booked(f"X,{LATER},7.5")
    job.run()
    assert "5.00 sent, 7.50 booked" in job.recon("pair", "A", "X", *REASON).output
    job.run()
    assert job.findings() == [("A + X", "value_mismatch"), ("B", "missing")]
    assert "agree" not in job.recon("pair", "A + X", "B", *REASON).output
    assert job.run().status == 0
    assert job.recon("unpair", "X").output.count("Unpaired") == 2


def test_without_values_a_pair_is_judged_by_its_counts(job):
    job.configure(sent={"value": None}, booked={"value": None})
    job.sent(f"A,{T},", f"B,{T},", f"C,{T},")
    job.booked(f"X,{LATER},", f"Y,{LATER},")
    job.run()
    assert "agree" not in job.recon("pair", "A", "X", *REASON).output
    assert "2 messages sent, 1 booked" in job.recon("pair", "B", "C", "Y", *REASON).output
    job.run()
    assert job.findings() == [("B + C + Y", "value_mismatch")]
    assert job.day("sent booked") == (3, 2)


def test_a_record_without_a_key_stays_paired_night_after_night(job):
    job.sent(f"A,{T},5")
    job.booked(f",{LATER},5")
    job.run()
    before = job.list("findings", "id kind")
    (keyless,) = job.list("findings", "id", "--kind", "no_key")
    assert "Paired (no key) + A" in job.recon("pair", "A", keyless, *REASON).output
    for day in (3, 4):
        job.append("sent.csv", f"N{day},2026-06-0{day} 10:00,1")
        job.append("booked.csv", f"N{day},2026-06-0{day} 10:01,1")
        assert job.run(at=f"2026-06-0{day + 1}T06:00").status == 0
        assert (job.day("sent booked"), job.day("booked", "2026-06-02")) == ((1, 1), 0)
    job.append("booked.csv", "A,2026-06-04 11:00,5")
    job.run(at="2026-06-05T06:00")
    assert job.findings() == [("(no key) + A", "value_mismatch")]
    job.booked(f",{LATER},5", "N3,2026-06-03 10:01,1", "N4,2026-06-04 10:01,1")
    job.recon("unpair", keyless)
    job.run("--reread", at="2026-06-05T06:00")
    assert job.list("findings", "id kind") == before


def test_one_use_of_a_reused_key_is_named_by_its_finding(job):
    job.configure(key_reuse_after="2d")
    job.sent("A,2026-05-28 10:00,5", f"A,{T},5")
    job.booked("A,2026-05-28 10:00,5", f"X,{LATER},5")
    job.run()
    (missing,) = job.list("findings", "id", "--kind", "missing")
    assert missing in refusal(job, "pair", "A", "X")
    assert "agree" not in job.recon("pair", missing, "X", *REASON).output
    job.run()
    assert job.findings("--kind", "missing") == job.findings("--kind", "unexpected") == []
    assert job.recon("unpair", "A").status == 0


def test_what_cannot_be_paired_is_refused(job):
    several = {"key_pattern": r"([A-Z]\d)", "several_keys": True}
    other = interface(name="other", sent={"path": "other.csv"})
    job.configure(top={"interface": [interface(booked=several), other]})
    job.sent(f"A1,{T},5", f"B1,{T},1", f"B2,{T},1", f"C1,{T},1")
    job.sent(f"O1,{T},5", f"C1,{T},1", file="other.csv")
    job.booked(f"X1,{LATER},5", f"B1 B2,{DAY} 11:00,2")
    job.run()
    assert "no run has read the key Z9" in refusal(job, "pair", "A1", "Z9")
    assert "two or more" in refusal(job, "pair", "A1", "A1")
    assert "two or more" in refusal(job, "pair")
    assert "take no keys" in refusal(job, "pair", "A1", "--twins")
    assert "one interface" in refusal(job, "pair", "A1", "O1")
    assert "--interface" in refusal(job, "pair", "C1", "X1")
    assert "a logged row" in refusal(job, "unpair", "B2")
    assert "in no pair" in refusal(job, "unpair", "A1")
    assert job.recon("pair", "C1", "X1", "--interface", "other", *REASON).status == 0


def test_states_refuse_a_pair(job):
    job.sent(f"A,{T},5")
    job.booked(f"X,{LATER},5")
    job.run()
    job.configure(match="latest")
    assert "no groups" in refusal(job, "pair", "A", "X")


def test_pruned_events_cannot_be_paired(job):
    job.sent(f"A,{T},5", "B,2026-06-03 01:00,5")
    job.booked(f"X,{T},5", f"Y,{LATER},5")
    job.run()
    job.recon("close", "--day", DAY, *REASON)
    (missing,) = job.list("findings", "id", "--day", DAY, "--kind", "missing", "--state", "closed")
    assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    assert "pruned" in refusal(job, "pair", "A", "Y")
    assert "pruned" in refusal(job, "pair", missing, "Y")


@pytest.mark.parametrize(("before", "after"), [(None, "300d"), ("300d", None)])
def test_a_pair_outlasts_a_change_of_key_reuse_after(job, before, after):
    job.configure(grace="5d", key_reuse_after=before)
    job.sent(f"RE-140,{T},5")
    job.booked(f"RE-104,{LATER},5")
    job.run()
    assert job.recon("pair", "RE-140", "RE-104", *REASON).status == 0
    job.configure(key_reuse_after=after)
    assert job.run().status == 0


def test_a_dry_run_says_what_would_be_paired_and_that_it_does_not_agree(job):
    job.sent(f"RE-140,{T},5")
    job.booked(f"RE-104,{LATER},6")
    job.run()
    said = job.recon("pair", "RE-140", "RE-104", *REASON, "--dry-run").output
    assert "it would say: Paired RE-104 + RE-140" in said
    assert "5.00 sent, 6.00 booked" in said
    assert job.list("queue", "key") == ["RE-140"]
