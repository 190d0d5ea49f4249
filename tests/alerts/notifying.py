"""What the tests of every channel share."""

import shutil

import httpx
from harness import ago
from partners import Receiver

OWNER = "owner@example.com"
DEPUTY = "deputy@example.com"
PEOPLE = {"owner": OWNER, "deputy": DEPUTY}


def lose_one(job, *channels, deadline="9h", **settings):
    """Raises one alert, two hours ago."""
    top = PEOPLE | {"deadline": deadline, "notify": list(channels), "alerts": {"oldest_open": {"enabled": False}}}
    # Channels make no difference to a run, so tests that are otherwise alike share one.
    kept = job.folder.parents[1] / f"lost-{job.folder.name}-{deadline}"
    is_shared = not settings and not any(channel.get("summary") for channel in channels)  # that needs the report
    if is_shared and kept.exists():
        shutil.copytree(kept, job.folder, dirs_exist_ok=True)
        job.configure(top)
        return
    job.configure(top | settings)
    job.sent(f"A,{ago(hours=5)},1")
    job.booked()
    job.run(at=ago(hours=2))
    if is_shared:
        shutil.copytree(job.folder, kept)


def heal(job):
    job.append("booked.csv", f"A,{ago(hours=1)},1")
    job.run(at=None)


def notify(job):
    """A call in which every delivery succeeds."""
    call = job.recon("notify", "--apply")
    assert call.status == 0, call.output
    return call


def recipients(inbox):
    return [to for to, _ in inbox]


def hook_url(endpoint):
    return f"json://127.0.0.1:{endpoint.port}/secret-hook-path"


def on(github):
    return {"github": "o/r", "token": "gh-secret-token", "api_url": github.url}


def suffer_outage(job, *channels):
    """The receiver takes one message and goes down, and eleven more get no answer."""
    job.configure(PEOPLE | {"notify": list(channels), "deadline": "1h"}, sent={"status": "http", "payload": "body"})
    job.sent(more="http,body")

    client = httpx.Client(verify=False)  # loading the certificates would take longer than the requests

    def send(key):
        try:
            code = client.post(receiver.url, headers={"Idempotency-Key": key, "Connection": "close"}).status_code
        except httpx.ConnectError:
            code = 0
        job.append("sent.csv", f"{key},{ago(minutes=10)},1,{code},private")

    with Receiver(job) as receiver:
        send("before")
    for n in range(11):
        send(f"K{n}")
    client.close()
    job.run(at=ago(minutes=5))
