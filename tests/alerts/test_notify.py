"""Delivery to several channels at once."""

from notifying import DEPUTY, OWNER, PEOPLE, hook_url, lose_one, notify, on, recipients


def test_without_apply_nothing_is_sent(job, inbox, hook):
    lose_one(job, {"url": inbox.url}, {"url": hook_url(hook)})
    plan = job.recon("notify")
    assert "would send" in plan.output
    assert inbox == []
    assert hook.calls == []


def test_an_overdue_alert_goes_to_the_deputy_once(job, inbox, hook):
    channels = {"url": inbox.url}, {"url": hook_url(hook)}
    lose_one(job, *channels)
    notify(job)
    lose_one(job, *channels, deadline="1m")
    notify(job)
    notify(job)
    assert recipients(inbox) == [[OWNER], [DEPUTY]]
    assert len(hook.calls) == 2


def test_a_failing_channel_stops_no_other_and_shows_no_secret(job, hook, stopped_hook):
    lose_one(job, {"url": hook_url(stopped_hook)}, {"url": hook_url(hook)})
    call = job.recon("notify", "--apply")
    assert call.status == 3, call.output
    assert len(hook.calls) == 1
    assert "secret-hook-path" not in call.output


def test_the_next_call_delivers_only_what_had_failed(job, hook, stopped_hook):
    lose_one(job, {"url": hook_url(stopped_hook)}, {"url": hook_url(hook)})
    job.recon("notify", "--apply")
    with stopped_hook as restarted:
        notify(job)
    assert len(restarted.calls) == 1
    assert len(hook.calls) == 1


def test_a_trial_reaches_every_channel(job, inbox, github):
    job.configure(PEOPLE | {"notify": [{"url": inbox.url}, on(github)]})
    call = job.recon("notify", "--test", "--apply")
    assert call.status == 0, call.output
    assert len(inbox) == 1
    assert [issue["state"] for issue in github.issues] == ["closed"]
