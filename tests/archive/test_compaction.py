"""Many small runs do not leave many small files."""

from harness import DAY, T


def archive(job):
    return list(job.folder.glob("state/archive/*/*/*.parquet"))


def test_frequent_runs_leave_few_files_and_the_same_figures(job, twin, monkeypatch):
    monkeypatch.setattr("recon.archive.archive._ENOUGH", 4)
    job.sent()
    job.booked()
    for n in range(9):
        job.append("sent.csv", f"K{n},{DAY} 10:{n:02},1")
        job.append("booked.csv", f"K{n // 2},{T},1")
        job.run(at=f"{DAY}T13:{n:02}")
    for name in ("sent.csv", "booked.csv"):
        twin.write(name, (job.folder / name).read_bytes())
    job.run("--from", DAY)
    twin.run()
    assert len(archive(job)) <= 8  # of 18 that were written
    assert job.figures() == twin.figures()
