"""Logs on an SFTP server, in S3, and brought by a program."""

import fcntl
import gzip
import json
import os
import re
import shutil
import signal
import sys
import time
from datetime import datetime

import pytest
import remote_servers
from harness import DAY, MORNING, ROOT, T, ago, finished
from partners import Endpoint, Receiver

from recon.sources.places.remote import Server

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
HEAD = "key,time,value\n"


@pytest.fixture(scope="module")
def sftp(tmp_path_factory):
    with remote_servers.sftp(tmp_path_factory.mktemp("ssh")) as server:
        yield server


@pytest.fixture
def far(job, twin, sftp):
    """`twin` is the server's disk. This points the booked side at it, and gives its URL."""
    url = f"{sftp.url}{twin.folder}"
    job.sent(f"A,{T},1")
    twin.write("out/in.csv", f"{HEAD}A,{T},1\n", written="2026-06-02T04:00")

    def configure(*paths, storage=None, **settings):
        patterns = [f"{url}/{path}" for path in paths or ["out/*.csv"]]
        job.configure(booked={"path": patterns, "storage": sftp.storage | (storage or {})} | settings)
        return url

    return configure


def mirrored(job):
    return sorted(path.name for path in job.folder.glob("state/.mirror/*/*:/**/*") if path.is_file())


def test_a_preview_fetches_the_newest_files_whatever_their_names(job, twin, far):
    far()
    for name, day in (("a", 5), ("b", 4), ("z", 1)):
        twin.write(f"out/{name}.csv", f"{HEAD}A,{T},1\n", written=f"2026-06-0{day}T04:00")
    preview = job.recon("preview")
    assert preview.status == 0
    assert re.findall(r"(\w+)\.csv \(one of 4 files\)", preview.output) == ["a", "b", "in"]


def test_only_what_is_new_is_transferred_and_the_mirror_follows_the_server(job, twin, sftp, far):
    url = far()
    assert job.recon("preview").status == job.run("--dry-run").status == 0
    assert mirrored(job) == []
    assert job.run().status == 0
    before = sftp.transfers()
    assert job.run().status == job.run("--dry-run").status == 0
    assert sftp.transfers() == before > 0

    twin.remove("out/in.csv")
    twin.write("elsewhere.txt", f"{HEAD}B,{T},1\n")
    (twin.folder / "out/link.csv").symlink_to("../elsewhere.txt")
    assert job.run().status == 1
    assert job.findings() == [("B", "unexpected")]
    assert f"{url}/out/link.csv" in str(job.rows("findings"))
    assert mirrored(job) == ["link.csv"]

    assert job.recon("withdraw", f"{url}/out/link.csv", "--reason", "wrong").status == 0
    assert job.run().status == 0


@pytest.fixture
def mailbox(twin, monkeypatch):
    """The server withdraws each file once it is fetched."""
    download = Server.download

    def collected(server, name, target):
        download(server, name, target)
        twin.remove(f"out/{name.rpartition('/')[2]}")

    monkeypatch.setattr(Server, "download", collected)


@pytest.mark.parametrize("first", [["preview"], ["run", "--dry-run"], ["run", "--as-of", MORNING]])
def test_a_file_that_a_mailbox_withdraws_is_kept_for_good(job, twin, far, mailbox, first):
    url = far()
    assert "FAILED" not in job.recon(*first).output
    assert list(twin.folder.glob("out/*")) == []
    assert (job.folder / "state").stat().st_mode & 0o077 == 0
    assert job.run().status == job.run().status == 0
    shutil.rmtree(job.folder / "state/.mirror")
    assert job.run("--reread").status == 0
    assert job.list("trace", "file", "A") == ["sent.csv", f"{url}/out/in.csv"]


def test_a_mailbox_may_use_a_name_again_and_the_source_be_renamed_before_any_run(job, twin, far, mailbox):
    far(name="draft")
    for key in "BC":
        job.recon("preview")
        twin.write("out/in.csv", f"{HEAD}{key},{T},1\n", written="2026-06-02T04:00")
        job.append("sent.csv", f"{key},{T},1")
    far(name="erp")
    for _ in range(3):
        assert (job.run().status, job.day("sent booked")) == (0, (3, 3))
    assert len(list(job.folder.glob("state/.fetched/*/*/content"))) == 3


def test_a_download_stays_until_it_is_read_and_no_longer(job, twin, far):
    far()
    twin.write("out/other.csv", f"{HEAD}B,{T},1\n", written="2026-06-02T04:00")
    job.append("sent.csv", f"B,{T},1")
    job.recon("preview")
    twin.remove("out/in.csv")
    assert job.run().status == job.run().status == 0
    assert [path.read_text() for path in job.folder.glob("state/.fetched/*/*/content")] == [f"{HEAD}A,{T},1\n"]


@pytest.mark.parametrize(
    ("option", "file", "advice"),
    [
        ("known_hosts", "other_hosts", "add it to `known_hosts`"),
        ("known_hosts", "no_hosts", "add it to `known_hosts`"),
        ("client_keys", "stranger", "Check the user"),
    ],
)
def test_a_stale_mirror_is_no_listing(job, sftp, far, option, file, advice):
    far()
    assert job.run().status == 0
    far(storage={option: str(sftp.home / file)})
    result = job.run()
    assert (result.status, advice in result.output) == (3, True), result


def test_max_age_goes_by_the_remote_time(job, far):
    far(max_age="1d")
    assert "written at 2026-06-02 04:00" in job.run().output


def test_an_entry_whose_folder_is_gone_fails(job, twin, far):
    url = far("out/*.csv", "more/**/*.csv")
    twin.write("more/deep/x.csv", HEAD)
    assert job.run().status == 0
    shutil.rmtree(twin.folder / "more")
    assert f"the folder {url}/more is gone or empty" in job.run().output


def test_a_rotation_that_path_misses_is_a_gap(job, twin, far):
    url = far()
    assert job.run().status == 0
    twin.append("out/in.csv", f"B,{DAY} 11:00,1")
    (twin.folder / "out/in.csv").rename(twin.folder / "out/in.csv.1")
    twin.write("out/in.csv", HEAD)
    assert job.run().status == 3
    assert f"was rotated to {url}/out/in.csv.1" in job.list("findings", "reason")[0]


@pytest.mark.parametrize(("mode", "status"), [("a", 0), ("w", 3)])
def test_a_file_may_grow_during_its_transfer_but_not_change(job, twin, far, monkeypatch, mode, status):
    download = Server.download

    def disturbed(server, name, target):
        download(server, name, target)
        with (twin.folder / "out/in.csv").open(mode) as file:
            file.write(f"B,{T},1\n" * 9)

    monkeypatch.setattr(Server, "download", disturbed)
    far()
    assert job.run().status == status
    assert job.lines("booked").processed == (status == 0)


def test_a_connection_cut_in_mid_transfer_counts_nothing(job, twin, sftp, far, stack):
    far(timeout="20s")
    assert job.run().status == 0
    twin.append("out/in.csv", *(f"B{number},{T},1" for number in range(9000)))
    (sftp.home / "cut").touch()
    stack.callback((sftp.home / "cut").unlink)
    result = job.run()
    assert (result.status, "in.csv cannot be fetched" in result.output) == (3, True), result
    assert "took longer" not in result.output
    assert job.findings() == []


@pytest.mark.parametrize(("closed", "mode"), [("out/b", 0o000), ("out/b", 0o444), ("volume", 0o000)])
def test_a_listing_that_fails_part_way_fails_the_source(job, twin, far, stack, closed, mode):
    far("out/**/*.csv")
    twin.write("out/b/x.csv", HEAD)
    twin.write("volume/logs/y.csv", HEAD)
    (twin.folder / "out/link").symlink_to("../volume/logs")
    (twin.folder / closed).chmod(mode)
    stack.callback((twin.folder / closed).chmod, 0o755)
    result = job.run()
    assert (result.status, "Permission denied" in result.output) == (3, True), result
    far("out/*.csv")
    assert job.run().status == 0


def test_a_folder_that_moves_during_the_listing_fails_the_source(job, twin, far, monkeypatch):
    listing = Server.listing

    def disturbed(server, folder):
        if folder.endswith("/new"):
            (twin.folder / "out/new").rename(twin.folder / "out/done")
        return listing(server, folder)

    monkeypatch.setattr(Server, "listing", disturbed)
    far("out/**/*.csv")
    twin.write("out/new/x.csv", f"{HEAD}B,{T},1\n")
    assert job.run().status == 3
    assert job.run().status == 1


def test_sftp_shows_a_change_of_the_same_size_and_time_with_reread(job, twin, far):
    far(snapshot=True)
    assert job.run().status == 0
    twin.write("out/in.csv", f"{HEAD}A,{T},2\n", written="2026-06-02T04:00")
    assert job.run("--reread").status == 1


def test_a_trimmed_mirror_transfers_nothing(job, twin, sftp, far):
    for name in ("gone", "old"):
        twin.write(f"out/{name}.csv", f"{HEAD}{name},{T},1\n", written="2026-06-02T03:00")
        job.append("sent.csv", f"{name},{T},1")
    far()
    assert job.run().status == 0
    before = sftp.transfers()
    twin.remove("out/gone.csv")
    assert job.run().status == 0
    far("out/i*.csv")
    assert job.run().status == job.run().status == 0
    assert (sftp.transfers(), mirrored(job)) == (before, ["in.csv", "old.csv"])


@pytest.mark.parametrize(
    ("storage", "fetch", "status"),
    [
        ({"client_keys": ["${LOG_KEY}"]}, None, 2),
        ({"client_keys": ["absent"], "password": "opensesame", "passphrase": "${LOG_KEY}"}, None, 3),
        ({}, ["get --password opensesame"], 3),
        ({}, ["sh", "-c", 'echo "$LOG_KEY" >&2; false'], 3),
    ],
)
def test_no_secret_reaches_output_or_disk(job, far, monkeypatch, storage, fetch, status):
    monkeypatch.setenv("LOG_KEY", "first-line\nopensesame-2\n")
    far(storage=storage, fetch=fetch)
    result = job.run()
    assert (result.status, "opensesame" in result.output) == (status, False), result
    written = [path for path in job.folder.rglob("*") if path.is_file() and path.name != "recon.toml"]
    assert [path for path in written if b"opensesame" in path.read_bytes()] == []


def test_resend_sends_nothing_while_the_bookings_cannot_be_reached(job, twin, sftp, stack):
    receiver = stack.enter_context(Receiver(twin))
    job.sent(f"A,{ago(minutes=30)},1,504,order", more="http,body")

    def configure(url):
        job.configure(
            sent={"status": "http", "payload": "body"},
            booked={"path": f"{url}{twin.folder}/booked.csv", "storage": sftp.storage},
            retry={"dedupe_retention": "24h", "waits": ["0s"]},
            resend={"url": receiver.url},
        )

    configure(sftp.url)
    job.run(at=None)
    with remote_servers.refusing() as port:
        configure(f"sftp://127.0.0.1:{port}")
        result = job.recon("resend", "--apply")
    assert (result.status, "a source has failed" in result.output, receiver.keys) == (3, True, []), result
    configure(sftp.url)
    job.recon("resend", "--apply")
    assert receiver.keys == ["A"]


@pytest.mark.slow
def test_a_denied_second_page_of_an_s3_listing_fails_the_source(job, stack):
    bucket = stack.enter_context(Endpoint())
    first = (
        "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>2</NextContinuationToken><Contents>"
        "<Key>in.csv</Key><Size>0</Size><LastModified>2026-06-02T00:00:00Z</LastModified></Contents></ListBucketResult>"
    )
    denial = "<Error><Code>AccessDenied</Code><Message>not with opensesame</Message></Error>"
    bucket.answer = lambda call: (403, denial, {}) if "continuation-token" in call.path else (200, first, {})
    job.sent()
    storage = {"endpoint_url": bucket.url, "key": "dummy", "secret": "opensesame"}
    job.configure(booked={"path": "s3://logs/*.csv", "storage": storage})
    result = job.run()
    assert (result.status, "may hold logs: not with ***" in result.output) == (3, True), result


@pytest.mark.slow
def test_s3(job, stack, monkeypatch):
    # Every version has the same size and time.
    monkeypatch.setattr("moto.s3.models.utcnow", lambda: datetime.fromisoformat("2026-06-02T02:00"))
    client, storage = stack.enter_context(remote_servers.s3())
    client.create_bucket(Bucket="logs")
    client.put_object(Bucket="logs", Key="erp/", Body=b"")
    client.put_object(Bucket="logs", Key="erp/06/in.csv", Body=f"{HEAD}A,{T},2\n")
    job.sent(f"A,{T},1")
    job.configure(booked={"path": "s3://logs/erp/*/*.csv", "storage": storage, "snapshot": True})
    assert job.run().status == 1
    (copy,) = job.folder.glob("state/.mirror/**/in.csv")
    before = copy.stat().st_ctime_ns
    assert job.run().status == 1
    assert copy.stat().st_ctime_ns == before
    assert "s3://logs/erp/06/in.csv" in str(job.rows("trace", "A"))

    client.put_object(Bucket="logs", Key="erp/06/in.csv", Body=f"{HEAD}A,{T},1\n")
    assert job.run().status == 0

    client.put_object(Bucket="logs", Key="erp/../x.csv", Body=HEAD)
    assert "cannot be the name of a file" in job.run().output
    assert list(job.folder.rglob("x.csv")) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"path": "sftp://me:hunter2@127.0.0.1/out/*"},
        {"path": "sftp://127.0.0.1/../*"},
        {"path": "ftp://127.0.0.1/out/*"},
        {"path": ["sftp://127.0.0.1/out/*", "local.csv"]},
        {"path": "sftp://127.0.0.1/out/*", "storage": {"known_hosts": ""}},
        {"storage": {"key": "hunter2"}},
        {"fetch": "cp a b"},
    ],
)
def test_wrong_settings_are_refused(job, settings):
    job.configure(booked=settings)
    result = job.run()
    assert (result.status, "hunter2" in result.output) == (2, False)


# A program brings the logs.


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
@pytest.mark.slow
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
    recipe = (ROOT / "docs/sources.md").read_text().partition("### An API")[2]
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


@pytest.mark.slow
def test_s3_unpacks_an_encoded_object_and_names_glacier(job, stack, monkeypatch):
    monkeypatch.setattr("moto.s3.models.utcnow", lambda: datetime.fromisoformat("2026-06-02T02:00"))
    client, storage = stack.enter_context(remote_servers.s3())
    client.create_bucket(Bucket="packed")
    body = gzip.compress(f"{HEAD}A,{T},1\n".encode())
    client.put_object(Bucket="packed", Key="in.csv", Body=body, ContentEncoding="gzip")
    job.sent(f"A,{T},1")
    job.configure(booked={"path": "s3://packed/*.csv", "storage": storage})
    assert [job.run().status, job.run().status] == [0, 0]

    client.put_object(Bucket="packed", Key="old.csv", Body=HEAD, StorageClass="GLACIER")
    result = job.run()
    assert (result.status, "old.csv" in result.output, "in Glacier" in result.output) == (3, True, True), result
