import gc
import os
from contextlib import ExitStack

import pytest
import servers
from harness import Job
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

gc.set_threshold(200_000, 50, 100)  # as `recon` does at its start, which the tests' commands leave out
os.environ["RECON_DEBUG"] = "1"
os.environ.pop("RECON_CONFIG", None)
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test skips when a program is absent, but never in CI."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(servers.Absent) and not os.environ.get("CI"):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], str(call.excinfo.value))
    return report


@pytest.fixture
def desk(tmp_path):
    """An empty folder with the same path for every test. Afterwards it is moved into `tmp_path`.

    recon compiles its statements once for each ledger's path, and that is a quarter of a small test.
    """
    folder = tmp_path.with_name("desk")
    folder.mkdir()
    yield folder
    folder.rename(tmp_path / "desk")


@pytest.fixture
def job(desk):
    return Job(desk / "job")


@pytest.fixture
def twin(desk):
    """A second folder, to compare with."""
    return Job(desk / "twin")


@pytest.fixture
def stack():
    with ExitStack() as contexts:
        yield contexts


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    with servers.mariadb() as server:
        yield server
