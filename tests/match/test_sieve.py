"""The sieve changes no result."""

import random
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from harness import T
from hypothesis import given
from hypothesis import strategies as st
from test_planted_faults import FAULTS, HARMLESS, details, from_scratch, traffic

from recon.archive import segments
from recon.archive.schema import VALUE
from recon.archive.segments import complete
from recon.match import partners, sieve
from recon.match.row_groups import HeldRows


@pytest.fixture
def always_sifting(monkeypatch):
    """Call it to switch the sieve on. It returns a list that takes how many keys each run has sifted."""
    counts, sift = [], sieve.Sieve._sift

    def counting(*arguments):
        sifted = sift(*arguments)
        counts.append(sum(sifted.pairs["keys"].to_pylist()))
        return sifted

    def switch_on():
        monkeypatch.setattr(sieve, "FEWEST_ROWS", 1)
        monkeypatch.setattr(sieve.Sieve, "_sift", counting)
        return counts

    return switch_on


@pytest.mark.parametrize("seed", range(2))
def test_random_traffic_gives_the_same(job, twin, always_sifting, monkeypatch, seed):
    monkeypatch.setattr(segments, "_GROUP_ROWS", 40)
    dice = random.Random(seed)
    sent, booked, _ = traffic(dice, dice.choices(FAULTS + HARMLESS * 2, k=300))
    from_scratch(job, dice, sent, booked)
    counts = always_sifting()
    from_scratch(twin, dice, sent, booked)
    assert counts[0] > 10
    assert job.figures() == twin.figures()
    assert details(job) == details(twin)


@pytest.mark.parametrize("match", ["once", "sum"])
def test_odd_cells_bad_lines_and_withdrawn_files_give_the_same(job, twin, always_sifting, match):
    dice = random.Random(match)

    def row(number):
        key = dice.choice([f"K{number}"] * 30 + ["", f"K{number + 1}"])
        time = dice.choice([T] * 20 + ["2026-06-01", "2026-06-01 09:59:59.5", "2026-06-02 00:01", "2026-06-09", "?"])
        usual = {"5": ["", "5.01", "7", "x"], "EUR": ["", "USD"], "sale": ["", "return"], "Ulm": ["", "Bonn"]}
        return ",".join([key, time, *(dice.choice([cell] * 15 + others) for cell, others in usual.items())])

    logs = {name: [row(number) for number in range(300)] for name in ("sent.csv", "booked.csv", "booked2.csv")}
    for name in ("sent.csv", "booked.csv"):  # booked2.csv stores its values in the narrow form, and these do not
        logs[name].append(f"LARGE,{T},12345678901234.5,EUR,sale,Ulm")
    both = {"currency": "currency", "type": "type", "fields": {"city": "city"}}
    for each in (job, twin):
        counts = always_sifting() if each is twin else None
        each.configure(
            {"timezone": "Asia/Kolkata"}, sent=both, booked=both | {"overlap": True}, tolerance="0.01", match=match
        )
        for name, rows in logs.items():
            each.sent(*rows, more="currency,type,city", file=name)
        each.run()
        assert each.recon("withdraw", "booked2.csv", "--reason", "a test export").status == 0
        each.run("--from", "2026-06-01")
    assert counts[-1] > 40
    assert job.figures() == twin.figures()
    assert details(job) == details(twin)


def test_two_keys_with_one_hash_never_match(job, always_sifting, monkeypatch):
    counts = always_sifting()
    monkeypatch.setattr(partners, "key_hashes", lambda keys: np.zeros(len(keys), np.uint64))
    job.sent(f"A,{T},5")
    job.booked(f"B,{T},5")
    job.run()
    assert counts == [0]
    assert job.findings() == [("A", "missing"), ("B", "unexpected")]


@given(st.lists(st.text(max_size=30), min_size=2))
def test_a_key_s_hash_does_not_depend_on_its_neighbours(keys):
    together = partners.key_hashes(pa.array(keys, pa.string())[1:])
    assert together.tolist() == [partners.key_hashes(pa.array([key]))[0] for key in keys[1:]]


def test_partners_are_the_keys_with_one_row_a_side(monkeypatch):
    monkeypatch.setattr(partners, "_MARKS_AT_ONCE", 3)
    dice = random.Random(1)
    for _ in range(100):
        keys, sent_rows = [f"K{dice.randrange(12)}" for _ in range(24)], dice.randrange(1, 24)
        counts, may_pair = (np.array([dice.random() < 0.9 for _ in keys]) for _ in range(2))
        finder = partners.Partners(sent_rows, len(keys) - sent_rows, pa.array(["K0"]))
        finder.note(pa.array(keys), 0, counts, may_pair)
        expected = [partners.NO_PARTNER] * sent_rows
        for key in set(keys) - {"K0"}:
            rows = [row for row, each in enumerate(keys) if each == key and counts[row]]
            if len(rows) == 2 and rows[0] < sent_rows <= rows[1] and may_pair[rows].all():
                expected[rows[0]] = rows[1] - sent_rows
        with ThreadPoolExecutor(2) as pool:
            assert finder.found(pool).tolist() == expected


def test_held_rows_are_taken_as_from_one_table():
    dice = random.Random(2)
    tables = [
        pa.table({"key": ["a", "b"], "value": pa.array([1, None], pa.decimal64(18, 8))}),
        pa.table({"key": ["c"]}),
        pa.table({"key": ["d", "e"], "value": pa.array([Decimal(10**15), 2], VALUE)}),
    ]
    held, whole = HeldRows(tables), [row for table in tables for row in complete(table).to_pylist()]
    for _ in range(50):
        rows = dice.choices(range(5), k=dice.randint(1, 6))
        assert complete(held.take(np.array(rows))).to_pylist() == [whole[row] for row in rows]


@pytest.mark.parametrize("prefix", range(2, 9))
def test_running_numbers_get_different_hashes(prefix):
    """Keys that share one take the long way."""
    hashes = partners.key_hashes(pa.array([f"{'K' * prefix}{number:05}" for number in range(20_000)]))
    assert len(set((hashes >> np.uint64(26)).tolist())) == len(hashes)


def test_held_rows_are_found_within_and_around_the_stretch_that_is_copied():
    dice = random.Random(4)
    for _ in range(300):
        sizes = [dice.randint(1, 30) for _ in range(dice.randint(1, 6))]
        whole = pa.table({"number": range(sum(sizes))})
        held = HeldRows([whole[sum(sizes[:place]) :][:size] for place, size in enumerate(sizes)])
        rows = dice.choices(range(len(whole)), k=dice.randint(1, 40))
        assert held.take(np.array(rows, np.int32))["number"].to_pylist() == rows
