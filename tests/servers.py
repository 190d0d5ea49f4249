"""Real database servers in temporary folders, on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

PASSWORD = "s3cr3t-p@ss/word"


class Absent(Exception):
    """A program that a test needs is not installed."""


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        raise Absent(f"{name} is not installed")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Server:
    url: str  # of its administrator, without a database
    home: str

    def execute(self, *statements, url=None):
        address = (url or f"{self.url}/{self.home}").replace("postgresql:", "postgresql+psycopg:")
        engine = sa.create_engine(address, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            results = [connection.execute(sa.text(statement)) for statement in statements]
            return results[-1].all() if results[-1].returns_rows else None

    def new_database(self):
        name = f"db_{uuid.uuid4().hex}"
        self.execute(f"create database {name}")
        return f"{self.url}/{name}"


@contextmanager
def _serving(server, commands):
    """`commands` gives, for a data folder, the one that sets it up and the one that serves it."""
    user = "nobody" if os.geteuid() == 0 else None  # neither server runs as root
    with tempfile.TemporaryDirectory(prefix="recon-server-") as folder:
        if user:
            os.chown(folder, pwd.getpwnam(user).pw_uid, -1)
        set_up, serve = commands(Path(folder))
        subprocess.run(set_up, cwd=folder, user=user, check=True, capture_output=True)
        process = subprocess.Popen(serve, cwd=folder, user=user, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            for remaining in reversed(range(300)):
                try:
                    server.execute("select 1")
                    break
                except sa.exc.OperationalError:
                    if not remaining or process.poll() is not None:
                        raise
                    time.sleep(0.2)
            yield server
        finally:
            process.send_signal(3)  # SIGQUIT: both stop without waiting for clients
            process.wait()


def postgres():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, server, port = program("initdb", *folders), program("postgres", *folders), free_port()
    return _serving(
        Server(f"postgresql://admin@127.0.0.1:{port}", "postgres"),
        lambda folder: (
            [initdb, "-D", folder / "data", "-U", "admin", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
            [server, "-D", folder / "data", "-h", "127.0.0.1", "-p", str(port), "-k", folder],
        ),
    )


def mariadb():
    install, server, port = program("mariadb-install-db"), program("mariadbd", "/usr/sbin"), free_port()

    def commands(folder):
        common = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        return (
            [install, *common, "--auth-root-authentication-method=normal", "--skip-test-db"],
            [server, *common, "--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"],
        )

    return _serving(Server(f"mysql+pymysql://root@127.0.0.1:{port}", "mysql"), commands)
