"""Business files that release 0.2.0 archived are read again. Nothing counts twice, and decisions stay."""

import json

import pytest
from business_story import CASES, FATES, FINDINGS, STATE, datev, interface, write
from stored_state import restore

NEXT_NIGHT = "2026-06-08T06:00"
OPEN = {
    ("booked", "mt940"): [("UNDONE", "reversed"), (None, "no_key")],
    ("booked", "camt"): [("UNDONE", "reversed"), (None, "no_key")],
    ("booked", "datev"): [("UNDONE", "reversed")],
    ("booked", "edifact"): [("UNDONE", "reversed")],
    ("sent", "datev"): [("UNDONE", "not_cancelled")],
    ("sent", "pain"): [],
}


@pytest.mark.parametrize(
    "fate", [each if each == "gone" else pytest.param(each, marks=pytest.mark.slow) for each in FATES]
)
def test_each_entry_counts_once_as_it_is_read_today(job, fate):
    restore(job, STATE.parent)
    cases = {case: (side, name) for case, (side, name, own) in CASES.items() if own == fate}
    interfaces = {case: interface(case, *own) for case, own in cases.items()}
    job.configure({"interface": list(interfaces.values())})
    for case in cases:
        write(job, case, *FATES[fate])
    run = job.run(at=NEXT_NIGHT)
    if fate == "gone":  # DATEV has no `id`, so a person must say whether its files repeat each other
        assert job.list("sources", "interface", "--state", "failed") == ["booked-datev-gone"]
        interfaces["booked-datev-gone"]["booked"]["overlap"] = True
        job.configure({"interface": list(interfaces.values())})
        run = job.run(at=NEXT_NIGHT)
    assert run.status == 1, run.output

    expected = {case: OPEN[own] for case, own in cases.items()}
    if fate in ("gone", "rolling"):  # the new message's time is the old one's, and June 2 stays
        assert job.list("days", "sent", "--interface", f"sent-pain-{fate}", "--day", "2026-06-03") == [4]
    if fate == "gone":  # nothing tells a test message that is repeated from a booking that is not
        expected["booked-edifact-gone"] = [("TEST", "unexpected"), ("UNDONE", "reversed")]
    found = job.list("findings", "interface key kind")
    assert {case: [row[1:] for row in found if row[0] == case] for case in cases} == expected

    states = dict(job.list("findings", "id state", "--state", "all"))
    released = json.loads(FINDINGS.read_text())
    keyless = {id_: state for case, id_, kind, state in released if case in cases and kind == "no_key"}
    assert sorted(set(keyless.values())) == ["closed", "healed", "open"]
    assert {id_: states[id_] for id_ in keyless} == keyless

    if fate == "grown":
        figures = job.figures()
        job.run("--reread", at=NEXT_NIGHT)
        assert job.figures() == figures


def test_a_statement_that_was_archived_without_balances_is_no_gap_but_a_lost_one_is(job):
    restore(job, STATE.parent)
    job.configure({"interface": [interface("balances", "booked", "mt940")]})
    job.remove("balances/partner-03")
    job.run(at=NEXT_NIGHT)
    assert job.list("sources", "proved_by", "--interface", "balances") == ["balances", None]
    assert job.findings("--kind", "gap") == []

    job.write("balances/partner-06", ":20:06\n:25:1/2\n:28C:06\n:60F:C260606EUR500,\n:62F:C260606EUR500,\n-\n")
    job.run(at=NEXT_NIGHT)
    (reason,) = job.list("findings", "reason", "--kind", "gap")
    assert "closes with 76" in reason


def test_what_is_no_repeat_stays(job):
    """A row that is deleted at the upgrade, a second booking of another amount, and another key of one amount."""
    restore(job, STATE.parent)
    deleted, second = "booked-datev-same", "booked-datev-gone"
    other = interface("sent-datev-gone", "sent", "datev")
    job.configure({"interface": [other, *(interface(case, "booked", "datev") for case in (deleted, second))]})
    job.remove("sent-datev-gone/partner-a")
    job.write("sent-datev-gone/partner-b", datev(["02", "03"]).replace("KEPT", "OTHER"))
    job.write(f"{deleted}/partner-a", datev(["02", "03", "04"]).replace("50,00;S;0306;KEPT;40\r\n", ""))
    job.remove(f"{second}/partner-a")
    job.write(f"{second}/partner-b", datev(["04"]).replace("2,00;S;0406;NEW", "51,00;S;0306;KEPT"))
    job.run(at=NEXT_NIGHT)
    assert job.findings("--key", "KEPT", "--interface", deleted) == [("KEPT", "vanished")]
    assert job.findings("--key", "KEPT", "--interface", second) == [("KEPT", "duplicate")]
    assert job.findings("--interface", "sent-datev-gone") == [("OTHER", "missing"), ("UNDONE", "not_cancelled")]
