"""Matching in slices changes no result."""

import random

import pytest
from crowded_logs import RULES, play_crowded_nights
from harness import T
from test_planted_faults import details

from recon.match import sieve, verdicts
from recon.match.slices import Appetite, Slicer
from recon.support.duck import OutOfMemory


@pytest.fixture
def in_slices(monkeypatch):
    """Call it to cut whatever has over 150 rows into three, and to sift any number. It returns a list of the cuts."""
    cuts = []

    def count(slicer, whole, appetite, growth):
        rows = Appetite(bytes_a_row=1, copies=0).of(whole.events)
        cuts.extend([rows] * (rows > 150))
        return 3 if rows > 150 and whole.cuts < 2 else 1

    def switch_on():
        monkeypatch.setattr(Slicer, "count", count)
        monkeypatch.setattr(sieve, "FEWEST_ROWS", 1)
        return cuts

    return switch_on


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_gives_the_same(job, twin, in_slices, rule):
    whole = play_crowded_nights(job, rule)
    cuts = in_slices()
    assert play_crowded_nights(twin, rule) == whole
    assert cuts


def test_findings_pairs_and_records_without_a_key_follow_their_slices(job, twin, in_slices):
    def nights(each):
        each.sent(*(f"K{number},{T},{number}" for number in range(200)), f"PAID,{T},7")
        each.booked(*(f"K{number},{T},{number}" for number in range(20, 200)), f",{T},7", f"TYPO,{T},3", f",{T},9")
        each.run()
        ids = dict(each.list("findings", "booked_value id", "--kind", "no_key"))
        for pair in (("K3", "TYPO"), ("PAID", ids["7.00"])):
            assert each.recon("pair", *pair, "--reason", "checked").status == 0
        each.append("booked.csv", *(f"K{number},{T},{number}" for number in range(10, 20)))
        each.run()
        return each.figures(), each.list("findings", "id state", "--state", "all"), [own for _, own in details(each)]

    whole = nights(job)
    assert len(job.findings()) == 10
    in_slices()
    assert nights(twin) == whole


def test_the_days_oldest_are_chosen_from_all_slices(job, twin, in_slices):
    def night(each):
        dice = random.Random(1)
        times = [f"2026-06-01 10:{dice.randrange(60):02}" for _ in range(700)]
        each.configure(sent={"status": "status"}, grace="30d")
        each.sent(
            *(f"K{number},{at},1,{504 if number < 90 else 200}" for number, at in enumerate(times)), more="status"
        )
        each.booked(*(f"K{number},2026-06-01 10:{dice.randrange(60):02},1" for number in range(200)))
        each.run()
        return [own for _, own in details(each)]

    whole = night(job)
    in_slices()
    assert night(twin) == whole


def test_a_long_chain_of_keys_is_one_group(job, in_slices):
    keys, several = [f"K{number}" for number in range(600)], {"key_pattern": r"(K\d+)", "several_keys": True}
    job.configure(booked=several, match="sum")
    job.sent(*(f"{key},{T},1" for key in keys))
    job.booked(*(f"K{number} K{number + 1},{T},1" for number in random.Random(1).sample(range(599), 599)))
    in_slices()
    job.run()
    assert job.findings() == [(" + ".join(sorted(keys)), "value_mismatch")]
    job.append("booked.csv", f"K7,{T},1")
    assert job.run().status == 0


@pytest.mark.parametrize("fitting", [150, -1])
def test_a_slice_that_runs_out_of_memory_is_cut_again_but_not_for_ever(job, monkeypatch, fitting):
    def short_of_memory(session, *more):
        if len(session.fetch("select key from archive")) > fitting:
            raise OutOfMemory("Out of Memory Error")
        return run_scripts(session, *more)

    run_scripts = verdicts._run_scripts
    monkeypatch.setattr(verdicts, "_run_scripts", short_of_memory)
    monkeypatch.setattr(verdicts, "_appetite", lambda _: Appetite(bytes_a_row=1_500_000, copies=0))
    job.sent(*(f"K{number},{T},1" for number in range(100)))
    job.booked(*(f"K{number},{T},1" for number in range(1, 100)))
    run = job.run(at="2026-06-02T06:00")
    assert ("Raise `memory_limit`" in run.output) == (fitting < 0)
    assert job.findings() == ([] if fitting < 0 else [("K0", "missing")])
