"""An empty list on a served page must not pass for good news."""

import pytest
from harness import T, ago, interface

from recon.config.load import load
from recon.ledger import paging
from recon.web.server import access_for, application
from recon.workspace import read_only

INCOMPLETE = "Not everything could be checked"


@pytest.fixture
def page(job):
    def get(path):
        access = access_for(None, None, None, None, "X-Remote-User", ["127.0.0.1"])
        client = application(lambda: load(job.folder / "recon.toml"), access, 0).test_client()
        answer = client.get(path, headers={"X-Remote-User": "accounts"})
        assert answer.status_code == 200, answer.text
        return answer.text

    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    return get


def test_an_interface_that_the_last_run_left_out_still_warns(job, page):
    job.run()
    assert INCOMPLETE not in page("/")
    job.configure({"interface": [interface(), interface(name="stock", booked={"path": "absent.csv"})]})
    assert INCOMPLETE in page("/")
    job.run()
    assert job.run("--interface", "orders").status == 0
    assert INCOMPLETE in page("/")


def test_a_job_that_has_stopped_running_is_noticed(job, page):
    job.sent(f"A,{ago(hours=30)},1")
    job.booked(f"A,{ago(hours=30)},1")
    job.run(at=ago(hours=25))
    assert "more than a day old" in page("/alerts")
    job.run(at=None)
    assert "more than a day old" not in page("/alerts")


def test_the_alerts_of_an_interface_that_left_the_settings_are_listed(job, page):
    job.append("sent.csv", f"LOST,{T},1")
    job.run()
    job.configure({"interface": [interface(name="stock", sent={"path": "booked.csv"})]})
    assert "1 open finding" in page("/alerts")


def test_a_search_finds_a_group_as_it_is_shown_and_an_assignee_in_any_case(job, page):
    job.append("sent.csv", f"B,{T},1")
    job.append("booked.csv", f"C,{T},2")
    job.run()
    job.recon("pair", "B", "C", "--reason", "a typo")
    job.run()
    job.recon("assign", *job.list("findings", "id"), "--to", "Logistics")
    assert "1 finding fits" in page("/findings?text=B+%2B+C")
    assert "1 finding fits" in page("/findings?assignee=logistics")


def test_pruning_outdates_the_drawn_report(job, page):
    job.run()
    job.run(at="2026-09-01T06:00")
    with read_only(load(job.folder / "recon.toml")) as workspace:
        before = paging.version(workspace.ledger)
    pruned = job.recon("prune", "--before", "2026-06-10", "--apply")
    assert pruned.status == 0, pruned.output
    with read_only(load(job.folder / "recon.toml")) as workspace:
        assert paging.version(workspace.ledger) != before


def test_a_lookup_shows_details_redacted(job, page):
    job.sent(f"A,{T},1,Ann DE89", more="party")
    job.configure(sent={"details": ["party"], "redact": r"DE\d+"})
    job.run()
    assert "party Ann ***" in page("/trace?key=A")
