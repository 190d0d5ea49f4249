"""Logs in which keys meet in every way, for comparing two ways of matching under each rule."""

import random

from test_planted_faults import details

WITH_FIELDS = {"fields": {"city": "city", "qty": "qty"}}
COMPARE = {"compare": {"qty": {"as": "number", "tolerance": "10%"}, "city": {"ignore_case": True}}}
SEVERAL_KEYS = {"key_pattern": r"(K\d+)", "several_keys": True}
CANCELS = {"statuses": {"ok": "200", "failed": ["504", "422"], "cancelled": "429"}, "due": "due"}
# The settings of the interface, of both sides, and of the sent side. Each takes in as much as goes together.
RULES = {
    "fields, parts and answers": (COMPARE, WITH_FIELDS | {"parts": "line"}, {"correlation": "cid"}),
    "groups and reused keys": ({"key_reuse_after": "2d", "hours": "Mon-Wed"}, SEVERAL_KEYS, CANCELS),
    "sum": (COMPARE | {"match": "sum", "tolerance": "2%"}, WITH_FIELDS | SEVERAL_KEYS, CANCELS),
    "latest": (COMPARE | {"match": "latest"}, WITH_FIELDS | {"parts": "line"}, {}),
    "latest, with ties": ({"match": "latest"}, {"id": None, "overlap": True}, CANCELS),
}


def crowded_rows(dice, statuses):
    """Few keys, times and values, so that every way in which they can meet comes about."""
    for _ in range(220):
        key = dice.choice([f"K{dice.randrange(110)}"] * 12 + ["", f"K{dice.randrange(110)} K{dice.randrange(110)}"])
        time = f"2026-06-0{dice.randint(1, 4)}" + dice.choice([" 10:00", " 10:00", " 23:59", ""])
        cells = [key, time, dice.choice(["10"] * 9 + ["5", "-10", "10.1", ""]), dice.choice(statuses)]
        cells += [dice.choice(["EUR"] * 12 + ["USD"]), f"d{dice.randrange(3)}", dice.choice("1112")]
        cells += [dice.choice(["Köln"] * 6 + ["KÖLN", "a\\b/\t€"]), dice.choice(["1"] * 6 + ["1.05", "2", ""])]
        yield ",".join([*cells, f"c{dice.randrange(60)}", dice.choice(["", "", "2026-06-03", "2026-06-09"])])


def play_crowded_nights(job, rule):
    """All that two nights have stored."""
    own, both, sent = RULES[rule]
    both = {"status": "status", "currency": "currency", "id": "id"} | both
    meanings = {name: name for name in ("booked", "reversal", "cancelled", "failed")}
    dice, columns = random.Random(rule), "status,currency,id,line,city,qty,cid,due"
    logs = {"sent": ["200"] * 6 + ["504", "422", "429"], "booked": ["booked"] * 9 + list(meanings)}
    logs = {side: list(crowded_rows(dice, statuses)) for side, statuses in logs.items()}
    job.configure(sent=both | sent, booked=both | {"statuses": meanings}, expect_traffic=False, **own)
    for side, rows in logs.items():
        job.sent(*sorted(rows[3:], key=lambda row: row.split(",")[1]), more=columns, file=f"{side}-1.csv")
    assert job.run(at="2026-06-04T12:00").status == 1
    first = job.figures()
    for side, rows in logs.items():
        job.sent(*rows[:6], more=columns, file=f"{side}-2.csv")
    assert job.run(at="2026-06-06T06:00").status == 1
    assert len(set(job.list("findings", "kind"))) >= 5
    findings = job.list("findings", "id state differences file line", "--state", "all")
    return first, job.figures(), findings, [detail for _, detail in details(job)]
