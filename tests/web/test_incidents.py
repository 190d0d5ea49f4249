"""The served list of incidents, and decisions on a whole one."""

import re

import pytest
from harness import T

from recon.config.load import load
from recon.web import deciding
from recon.web.server import access_for, application


@pytest.fixture
def client(job):
    """Sixty keys differ in their zeros, and one record is a duplicate."""
    job.sent(f"A,{T},1", *(f"{4700 + n},{T},{n + 2}" for n in range(60)))
    job.booked(f"A,{T},1", "A,2026-06-01 11:00,1", *(f"00{4700 + n},{T},{n + 2}" for n in range(60)))
    job.run()
    access = access_for(None, None, None, None, "X-Remote-User", ["127.0.0.1"])
    made = application(lambda: load(job.folder / "recon.toml"), access, 0).test_client()
    made.environ_base["HTTP_X_REMOTE_USER"] = "accounts"
    return made


def first_incident(client):
    return re.search('href="(/incidents/[^"]+)"', client.get("/").text)[1]


def form(client, path, action):
    page = client.get(path).text
    hidden = {name: re.search(f'name="{name}" value="([^"]*)"', page)[1] for name in ("csrf", "all")}
    return hidden | {"action": action, "text": "zeros", "to": "logistics"}


def decided(client, path, action):
    return client.post(path, data=form(client, path, action), follow_redirects=True).text


def test_an_incident_is_decided_whole_whatever_its_size(job, client, monkeypatch):
    monkeypatch.setattr(deciding, "MOST_AT_ONCE", 10)
    path = first_incident(client)
    assert "<mark>00</mark>" in client.get(path).text
    assert "Assigned 120 findings" in decided(client, path, "assign")
    assert client.post(path, data=form(client, path, "confirm")).status_code == 400
    assert "Closed 120 findings" in decided(client, path, "close")
    assert job.list("findings", "key") == ["A"]
    assert path not in client.get("/").text
    assert "Reopened 120 findings" in decided(client, path, "reopen")
    assert "twins are paired" in decided(client, path, "pair")
    job.run()
    assert job.list("findings", "key") == ["A"]
    assert "healed: 120" in client.get(path).text


def test_an_incident_that_has_grown_since_the_page_is_not_closed(job, client):
    path = first_incident(client)
    seen = form(client, path, "close")
    job.append("sent.csv", f"9999,{T},1")
    job.append("booked.csv", f"009999,{T},1")
    job.run()
    for stale in (seen, seen | {"all": ""}):
        refusal = client.post(path, data=stale)
        assert (refusal.status_code, "zeros</textarea>" in refusal.text) == (409, True)
    assert job.rows("findings", "--state", "closed") == []


def test_findings_are_filtered_by_incident_and_old_links_lead_to_them(client):
    incident = first_incident(client).rpartition("/")[2]
    assert "120 findings fit" in client.get(f"/findings?incident={incident}").text
    assert "2 findings fit" in client.get("/?text=4701&state=open", follow_redirects=True).text
    assert client.get("/findings?incident=none").status_code == 400
    assert client.get("/incidents/none").status_code == 404
