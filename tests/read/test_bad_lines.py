import gzip

import pytest
from harness import DAY, T

GOOD = f"A,{T},1"


def test_a_bad_line_costs_that_line_holds_its_key_and_heals_when_mended(job):
    job.sent(GOOD, f"B,{T},1")
    job.booked(GOOD, "", f"B,{T},1.234")
    run = job.run()
    assert (run.status, "Set `decimal`" in run) == (3, True)
    assert job.list("findings", "kind file line text") == [("unreadable", "booked.csv", 4, f"B,{T},1.234")]
    assert job.lines("booked") == ("partially_succeeded", 2, 1, 0, 1)
    assert (job.day("status pending missing"), job.rows("queue")) == (("incomplete", 1, 0), [])
    job.booked(GOOD, "", f"B,{T},1")
    assert job.run().status == 0
    assert job.list("findings", "kind state", "--state", "all") == [("unreadable", "healed")]
    assert job.day("booked") == 2


def test_mending_the_setting_heals_too(job):
    job.sent(GOOD, "B,01/06/2026 10:00,1")
    job.booked(GOOD, f"B,{T},1")
    assert "Set `time_format`" in job.run()
    job.configure(sent={"derive": {"at": "replace(time, '01/06/2026', '2026-06-01')"}, "time": "at"})
    assert job.run().status == 0
    assert job.day("attempts") == 2


def test_rotating_or_deleting_heals_nothing_and_doubles_nothing(job):
    job.sent(GOOD, f"B,{T},x")
    job.booked(GOOD)
    job.run()
    finding = job.list("findings", "id")
    (job.folder / "sent.csv").rename(job.folder / "sent.csv.1")
    job.sent()
    assert (job.run().status, job.list("findings", "id")) == (3, finding)
    job.remove("sent.csv.1")
    assert (job.run().status, job.list("findings", "id")) == (3, finding)
    job.recon("close", *finding, "--reason", "a test order")
    assert (job.run().status, job.day("status")) == (0, "explained")


def test_a_line_without_a_date_belongs_to_every_day_of_its_file(job):
    rows = GOOD, "B,2026-06-02 10:00,1"
    job.sent(*rows, "garbage")
    job.booked(*rows)
    job.run()
    assert job.list("days", "status") == ["idle", "incomplete", "incomplete"]


def test_an_unclosed_quote_costs_its_line_and_line_numbers_stay_true(job):
    job.sent(f'A,{T},1,"two\nlines"', f'B,{T},1,"never closed', f"C,{T},1,", f"D,{T},x,", more="note")
    job.booked(GOOD, f"C,{T},1")
    job.run()
    assert job.list("findings", "kind line") == [("unreadable", 4), ("unreadable", 6)]
    assert job.lines() == ("partially_succeeded", 4, 2, 0, 2)


def test_where_can_drop_a_footer(job):
    job.configure(sent={"where": "key <> 'Total'"})
    job.sent(GOOD, "Total,1")
    job.booked(GOOD)
    assert (job.run().status, job.lines()) == (0, ("succeeded", 2, 1, 1, 0))


def test_on_bad_line_fail_takes_nothing_from_the_file(job):
    job.configure(on_bad_line="fail")
    job.sent(GOOD, f"B,{T},x")
    job.booked(GOOD, f"B,{T},1")
    assert (job.run().status, job.lines()[0], job.day("sent")) == (3, "failed", 0)
    job.sent(GOOD, f"B,{T},1")
    assert job.run().status == 0


def test_samples_are_capped_and_counts_never(job):
    job.sent(GOOD, *(f"K{n},{T},bad{n}" for n in range(30_000)))
    job.booked(GOOD, *(f"K{n},{T},1" for n in range(30_000)))
    assert "30,000 of 30,001 lines unreadable" in job.run()
    assert job.list("findings", "kind") == ["unreadable"] * 201
    assert job.day("pending unexpected") == (30_000, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (f"key,time,value\nMüller,{T},1\n".encode("cp1252"), "line 2 is not UTF-8 text. Set `encoding`"),
        (f"key,time,value\nA,{T},1\n".encode("utf-16"), "`encoding`"),
        (f"order,time,value\nA,{T},1\n".encode(), "no column `key`. It has: order, time, value"),
        (f"key,time,value,Key\nA,{T},1,B\n".encode(), '"#1" or "#4"'),
        (b"key,time,value\nA,x,1\nB,y,1\n", "none of its 2 lines"),
    ],
)
def test_a_file_that_cannot_be_read_fails_its_source_and_says_why(job, content, cause):
    job.write("sent.csv", content)
    job.booked(GOOD)
    run = job.run()
    assert (run.status, cause in run, "sent.csv" in run, job.lines()[0]) == (3, True, True, "failed"), run.output
    assert job.findings("--kind", "unexpected") == []


def test_what_precedes_a_break_is_kept_and_the_whole_file_adds_only_the_rest(job):
    rows = [f"K{n * 7919},{DAY} 10:{n % 60:02},{n}" for n in range(5000)]
    job.booked(*rows)
    whole = job.sent(*rows, file="sent.csv.gz").read_bytes()
    (job.folder / "sent.csv.gz").write_bytes(whole[: len(whole) // 2])
    run = job.run()
    assert (run.status, "breaks off" in run) == (3, True)
    assert 1000 < job.day("sent") < 5000
    job.write("sent.csv.gz", gzip.decompress(whole))
    assert (job.run().status, job.day("attempts")) == (0, 5000)


LATER = "C,2026-06-02 10:00,1"


@pytest.mark.parametrize(("rest", "on_bad_line"), [(b"\xff\n", "skip"), (f"X,{T},x\n".encode(), "fail")])
@pytest.mark.parametrize("put_back", [True, False])
def test_a_failed_file_stays_failed_when_it_is_rotated_away(job, rest, on_bad_line, put_back):
    job.configure(on_bad_line=on_bad_line)
    job.write("sent.csv", f"key,time,value\n{GOOD}\n".encode() + rest + f"B,{T},1\n".encode())
    job.booked(GOOD, LATER)
    job.run()
    (job.folder / "sent.csv").rename(job.folder / "sent.csv.1")
    job.sent(LATER)
    assert (job.run().status, job.rows("findings")) == (3, [])
    job.remove("sent.csv.1")
    run = job.run()
    ((finding, file),) = job.list("findings", "id file")
    assert (run.status, file, f"recon close {finding}" in run) == (3, "sent.csv.1", True)
    assert job.day("status") == "incomplete"
    if put_back:
        job.sent(GOOD, f"B,{T},1", file="sent-restored.csv")
        assert (job.run().status, job.findings()) == (1, [("B", "missing")])
    else:
        job.recon("close", finding, "--reason", "no backup")
        assert job.run().status == (0 if on_bad_line == "skip" else 1)
        assert job.lines()[0] == "succeeded"


def test_the_next_log_under_the_same_name_does_not_mend_a_failed_file(job):
    job.write("sent.csv", f"key,time,value\n{GOOD}\n".encode() + b"\xff\n")
    job.booked(GOOD, LATER)
    job.run()
    job.sent(LATER)
    assert "sent.csv is gone, and was never read to its end (line 3" in job.run()


def test_a_failed_file_is_forgotten_if_it_was_empty_or_path_leaves_it_out(job):
    job.sent(GOOD)
    job.booked(GOOD)
    job.write("sent-empty.csv", "")
    job.write("sent-readme.txt", "These are the shop's logs.\n")
    assert job.run().status == 3
    job.remove("sent-empty.csv")
    job.configure(sent={"path": "sent*.csv"})
    assert job.run().status == 0


@pytest.mark.parametrize("order", [1, -1])
def test_a_line_that_is_mended_and_then_rotated_heals(job, order):
    job.configure(booked={"overlap": False})
    job.sent(GOOD, f"B,{T},1", LATER)
    job.booked(*[GOOD, f"B,{T},x"][::order])
    job.run()
    job.booked(*[GOOD, f"B,{T},1"][::order], file="booked.csv.1")
    job.booked(LATER)
    assert (job.run().status, job.day("booked")) == (0, 2)


@pytest.mark.parametrize(("time", "status"), [(T, 0), (DAY, 0), ("2026-06-02 10:00", 3), ("2026-06-02", 3)])
def test_a_file_without_a_readable_record_is_mended_only_by_one_from_before_its_writing(job, time, status):
    job.write("sent.csv", f"key,time,value\nMü,{T},1\n", "cp1252")
    job.booked(f"Mü,{time},1")
    job.run(at="2026-06-02T04:00")
    job.sent(f"Mü,{time},1")
    assert job.run().status == status


def test_a_bad_line_does_not_heal_by_scrolling_out_of_a_rolling_export(job):
    job.sent(GOOD, f"B,{T},1")
    job.booked(GOOD, f"B,{T},x", f"B,{DAY} 12:00,1")
    job.run()
    job.booked(f"B,{DAY} 12:00,1")
    assert job.run().status == job.run().status == 3
