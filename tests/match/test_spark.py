"""Matching on Spark. A run takes many seconds there, so only the tests in which engines are likely to differ."""

import random
from collections import Counter
from importlib.util import find_spec

import pytest
import test_matching
from crowded_logs import RULES, play_crowded_nights
from harness import Job
from mixed_archive import errors_by_key, narrow_and_wide
from servers import Absent, program
from test_planted_faults import FAULTS, HARMLESS, NIGHTS, configure, details, from_scratch, traffic, write

from recon.archive.archive import Selection
from recon.match.engine import Session
from recon.match.spark import SparkEngine

pytestmark = pytest.mark.xdist_group("spark")  # one worker, so one JVM
LOOPBACK = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1"}
# The cluster runs Spark as it comes. The others have a few rows, for which generating code is most of the work.
CLUSTER = LOOPBACK | {"master": "local-cluster[2,1,1024]", "sql.shuffle.partitions": 2}
LOCAL = LOOPBACK | {
    "master": "local[1]",
    "sql.shuffle.partitions": 1,
    "sql.codegen.wholeStage": False,
    "sql.codegen.factoryMode": "NO_CODEGEN",
    "sql.adaptive.enabled": False,  # recon must overrule this one
}
SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # the optimising compiler would not pay


@pytest.fixture
def spark(monkeypatch):
    program("java")
    if not find_spec("pyspark"):
        raise Absent("the spark extra is not installed")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", SHORT_LIVED_JVM)


class OnSpark(Job):
    def configure(self, top=None, **settings):
        super().configure({"engine": "spark", "spark": LOCAL} | (top or {}), **settings)


@pytest.fixture
def job(tmp_path, spark):
    return OnSpark(tmp_path / "job [1]")


@pytest.mark.parametrize(
    "case",
    [
        test_matching.test_a_smaller_reversal_reduces_the_booking,
        test_matching.test_sums_are_exact_beyond_a_float,
        test_matching.test_parts_add_up_and_a_repeated_line_shows_a_second_record,
        test_matching.test_a_late_booking_heals_its_finding,
    ],
)
def test_as_on_duckdb(job, case):
    case(job)


def test_a_cluster_gives_the_same_as_duckdb(job, twin):
    dice = random.Random(1)
    sent, booked, planted = traffic(dice, dice.choices(FAULTS + HARMLESS, k=300))
    from_scratch(twin, dice, sent, booked)
    configure(job, spark=CLUSTER)
    write(job, "sent.csv", sent)
    write(job, "booked.csv", booked)
    run = job.process("run", "--as-of", NIGHTS[-1].isoformat(), env={"SPARK_WORKER_DIR": str(job.folder / "work")})
    assert run.status == 1, run.output
    assert job.findings() == planted
    assert job.figures() == twin.figures()
    assert [detail for _, detail in details(job)] == [detail for _, detail in details(twin)]


def test_without_java_the_error_says_what_to_install(job, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(job.folder))
    run = job.run()
    assert run.status == 2, run.output
    assert "needs Java 17" in run.output


def test_a_column_that_an_older_file_lacks_is_read_from_a_newer_one(spark, tmp_path):
    engine = SparkEngine(LOCAL)
    assert errors_by_key(engine, tmp_path) == {"old": None, "new": "timeout"}


def test_the_narrow_values_of_an_older_file_are_read_with_wide_ones(spark, tmp_path):
    engine, (paths, values) = SparkEngine(LOCAL), narrow_and_wide(tmp_path)
    with Session(engine, {}) as session:
        session.bind_files("mixed", [("value", Selection(paths))])
        assert Counter(session.rows("mixed")["value"].to_pylist()) == Counter(values)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_gives_the_same_as_on_duckdb(job, twin, rule):
    assert play_crowded_nights(job, rule) == play_crowded_nights(twin, rule)
