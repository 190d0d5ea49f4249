"""Messages group their alerts by incident, and quote no cell."""

import json
from datetime import datetime, timedelta

import pytest
from notifying import PEOPLE, hook_url, notify, on

AFTERWARDS = "2026-06-03T06:00"
TIMES = [datetime(2026, 6, 1) + timedelta(minutes=4 * number) for number in range(720)]
OUTAGE = range(340, 380)  # across midnight
CELL = "Zanzibar"


def lose(job, lost, *channels, country=lambda number: "DE", **top):
    settings = PEOPLE | {"notify": list(channels), "alerts": {"queue_growth": {"enabled": False}}} | top
    job.configure(settings, sent={"details": ["country"]})
    job.sent(*(f"{row(number)},{country(number)}" for number in range(len(TIMES))), more="country")
    job.booked(*(row(number) for number in range(len(TIMES)) if number not in lost))
    job.run(at=AFTERWARDS)


def row(number):
    return f"KEY{number},{TIMES[number]},5"


def texts(hook):
    return [(each["title"], each["message"]) for each in (json.loads(call.body) for call in hook.calls)]


@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("en", "Incident {}: 40 records were sent and not booked, likely an outage. It has ended."),
        ("de", "wahrscheinlich ein Ausfall. Er ist vorbei."),
    ],
)
def test_an_outage_over_two_days_with_three_alerts_is_one_thing(job, hook, language, heading):
    lose(job, OUTAGE, {"url": hook_url(hook)}, language=language)
    (incident,) = job.list("incidents", "id")
    alerts = job.list("alerts", "id")
    notify(job)
    notify(job)
    ((title, body),) = texts(hook)
    assert "40" in title
    assert body.count(incident) == body.count(heading.format(incident)) == 1
    assert [body.count(f"recon ack {each}") for each in alerts] == [1, 1, 1]

    job.append("booked.csv", *map(row, OUTAGE))
    job.run(at=AFTERWARDS)
    notify(job)
    _, (title, body) = texts(hook)
    assert "40" in title
    assert body.count(incident) == 1
    assert body.count("\n- ") == 3


def test_an_outage_that_has_not_ended_says_so(job, hook):
    lose(job, range(680, 720), {"url": hook_url(hook)})
    notify(job)
    ((_, body),) = texts(hook)
    assert "likely an outage. It may still be going on." in body


def test_an_alert_stands_under_the_incident_that_it_is_mainly_about(job, hook):
    lose(job, [30, *range(500, 540)], {"url": hook_url(hook)})
    notify(job)
    ((title, body),) = texts(hook)
    assert title.endswith("3 new alerts")
    _, stray, outage = sorted(body.split("\n\n"), key=lambda part: (part.startswith("Incident"), "outage" in part))
    assert "1 record was sent and not booked." in stray
    assert "2026-06-01: 360 sent" in stray
    assert "is still not booked" in stray
    assert outage.count("\n- ") == 1
    assert "2026-06-02: 360 sent" in outage


def test_the_owner_of_an_error_type_is_not_told_of_an_outage_that_is_none_of_theirs(job, inbox):
    top = {"notify": [{"url": inbox.url}], "errors": {"unknown": {"owner": "data@example.com"}}}
    job.configure(PEOPLE | top, sent={"error": "body"})
    bodies = {30: '"{""type"": ""unknown""}"'}
    job.sent(*(f"{row(number)},{bodies.get(number, '')}" for number in range(720)), more="body")
    job.booked(*(row(number) for number in range(720) if number not in (30, *OUTAGE)))
    job.run(at=AFTERWARDS)
    notify(job)
    told = {to[0]: mail.get_content() for to, mail in inbox}
    assert "outage" in told["owner@example.com"]
    assert "outage" not in told["data@example.com"]
    assert "1 record was sent and not booked." in told["data@example.com"]


@pytest.mark.report
@pytest.mark.parametrize("language", ["en", "de"])
def test_every_channel_names_the_column_and_none_a_cell_or_a_key(job, inbox, hook, github, language):
    lost = range(7, 720, 23)
    channels = {"url": inbox.url, "summary": True}, {"url": hook_url(hook)}, on(github)
    lose(job, lost, *channels, country=lambda number: CELL if number in lost else "DE", language=language)
    ((incident, summary),) = job.list("incidents", "id summary")
    assert CELL in summary
    call = notify(job)
    mails = [f"{mail['subject']} {mail.get_body().get_content()}" for _, mail in inbox]
    chats = [" ".join(each) for each in texts(hook)]
    issues = [json.dumps(issue) for issue in github.issues]
    assert (len(mails), len(chats), len(issues)) == (2, 1, 3)
    for text in (*mails, *chats, *issues):
        assert incident in text
        assert "country" in text
    for text in (*mails, *chats, *issues, call.output):
        assert CELL not in text
        assert "KEY" not in text
