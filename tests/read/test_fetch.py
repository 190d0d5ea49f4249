"""A program brings the logs."""

import fcntl
import json
import re
import signal
import sys
import time

import pytest
from harness import ROOT, T, finished
from partners import Endpoint


def test_a_failed_fetch_counts_nothing_and_keeps_its_window(job, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter2")
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    script = 'echo $RECON_SINCE $RECON_UNTIL >window; echo "no $SHOP_TOKEN for DE89" >&2; test ! -e down'
    job.configure({"lookback": "1d"}, booked={"fetch": ["sh", "-c", script], "redact": r"DE\d+"})
    assert job.run().status == 0

    job.write("down", "")
    job.append("booked.csv", f"B,{T},1")
    for day in ("10", "20"):
        result = job.run(at=f"2026-06-{day}T06:00")
        assert (result.status, "exit status 1: no *** for ***" in result.output) == (3, True), result
    assert (job.folder / "window").read_text() == "2026-06-02T06:00:00+02:00 2026-06-21T06:00:00+02:00\n"
    assert job.findings() == []


def test_timeout_ends_the_program_s_children(job):
    job.sent()
    job.configure(booked={"fetch": ["sh", "-c", "flock held sleep 900 & wait"], "timeout": "1s"})
    assert "took longer than `timeout`" in job.run().output
    with (job.folder / "held").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # waits for as long as a child lives


@pytest.mark.parametrize("side", ["sent", "booked"])
def test_ctrl_c_ends_the_program_s_children(job, side):
    job.sent()
    job.booked()
    job.configure(**{side: {"fetch": ["sh", "-c", "flock held sh -c 'touch begun; sleep 900' & wait"]}})
    # A test that was itself started in the background would pass on that it ignores the signal.
    process = job.start("run", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None and not (job.folder / "begun").exists():
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert finished(process).status not in (0, 1)
    with (job.folder / "held").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # waits for as long as a child lives


def test_the_sides_are_read_at_the_same_time(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    waits = {"fetch": ["sh", "-c", "until test -e other; do sleep 0.05; done"], "timeout": "1m"}
    job.configure(sent=waits, booked={"fetch": ["touch", "other"]})
    assert job.run().status == 0


def test_the_recipe_pages_through_an_api(job, stack, monkeypatch):
    recipe = (ROOT / "docs/remote.md").read_text().partition("## A REST API")[2]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", recipe, re.DOTALL))
    api = stack.enter_context(Endpoint())
    pages = [(200, "A", "2"), (200, "B", None), (200, "A", "2"), (500, "B", None)]

    def answer(call):
        status, key, following = pages.pop(0)
        item = {"id": f"doc-{key}", "order": key, "created": T, "total": 10.1}
        return status, json.dumps({"items": [item], "next": following}), {}

    api.answer = answer
    monkeypatch.setenv("ERP_TOKEN", "dummy")
    job.write("fetch_bookings.py", blocks["python"].replace("https://erp.example.com", f"http://127.0.0.1:{api.port}"))
    head = 'timezone = "UTC"\n[[interface]]\nname = "a"\ndirection = "b"\n'
    sent = 'sent = { path = "sent.csv", key = "key", time = "time", value = "value" }\n'
    job.write("recon.toml", head + sent + blocks["toml"].replace("/opt/recon/bin/python", sys.executable))
    job.sent(f"A,{T},10.10", f"B,{T},10.10")

    assert job.run().status == 0
    assert "cursor=2" in api.calls[1].path
    assert job.run().status == 3
    assert len((job.folder / "bookings.jsonl").read_text().splitlines()) == 2
