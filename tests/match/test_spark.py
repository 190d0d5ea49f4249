"""Matching on Spark. A run takes many seconds there, so only the tests in which engines are likely to differ."""

import json
import random
import time
from collections import Counter

import pytest
import test_matching
from crowded_logs import RULES, play_crowded_nights
from harness import Job, finished
from mixed_archive import errors_by_key, narrow_and_wide
from servers import kill_group, spark_cluster, spark_home
from test_planted_faults import FAULTS, HARMLESS, NIGHTS, configure, details, from_scratch, traffic, write

from recon.archive.archive import Selection
from recon.match.engine import Session
from recon.match.spark import SparkEngine

pytestmark = pytest.mark.xdist_group("spark")  # one worker, so one JVM
# The cluster runs Spark as it comes. The others have a few rows, for which generating code is most of the work.
LOCAL = {
    "driver.host": "127.0.0.1",
    "driver.bindAddress": "127.0.0.1",
    "master": "local[1]",
    "sql.shuffle.partitions": 1,
    "sql.codegen.wholeStage": False,
    "sql.codegen.factoryMode": "NO_CODEGEN",
    "sql.adaptive.enabled": False,  # recon must overrule this one
}
SHORT_LIVED_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # the optimising compiler would not pay


@pytest.fixture
def spark(monkeypatch):
    spark_home()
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


def driver_events(folder, run):
    """Spark's own account of a run, as it is written."""
    deadline, read = time.monotonic() + 600, 0
    while time.monotonic() < deadline:
        has_ended = run.poll() is not None
        written = b"".join(path.read_bytes() for path in folder.glob("app-*"))
        *lines, _unfinished = written[read:].split(b"\n")
        read += sum(len(line) + 1 for line in lines)
        yield from map(json.loads, lines)
        if has_ended:
            return
        time.sleep(0.2)


def table_writers(events):
    """The executor of each task that has finished a part of a table."""
    stages = set()
    for event in events:
        if event["Event"] == "SparkListenerStageSubmitted" and "checkpoint" in event["Stage Info"]["Stage Name"]:
            stages.add(event["Stage Info"]["Stage ID"])
        is_result = event.get("Task Type") == "ResultTask" and event["Stage ID"] in stages
        if is_result and event["Task End Reason"]["Reason"] == "Success":
            yield event["Task Info"]["Executor ID"]


def first_to_write(parts, events):
    written = Counter()
    for executor in table_writers(events):
        written[executor] += 1
        if written[executor] == parts:
            return executor
    return None


def test_a_cluster_that_loses_a_worker_gives_the_same_as_duckdb(job, twin, tmp_path_factory):
    dice, log = random.Random(1), tmp_path_factory.mktemp("events")
    sent, booked, planted = traffic(dice, dice.choices(FAULTS + HARMLESS, k=300))
    from_scratch(twin, dice, sent, booked)
    write(job, "sent.csv", sent)
    write(job, "booked.csv", booked)
    logged = {"enabled": True, "dir": str(log), "compress": False, "rolling.enabled": False}
    settings = {f"eventLog.{name}": value for name, value in logged.items()}
    settings |= {"sql.shuffle.partitions": 2, "shuffle.io.retryWait": "1s"}
    with spark_cluster() as cluster:
        configure(job, spark=cluster.settings | settings)
        process = job.start("run", "--as-of", NIGHTS[-1].isoformat(), start_new_session=True)
        try:
            victim = first_to_write(3, driver_events(log, process))
            if victim:
                cluster.kill_worker_of(victim)
            run = finished(process)
        finally:
            kill_group(process)
    assert run.status == 1, run.output
    assert job.findings() == planted
    assert job.figures() == twin.figures()
    assert [detail for _, detail in details(job)] == [detail for _, detail in details(twin)]
    events = list(driver_events(log, process))
    removals = {e["Executor ID"]: at for at, e in enumerate(events) if e["Event"] == "SparkListenerExecutorRemoved"}
    assert victim in table_writers(events[: removals[victim]])
    assert set(table_writers(events[removals[victim] :])) - {victim}  # the other one went on
    assert not list(job.folder.rglob("rdd-*"))


def test_checkpoints_are_removed_with_their_session(spark, tmp_path):
    with Session(SparkEngine(LOCAL, tmp_path), {}) as session:
        session.execute("create temp table one as select 1 as number")
        assert list(tmp_path.rglob("part-*"))
    assert not list(tmp_path.rglob("part-*"))


def test_without_java_the_error_says_what_to_install(job, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(job.folder))
    run = job.run()
    assert run.status == 2, run.output
    assert "needs Java 17" in run.output


def test_a_column_that_an_older_file_lacks_is_read_from_a_newer_one(spark, tmp_path):
    engine = SparkEngine(LOCAL, tmp_path)
    assert errors_by_key(engine, tmp_path) == {"old": None, "new": "timeout"}


def test_the_narrow_values_of_an_older_file_are_read_with_wide_ones(spark, tmp_path):
    engine, (paths, values) = SparkEngine(LOCAL, tmp_path), narrow_and_wide(tmp_path)
    with Session(engine, {}) as session:
        session.bind_files("mixed", [("value", Selection(paths))])
        assert Counter(session.rows("mixed")["value"].to_pylist()) == Counter(values)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_gives_the_same_as_on_duckdb(job, twin, rule):
    assert play_crowded_nights(job, rule) == play_crowded_nights(twin, rule)
