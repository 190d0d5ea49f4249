import random
from collections import Counter

import pytest
from harness import DAY, T, interface, source

import recon

STEPS = ["orders shop->erp", "onward erp->store"]
STATUSES = {"booked": ["ok"], "reversal": ["undo"]}
LATER = "2026-06-04T06:00"


def configure(job, first=None, second=None, sent_on=None, **flow):
    one = interface(booked={"next_key": "guid", "status": "status", "statuses": STATUSES, "id": "doc"}, **first or {})
    sides = {"sent": [source("on", **sent_on or {})], "booked": [source("store")]}
    two = interface(name="onward", direction="erp->store", **sides, **second or {})
    job.configure({"interface": [one, two], "flow": [{"name": "order", "steps": STEPS} | flow]})


def logs(job, booked, on=(), store=None):
    """`booked` has key, next key, and perhaps status."""
    rows = [(*row.split(","), "ok")[:3] for row in booked]
    job.sent(*(f"{key},{T},1" for key in {key for key, _, _ in rows}))
    lines = (f"{key},{T},1,{guid},{status},d{place}" for place, (key, guid, status) in enumerate(rows))
    job.booked(*lines, more="guid,status,doc")
    job.sent(*(f"{key},{T},1" for key in on), file="on.csv")
    job.sent(*(f"{key},{T},1" for key in (on if store is None else store)), file="store.csv")


def test_stuck_counts_heals_on_evidence_and_is_traced(job):
    configure(job, sent_on={"key_ignore_case": True})
    logs(job, ["A,g1", "B,g2", "EMPTY,", "UNDONE,g4", "UNDONE,g4,undo", "LOST,g5"], ["G1", "G5"], ["G1"])
    assert job.run("--dry-run").status == 1 and job.rows("flows") == []
    assert job.run().status == 1
    assert job.list("findings", "key kind origin") == [
        ("B", "stuck", None),
        ("EMPTY", "stuck", None),
        ("G5", "missing", "LOST"),
        ("UNDONE", "reversed", None),
    ]
    assert job.list("days", "stuck status", "--day", DAY, "--interface", "orders") == [(2, "difference")]
    assert sum(job.list("days", "stuck", "--by", "type")) == 2
    assert job.list("flows", "step sent booked") == [(STEPS[1], 2, 1), (STEPS[0], 5, 4)]
    for start in ("A", "G1", "d0"):
        assert Counter(row["key"] for row in job.rows("trace", start)) == {"A": 2, "G1": 2}
    assert "2 not sent on so far" in job.page()

    (empty,) = job.list("findings", "id", "--key", "EMPTY")
    assert job.recon("close", empty, "--reason", "by hand").status == 0
    job.append("on.csv", f"G2,{T},1")
    (job.folder / "store.csv").rename(job.folder / "away.csv")
    job.run("--interface", "onward")
    assert job.findings("--kind", "stuck") == [("B", "stuck")]
    (job.folder / "away.csv").rename(job.folder / "store.csv")
    job.append("store.csv", f"G2,{T},1")
    result = recon.run(job.folder / "recon.toml", as_of=LATER)
    assert list(result.flows["booked"]) == [4, 2]
    assert job.list("findings", "key state", "--kind", "stuck", "--state", "all") == [
        ("B", "healed"),
        ("EMPTY", "closed"),
    ]
    assert "stuck 2 → 1" in job.page()


def test_a_failed_source_or_a_removed_flow_heals_nothing(job):
    configure(job)
    logs(job, ["A,g1"])
    assert job.run().status == 1
    assert job.list("alerts", "interface rule") == [("orders", "daily_difference")]
    logs(job, ["A,g1", "B,g2"])
    job.remove("on.csv")
    assert (job.run().status, job.findings()) == (3, [("A", "stuck")])
    job.configure(booked={"status": "status", "statuses": STATUSES, "id": "doc"})
    assert (job.run().status, job.findings()) == (1, [("A", "stuck")])
    assert job.list("days", "stuck", "--day", DAY, "--interface", "orders") == [1]


@pytest.mark.parametrize(
    ("settings", "on", "written"),
    [
        ({"grace": "3d"}, "", None),
        ({"grace": "9h", "second": {"hours": "Mon 06:00-18:00"}}, "", None),
        ({"second": {"start": "2026-06-02"}}, "", None),
        ({"sent_on": {"max_age": "5d"}}, "", f"{DAY} 11:00"),
        ({}, f"g1,{T},much\n", None),
    ],
)
def test_no_false_alarm(job, settings, on, written):
    configure(job, **settings)
    logs(job, ["A,g1"])
    job.write("on.csv", f"key,time,value\nx,{T},1\n{on}", written=written)
    job.run()
    assert job.findings("--kind", "stuck") == []
    assert job.list("flows", "sent") == [0, 1]


def test_a_gap_of_the_next_step_withholds_until_it_is_closed(job):
    configure(job)
    logs(job, ["A,g1"])
    busy = [f"x{day}-{each},2026-05-{day} 10:00,1" for day in (29, 30, 31) for each in range(10)]
    for file in ("on.csv", "store.csv"):
        job.sent(*busy, file=file)
    assert (job.run(at="2026-06-02T06:00").status, job.findings("--kind", "stuck")) == (3, [])
    for gap in job.list("findings", "id", "--kind", "gap"):
        job.recon("close", gap, "--reason", "all there was")
    assert (job.run(at="2026-06-02T07:00").status, job.findings()) == (1, [("A", "stuck")])


def test_last_years_use_of_a_key_hides_nothing(job):
    reuse = {"key_reuse_after": "5d"}
    configure(job, reuse | {"match": "sum"}, reuse)
    logs(job, ["A,g1"], ["g1"])
    job.append("sent.csv", "A,2026-06-10 10:00,1")
    job.append("booked.csv", "A,2026-06-10 10:00,1,g1,ok,d9")
    job.run(at="2026-06-12T06:00")
    assert job.list("findings", "key kind day") == [("A", "stuck", "2026-06-10")]


def test_pruning_keeps_the_funnel_and_what_open_findings_need(job):
    configure(job)
    logs(job, ["A,g1", "B,g2", "LOST,g3"], ["g1", "g3"], ["g1"])
    job.run()
    before = job.rows("flows"), job.findings()
    assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    job.run(at=LATER)
    assert (job.rows("flows"), job.findings()) == before
    assert (job.rows("trace", "A"), set(job.list("trace", "key", "g3"))) == ([], {"LOST", "g3"})
    job.sent("g2,2026-06-04 07:00,1", file="on2.csv")
    job.run(at="2026-06-04T08:00")
    assert job.findings() == [("g3", "missing")]


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"steps": STEPS[:1]}, "at least two"),
        ({"steps": [STEPS[0], "onward"]}, "unknown step"),
        ({"steps": [*STEPS, STEPS[0]]}, "twice"),
        ({"steps": STEPS[::-1]}, "has `next_key`"),
        ({"second": {"match": "latest"}}, "latest"),
    ],
)
def test_contradictions_are_refused(job, settings, why):
    configure(job, **settings)
    outcome = job.run()
    assert outcome.status == 2 and why in outcome.output


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_night_after_night_equals_a_plain_model(job, seed):
    """Three steps, with records that fan out, merge and get lost, and files in any order."""
    chance, names = random.Random(seed), "abc"
    rows = []  # step, side, key, day, next key
    for step in range(3):
        for key in range(14):
            day = chance.randint(1, 6)
            if chance.random() < 0.8:
                rows.append((step, "sent", f"{names[step]}{key}", day, ""))
                for _ in range(chance.choice([0, 1, 1, 1, 2])):
                    onward = f"{'bcd'[step]}{chance.randrange(14)}"
                    rows.append((step, "booked", f"{names[step]}{key}", day + chance.randint(0, 1), onward))
    steps = [
        interface(
            name=name,
            expect_traffic=False,
            sent={"path": f"{name}-sent*"},
            booked={"path": f"{name}-booked*", "next_key": None if name == "c" else "guid"},
        )
        for name in names
    ]
    job.configure({"interface": steps, "flow": [{"name": "f", "steps": [f"{name} shop->erp" for name in names]}]})
    nights = [chance.choice([0, 0, 0, 0, 1, 2, 3]) for _ in rows]
    for night, flags in enumerate([[], chance.choice([["--interface", "b"], ["--from", "2026-06-04"]]), [], []]):
        for step, side in ((step, side) for step in range(3) for side in ("sent", "booked")):
            lines = [
                f"{key},2026-06-0{day} 10:{place % 60:02},1,{onward}"
                for place, (*own, key, day, onward) in enumerate(rows)
                if own == [step, side] and nights[place] == night
            ]
            job.sent(*lines, more="guid", file=f"{names[step]}-{side}{night}.csv")
        job.run(*flags, at=f"2026-06-1{night}T06:00")

    sent = {key: day for _, side, key, day, _ in rows if side == "sent"}
    onward = {key: {row[4] for row in rows if row[1:3] == ("booked", key)} for key in sent}
    stuck = sorted(key for key in sent if key[0] != "c" and onward[key] - sent.keys())
    funnel, origins = Counter(), {}
    for origin in sorted(key for key in sent if key[0] == "a"):
        parts, whole = {origin}, True
        for name in names:
            whole = whole and parts <= sent.keys()
            funnel[sent[origin], name, "sent"] += whole
            whole = whole and all(onward[key] for key in parts)
            funnel[sent[origin], name, "booked"] += whole
            parts = {key for part in parts for key in onward.get(part, ())}
            origins = dict.fromkeys(parts, origin) | origins

    assert job.list("findings", "key", "--kind", "stuck") == stuck
    counted = Counter()
    for row in job.rows("days"):
        counted[row["interface"], int(row["day"][-2:])] += row["stuck"]
    assert +counted == Counter((key[0], sent[key]) for key in stuck)
    listed = {(int(row["day"][-2:]), row["step"][0]): row for row in job.rows("flows")}
    assert {(*at, side): row[side] for at, row in listed.items() for side in ("sent", "booked")} == dict(funnel)
    assert all(origin == origins.get(key) for key, origin in job.list("findings", "key origin"))


def test_a_paired_record_goes_on_like_any_other(job):
    configure(job)
    job.sent(*(f"{key},{T},{value}" for value, key in enumerate("ABCD", 1)))
    rows = (f",{T},1,g1", f",{T},2,g2", f"typo,{T},3,g3", f"slip,{T},4,")
    job.booked(*(f"{row},ok,d{place}" for place, row in enumerate(rows)), more="guid,status,doc")
    job.sent(*(f"{key},{T},1" for key in ("g2", "g3", "D")), file="on.csv")
    job.sent(f"D,{T},1", file="store.csv")
    job.run()
    assert "Made 4 pairs" in job.recon("pair", "--twins", "--interface", "orders", "--reason", "same").output
    job.run()
    assert job.list("findings", "key kind origin") == [
        ("A", "stuck", None),
        ("g2", "missing", "B"),
        ("g3", "missing", "C"),
    ]
    assert job.list("flows", "sent booked") == [(3, 1), (4, 4)]
    for start, end in (("B", "g2"), ("g2", "B"), ("C", "g3"), ("g3", "C")):
        assert end in job.list("trace", "key", start)
    job.append("on.csv", f"g1,{T},1")
    job.run(at=LATER)
    assert job.findings("--kind", "stuck") == []


def test_a_cancellation_blames_nobody_and_proves_no_sending(job):
    cancels = {"status": "status", "statuses": {"ok": ["ok"], "cancelled": ["void"]}}
    configure(job, {"sent": cancels}, sent_on=cancels)
    logs(job, ["UP,g1", "NEXT,g2", "LONE,g3", "AGAIN,g4"], store=[])
    void = f"{DAY} 11:00,1,void"
    sent = [f"{key},{T},1,ok" for key in ("UP", "NEXT", "LONE", "AGAIN")]
    job.sent(*sent, f"UP,{void}", f"AGAIN,{void}", f"AGAIN,{DAY} 12:00,1,ok", more="status")
    job.sent(f"g2,{T},1,ok", f"g2,{void}", f"g3,{void}", more="status", file="on.csv")
    job.run()
    assert job.findings() == [("AGAIN", "stuck"), ("LONE", "stuck"), ("UP", "not_cancelled")]


def test_an_origin_is_the_lowest_that_leads_there_now(job):
    def origins(match):
        configure(job, {"match": match, "expect_traffic": False}, {"expect_traffic": False})
        job.run(at="2026-06-09T06:00")
        return job.list("findings", "key origin", "--interface", "onward")

    job.sent(f"A,{T},2", "B,2026-06-03 10:00,1")
    first = f"A,{T},1,g1,ok,d1", f"A,{DAY} 10:01,1,g2,ok,d2", f"A,{DAY} 10:02,1,,undo,d3"
    job.booked(*first, "B,2026-06-03 10:00,1,g1,ok,d4", more="guid,status,doc")
    job.sent("g1,2026-06-05 10:00,1", "g2,2026-06-05 10:00,1", file="on.csv")
    job.sent(file="store.csv")
    assert origins("once") == [("g1", "B"), ("g2", "A")]
    assert origins("sum") == [("g1", "A"), ("g2", "A")]
    assert origins("once") == [("g1", "B"), ("g2", "A")]
    job.append("booked.csv", f"A,{DAY} 10:03,1,,undo,d5")
    assert origins("once") == [("g1", "B"), ("g2", None)]
