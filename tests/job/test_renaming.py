"""A new name for an interface or a source loses nothing and doubles nothing."""

import sqlite3
from contextlib import closing

import pytest
from harness import T, interface, source

FORMERLY = {"name": "orders", "direction": "shop->erp"}
LATER = "2026-06-02 10:00"


@pytest.fixture
def lossy(job):
    job.sent(f"A,{T},1", f"LOST,{T},1")
    job.booked(f"A,{T},1")
    assert job.run().status == 1
    return job


def ids(job):
    return job.list("findings", "id"), job.list("alerts", "id")


def test_findings_of_a_removed_interface_need_a_person_until_they_are_closed(lossy):
    lossy.sent(f"B,{LATER},1")
    lossy.booked(f"B,{LATER},1")
    lossy.configure(direction="shop->sap")
    outcome = lossy.run()
    assert outcome.status == 1
    assert 'formerly = { name = "orders", direction = "shop->erp" }' in outcome.output
    assert lossy.recon("notify").status == 0
    assert lossy.recon("close", "--interface", "orders", "--direction", "shop->erp", "--reason", "gone").status == 0
    assert lossy.run().status == 0
    assert lossy.list("alerts", "id") == []


@pytest.mark.parametrize("overlap", [None, False])
@pytest.mark.parametrize("ran_meanwhile", [False, True])
def test_a_claimed_history_keeps_its_ids_and_counts_each_event_once(job, overlap, ran_meanwhile):
    sides = {"sent": {"overlap": overlap}, "booked": {"overlap": overlap}}
    job.configure(**sides)
    job.sent(f"A,{T},1", f"LOST,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    before = ids(job)
    job.append("sent.csv", f"B,{LATER},1")
    job.append("booked.csv", f"B,{LATER},1")
    if ran_meanwhile:
        job.configure(name="sales", **sides)
        job.run()
    for formerly in (FORMERLY, None):
        job.configure(name="sales", formerly=formerly, **sides)
        assert job.run().status == 1
        assert ids(job) == before
        assert job.list("days", "interface attempts booked")[1:] == [("sales", 1, 1), ("sales", 2, 1)]


def test_what_was_read_and_closed_under_the_new_name_is_kept(lossy):
    lossy.configure(name="sales")
    lossy.sent(f"B,{LATER},1", f"C,{LATER},1")
    lossy.run()
    (of_c,) = lossy.list("findings", "id", "--key", "C")
    lossy.recon("close", of_c, "--reason", "called off")
    lossy.sent()
    lossy.configure(name="sales", formerly=FORMERLY)
    lossy.run("--dry-run")
    lossy.run()
    assert lossy.findings() == [("B", "missing"), ("LOST", "missing")]
    assert lossy.findings("--state", "closed") == [("C", "missing")]


def test_pruned_events_that_were_read_again_under_the_new_name_count_once(lossy):
    assert lossy.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    lossy.append("sent.csv", f"B,{LATER},1")
    lossy.append("booked.csv", f"B,{LATER},1")
    for formerly in (None, FORMERLY):
        lossy.configure(name="sales", formerly=formerly)
        assert lossy.run().status == 1
    assert lossy.day("sent booked") == (2, 1)


def test_the_former_name_can_be_used_again(lossy):
    lossy.configure(name="sales", formerly=FORMERLY)
    lossy.run()
    lossy.configure({"interface": [interface(name="sales"), interface()]})
    lossy.run()
    assert lossy.list("findings", "interface key") == [("orders", "LOST"), ("sales", "LOST")]


@pytest.mark.parametrize(
    ("interfaces", "fault"),
    [
        ([interface(), interface(name="b", formerly=FORMERLY)], "still configured"),
        ([interface(name=name, formerly=FORMERLY) for name in "ab"], "twice"),
        ([interface(sent=[source("sent", name="a"), source("sent", name="b", formerly="a")])], "still configured"),
        ([interface(sent=[source("sent", name=name, formerly="c") for name in "ab"])], "twice"),
    ],
)
def test_contradicting_claims_are_refused(job, interfaces, fault):
    job.configure({"interface": interfaces})
    outcome = job.run()
    assert outcome.status == 2
    assert fault in outcome.output


def test_a_side_s_only_source_keeps_its_history_under_any_name(lossy):
    lossy.configure(booked={"name": "erp", "path": "erp.csv"})
    lossy.booked(f"Z,{LATER},1", f"A,{T},1", file="erp.csv")
    lossy.run()
    assert lossy.findings() == [("LOST", "missing"), ("Z", "unexpected")]


@pytest.mark.parametrize("ran_meanwhile", [False, True])
def test_one_of_several_sources_claims_its_history(job, ran_meanwhile):
    def run(path, **own):
        job.configure(booked=[source("other", name="other"), source(path, **own)])
        return job.run()

    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(file="other.csv")
    job.booked(f"A,{T},1")
    run("booked", name="erp")
    job.booked(f"B,{T},1", f"A,{T},1", file="sap.csv")
    if ran_meanwhile:
        run("sap", name="sap")
    assert run("sap", name="sap", formerly="erp").status == 0
    assert run("sap", name="sap").status == 0


def test_removing_a_source_heals_no_duplicate(job):
    job.configure(booked=[source("booked", name="a"), source("other", name="b")])
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.booked(f"A,{T},1", file="other.csv")
    job.run()
    job.configure(booked={"name": "a"})
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_a_closed_unreadable_line_stays_closed_when_its_source_is_renamed(job):
    job.sent("A,never,1", f"B,{T},1")
    job.booked(f"B,{T},1")
    job.run()
    job.recon("close", "--kind", "unreadable", "--reason", "a test order")
    closed = job.list("findings", "id state", "--state", "all")
    job.configure(sent={"name": "shop"})
    assert job.run().status == 0
    assert job.list("findings", "id state", "--state", "all") == closed


def test_another_database_s_snapshot_withdraws_nothing_of_a_removed_source(job):
    def run(name):
        table = source("booked", name=name, url=f"sqlite:///{name}.db", query="select * from t", snapshot=True)
        job.configure(booked=[source("booked", name="files"), table])
        job.run()

    for name, key in (("old", "X"), ("new", "A")):
        with closing(sqlite3.connect(job.folder / f"{name}.db")) as database, database:
            database.execute(f"create table t as select '{key}' as key, '{T}' as time, 1 as value")
    job.sent(f"A,{T},1")
    job.booked()
    run("old")
    run("new")
    assert job.findings() == [("X", "unexpected")]
