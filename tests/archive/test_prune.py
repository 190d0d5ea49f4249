"""Years of nights: compaction and pruning."""

from harness import DAY, T


def archive(job):
    return list(job.folder.glob("state/archive/*/*/*.parquet"))


def test_frequent_runs_leave_few_files_and_the_same_figures(job, twin):
    job.sent()
    job.booked()
    for n in range(27):
        job.append("sent.csv", f"K{n},{DAY} 10:{n:02},1")
        job.append("booked.csv", f"K{n // 2},{T},1")
        job.run(at=f"{DAY}T13:{n:02}")
    for name in ("sent.csv", "booked.csv"):
        twin.write(name, (job.folder / name).read_bytes())
    job.run("--from", DAY)
    twin.run()
    assert len(archive(job)) < 12
    assert job.figures() == twin.figures()


def test_pruning_keeps_rows_decisions_and_open_findings_and_reads_nothing_in_again(job):
    job.configure(sent={"payload": "body"})
    late = "2026-06-20 10:00"
    job.sent(*(f"{key},{T},1,body-{key}" for key in ("fine", "open", "closed", "slow")), f"new,{late},1,", more="body")
    job.booked(f"fine,{T},1", f"slow,{late},1", f"new,{late},1")
    job.run()
    job.recon("close", *job.list("findings", "id", "--key", "closed"), "--reason", "test order")
    job.run(at="2026-06-21T06:00")
    before = job.figures(), job.rows("findings", "--state", "all")

    assert "3 events before 2026-06-10 would go" in job.recon("prune", "--before", "2026-06-10")
    assert len(job.rows("trace", "fine")) == 2
    assert job.recon("prune", "--before", "2026-06-10", "--apply").status == 0
    assert [len(job.rows("trace", key)) for key in ("fine", "closed", "open", "slow")] == [0, 0, 1, 2]
    assert not any(b"body-fine" in path.read_bytes() for path in archive(job))
    assert [path.name for path in job.folder.glob("out/runs/*.html")] == ["000002.html"]

    for flags in ([], ["--reread"], ["--from", DAY]):
        job.run(*flags, at="2026-06-21T06:00")
        assert (job.figures(), job.rows("findings", "--state", "all")) == before
        assert job.rows("trace", "fine") == []

    job.append("booked.csv", "open,2026-06-21 10:00,1")
    assert job.run(at="2026-06-22T06:00").status == 0
    assert job.day("sent booked missing status") == (4, 3, 1, "explained")


def test_a_day_that_is_not_finally_judged_is_not_pruned(job):
    job.sent(f"A,{DAY} 23:59,1")
    job.booked()
    job.run(at="2026-06-02T00:30")
    assert "not finally judged" in job.recon("prune", "--before", "2026-06-02", "--apply")
    assert len(job.rows("trace", "A")) == 1


def test_a_mistyped_start_costs_no_pruned_day_and_no_decision(job):
    job.sent(f"A,{T},1", f"B,{T},1", "C,2026-06-02 10:00,1")
    job.booked(f"A,{T},1")
    job.run()
    job.recon("close", "--kind", "missing", "--reason", "test orders")
    job.recon("prune", "--before", "2026-06-02", "--apply")
    before = job.figures(), job.rows("findings", "--state", "all")
    for start, status in (("2027-06-01", 2), ("2026-06-03", 0), (None, 0)):
        job.configure(start=start)
        assert job.run().status == status
    assert (job.figures(), job.rows("findings", "--state", "all")) == before


def test_a_late_file_for_a_pruned_day_is_named(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    job.recon("prune", "--before", "2026-06-02", "--apply")
    job.sent(f"B,{T},1", file="sent-late.csv")
    assert "sent-late.csv brings 1 event for pruned days" in job.run()
    assert "pruned days" not in job.run("--reread")
