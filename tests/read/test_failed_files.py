"""A file that cannot be read to its end fails its source until it is mended or closed."""

import gzip

import openpyxl
import pytest
from harness import DAY, T

GOOD = f"A,{T},1"
LATER = "C,2026-06-02 10:00,1"
each_failure = pytest.mark.parametrize(
    ("bad_line", "on_bad_line"),
    [(b"\xff\n", "skip"), (f"X,{T},x\n".encode(), "fail")],
    ids=["not text", "refused line"],
)


def rotate_a_failed_file(job, bad_line, on_bad_line):
    """The file fails between A and B. B is never booked."""
    job.configure(on_bad_line=on_bad_line)
    job.write("sent.csv", f"key,time,value\n{GOOD}\n".encode() + bad_line + f"B,{T},1\n".encode())
    job.booked(GOOD, LATER)
    job.run()
    (job.folder / "sent.csv").rename(job.folder / "sent.csv.1")
    job.sent(LATER)
    return job.run()


def lose_a_failed_file(job, bad_line, on_bad_line):
    rotate_a_failed_file(job, bad_line, on_bad_line)
    job.remove("sent.csv.1")
    return job.run()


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
def test_a_file_that_cannot_be_read_fails_its_source_and_says_why(job, read, content, cause):
    job.write("sent.csv", content)
    job.booked(GOOD)
    night = read()
    assert cause in night.errors
    assert "sent.csv" in night.errors
    assert night.statuses[0].state == "failed"


def test_the_bookings_of_a_file_that_cannot_be_read_are_not_unexpected(job):
    job.write("sent.csv", f"order,time,value\n{GOOD}\n")
    job.booked(GOOD)
    run = job.run()
    assert run.status == 3, run.output
    assert "sent.csv" in run.output
    assert job.lines().state == "failed"
    assert job.findings("--kind", "unexpected") == []


@pytest.mark.parametrize("name", ["sent.csv", "sent.xlsx"])
def test_columns_by_position_do_not_take_the_first_record_for_a_header(job, read, name):
    def read_rows(*rows):
        job.write("sent.csv", "".join(f"{row}\n" for row in rows))
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row.split(","))
        book.save(job.folder / "sent.xlsx")
        return read()

    job.configure(sent={"path": name, "key": "#1", "time": "#2", "value": "#3"})
    job.booked(GOOD)
    night = read_rows(f"LOST,{T},1", GOOD)
    assert "a record where its header should be" in night.errors
    night = read_rows("Order,Time 2,Sum 2026", GOOD)
    assert night.is_calm, night


def test_on_bad_line_fail_takes_nothing_from_the_file(job):
    job.configure(on_bad_line="fail")
    job.sent(GOOD, f"B,{T},x")
    job.booked(GOOD, f"B,{T},1")
    run = job.run()
    assert run.status == 3, run.output
    assert job.lines().state == "failed"
    assert job.day("sent") == 0
    job.sent(GOOD, f"B,{T},1")
    run = job.run()
    assert run.status == 0, run.output


def test_what_precedes_a_break_is_kept_and_the_whole_file_adds_only_the_rest(job, read):
    rows = [f"K{n * 7919},{DAY} 10:{n % 60:02},{n}" for n in range(5000)]
    job.booked(*rows)
    whole = job.sent(*rows, file="sent.csv.gz").read_bytes()
    (job.folder / "sent.csv.gz").write_bytes(whole[: len(whole) // 2])
    night = read()
    assert "breaks off" in night.errors
    assert 1000 < night.rows["sent"] < 5000
    job.write("sent.csv.gz", gzip.decompress(whole))
    night = read()
    assert night.is_calm, night
    assert night.rows["sent"] == 5000


@each_failure
def test_a_failed_file_stays_failed_when_it_is_rotated(job, bad_line, on_bad_line):
    run = rotate_a_failed_file(job, bad_line, on_bad_line)
    assert run.status == 3, run.output
    assert job.rows("findings") == []


@each_failure
def test_a_failed_file_that_is_deleted_is_a_finding_until_it_is_restored(job, bad_line, on_bad_line):
    run = lose_a_failed_file(job, bad_line, on_bad_line)
    ((finding, file),) = job.list("findings", "id file")
    assert run.status == 3, run.output
    assert file == "sent.csv.1"
    assert f"recon close {finding}" in run.output
    assert job.day("status") == "incomplete"

    job.sent(GOOD, f"B,{T},1", file="sent-restored.csv")
    run = job.run()
    assert run.status == 1, run.output
    assert job.findings() == [("B", "missing")]


@pytest.mark.parametrize(
    ("bad_line", "on_bad_line", "status"),
    [
        pytest.param(b"\xff\n", "skip", 0, id="A was kept"),
        pytest.param(f"X,{T},x\n".encode(), "fail", 1, id="A was not kept, so its booking is unexpected"),
    ],
)
def test_closing_a_deleted_failed_file_lets_its_source_succeed(job, bad_line, on_bad_line, status):
    lose_a_failed_file(job, bad_line, on_bad_line)
    (finding,) = job.list("findings", "id")
    job.recon("close", finding, "--reason", "no backup")
    run = job.run()
    assert run.status == status, run.output
    assert job.lines().state == "succeeded"


def test_the_next_log_under_the_same_name_does_not_mend_a_failed_file(job, read):
    job.write("sent.csv", f"key,time,value\n{GOOD}\n".encode() + b"\xff\n")
    job.booked(GOOD, LATER)
    read()
    job.sent(LATER)
    night = read()
    assert "sent.csv is gone, and was never read to its end (line 3" in night.errors


def test_a_file_without_records_is_forgotten_once_path_leaves_it_out(job, read):
    job.sent(GOOD)
    job.booked(GOOD)
    job.write("sent-readme.txt", "These are the shop's logs.\n")
    night = read()
    assert night.errors
    job.configure(sent={"path": "sent*.csv"})
    night = read()
    assert night.is_calm, night


def test_deleting_an_export_without_a_byte_does_not_mend_it(job, read):
    job.sent(GOOD)
    job.booked(GOOD)
    job.write("sent-empty.csv", "")
    read()
    job.remove("sent-empty.csv")
    night = read()
    assert night.errors


@pytest.mark.parametrize(
    ("time", "is_mended"), [(T, True), (DAY, True), ("2026-06-02 10:00", False), ("2026-06-02", False)]
)
def test_a_file_without_a_readable_record_is_mended_only_by_one_from_before_its_writing(job, read, time, is_mended):
    job.write("sent.csv", f"key,time,value\nMü,{T},1\n", "cp1252")
    job.booked(f"Mü,{time},1")
    read(at="2026-06-02T04:00")
    job.sent(f"Mü,{time},1")
    night = read()
    assert bool(night.errors) != is_mended, night


def test_the_next_nights_export_does_not_mend_an_error_page(job, read):
    job.booked(GOOD, LATER)
    job.write("sent.csv", "<html>500</html>\n", written="2026-06-02T01:00")
    read(at="2026-06-02T04:00")
    job.write("sent.csv", f"key,time,value\n{LATER}\n", written="2026-06-03T01:00")
    night = read()
    assert "sent.csv is gone, and was never read to its end" in night.errors


def test_a_file_that_cannot_be_read_can_be_withdrawn_and_let_in_again(job):
    job.sent(GOOD)
    job.booked(GOOD)
    job.write("sent-notes.csv", "Ask the shop about these.\n")
    job.run()
    assert "dismissed sent-notes.csv" in job.recon("withdraw", "sent-notes.csv", "--reason", "no log").output
    assert job.run().status == 0
    job.recon("withdraw", "sent-notes.csv", "--undo", "--reason", "mistake")
    assert job.run().status == 3


def test_a_longer_delivery_that_begins_with_a_withdrawn_file_is_read_in_full(job):
    job.sent(GOOD)
    job.booked(GOOD)
    job.run()
    job.recon("withdraw", "sent.csv", "--reason", "cut short")
    job.sent(GOOD, f"B,{T},1")
    job.run()
    assert job.findings() == [("B", "missing")]
