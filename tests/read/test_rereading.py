"""Reading the same thing twice: rotation, overlap, edits, snapshots and taking a file back."""

from harness import DAY, T

A, B, C = (f"{key},{DAY} 10:0{minute},1" for minute, key in enumerate("ABC"))


def test_rotating_compressing_and_copying_count_nothing_twice(job):
    job.sent(A, B, C)
    job.booked(A)
    job.run()
    job.booked(A, B, file="booked.csv.1")
    job.booked(C)
    assert job.run().status == 0
    job.remove("booked.csv.1")
    job.booked(A, B, file="booked.csv.2.gz")
    job.booked(C, file="booked - Copy.csv")
    assert job.run().status == 0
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
    assert (run.status, "`overlap = true`" in run) == (3, True)
    job.configure(booked={"overlap": True})
    assert job.run().status == 0


def test_a_vanished_row_stays_and_the_run_names_the_setting(job):
    job.sent(A, B)
    job.booked(A, B)
    job.run()
    job.booked(B)
    run = job.run()
    assert (run.status, "`snapshot = true`" in run, job.day("booked")) == (0, True, 2)


def test_a_snapshot_replaces_its_former_content_unless_it_breaks_off(job):
    job.configure(booked={"snapshot": True})
    job.sent(A, B)
    job.booked(A, B)
    job.run()
    job.write("booked.csv", f"key,time,value\n{B}\n".encode() + b"\xff\n")
    assert (job.run().status, job.day("booked")) == (3, 2)
    job.booked(B)
    job.run()
    assert job.findings() == [("A", "missing")]


def test_reread_replaces_what_a_file_gave(job):
    job.sent(A, B)
    job.booked(A, B.replace(",1", ",9"))
    job.run()
    job.booked(A, B)
    job.run()
    assert job.findings() == [("B", "duplicate")]
    run = job.run("--reread")
    assert (run.status, "booked: withdrew 1 event" in run) == (0, True)


def test_a_withdrawn_file_is_taken_back_and_skipped_under_any_name(job):
    job.sent(A)
    job.booked(A)
    job.booked(B, C, file="booked-test.csv")
    assert job.run().status == 1
    assert "withdrew 2 events" in job.recon("withdraw", "booked-test.csv", "--reason", "from the test system")
    job.booked(B, C, file="booked-again.csv.gz")
    assert job.run("--reread").status == 0
    assert job.recon("withdraw", "never-read.csv", "--reason", "x").status == 2


def test_a_changed_description_reads_present_files_afresh_and_names_the_other_days(job):
    job.sent("old,2026-05-30 10:00,1", A)
    job.booked("old,2026-05-30 10:00,100", file="booked-1.csv")
    job.booked(f"A,{T},100", file="booked-2.csv")
    job.run()
    job.remove("booked-1.csv")
    (job.folder / "booked-2.csv").rename(job.folder / "booked-2.csv.1")
    job.configure(booked={"scale": 2})
    assert "2026-05-30 to 2026-05-30 still hold events read under the old" in job.run()
    assert job.findings() == [("old", "value_mismatch")]


def test_a_half_written_last_line_is_read_again_once_it_is_whole(job):
    job.sent(A, f"B,{T},125")
    job.write("booked.csv", f"key,time,value\n{A}\nB,{T},12")
    job.run()
    job.append("booked.csv", "5")
    assert job.run().status == 0
    assert job.lines("booked") == ("succeeded", 2, 2, 0, 0)


def test_a_withdrawal_is_named_by_each_run_and_can_be_undone(job):
    job.sent(A)
    job.booked(A)
    job.run()
    job.recon("withdraw", "booked.csv", "--reason", "wrong file")
    assert "booked.csv is skipped" in job.run()
    assert job.findings() == [("A", "missing")]
    assert job.recon("withdraw", "booked.csv", "--undo", "--reason", "it was right").status == 0
    assert (job.run().status, job.day("booked")) == (0, 1)
    assert job.recon("withdraw", "booked.csv", "--undo", "--reason", "again").status == 2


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
    assert (job.run("--reread").status, job.findings()) == (3, [("A", "missing")])
    (job.folder / "backup.csv").rename(job.folder / "sent.csv.1")
    assert (job.run("--reread").status, job.findings()) == (1, [("A", "missing")])


def test_withdrawing_twice_does_not_take_the_previous_log_of_that_name(job):
    job.sent(A)
    job.booked(A)
    job.run()
    job.booked("X,2026-06-02 10:00,1")
    job.run()
    assert [job.recon("withdraw", "booked.csv", "--reason", "wrong").status for _ in range(2)] == [0, 2]
    assert job.run().status == 0


def test_a_changed_description_keeps_what_had_vanished_before(job):
    job.sent(A, B, C)
    for rows in ((A, B, C), (A, C)):
        job.booked(*rows)
        job.run()
    job.configure(booked={"decimal": "."})
    assert job.run().status == 0
