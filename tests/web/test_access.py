"""Who gets in and who may decide: the socket, the manual's nginx, `deciders`, and a restart."""

import html
import re
import ssl
import stat
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from harness import ROOT, T, interface
from servers import free_port, program

MANUAL = (ROOT / "docs/operating.md").read_text()
HEADER = "--user-header", "X-Remote-User"
URL = "http://localhost"


@pytest.fixture
def job(job):
    job.sent(f"OK,{T},1", f"A,{T},2")
    job.booked(f"OK,{T},1")
    return job


@pytest.fixture
def path():
    """Short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "serve.sock"


@contextmanager
def serving(job, *options):
    with job.start("serve", *options) as process:
        try:
            link = process.stdout.readline().strip()
            assert "Listening" in process.stdout.readline(), link
            yield link
        finally:
            process.terminate()


def as_proxy(path, user):
    transport, headers = httpx.HTTPTransport(uds=str(path)), {"X-Remote-User": user}
    return httpx.Client(transport=transport, base_url=URL, headers=headers, follow_redirects=True, timeout=60)


def values(page, name):
    return [html.unescape(each) for each in re.findall(f'name="{name}" value="([^"]*)"', page.text)]


def closing(page):
    return {"csrf": values(page, "csrf")[0], "chosen": values(page, "chosen"), "action": "close", "text": "a trial"}


def closed(job):
    return job.list("findings", "interface closed_by closed_reason", "--state", "closed")


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_options_that_would_believe_anyone_are_refused(job, path):
    on_socket = "--socket", path, "--url", URL
    assert "Add --socket" in job.recon("serve", "--port", "0", *HEADER).output
    assert "add --url" in job.recon("serve", "--socket", path).output
    assert "Leave those out" in job.recon("serve", *on_socket, "--port", "0").output
    path.write_text("mine")
    assert job.recon("serve", *on_socket).status == 2
    assert path.read_text() == "mine"
    job.configure(deciders=["accounts"])
    assert "`deciders` needs names that were checked" in job.recon("serve", "--port", "0").output


@pytest.mark.slow
def test_the_socket_is_closed_to_others_and_a_form_outlasts_a_restart(job, path):
    job.run()
    options = "--socket", path, "--url", URL, *HEADER
    with as_proxy(path, "accounts") as client:
        with serving(job, *options):
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
            assert "cannot listen" in job.recon("serve", *options).output
            form = closing(client.get("/findings"))
        path.parent.chmod(0o2750)
        with serving(job, *options):
            assert stat.S_IMODE(path.stat().st_mode) == 0o660
            expired = client.post("/findings", data=form | {"csrf": "old"})
            assert (expired.status_code, "a trial" in expired.text) == (403, True)
            client.post("/findings", data=form)
    assert closed(job) == [("orders", "accounts", "a trial")]
    assert stat.S_IMODE((job.folder / "state/.serve-key").stat().st_mode) == 0o600


@pytest.mark.slow
def test_a_restart_ends_the_old_token_and_gives_the_text_back(job):
    job.run()
    port = str(free_port())
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60) as client:
        with serving(job, "--port", port) as link:
            client.post("/name", data={"csrf": values(client.get(link), "csrf")[0], "name": "accounts"})
            form = closing(client.get("/findings"))
        with serving(job, "--port", port) as link:
            refusal = client.post("/findings", data=form)
            assert (refusal.status_code, "a trial" in refusal.text) == (403, True)
            client.get(link)
            job.configure({"deciders": ["accounts"]})
            assert client.post("/findings", data=form).status_code == 503
            job.configure()
            assert closed(job) == []
            client.post("/findings", data=form)
    assert closed(job) == [("orders", "accounts", "a trial")]


def test_systemd_accepts_the_manual_s_unit(job):
    unit = job.write("recon-serve.service", example("ini"))
    done = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert (done.returncode, "recon" in done.stderr) == (0, False), done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["", "/recon"])
def test_the_manual_s_nginx_signs_people_in(job, path, stack, postgres, prefix):
    job.configure({"database": postgres.new_database(), "deciders": ["accounts"]})
    job.run()
    port, folder = free_port(), job.folder
    url = f"https://127.0.0.1:{port}"
    stack.enter_context(serving(job, "--socket", path, "--url", url + prefix, *HEADER))
    site = example("nginx").replace("443", f"127.0.0.1:{port}", 1).replace("/etc/nginx", str(folder))
    site = site.replace(re.search(r"--socket (\S+)", example("ini"))[1], str(path))
    spools = "".join(f"{name}_temp_path spool;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    head = "daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}"
    settings = job.write("nginx.conf", f"{head} http {{ access_log off; {spools} {site} }}")
    job.write("recon.htpasswd", "accounts:{PLAIN}trial\nguest:{PLAIN}trial\n")
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout recon.key -out recon.crt -subj /CN=recon"
    command = [program("openssl"), *certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    nginx = stack.enter_context(subprocess.Popen([program("nginx"), "-p", folder, "-e", "stderr", "-c", settings]))
    stack.callback(nginx.terminate)
    transport = httpx.HTTPTransport(verify=ssl.create_default_context(cafile=folder / "recon.crt"), retries=6)
    headers = {"X-Remote-User": "accounts", "Origin": url}
    client = stack.enter_context(httpx.Client(transport=transport, headers=headers, follow_redirects=True, timeout=60))

    assert client.get(f"{url}{prefix}/").status_code == 401
    client.auth = ("accounts", "trial")
    page = client.get(f"{url}{prefix}/findings")
    assert f'href="{prefix}/queue"' in page.text
    assert client.post(page.url, data=closing(page), auth=("guest", "trial")).status_code == 403
    assert "Closed 1 finding" in client.post(page.url, data=closing(page)).text
    assert closed(job) == [("orders", "accounts", "a trial")]


@pytest.mark.slow
def test_a_decision_needs_the_right_for_every_interface_that_it_touches(job, path, stack):
    both = [interface(), interface(name="stock", deciders=["logistics"])]
    job.configure({"interface": both, "deciders": ["accounts"]})
    job.run()
    stack.enter_context(serving(job, "--socket", path, "--url", URL, *HEADER))
    client = stack.enter_context(as_proxy(path, "accounts"))
    logistics, guest = {"X-Remote-User": "logistics"}, {"X-Remote-User": "guest"}
    own, other = closing(client.get("/findings")), closing(client.get("/findings", headers=logistics))
    assert len(own["chosen"]) == len(other["chosen"]) == 1
    ((finding, incident),) = job.list("findings", "id incident", "--interface", "stock")
    its_pages = [f"/findings/{finding}", f"/incidents/{incident}"]
    for page in ("/findings", "/queue", "/alerts", *its_pages):
        assert values(client.get(page, headers=logistics), "action"), page
        shown = client.get(page, headers=guest)
        assert (shown.status_code, values(shown, "action")) == (200, []), page
    assert [values(client.get(page), "action") for page in its_pages] == [[], []]

    mixed = own | {"chosen": own["chosen"] + other["chosen"], "to": "me"}
    for action in ("close", "confirm", "comment", "assign"):
        refusal = client.post("/findings", data=mixed | {"action": action})
        assert (refusal.status_code, "a trial" in refusal.text) == (403, True), action
    alerts = closing(client.get("/alerts", headers=logistics)) | {"action": "ack"}
    assert client.post("/alerts", data=alerts).status_code == 403
    assert job.list("findings", "assignee") == [None, None]

    client.post("/findings", data=other, headers=logistics)
    assert closed(job) == [("stock", "logistics", "a trial")]


@pytest.mark.slow
def test_the_form_closes_until_a_day(job, path, stack):
    job.run()
    stack.enter_context(serving(job, "--socket", path, "--url", URL, *HEADER))
    client = stack.enter_context(as_proxy(path, "accounts"))
    form = closing(client.get("/findings"))
    for day in ("2026-06-03", "soon"):
        refusal = client.post("/findings", data=form | {"reopen_on": day})
        assert (refusal.status_code, values(refusal, "reopen_on")) == (422, [day])
    client.post("/findings", data=form | {"reopen_on": "2026-06-15"})
    ((finding, day),) = job.list("findings", "id reopen_on", "--state", "closed")
    assert day == "2026-06-15"
    for page in ("/findings?state=closed", f"/findings/{finding}", "/report"):
        assert "opens again on" in client.get(page).text, page
