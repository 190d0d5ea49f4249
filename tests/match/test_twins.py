import html
import json
import re
import shlex
from types import SimpleNamespace

import pytest
from harness import DAY, T

from recon.ledger.findings import Single
from recon.match.twins import find_twins
from recon.model.clock import MINUTE

LATER = "2026-06-02 15:00"
DEFAULT_RULE = SimpleNamespace(interface=SimpleNamespace(match="once", twins=None))


def record(key, minute, value="5.00", currency=None):
    return Single(key, key, minute * MINUTE, value, currency)


def twins_of(job):
    rows = job.rows("findings", "--state", "all")
    keys = {row["id"]: row["key"] for row in rows}
    return {row["key"]: keys[row["twin"]] for row in rows if row["twin"]}


@pytest.mark.parametrize(
    ("sent", "booked", "expected"),
    [
        ([("RE-140", 0)], [("RE-104", 99)], {"RE-140": "RE-104"}),
        ([("A", 0), ("B", 21)], [("X", 10)], {"A": "X"}),
        ([("A", 0), ("B", 20)], [("X", 10)], {}),
        ([("A", 0)], [("X", 11)], {}),
        ([("A", 0)], [("X", 0, "5.01")], {}),
        ([("A", 0, "5.00", "EUR"), ("B", 0, "5.00", "USD")], [("X", 0, "5.00", "USD")], {"B": "X"}),
        ([("A", 0, "5.00", "EUR")], [("X", 0, "5.00", "USD"), ("Y", 99)], {}),
        ([("RE-140", 0), ("other", 99)], [("RE-104", 99)], {}),
        ([("SO-0042", 0, None), ("SO-0043", 0, None)], [("so42", 0, None)], {"SO-0042": "so42"}),
        ([("RE-140", 0, None)], [("RE-104", 0, None)], {}),
        ([(f"N{n:04}", 0) for n in range(20, 60)], [(f"N{n:04}", 99) for n in range(120, 160)], {}),
    ],
)
def test_twins_are_each_others_only_candidate(sent, booked, expected):
    found = find_twins(DEFAULT_RULE, *([record(*each) for each in side] for side in (sent, booked)))
    assert found == expected | {other: one for one, other in expected.items()}


def test_twins_are_cleared_when_a_rival_comes_and_accepted_together(job, twin):
    for each in (job, twin):
        each.sent(f"RE-140,{T},5", f"A,{T},7")
        each.booked(f"RE-104,{LATER},5", f",{DAY} 10:05,7")
    job.run()
    assert twins_of(job) == {"RE-140": "RE-104", "RE-104": "RE-140", "A": None, None: "A"}
    for each in (job, twin):
        each.append("sent.csv", "RE-105,2026-06-02 09:00,5")
        each.run()
        assert twins_of(each) == {"A": None, None: "A"}
    assert "Made 1 pair" in job.recon("pair", "--twins", "--reason", "checked").output
    assert "nothing was paired" in job.recon("pair", "--twins", "--reason", "checked").output
    job.run()
    assert twins_of(job) == {}
    assert job.list("findings", "key") == ["RE-104", "RE-105", "RE-140"]


def test_an_interface_says_which_fields_and_times_make_twins(job):
    fields = {"fields": {"iban": "iban"}}
    job.configure(sent=fields, booked=fields, twins={"within": "3d", "by": ["iban"]})
    job.sent(f"A,{T},5,DE1", f"B,{T},5,DE2", f"C,{T},5,", "D,2026-05-29 10:00,5,DE4", more="iban")
    job.booked(f"X,{LATER},5,DE2", f",{LATER},5,DE1", f"Y,{T},5,", f"Z,{LATER},5,DE4", more="iban")
    job.run()
    assert twins_of(job) == {"A": None, None: "A", "B": "X", "X": "B"}
    job.configure(sent=fields, twins={"by": ["iban"]})
    assert "`fields` must name it on both sides" in job.run().output


@pytest.mark.parametrize(("language", "worded"), [("en", "paired by hand"), ("de", "von Hand zugeordnet")])
def test_the_reports_commands_pair_the_twins_and_the_audit_tells(job, language, worded):
    job.configure(top={"language": language})
    job.sent(f"O'Neil <b> $HOME,{T},5", f"-7,{T},7")
    job.booked(f"X,{T},5", f",{T},7")
    job.run()
    commands = set(re.findall(r"<code>recon (pair .*?)</code>", job.page()))
    assert len(commands) == 2
    for command in commands:
        assert job.recon(*shlex.split(html.unescape(command).replace("…", "checked"))).status == 0
    assert job.run().status == 0
    audit = json.loads(job.recon("audit", "--month", "2026-06", "--format", "json").output)
    assert sorted(row["key"] for row in audit["decisions"]) == ["(no key) + -7", "O'Neil <b> $HOME + X"]
    assert job.recon("audit", "--month", "2026-06").status == 0
    (page,) = (job.folder / "out").rglob("audit*.html")
    opening, _, decisions = page.read_text("utf-8").partition('<section id="decisions">')
    assert f"2 × {worded}" in opening
    assert decisions.count(worded) == 2


def test_twins_are_paired_and_unpaired_in_a_postgresql_ledger(job, postgres):
    job.configure(top={"database": postgres.new_database()})
    job.sent(f"RE-140,{T},5")
    job.booked(f"RE-104,{LATER},5")
    job.run()
    assert twins_of(job) == {"RE-140": "RE-104", "RE-104": "RE-140"}
    (missing,) = job.list("findings", "id", "--kind", "missing")
    assert "Made 1 pair" in job.recon("pair", "--twins", "--reason", "checked").output
    assert job.rows("queue") == []
    assert job.recon("unpair", missing).status == 0
