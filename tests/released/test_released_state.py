"""What release 0.1.0 stored still opens, and the nights go on. make_state.py tells the story of that state."""

import json

import pytest
from partners import Endpoint
from stored_state import LAST_NIGHT, RELEASE, addresses, listings, restore

NEXT_NIGHT = "2026-06-06T06:00"
PRINTED = json.loads((RELEASE / "listings.json").read_text("utf-8"))

# recon's own sentences, which a later release may word better.
WORDING = {"queue": {"advice"}, "alerts": {"summary"}, "sources": {"error"}, "findings": {"reason"}}


@pytest.fixture
def erp(stack):
    return stack.enter_context(Endpoint())


@pytest.fixture
def channels(stack):
    return stack.enter_context(Endpoint())


@pytest.fixture(params=["sqlite", "postgresql"])
def stored(request, job, erp, channels, monkeypatch):
    """The job as the release left it."""
    for name, address in addresses(erp, channels).items():
        monkeypatch.setenv(name, address)
    if request.param == "sqlite":
        restore(job)
    else:
        url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("LEDGER_URL", url)
        restore(job, url)
    return job


def upgrade(job):
    """The first command that writes upgrades an older format. This one judges nothing."""
    report = job.recon("report")
    assert report.status == 0, report.output


def run_night(job, at=NEXT_NIGHT):
    run = job.run(at=at)
    assert run.status == 3, run.output  # the invoices have an open unreadable line


def mend_the_failed_file(job):
    job.booked("8,2026-06-03 11:00,8,Müller", more="company", file="invoices-booked-broken.csv")


def released_fields(listing, rows):
    fields = [field for field in PRINTED[listing][0] if field not in WORDING.get(listing, ())]
    return [{field: row[field] for field in fields} for row in rows]


def released_finding(**fields):
    (finding,) = [row for row in PRINTED["findings"] if fields.items() <= row.items()]
    return finding


def states_by_id(job):
    return dict(job.list("findings", "id state", "--state", "all"))


def test_the_listings_and_ids_are_those_that_the_release_printed(stored):

    shown = listings(stored)
    for listing, printed in PRINTED.items():
        assert released_fields(listing, shown[listing]) == released_fields(listing, printed), listing


def test_running_the_last_night_again_changes_nothing(stored):
    run_night(stored, at=LAST_NIGHT)
    shown = listings(stored)
    for listing in ("days", "findings", "sources", "queue", "alerts", "trace"):
        assert released_fields(listing, shown[listing]) == released_fields(listing, PRINTED[listing]), listing


def test_judging_every_day_again_from_the_archive_gives_the_same_days_and_findings(stored):
    settings = (stored.folder / "recon.toml").read_text("utf-8")
    stored.write("recon.toml", settings.replace("direction =", 'grace = "3h"\ndirection ='))
    run_night(stored, at=LAST_NIGHT)
    assert released_fields("days", stored.rows("days")) == PRINTED["days"]
    assert states_by_id(stored) == {row["id"]: row["state"] for row in PRINTED["findings"]}


def test_no_delivery_is_repeated_and_the_acknowledged_alert_stays_from_the_deputy(stored, channels):
    notify = stored.recon("notify", "--apply")
    assert notify.status == 0, notify.output
    assert channels.calls == []


def test_an_alert_that_the_release_delivered_is_announced_as_resolved(stored, channels):
    upgrade(stored)
    close = stored.recon("close", "--interface", "orders", "--day", "2026-06-02", "--reason", "explained")
    assert close.status == 0, close.output
    run_night(stored, at=LAST_NIGHT)
    notify = stored.recon("notify", "--apply")
    assert notify.status == 0, notify.output
    assert sorted(call.path for call in channels.calls) == ["/chat", "/pager"]
    assert "resolved" in channels.calls[0].body.lower()


def test_the_resend_is_not_repeated_and_the_unused_confirmation_still_counts(stored, erp):
    resend = stored.recon("resend", "--apply", "--interface", "orders")
    assert resend.status == 0, resend.output
    assert [(call.headers["Idempotency-Key"], call.body) for call in erp.calls] == [("CONFIRMED", "second body")]
    assert stored.list("findings", "attempts", "--key", "RESENT") == [2]


def test_quiet_nights_keep_every_finding_as_it_was(stored):
    run_night(stored)
    run_night(stored, at="2026-06-07T06:00")
    assert states_by_id(stored) == {row["id"]: row["state"] for row in PRINTED["findings"]}


def test_a_log_that_grows_gives_only_its_new_lines(stored):
    stored.append("orders-sent-04.csv", "NEW,2026-06-05 10:00,6,200,", "NEW-LOST,2026-06-05 11:00,7,200,")
    stored.append("orders-booked-04.csv", "NEW,2026-06-05 10:01,6")
    run_night(stored)
    days = stored.list("days", "day attempts sent booked status", "--interface", "orders", "--from", "2026-06-04")
    assert days[:2] == [("2026-06-04", 1, 1, 1, "ok"), ("2026-06-05", 2, 2, 1, "difference")]
    assert stored.findings("--day", "2026-06-05") == [("NEW-LOST", "missing")]


def test_a_rotated_log_is_known_and_its_events_are_not_counted_twice(stored):
    log = (stored.folder / "orders-booked-04.csv").read_text("utf-8")
    stored.write("orders-booked-04.csv.gz", log + "UNEXPECTED,2026-06-05 10:00,6\n")
    stored.booked(file="orders-booked-04.csv")
    run_night(stored)
    assert stored.findings("--interface", "orders", "--from", "2026-06-04") == [("UNEXPECTED", "unexpected")]


def test_an_export_that_overlaps_a_log_that_is_gone_doubles_nothing(stored):
    stored.booked("NEW,2026-06-05 10:00,6", "MATCHED,2026-06-02 09:55,30.25", file="orders-booked-05.csv")
    run_night(stored)
    assert stored.findings("--key", "NEW") == [("NEW", "unexpected")]
    assert stored.findings("--key", "MATCHED") == []


def test_a_late_booking_heals_a_finding_whose_log_is_gone(stored):
    stored.booked("LOST,2026-06-05 10:00,40", file="orders-booked-05.csv")
    run_night(stored)
    assert states_by_id(stored)[released_finding(key="LOST")["id"]] == "healed"


def test_a_late_booking_finds_its_archived_composite_key(stored):
    mend_the_failed_file(stored)  # nothing is judged while a source has failed
    stored.booked("3,2026-06-05 10:00,1.50,12", more="company", file="invoices-booked-05.csv")
    run_night(stored)
    assert states_by_id(stored)[released_finding(key="12|3")["id"]] == "healed"


def test_the_unreadable_lines_stay_open_and_closed_once_their_interface_is_judged_again(stored):
    mend_the_failed_file(stored)
    run_night(stored)
    states = states_by_id(stored)
    assert states[released_finding(key="12|5")["id"]] == "open"
    assert states[released_finding(key="12|6")["id"]] == "closed"


def test_a_second_booking_of_an_archived_key_is_a_duplicate_on_its_old_day(stored):
    stored.booked("MATCHED,2026-06-05 10:00,30.25", file="orders-booked-05.csv")
    run_night(stored)
    assert stored.list("findings", "day kind bookings", "--key", "MATCHED") == [("2026-06-02", "duplicate", 2)]


def test_the_withdrawn_file_is_still_skipped_when_it_comes_back(stored):
    stored.booked("WRONG,2026-06-02 15:00,80", file="orders-booked-wrong.csv")
    run_night(stored)
    assert stored.rows("trace", "WRONG") == []
    assert stored.findings("--key", "WRONG") == []


def test_the_pruned_day_keeps_its_row_when_its_log_comes_back(stored):
    stored.booked("PRUNED,2026-06-01 10:01,10", file="orders-booked-01.csv")
    run_night(stored)
    assert stored.rows("trace", "PRUNED") == []
    assert stored.list("days", "sent booked", "--interface", "orders", "--day", "2026-06-01") == [(2, 1)]


def test_the_vanished_file_fails_its_source_until_it_is_put_back_mended(stored):
    run_night(stored)
    assert stored.list("sources", "interface side", "--state", "failed") == [("invoices", "booked")]
    mend_the_failed_file(stored)
    run_night(stored)
    assert stored.rows("sources", "--state", "failed") == []
    assert stored.findings("--key", "Müller|8") == [("Müller|8", "unexpected")]


def test_a_closed_finding_can_be_reopened_by_its_released_id(stored):
    finding = released_finding(key="CLOSED")
    reopen = stored.recon("reopen", finding["id"])
    assert reopen.status == 0, reopen.output
    assert states_by_id(stored)[finding["id"]] == "open"
