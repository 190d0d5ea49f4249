"""`match = "sum"`, `several_keys` and `key_reuse_after`."""

from harness import T

REVERSALS = {"status": "status", "statuses": {"booked": "B", "reversal": "R"}}
SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}
LATER = "2026-06-02 10:00"


def test_pieces_add_up_and_reversals_subtract(job):
    job.configure(match="sum", booked=REVERSALS)
    pieces = {
        "whole": ["40,B", "60,B"],
        "refunded": ["40,B", "130,B", "-70,R"],
        "deduction undone": ["100,B", "-20,B", "20,R"],
        "short": ["40,B", "60,B", "10,R"],
        "over": ["100,B", "100,B"],
        "undone": ["40,B", "60,B", "100,R"],
        "unknown": ["100,B", ",B"],
        "never": [],
    }
    job.sent(*(f"{key},{T},100" for key in pieces))
    job.booked(*(f"{key},{T}:0{n},{row}" for key, own in pieces.items() for n, row in enumerate(own)), more="status")
    job.run()
    assert job.list("findings", "key kind booked_value") == [
        ("never", "missing", None),
        ("over", "value_mismatch", "200.00"),
        ("short", "value_mismatch", "90.00"),
        ("undone", "reversed", None),
        ("unknown", "value_mismatch", None),
    ]
    assert job.day("sent booked booked_value") == (8, 6, "590.00")


def test_too_little_waits_for_its_grace_and_too_much_does_not(job):
    job.configure(match="sum", grace="3d")
    job.sent(f"short,{T},100", f"credit,{T},-100", f"over,{T},100")
    job.booked(f"short,{T},40", f"credit,{T},-40", f"over,{T},101")
    job.run()
    assert job.findings() == [("over", "value_mismatch")]
    job.run(at="2026-06-05T06:00")
    assert job.day("value_mismatch pending") == (3, 0)


def test_a_piece_that_two_exports_repeat_counts_once(job):
    job.configure(match="sum")
    job.sent(f"A,{T},100")
    job.booked(f"A,{T},50")
    job.booked(f"A,{T},50", f"B,{T},1", file="booked2.csv")
    job.run()
    assert ("A", "value_mismatch") in job.findings()


def test_a_change_to_one_member_judges_the_whole_group_again(job):
    job.configure(match="sum", booked=SEVERAL | REVERSALS, expect_traffic=False)
    job.sent(f"RE-1,{T},60", f"RE-2,{LATER},40", *(f"RE-9{n},2026-05-01 10:00,1" for n in range(30)))
    job.booked(f"RE-2 RE-1,{LATER},100,B", *(f"RE-9{n},2026-05-01 10:00,1,B" for n in range(30)), more="status")
    assert job.run().status == 0
    assert job.day("sent booked booked_value") == (1, 1, "60.00")
    job.booked("refund RE-2,2026-06-03 10:00,15,R", more="status", file="booked2.csv")
    job.run(at="2026-06-04T06:00")
    assert job.findings("--key", "RE-2") == job.findings("--key", "RE-1 + RE-2") == [("RE-1 + RE-2", "value_mismatch")]
    assert job.day("booked booked_value status") == (1, "45.00", "difference")
    assert job.day("booked booked_value status", "2026-06-02") == (1, "40.00", "ok")
    assert job.rows("queue") == []


def test_a_group_that_begins_before_start_is_still_judged(job):
    job.configure(booked=SEVERAL, start="2026-06-02")
    job.sent(f"RE-1,{T},60", f"RE-2,{LATER},40")
    job.booked(f"RE-1 RE-2,{LATER},60")
    job.run()
    assert job.list("findings", "key day") == [("RE-1 + RE-2", "2026-06-02")]


def test_each_use_of_a_key_is_a_message_of_its_own(job):
    job.configure(key_reuse_after="20d", booked=SEVERAL, expect_traffic=False)
    job.sent("RE-1,2026-04-01 10:00,5", "RE-1,2026-05-01 10:00,6", f"RE-1,{T},7", f"RE-2,{T},1")
    job.booked("RE-1,2026-01-01,9", "RE-1,2026-05-01,6", "RE-2 RE-1,2026-06-01,8")
    job.run()
    assert job.list("findings", "day kind key") == [
        ("2026-01-01", "unexpected", "RE-1"),
        ("2026-04-01", "missing", "RE-1"),
    ]
    assert len(job.findings("--key", "RE-1")) == 2
    assert job.list("queue", "key action") == [("RE-1", "decide")]


def test_a_finding_keeps_its_id_when_keys_are_said_to_be_reused(job):
    job.sent(f"A,{T},5")
    job.booked(f"B,{T},6")
    job.run()
    before = job.list("findings", "id kind")
    job.configure(key_reuse_after="300d")
    job.run()
    assert job.list("findings", "id kind") == before


def test_an_unreadable_line_holds_back_every_key_that_it_names(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(f"RE-1,{T},1", f"RE-2,{T},1")
    job.booked(f"RE-1 RE-2,{T},two")
    job.run()
    assert (job.findings(), job.rows("queue")) == ([("RE-1", "unreadable")], [])


def test_a_group_whose_rows_do_not_cancel_out_is_a_finding_although_nothing_is_booked(job):
    job.configure(match="sum", booked=SEVERAL | REVERSALS)
    job.sent(f"RE-0,{T},1")
    rows = [f"RE-0,{T},1,B", f"RE-1 RE-2,{T},5,R", f"RE-3 RE-4,{T},5,B", f"RE-3 RE-4,{LATER},9,R"]
    job.booked(*rows, f"RE-5 RE-6,{T},5,B", f"RE-5 RE-6,{LATER},5,R", more="status")
    job.run()
    assert job.findings() == [("RE-1 + RE-2", "value_mismatch"), ("RE-3 + RE-4", "value_mismatch")]


def test_sent_rows_that_share_only_their_first_key_are_no_plain_repeat(job):
    job.configure(sent=SEVERAL, booked=SEVERAL)
    job.sent(f"RE-1 RE-2,{T},5", f"RE-1 RE-3,{LATER},5")
    job.booked(f"RE-1 RE-2,{T},5")
    job.run()
    assert job.findings() == [("RE-1 + RE-2 + RE-3", "key_conflict")]


def test_a_members_finding_heals_only_when_its_group_has_a_verdict(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(f"RE-1,{T},5", f"RE-2,{LATER},5")
    job.booked(f"RE-1,{T},5")
    job.run()
    job.append("booked.csv", f"RE-1 RE-2,{LATER},1", f"RE-1,{T},x")
    job.run()
    assert job.findings() == [("RE-1", "unreadable"), ("RE-2", "missing")]
    job.recon("close", *job.list("findings", "id", "--kind", "unreadable"), "--reason", "a test row")
    job.run()
    assert job.findings() == [("RE-1 + RE-2", "value_mismatch")]


def test_a_ranged_run_that_heals_a_member_opens_the_groups_finding(job):
    job.configure(match="sum", booked=SEVERAL)
    job.sent(f"RE-1,{T},5", f"RE-2,{LATER},5")
    job.booked(f"RE-1,{T},5")
    job.run()
    job.append("booked.csv", f"RE-1 RE-2,{LATER},1")
    job.run("--from", "2026-06-02")
    assert job.findings() == [("RE-1 + RE-2", "value_mismatch")]
