"""A real OpenSSH server and moto's S3, on loopback."""

import getpass
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from servers import free_port, program


@dataclass
class Sftp:
    url: str  # without a path
    storage: dict
    home: Path

    def transfers(self):
        return (self.home / "sftp.log").read_text().count('open "')


@contextmanager
def sftp(home):
    sshd, port = program("sshd", "/usr/sbin"), free_port()
    for key in ("host", "user", "stranger"):
        subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True)
    for name, key in (("known_hosts", "host"), ("other_hosts", "stranger")):
        (home / name).write_text(f"[127.0.0.1]:{port} {(home / f'{key}.pub').read_text()}")
    (home / "no_hosts").touch()
    (home / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nPidFile none\n"
        "StrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nUsePAM yes\n"
        f"Subsystem sftp sh {home}/serve\n"
    )
    # Root is held to permissions too. With a file `cut`, the answers end after 100 kB.
    plain = f"{program('setpriv')} --bounding-set=-all --inh-caps=-all " if os.geteuid() == 0 else ""
    serve = f"{plain}{program('sftp-server', '/usr/lib/openssh')} -e -l INFO 2>>{home}/sftp.log"
    cut = "{ dd bs=1 count=100000 2>/dev/null; kill $$; }"
    (home / "serve").write_text(f"test -e {home}/cut || exec {serve}\n{serve} | {cut}\n")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # as its service would
    process = subprocess.Popen([sshd, "-D", "-f", home / "sshd_config", "-E", home / "sshd.log"])
    try:
        while process.poll() is None and not _listens(port):
            time.sleep(0.05)
        storage = {"known_hosts": f"{home}/known_hosts", "client_keys": [f"{home}/user"], "agent_path": ""}
        yield Sftp(f"sftp://{getpass.getuser()}@127.0.0.1:{port}", storage, home)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def refusing():
    """A port that is held, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def s3():
    """Yields a client, and the `storage` for it."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    server.start()
    try:
        storage = {"endpoint_url": f"http://127.0.0.1:{port}", "key": "dummy-key", "secret": "dummy-secret"}
        keys = {"aws_access_key_id": storage["key"], "aws_secret_access_key": storage["secret"]}
        yield boto3.client("s3", "us-east-1", endpoint_url=storage["endpoint_url"], **keys), storage
    finally:
        server.stop()
