"""Matching on Spark. A run takes many seconds there, so only the tests in which engines are likely to differ."""

import random
from collections import Counter
from importlib.util import find_spec

import pytest
import test_matching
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


WITH_FIELDS = {"fields": {"city": "city", "qty": "qty"}}
COMPARE = {"compare": {"qty": {"as": "number", "tolerance": "10%"}, "city": {"ignore_case": True}}}
SEVERAL_KEYS = {"key_pattern": r"(K\d+)", "several_keys": True}
CANCELS = {"statuses": {"ok": "200", "failed": ["504", "422"], "cancelled": "429"}, "due": "due"}
# The settings of the interface, of both sides, and of the sent side. Each takes in as much as goes together.
RULES = {
    "fields, parts and answers": (COMPARE, WITH_FIELDS | {"parts": "line"}, {"correlation": "cid"}),
    "groups and reused keys": ({"key_reuse_after": "2d", "hours": "Mon-Wed"}, SEVERAL_KEYS, CANCELS),
    "sum": (COMPARE | {"match": "sum", "tolerance": "2%"}, WITH_FIELDS | SEVERAL_KEYS, CANCELS),
    "latest": (COMPARE | {"match": "latest"}, WITH_FIELDS | {"parts": "line"}, {}),
    "latest, with ties": ({"match": "latest"}, {"id": None, "overlap": True}, CANCELS),
}


def crowded_rows(dice, statuses):
    """Few keys, times and values, so that every way in which they can meet comes about."""
    for _ in range(220):
        key = dice.choice([f"K{dice.randrange(110)}"] * 12 + ["", f"K{dice.randrange(110)} K{dice.randrange(110)}"])
        time = f"2026-06-0{dice.randint(1, 4)}" + dice.choice([" 10:00", " 10:00", " 23:59", ""])
        cells = [key, time, dice.choice(["10"] * 9 + ["5", "-10", "10.1", ""]), dice.choice(statuses)]
        cells += [dice.choice(["EUR"] * 12 + ["USD"]), f"d{dice.randrange(3)}", dice.choice("1112")]
        cells += [dice.choice(["Köln"] * 6 + ["KÖLN", "a\\b/\t€"]), dice.choice(["1"] * 6 + ["1.05", "2", ""])]
        yield ",".join([*cells, f"c{dice.randrange(60)}", dice.choice(["", "", "2026-06-03", "2026-06-09"])])


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_gives_the_same_as_on_duckdb(job, twin, rule):
    own, both, sent = RULES[rule]
    both = {"status": "status", "currency": "currency", "id": "id"} | both
    meanings = {name: name for name in ("booked", "reversal", "cancelled", "failed")}
    dice, columns = random.Random(rule), "status,currency,id,line,city,qty,cid,due"
    logs = {"sent": ["200"] * 6 + ["504", "422", "429"], "booked": ["booked"] * 9 + list(meanings)}
    logs = {side: list(crowded_rows(dice, statuses)) for side, statuses in logs.items()}
    nights = []
    for each in (job, twin):
        each.configure(sent=both | sent, booked=both | {"statuses": meanings}, expect_traffic=False, **own)
        for side, rows in logs.items():
            each.sent(*sorted(rows[3:], key=lambda row: row.split(",")[1]), more=columns, file=f"{side}-1.csv")
        assert each.run(at="2026-06-04T12:00").status == 1
        first = each.figures()
        for side, rows in logs.items():
            each.sent(*rows[:6], more=columns, file=f"{side}-2.csv")
        assert each.run(at="2026-06-06T06:00").status == 1
        findings = each.list("findings", "id state differences file line", "--state", "all")
        nights.append((first, each.figures(), findings, [detail for _, detail in details(each)]))
    assert nights[0] == nights[1]
    assert len(set(twin.list("findings", "kind"))) >= 5
