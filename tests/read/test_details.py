"""`details`: columns that are kept and shown, and never compared."""

import sqlite3
from contextlib import closing

import pyarrow.parquet as pq
import pytest
from harness import T


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        ({"fields": {"qty": "q"}}, ["`qty`", 'details = ["q"]']),
        ({"details": [f"c{number}" for number in range(13)]}, ["details", "at most 12"]),
    ],
)
def test_refusals(job, sent, words):
    job.configure(sent=sent)
    result = job.run()
    assert result.status == 2
    assert all(word in result.output for word in words), result


def test_they_are_shown_redacted_and_reach_present_files_without_a_change_of_any_figure(job):
    rows = (f"A,{T},1,Ann DE89", f"B,{T},1,Bob")
    job.sent(*rows, more="party", file="sent-old.csv")
    job.booked(f"B,{T},1")
    job.run()
    job.remove("sent-old.csv")
    job.sent(*rows, f"C,{T},1,Cy", more="party")
    job.run()
    before = job.figures()
    job.configure(sent={"details": ["party"], "redact": r"DE\d+"})
    assert job.run().status == 1
    assert job.figures() == before
    assert [row["details"] for row in job.rows("trace", "A")] == [{"party": "Ann ***"}]
    assert "Ann ***" in job.page("index.html")
    assert "DE89" not in job.page("index.html")


@pytest.mark.parametrize("compared", [{}, {"city": "city"}])
@pytest.mark.parametrize("match", ["once", "sum", "latest"])
def test_a_field_that_moves_to_details_counts_nothing_twice(job, match, compared):
    """The gone file repeats the present one, and the table's window holds the same rows."""
    job.sent(f"A,{T},1,Ulm,x", more="city,note", file="sent-old.csv")
    job.sent(f"A,{T},1,Ulm,x", f"B,{T},1,Ulm,y", more="city,note")
    with closing(sqlite3.connect(job.folder / "erp.db")) as erp:
        erp.executescript(f"create table t as select 'A' key, '{T}' time, 1 value, 'Ulm' city, 'x' note")
    table = {"url": "sqlite:///erp.db", "query": "select * from t"}
    old, new = {"fields": compared | {"note": "note"}}, {"fields": compared, "details": ["note"]}
    job.configure(match=match, sent=old, booked=table | old)
    job.run()
    before = job.figures()
    job.remove("sent-old.csv")
    job.configure(match=match, sent=new, booked=table | new)
    job.run()
    assert job.figures() == before
    assert job.list("trace", "details", "A") == [{"note": "x"}] * 2


def test_prune_removes_them(job):
    rows = ("A,2026-04-01 09:00,1,Ann", f"B,{T},1,Bob")
    job.sent(*rows, more="party")
    job.booked(*rows, more="party")
    job.configure(expect_traffic=False, sent={"details": ["party"]})
    job.run()
    assert job.recon("prune", "--before", "2026-05-01", "--apply").status == 0
    job.run()
    stored = [pq.read_table(path).to_pylist() for path in job.folder.glob("state/archive/**/*.parquet")]
    assert ("Ann" in str(stored), "Bob" in str(stored)) == (False, True)
