"""Money, ties, pruned keys, `start` and gaps: where a loss could pass for a match."""

import pytest
from harness import DAY, T

REVERSALS = {"status": "status", "statuses": {"booked": "B", "reversal": "R"}}
SEVERAL = {"key_pattern": r"(RE-\d+)", "several_keys": True}


def test_a_tolerance_hides_no_member_and_no_money(job):
    job.configure(match="sum", tolerance="2%", booked=SEVERAL)
    job.sent(f"RE-1,{T},10000", f"RE-2,{T},150", f"RE-3,{T},10000", f"RE-4,{T},150", f"RE-5,{T},100")
    job.booked(f"RE-1 RE-2,{T},10000", f"RE-3 RE-4,{T},10100", f"RE-5,{T},99")
    job.run()
    assert job.findings() == [("RE-1 + RE-2", "value_mismatch")]
    assert job.day("booked_value value_difference tolerated_value") == ("20199.00", "201.00", "51.00")


def test_a_share_is_rounded_up_to_the_currency_s_decimals(job):
    money = {"currency": "currency"}
    job.configure(tolerance="2%", sent=money, booked=money)
    amounts = {
        "EUR": ("1564.99", "1533.69", "1533.68"),
        "JPY": ("801", "784", "783"),
        "KWD": ("1.01", "0.989", "0.988"),
    }
    amounts[""] = amounts["EUR"]
    job.sent(*(f"{code} {n},{T},{own[0]},{code}" for code, own in amounts.items() for n in (1, 2)), more="currency")
    job.booked(*(f"{code} {n},{T},{own[n]},{code}" for code, own in amounts.items() for n in (1, 2)), more="currency")
    job.run()
    assert job.list("findings", "key") == ["2", "EUR 2", "JPY 2", "KWD 2"]


@pytest.mark.parametrize("match", ["once", "sum"])
def test_reversals_of_more_than_was_booked_are_in_the_sum(job, match):
    job.configure(match=match, booked=REVERSALS | SEVERAL)
    job.sent(f"RE-1,{T},10", f"RE-2,{T},20", f"RE-3,{T},-5")
    rows = ["RE-1,10,R", "RE-2,20,B", "RE-2,-20,R", "RE-2,20,R", "RE-3,5,R", "RE-4,-100,R", "RE-5 RE-6,1000,R"]
    job.booked(*(row.replace(",", f",{T}:0{n},", 1) for n, row in enumerate(rows)), more="status")
    job.run()
    assert job.day("booked booked_value") == (0, "-1125.00")


def test_only_a_payment_that_covers_an_overdue_member_heals_it(job):
    job.configure(match="sum", grace="14d", booked=SEVERAL)
    job.sent(*(f"RE-{n},2026-05-01,100" for n in (1, 3)), *(f"RE-{n},{T},50" for n in (2, 4)))
    job.booked(f"RE-1 RE-2,{T},99", f"RE-3 RE-4,{T},100")
    job.run()
    assert job.findings() == [("RE-1 + RE-2", "value_mismatch")]


@pytest.mark.parametrize(("parts", "kinds"), [(None, ["key_conflict"]), (True, ["value_mismatch"]), (False, [])])
def test_a_sum_that_is_sent_again_after_a_success_needs_parts(job, parts, kinds):
    job.configure(match="sum", sent={"status": "http"})
    job.sent(f"A,{T},5,200", f"A,{DAY} 11:00,5,200", f"B,{T},5,504", f"B,{DAY} 11:00,5,200", more="http")
    job.booked(f"A,{T},5", f"B,{T},5")
    job.run()
    ((key, reason),) = job.list("findings", "key reason")
    assert key == "A" and "`parts" in reason
    job.configure(match="sum", sent={"status": "http", "parts": parts})
    job.run()
    assert job.list("findings", "kind", "--key", "A") == kinds


TIES = {"last": [3], "first": [5], "both": [5, 3], "swapped": [3, 5]}


@pytest.mark.parametrize(
    ("order", "outdated"),
    [("oldest first", ["first", "swapped"]), ("newest first", ["first", "swapped"]), ("none", ["first", "last"])],
)
def test_updates_of_one_time_are_in_their_file_s_order_or_must_each_arrive(job, order, outdated):
    job.configure(match="latest")
    rows = [f"{key},{DAY},{value}" for key in TIES for value in (5, 3)]
    rows = rows if order == "none" else ["other,2026-05-31,1", *rows]
    job.sent(*(reversed(rows) if order == "newest first" else rows))
    job.booked(*(f"{key},{DAY} 1{n}:00,{value}" for key, own in TIES.items() for n, value in enumerate(own)))
    job.append("booked.csv", *["other,2026-05-31,1"] * (order != "none"))
    job.run()
    assert job.findings() == [(key, "outdated") for key in outdated]
    assert all(job.list("findings", "differences"))
    if order == "none":
        job.append("sent.csv", "other,2026-06-03 05:00,1")
        job.run()
        assert job.list("findings", "key") == ["first", "swapped"]


def test_with_nothing_to_compare_each_update_of_a_date_needs_its_booking(job):
    job.configure(match="latest", sent={"value": None}, booked={"value": None})
    job.sent(*[f"A,{DAY},", f"B,{DAY},"] * 2)
    job.booked(f"A,{T},", f"B,{T},", f"B,{DAY} 11:00,")
    job.run()
    assert job.findings() == [("A", "outdated")]


@pytest.mark.parametrize("match", ["once", "latest"])
def test_a_key_that_goes_on_after_start_is_judged(job, match):
    job.configure(match=match, start="2026-06-02", booked=REVERSALS)
    job.sent(f"over,{T},1", f"straggler,{DAY} 23:59,1", f"again,{T},1")
    rows = ["straggler,2026-06-02 00:01,1,B", f"again,{T},1,B", "again,2026-06-02 09:00,7,B"]
    job.booked(*rows, more="status")
    job.run()
    kind = "duplicate" if match == "once" else "outdated"
    assert job.list("findings", "key kind day") == [("again", kind, "2026-06-02")]
    assert job.day(kind, "2026-06-02") == 1
    job.append("booked.csv", "again,2026-06-03 05:00," + ("7,R" if match == "once" else "1,B"))
    assert job.run().status == 0


@pytest.mark.parametrize("reuse", [None, "300d", "30d"])
def test_a_pruned_key_that_comes_again_is_known(job, reuse):
    job.configure(key_reuse_after=reuse, booked=REVERSALS)
    keys, old = ("booked again", "replayed", "reversed later", "reversed before"), "2026-04-01 10:00"
    job.sent(*(f"{key},{old},1" for key in keys))
    job.booked(*(f"{key},{old},1,B" for key in keys), f"reversed before,{old}:30,1,R", more="status")
    job.run()
    job.recon("close", "--kind", "reversed", "--reason", "known")
    assert job.recon("prune", "--before", "2026-05-01", "--apply").status == 0
    job.sent(f"replayed,{T},1", f"reversed before,{T},1", file="sent2.csv")
    rows = [f"{key},{T},1,{'R' if key == 'reversed later' else 'B'}" for key in keys]
    job.booked(*rows, more="status", file="booked2.csv")
    job.run()
    known = [("booked again", "duplicate", 2), ("replayed", "duplicate", 2), ("reversed later", "reversed", 0)]
    new_use = [("booked again", "unexpected", 1), ("reversed later", "unexpected", 0)]
    assert job.list("findings", "key kind bookings") == (new_use if reuse == "30d" else known)


def test_a_gap_holds_back_what_its_side_could_change(job):
    job.configure(sent={"due": "due"}, booked=REVERSALS)
    usual = [f"K{day}-{n},2026-05-{day} 10:00,1," for day in range(10, 32) for n in range(12)]
    eve = "2026-05-31 23:30"
    others = ["due then,2026-05-20 10:00,1,2026-06-01", "long before,2026-05-20 10:00,1,"]
    job.sent(*usual, *others, *(f"{key},{eve},1," for key in ("undone", "twice")), f"K,{T},1,", more="due")
    rows = [f"undone,{eve},1,B", f"undone,{eve}:30,1,R", f"twice,{eve},1,B", f"twice,{eve}:30,1,B"]
    job.booked(*(f"{row}B" for row in usual), *rows, more="status")
    job.run(at="2026-06-02T06:00")
    assert job.findings() == [("long before", "missing"), (None, "gap")]
    job.recon("close", "--kind", "gap", "--reason", "that was all")
    job.run(at="2026-06-02T06:00")
    assert job.list("findings", "key") == ["K", "due then", "long before", "twice", "undone"]


def test_a_tolerance_does_not_swallow_the_smallest_members_together(job):
    job.configure(match="sum", tolerance="2%", booked=SEVERAL)
    job.sent(f"RE-1,{T},5000", f"RE-2,{T},30", f"RE-3,{T},40")
    job.booked(f"RE-1 RE-2 RE-3,{T},5000")
    job.run()
    assert job.list("findings", "kind") == ["value_mismatch"]
