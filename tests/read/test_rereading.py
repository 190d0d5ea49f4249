"""Reading the same thing twice: rotation, overlap, edits, snapshots and changed settings."""

import pytest
from harness import DAY, Lines, T

A = f"A,{DAY} 10:00,1"
B = f"B,{DAY} 10:01,1"
C = f"C,{DAY} 10:02,1"


def test_rotating_compressing_and_copying_count_nothing_twice(job):
    job.sent(A, B, C)
    job.booked(A)
    job.run()
    job.booked(A, B, file="booked.csv.1")
    job.booked(C)
    run = job.run()
    assert run.status == 0, run.output
    job.remove("booked.csv.1")
    job.booked(A, B, file="booked.csv.2.gz")
    job.booked(C, file="booked - Copy.csv")
    run = job.run()
    assert run.status == 0, run.output
    assert job.list("trace", "file line", "B") == [("booked.csv.2.gz", 3), ("sent.csv", 3)]


def test_equal_rows_count_as_often_as_in_the_file_that_has_most(job):
    job.sent(A, B, C)
    job.booked(A, B, B, file="booked-1.csv")
    job.booked(A, B, C, file="booked-2.csv")
    job.run()
    assert job.list("findings", "key bookings") == [("B", 2)]


def test_a_row_appended_again_is_a_true_duplicate(job):
    job.sent(A)
    job.booked(A)
    job.run()
    job.append("booked.csv", A)
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_without_overlap_each_file_s_rows_count(job):
    job.configure(booked={"overlap": False})
    job.sent(A, B)
    job.booked(A, file="booked-1.csv")
    job.booked(B, A, file="booked-2.csv")
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_equal_bookings_with_only_a_date_need_the_overlap_setting(job):
    job.sent(A, B)
    job.booked(f"A,{DAY},1", file="booked-1.csv")
    job.booked(f"B,{DAY},1", f"A,{DAY},1", file="booked-2.csv")
    run = job.run()
    assert run.status == 3, run.output
    assert "`overlap = true`" in run.output
    job.configure(booked={"overlap": True})
    run = job.run()
    assert run.status == 0, run.output


def test_a_row_that_rolls_off_the_old_end_stays_without_a_word(job):
    job.sent(A, B)
    job.booked(A, B)
    job.run()
    job.booked(B)
    run = job.run()
    assert run.status == 0, run.output
    assert "has lost" not in run.output
    assert job.day("booked") == 2


@pytest.fixture
def snapshot_of_a_and_b(job):
    job.configure(booked={"snapshot": True})
    job.sent(A, B)
    job.booked(A, B)
    job.run()


def test_a_snapshot_replaces_its_former_content(job, snapshot_of_a_and_b):
    job.booked(B)
    job.run()
    assert job.findings() == [("A", "missing")]


def test_a_snapshot_that_breaks_off_replaces_nothing_until_it_is_whole(job, snapshot_of_a_and_b):
    job.write("booked.csv", f"key,time,value\n{B}\n".encode() + b"\xff\n")
    run = job.run()
    assert run.status == 3, run.output
    assert job.day("booked") == 2
    job.booked(B)
    job.run()
    assert job.findings() == [("A", "missing")]


def test_reread_replaces_what_a_file_gave(job):
    job.sent(A, B)
    job.booked(A, f"B,{DAY} 10:05,9")  # the last row, at a time that the new export has not reached
    job.run()
    job.booked(A, B)
    job.run()
    assert job.findings() == [("B", "duplicate")]
    run = job.run("--reread")
    assert run.status == 0, run.output
    assert "booked: withdrew 1 event" in run.output


def test_a_changed_description_reads_present_files_afresh_and_names_the_other_days(job):
    job.sent("old,2026-05-30 10:00,1", A)
    job.booked("old,2026-05-30 10:00,100", file="booked-1.csv")
    job.booked(f"A,{T},100", file="booked-2.csv")
    job.run()
    job.remove("booked-1.csv")
    (job.folder / "booked-2.csv").rename(job.folder / "booked-2.csv.1")
    job.configure(booked={"scale": 2})
    run = job.run()
    assert "the records of 2026-05-30 were read with earlier settings" in run.output
    assert job.findings() == [("old", "value_mismatch")]


def test_a_half_written_last_line_is_read_again_once_it_is_whole(job):
    job.sent(A, f"B,{T},125")
    job.write("booked.csv", f"key,time,value\n{A}\nB,{T},12")
    job.run()
    job.append("booked.csv", "5")
    run = job.run()
    assert run.status == 0, run.output
    assert job.lines("booked") == Lines("succeeded", total=2, processed=2, filtered=0, failed=0)


def test_reread_takes_the_next_log_for_a_new_file_but_a_corrected_one_for_the_old(job):
    job.sent(A)
    job.booked()
    job.run()
    job.sent("N,2026-06-02 10:00,9")
    job.booked("N,2026-06-02 10:00,1")
    job.run("--reread")
    job.sent("N,2026-06-02 10:00,1")
    job.run("--reread")
    assert job.findings() == [("A", "missing")]


def test_reread_does_not_rebuild_a_damaged_archive_from_the_next_log(job):
    job.sent(A)
    job.booked()
    job.run()
    job.remove("state/archive/*/sent/*.parquet")
    (job.folder / "sent.csv").rename(job.folder / "backup.csv")
    job.sent()
    run = job.run("--reread")
    assert run.status == 3, run.output
    assert job.findings() == [("A", "missing"), (None, "gap")]
    (job.folder / "backup.csv").rename(job.folder / "sent.csv.1")
    run = job.run("--reread")
    assert run.status == 1, run.output
    assert job.findings() == [("A", "missing")]


def test_a_changed_description_keeps_what_had_vanished_before(job):
    job.sent(A, B, C)
    for rows in ((A, B, C), (A, C)):
        job.booked(*rows)
        job.run()
    job.configure(booked={"decimal": "."})
    job.run()
    assert job.findings() == [("B", "vanished")]


def test_a_new_setting_heals_no_duplicate_whose_file_is_gone(job):
    job.configure(booked={"id": "doc"})
    job.sent(A)
    job.booked(f"{A},D1", more="doc", file="booked-1.csv")
    job.booked(f"{A},D2", more="doc", file="booked-2.csv")
    job.run()
    job.remove("booked-1.csv")
    job.configure(booked={"id": "doc", "decimal": "."})
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_a_new_setting_heals_no_duplicate_that_rolls_out(job):
    again = f"A,{DAY} 11:00,1"
    job.sent(A, B)
    job.booked(A, B, again)
    job.run()
    job.booked(B, again)
    job.configure(booked={"decimal": "."})
    job.run()
    assert job.findings() == [("A", "duplicate")]


def test_a_new_setting_changes_what_a_rolling_export_still_has(job):
    job.sent(A, B, C)
    job.booked(f"{A}00", f"{B}00")
    job.run()
    job.booked(f"{B}00", f"{C}00")
    job.configure(booked={"scale": 2})
    job.run()
    assert job.findings() == [("A", "value_mismatch")]


def test_an_event_that_is_read_again_leaves_no_old_form_in_a_file_that_is_gone(job):
    job.sent(A, B, C)
    job.booked(f"{A}00", f"{B}00", file="booked-1.csv")
    job.booked(f"{B}00", f"{C}00", file="booked-2.csv")
    job.run()
    job.remove("booked-1.csv")
    job.configure(booked={"scale": 2})
    job.run()
    assert job.findings() == [("A", "value_mismatch")]


def test_an_event_that_was_archived_without_its_document_is_the_one_with_it(job):
    job.sent(A, B)
    job.booked(f"{A},D1", f"{B},D2", more="doc", file="booked-1.csv")
    job.run()
    job.remove("booked-1.csv")
    job.booked(f"{B},D2", f"{B},D3", f"{A},D1", more="doc", file="booked-2.csv")
    job.configure(booked={"id": "doc"})
    job.run()
    assert job.list("findings", "key bookings") == [("B", 2)]


@pytest.mark.parametrize(("settings", "flags"), [({}, ()), ({}, ("--reread",)), ({"snapshot": True}, ())])
def test_a_loss_that_prune_spared_stays_under_a_new_key_rule(job, settings, flags):
    job.sent(A.lower(), B.lower())
    job.booked(A.lower())
    job.run()
    assert job.recon("prune", "--before", "2026-06-02", "--apply").status == 0
    job.configure(sent={"key_ignore_case": True, **settings}, booked={"key_ignore_case": True})
    job.run(*flags)
    assert job.findings() == [("b", "missing")]


def test_a_new_time_zone_moves_the_rows_of_an_export_that_has_changed_too(job):
    job.sent(A, B, C)
    job.booked(A, B)
    job.run()
    job.booked(A, C, B)
    job.configure(booked={"timezone": "America/New_York"})
    job.run()
    assert job.day("booked") == 3
    assert job.findings() == []
