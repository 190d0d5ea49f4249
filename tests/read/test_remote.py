"""Logs on an SFTP server and in S3."""

import os
import shutil

import pytest
import remote_servers
from harness import DAY, T

from recon.read.places.remote import Server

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
    assert "written at 2026-06-02T04:00:00+02:00" in job.run().output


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


def test_s3(job, stack):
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
