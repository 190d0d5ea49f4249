"""Proxy and certificate settings in the environment, for every command that calls out."""

import os
import sys

import pytest
from harness import ago
from partners import Endpoint

UNUSABLE = [
    ("ALL_PROXY", "socks5://127.0.0.1:{port}"),
    ("HTTPS_PROXY", "ftp://me:proxy-secret@127.0.0.1:{port}"),
    ("HTTPS_PROXY", "http://127.0.0.1:port"),
    ("SSL_CERT_FILE", "gone.pem"),
    ("SSL_CERT_DIR", "gone"),
]


@pytest.fixture(autouse=True)
def bare_environment(monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


@pytest.fixture
def server(stack):
    return stack.enter_context(Endpoint())


def fail_one(job, url, **resend):
    job.configure(
        {"heartbeat_url": f"{url}/check", "notify": [{"github": "o/r", "token": "gh-token", "api_url": url}]},
        sent={"status": "http", "payload": "body"},
        retry={"dedupe_retention": "24h", "waits": ["0s"]},
        resend={"url": f"{url}/orders"} | resend,
    )
    job.sent(f"A,{ago(minutes=30)},1,504,order", more="http,body")
    job.booked()


@pytest.mark.parametrize(("name", "value"), UNUSABLE)
def test_an_unusable_setting_is_named_and_costs_neither_the_run_nor_an_attempt(job, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value.format(port=server.port))
    fail_one(job, f"https://127.0.0.1:{server.port}")
    calls = [job.run(at=None), job.recon("resend", "--apply"), job.recon("notify", "--test", "--apply")]
    assert calls[0].status in (0, 1)
    assert [call.status for call in calls[1:]] == [2, 3]
    for call in calls:
        assert name in call.output
        assert "proxy-secret" not in call.output
    assert "would resend A (attempt 2)" in job.recon("resend").output


@pytest.mark.parametrize("exempt", ["fd00::/8, 127.0.0.0/8", "[::1],127.0.0.1:{port}", "x,*", "http://127.0.0.1"])
def test_settings_that_do_not_concern_the_address_are_no_obstacle(job, server, monkeypatch, exempt):
    monkeypatch.setenv("NO_PROXY", exempt.format(port=server.port))
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.port}")
    monkeypatch.setenv("SSL_CERT_FILE", "gone.pem")
    fail_one(job, server.url)
    job.run(at=None)
    job.recon("resend", "--apply")
    assert [call.path for call in server.calls] == ["/check/start", "/check", "/orders"]


def test_a_proxy_is_used(job, server, stack, monkeypatch):
    proxy = stack.enter_context(Endpoint())
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    monkeypatch.setenv("NO_PROXY", "fd00::/8,example.com,")
    fail_one(job, server.url)
    job.recon("resend", "--apply")
    assert [call.path for call in proxy.calls] == [f"{server.url}/orders"]
    assert server.calls == []


def test_a_header_that_cannot_be_sent_is_refused_before_any_attempt(job, server):
    fail_one(job, server.url, headers={"Api Key": "value"})
    call = job.recon("resend", "--apply")
    assert call.status == 2, call.output
    assert "Api Key" in call.output
