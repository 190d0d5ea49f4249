"""The report in Debian's Firefox. Playwright cannot drive that, so this speaks Marionette, Firefox's own protocol."""

import json
import os
import socket
import subprocess
import time

import pytest
from harness import T
from servers import free_port, program

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

_NO_NETWORK = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
}


def connected(port, process):
    for _ in range(1200):
        assert process.poll() is None, "Firefox has ended"
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=120)
        except ConnectionRefusedError:
            time.sleep(0.1)
    raise AssertionError("Firefox does not answer")


@pytest.fixture
def firefox(tmp_path, stack):
    """A function that sends one WebDriver command."""
    port, profile = free_port(), tmp_path / "firefox"
    profile.mkdir()
    settings = _NO_NETWORK | {"marionette.port": port}
    (profile / "user.js").write_text("".join(f'user_pref("{n}", {json.dumps(v)});\n' for n, v in settings.items()))
    command = [program("firefox-esr"), "--headless", "--marionette", "--offline", "--no-remote", "--profile", profile]
    environment = {"PATH": os.environ["PATH"], "HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    process = stack.enter_context(subprocess.Popen(command, env=environment))
    stack.callback(process.terminate)
    wire = stack.enter_context(stack.enter_context(connected(port, process)).makefile("rwb"))

    def received():
        length = b"".join(iter(lambda: wire.read(1) or b":", b":"))
        return json.loads(wire.read(int(length)))

    def ask(name, **parameters):
        text = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        wire.write(b"%d:%s" % (len(text), text))
        wire.flush()
        *_, error, result = received()
        assert error is None
        return result.get("value")

    received()  # its greeting
    ask("NewSession", timeouts={"implicit": 60_000})
    return ask


def test_firefox_finds_a_packed_row_and_calls_an_old_report_out_of_date(job, firefox):
    job.sent(*(f"K{n:03},{T},{500 - n}" for n in range(200)), f"OK,{T},1")
    job.booked(f"OK,{T},1")
    job.run()
    firefox("Navigate", url=(job.folder / "out/index.html").as_uri())

    def element(selector):
        (id_,) = firefox("FindElement", using="css selector", value=selector).values()
        return id_

    firefox("ElementSendKeys", id=element("input[name=text]"), text="k199")
    assert "sent.csv:201" in firefox("GetElementText", id=element("tbody.brief[data-key=K199]"))
    assert firefox("GetElementText", id=element("#kind-missing .tally")) == "1 / 200"
    assert "more than a day old" in firefox("GetElementText", id=element("#stale"))
    assert "Valid until 4 Jun 2026 06:00" in firefox("GetElementText", id=element(".verdict.outdated"))
