import ast
import gc
import os
import re
from contextlib import ExitStack, closing
from functools import cache

import pytest
import servers
from harness import Job
from hypothesis import HealthCheck, settings
from read_stage import Reader

from recon.report.verdict import Verdict

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

gc.set_threshold(200_000, 50, 100)  # as `recon` does at its start, which the tests' commands leave out
os.environ["RECON_DEBUG"] = "1"
os.environ.pop("RECON_CONFIG", None)
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"

SERVERS = {"postgres", "postgresql", "mariadb", "sftp"}
LOOKS_AT_REPORTS = re.compile(r"""\.page\(|["'/]out["'/]|\.report\b|report_dir|\.html""")


def pytest_addoption(parser):
    parser.addoption("--every-report", action="store_true", help="render reports also where no test looks at them")


def pytest_itemcollected(item):
    """A test is slow if it has a server as a fixture or a parameter, or shares a worker's browser or Spark."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    names = {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}
    if names & SERVERS or item.get_closest_marker("xdist_group"):
        item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test skips when a program is absent, but never in CI."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(servers.Absent) and not os.environ.get("CI"):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], str(call.excinfo.value))
    return report


@pytest.fixture(autouse=True)
def reports_only_where_read(request):
    """The report, its workbook and its JSON are a third of a small run, so they are left out where nobody looks."""
    wanted = request.config.getoption("--every-report") or _looks_at_reports(request.node)
    with pytest.MonkeyPatch.context() as patch:
        if not wanted:
            patch.setattr("recon.report.publish._write", lambda *arguments, **options: Verdict.OK)
        yield


def _looks_at_reports(test):
    """By its folder, by the marker `report`, or since it or a helper in its file names a report's file."""
    if test.path.parent.name in ("report", "web") or test.get_closest_marker("report"):
        return True
    naming = _parts_that_name_reports(test.path)
    return test.originalname in naming or any(not name.startswith("test_") for name in naming)


@cache
def _parts_that_name_reports(file):
    parts = ast.parse(file.read_bytes()).body
    return {getattr(part, "name", "") for part in parts if LOOKS_AT_REPORTS.search(ast.unparse(part))}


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
def read(job, tmp_path):
    """Call it for a night of reading the job's logs, where a whole run is not needed."""
    with closing(Reader(job, tmp_path)) as reader:
        yield reader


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
