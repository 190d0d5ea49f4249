"""What a release stored still opens, the nights go on, and none of its public names disappears.

make_state.py tells the story of that state. Later releases may add fields and names.
"""

import sqlite3
import sys
from contextlib import closing
from decimal import Decimal
from operator import attrgetter

import public_surface
import pytest
from partner_files import FORMATS, Entry, mt940
from partners import Endpoint
from stored_state import LAST_NIGHT, RELEASES, addresses, listings, printed_by, restore, traces, use_every_setting

NEXT_NIGHT = "2026-06-06T06:00"
BALANCE = 63  # what the entries of the last stored MT940 statement add up to

# recon's own sentences, which a later release may word better.
WORDING = {"queue": {"advice"}, "alerts": {"summary"}, "sources": {"error"}, "findings": {"reason"}}

every_release = pytest.mark.parametrize("release", RELEASES, ids=attrgetter("name"))
with_every_rule = pytest.mark.parametrize("release", RELEASES[1:], ids=attrgetter("name"))

# The later states have a dozen interfaces, so `make test` plays them only in the tests that ask for them.
BY_DEFAULT = [RELEASES[0], *(pytest.param(each, marks=pytest.mark.slow) for each in RELEASES[1:])]


@pytest.fixture(params=BY_DEFAULT, ids=attrgetter("name"))
def release(request):
    return request.param


@pytest.fixture
def printed(release):
    return printed_by(release)


@pytest.fixture
def erp(stack):
    return stack.enter_context(Endpoint())


@pytest.fixture
def channels(stack):
    return stack.enter_context(Endpoint())


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, release, job, erp, channels, monkeypatch):
    """The job as the release left it."""
    for name, address in addresses(erp, channels).items():
        monkeypatch.setenv(name, address)
    if request.param == "sqlite":
        restore(job, release)
    else:
        url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("LEDGER_URL", url)
        restore(job, release, url)
    # Release 0.2.0 checked no balances, so its made-up statement closes with 0. That is rightly a gap today.
    for statement in job.folder.glob("mt940-03"):
        statement.write_text(statement.read_text().replace(":62F:C260603EUR0,", f":62F:C260603EUR{BALANCE},"))
    return job


def do(job, *arguments):
    command = job.recon(*arguments)
    assert command.status == 0, command.output


def run_night(job, *flags, at=NEXT_NIGHT):
    run = job.run(*flags, at=at)
    assert run.status == 3, run.output  # the invoices have an open unreadable line


def assert_as_printed(shown, printed, *names):
    for name in names:
        fields = {field for row in printed[name] for field in row} - WORDING.get(name, set())
        now, then = ([{field: row[field] for field in fields} for row in each[name]] for each in (shown, printed))
        assert now == then, name


def as_judged_today(printed):
    """Release 0.2.0 left a reversal of 7 without a booking out of `booked_value`, except on a bank's statement."""
    lone = {(row["interface"], row["day"]) for row in printed["findings"] if row["key"] == "UNSEEN"}

    def with_reversal(row):
        if (row["interface"], row["day"]) not in lone or row["interface"] in ("camt", "mt940"):
            return row
        booked, difference = Decimal(row["booked_value"]) - 7, Decimal(row["value_difference"]) + 7
        return row | {"booked_value": str(booked), "value_difference": str(difference)}

    return printed | {"days": list(map(with_reversal, printed["days"]))}


def id_of(printed, **fields):
    (finding,) = [row for row in printed["findings"] if fields.items() <= row.items()]
    return finding["id"]


def states_by_id(job):
    return dict(job.list("findings", "id state", "--state", "all"))


def assert_decisions_stay(job, printed):
    decided = {row["id"]: row for row in job.rows("findings", "--state", "all")}
    for row in printed["findings"]:
        for field in row.keys() & {"assignee", "comments", "closed_by", "closed_reason"}:
            assert decided[row["id"]][field] == row[field]


def released_states(printed):
    return {row["id"]: row["state"] for row in printed["findings"]}


@every_release
def test_it_lists_the_same_and_the_last_night_again_changes_nothing(stored, printed, channels):
    assert_as_printed(listings(stored) | traces(stored), printed, *printed)
    do(stored, "notify", "--apply")
    run_night(stored, at=LAST_NIGHT)
    assert_as_printed(listings(stored), as_judged_today(printed), *printed.keys() - {"runs", "trace"})
    assert channels.calls == []  # no delivery is repeated, and the acknowledged alert stays from the deputy


def test_judging_every_day_again_from_the_archive_gives_the_same(stored, printed):
    settings = (stored.folder / "recon.toml").read_text("utf-8")
    stored.write("recon.toml", settings.replace("direction =", 'grace = "3h"\ndirection ='))
    run_night(stored, at=LAST_NIGHT)
    assert_as_printed({"days": stored.rows("days")}, as_judged_today(printed), "days")
    assert states_by_id(stored) == released_states(printed)


def test_reading_the_logs_again_gives_the_same(stored, printed):
    run_night(stored, "--reread", at=LAST_NIGHT)
    assert_as_printed(listings(stored), as_judged_today(printed), "days", "findings", "queue")


def test_quiet_nights_keep_every_finding_and_a_closed_one_reopens_by_its_id(stored, printed):
    run_night(stored)
    run_night(stored, at="2026-06-07T06:00")
    assert stored.list("sources", "interface side", "--state", "failed") == [("invoices", "booked")]
    # The meters are expected every day, so their silence is news.
    news = stored.list("findings", "id", "--kind", "gap")
    assert states_by_id(stored) == dict.fromkeys(news, "open") | released_states(printed)
    assert set(stored.list("findings", "interface", "--kind", "gap")) <= {"meters"}

    do(stored, "reopen", id_of(printed, key="CLOSED"))
    assert states_by_id(stored)[id_of(printed, key="CLOSED")] == "open"


@every_release
def test_stored_findings_name_an_incident_at_once_and_get_a_cause_with_the_next_run(stored, printed):
    named = dict(stored.list("findings", "id incident", "--state", "all"))
    assert named.keys() == released_states(printed).keys()
    assert set(named.values()) == set(stored.list("incidents", "id", "--state", "all"))
    assert set(stored.list("incidents", "pattern", "--state", "all")) == {"none"}

    # A late file shows that the released loss at 11:00 lay in an outage.
    times = [f"2026-06-02 {hour:02}:{minute:02}" for hour in range(6, 18) for minute in range(1, 60, 4)]
    rows = {at: f"K{number},{at},5" for number, at in enumerate(times)}
    lost = [at for at in times if "10:30" < at[-5:] < "11:30"]
    stored.sent(*(f"{row},200," for row in rows.values()), more="http,body", file="orders-sent-late.csv")
    stored.booked(*(row for at, row in rows.items() if at not in lost), file="orders-booked-late.csv")
    run_night(stored, at=LAST_NIGHT)

    (outage,) = [row for row in stored.rows("incidents") if row["pattern"] == "outage"]
    members = stored.list("findings", "id", "--incident", outage["id"])
    assert outage["findings"] == len(members) == len(lost) + 1
    assert set(members) & named.keys() == {id_of(printed, key="LOST")}
    assert states_by_id(stored) == released_states(printed) | dict.fromkeys(members, "open")
    assert_decisions_stay(stored, printed)
    assert set(stored.list("alerts", "id state", "--state", "all")) >= {
        (row["id"], row["state"]) for row in printed["alerts"]
    }

    do(stored, "close", "--incident", outage["id"], "--reason", "entered by hand")
    assert states_by_id(stored) == released_states(printed) | dict.fromkeys(members, "closed")
    assert outage["id"] not in stored.list("incidents", "id")


def test_an_alert_that_the_release_delivered_is_announced_as_resolved(stored, channels):
    do(stored, "close", "--interface", "orders", "--day", "2026-06-02", "--reason", "explained")
    run_night(stored, at=LAST_NIGHT)
    do(stored, "notify", "--apply")
    assert sorted(call.path for call in channels.calls) == ["/chat", "/pager"]
    assert "resolved" in channels.calls[0].body.lower()


def test_the_resend_is_not_repeated_and_the_unused_confirmation_still_counts(stored, erp):
    # It runs by the real clock, by which the logs would be dead for months.
    settings = (stored.folder / "recon.toml").read_text()
    stored.write("recon.toml", settings.replace('name = "orders"\n', 'name = "orders"\nend = 2026-06-04\n', 1))
    do(stored, "resend", "--apply", "--interface", "orders")
    assert [(call.headers["Idempotency-Key"], call.body) for call in erp.calls] == [("CONFIRMED", "second body")]
    assert stored.list("findings", "attempts", "--key", "RESENT") == [2]


def test_logs_that_grow_or_come_back_give_only_what_is_new(stored):
    stored.append("orders-sent-04.csv", "NEW,2026-06-05 10:00,6,200,", "NEW-LOST,2026-06-05 11:00,7,200,")
    stored.append("orders-booked-04.csv", "NEW,2026-06-05 10:01,6")
    stored.booked("WRONG,2026-06-02 15:00,80", file="orders-booked-wrong.csv")  # withdrawn
    stored.booked("PRUNED,2026-06-01 10:01,10", file="orders-booked-01.csv")
    run_night(stored)
    days = stored.list("days", "day attempts sent booked", "--interface", "orders")
    assert days[0] == ("2026-06-01", 2, 2, 1)
    assert days[3:5] == [("2026-06-04", 1, 1, 1), ("2026-06-05", 2, 2, 1)]
    assert stored.findings("--interface", "orders", "--from", "2026-06-04") == [("NEW-LOST", "missing")]
    assert stored.rows("trace", "WRONG") == stored.rows("trace", "PRUNED") == stored.findings("--key", "WRONG") == []


def test_a_rotated_log_and_an_export_that_overlaps_one_that_is_gone_double_nothing(stored):
    log = (stored.folder / "orders-booked-04.csv").read_text("utf-8")
    stored.write("orders-booked-04.csv.gz", log + "UNEXPECTED,2026-06-05 10:00,6\n")
    stored.booked(file="orders-booked-04.csv")
    stored.booked("NEW,2026-06-05 10:00,6", "MATCHED,2026-06-02 09:55,30.25", file="orders-booked-05.csv")
    run_night(stored)
    found = stored.findings("--interface", "orders", "--from", "2026-06-04")
    assert found == [("NEW", "unexpected"), ("UNEXPECTED", "unexpected")]
    assert stored.findings("--key", "MATCHED") == []


def test_late_bookings_meet_archived_keys_once_the_failed_file_is_back_mended(stored, printed):
    stored.booked("LOST,2026-06-05 10:00,40", "MATCHED,2026-06-05 10:00,30.25", file="orders-booked-05.csv")
    stored.booked("8,2026-06-03 11:00,8,Müller", more="company", file="invoices-booked-broken.csv")
    stored.booked("3,2026-06-05 10:00,1.50,12", more="company", file="invoices-booked-05.csv")
    run_night(stored)
    assert stored.rows("sources", "--state", "failed") == []
    assert stored.findings("--key", "Müller|8") == [("Müller|8", "unexpected")]
    assert stored.list("findings", "day kind bookings", "--key", "MATCHED") == [("2026-06-02", "duplicate", 2)]
    states = states_by_id(stored)
    expected = {"LOST": "healed", "12|3": "healed", "12|5": "open", "12|6": "closed"}
    assert {key: states[id_of(printed, key=key)] for key in expected} == expected


@with_every_rule
def test_the_next_night_heals_a_finding_of_every_rule_and_decisions_stay(stored, printed):
    at = "2026-06-05 10:00"
    stored.booked(f"R-SHORT,{at},6", f"R-TWO,{at},5", file="payments-booked-05.csv")
    stored.booked(f"STALE,{at},2,8", more="price", file="stock-booked-05.csv")
    stored.booked(f"REUSED,{at},2,Ulm,L-5", more="city,label", file="parcels-booked-05.csv")
    stored.booked(f"L-2,{at},", f"L-5,{at},", file="labels-booked-05.csv")
    with closing(sqlite3.connect(stored.folder / "store.db")) as database, database:
        database.executemany("insert into outbox values (?, ?)", [("L-2", "2026-06-02 12:00"), ("L-5", at)])
    for side in ("sent", "booked"):
        stored.sent(f"M05,{at},", file=f"meters-{side}-05.csv")
    stored.booked(*(f"M04-{hour},2026-06-04 {hour}:00," for hour in range(10, 22)), file="meters-booked-late.csv")
    for name, written in FORMATS.items():
        stored.write(f"{name}-05", written("05", [Entry("DEBIT", -40)]))
    stored.write("mt940-05", mt940("05", [Entry("DEBIT", -40)], opening=BALANCE))
    run_night(stored)

    healed = [id_of(printed, key=key) for key in ("R-SHORT", "R-ONE + R-TWO", "STALE", "REUSED", "STUCK")]
    healed += [id_of(printed, kind="gap"), *(id_of(printed, interface=name, key="DEBIT") for name in FORMATS)]
    assert states_by_id(stored) == released_states(printed) | dict.fromkeys(healed, "healed")
    assert_decisions_stay(stored, printed)


@pytest.mark.slow
@with_every_rule
def test_undoing_the_release_s_pair_brings_its_findings_back(stored, printed):
    do(stored, "unpair", "R-140")
    run_night(stored, at=LAST_NIGHT)
    back = [id_of(printed, key=key) for key in ("R-140", "R-104")]
    assert states_by_id(stored) == released_states(printed) | dict.fromkeys(back, "open")


@with_every_rule
def test_business_files_that_have_grown_give_only_their_new_entry(stored, printed):
    """Their readers may have changed since. A reversal must neither count twice nor lose its decision."""
    for name, written in FORMATS.items():
        again = [Entry("KEPT", 50), Entry("RETURNED", 20, True), Entry("DEBIT", -40, True), Entry("UNSEEN", 7, True)]
        stored.write(f"{name}-03", written("03", [*again, Entry("NEW", 1)]))
    run_night(stored, at=LAST_NIGHT)
    new = stored.list("findings", "id", "--key", "NEW")
    assert len(new) == len(FORMATS)
    assert states_by_id(stored) == released_states(printed) | dict.fromkeys(new, "open")
    before = {(row["interface"], row["day"]): row["booked"] for row in printed["days"]}
    gained = {
        (name, day): booked - before[name, day] for name, day, booked in stored.list("days", "interface day booked")
    }
    assert {place: more for place, more in gained.items() if more} == {(name, "2026-06-03"): 1 for name in FORMATS}


def gone(release, file, names):
    return sorted(set((release / file).read_text("utf-8").splitlines()) - names)


@every_release
def test_every_command_flag_choice_and_setting_is_still_there(job, release):
    assert gone(release, "command-line.txt", public_surface.command_line(job)) == []
    use_every_setting(job, release)
    do(job, "days")


@pytest.mark.report
def test_every_output_field_is_still_there(job, release):
    restore(job, release)
    assert gone(release, "output-fields.txt", public_surface.output_fields(job)) == []


@pytest.mark.slow
def test_every_name_and_argument_of_the_python_api_is_still_there(job, release):
    restore(job, release)
    assert gone(release, "python-api.txt", public_surface.python_api(job, sys.executable)) == []
