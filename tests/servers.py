"""Real database servers and a Spark cluster, in temporary folders, on loopback."""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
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


def spark_home():
    program("java")
    if not (package := find_spec("pyspark")):
        raise Absent("the spark extra is not installed")
    return Path(package.origin).parent


def kill_group(process):
    """A process that was started in a new session, with all that it has started."""
    if process.returncode is None:  # afterwards, its id may be another's
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@dataclass
class Cluster:
    url: str
    workers: dict[Path, subprocess.Popen]  # by their folders

    @property
    def settings(self):
        """For a driver on loopback, which waits until it has an executor on each worker."""
        return {
            "master": self.url,
            "driver.host": "127.0.0.1",
            "driver.bindAddress": "127.0.0.1",
            "cores.max": len(self.workers),
            "scheduler.minRegisteredResourcesRatio": 1,
            "scheduler.maxRegisteredResourcesWaitingTime": "300s",
        }

    def kill_worker_of(self, executor):
        """As when its machine loses power: neither the worker nor the executor can hand anything over."""
        (worker,) = (process for folder, process in self.workers.items() if any(folder.glob(f"app-*/{executor}")))
        kill_group(worker)


@contextmanager
def spark_cluster(worker_memory="1g"):
    """A standalone master and two workers, with one core each."""
    home = spark_home()
    with tempfile.TemporaryDirectory(prefix="recon-cluster-") as name, ExitStack() as stack:
        folder = Path(name)
        environment = os.environ | {
            "SPARK_HOME": str(home),
            "SPARK_CONF_DIR": name,
            "SPARK_LOCAL_DIRS": name,
            "SPARK_LOCAL_IP": "127.0.0.1",  # the web UIs bind to this one, whatever --host says
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        }

        def start(log, role, *arguments):
            command = [home / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            command += ["--port", "0", "--webui-port", "0", *arguments]
            with log.open("w") as output:
                process = subprocess.Popen(
                    command, cwd=folder, env=environment, stdout=output, stderr=output, start_new_session=True
                )
            stack.callback(kill_group, process)
            return process

        master = start(folder / "master.log", "master.Master")
        url = _logged(master, folder / "master.log", r"Starting Spark master at (\S+)\n")[1]
        workers = {}
        for own in (folder / "first", folder / "second"):
            resources = ["--cores", "1", "--memory", worker_memory, "--work-dir", own]
            workers[own] = start(own.with_suffix(".log"), "worker.Worker", *resources, url)
        for own, worker in workers.items():
            _logged(worker, own.with_suffix(".log"), "Successfully registered with master")
        yield Cluster(url, workers)


def _logged(process, log, pattern):
    deadline = time.monotonic() + 300
    while not (found := re.search(pattern, log.read_text())):
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
    return found
