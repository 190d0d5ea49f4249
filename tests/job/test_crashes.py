"""Real processes that die, collide or run out of room. The next run must give an undisturbed one's figures."""

import os
import resource
import shutil
import signal
import tarfile

import interruptions
import pytest
from harness import DAY, MORNING, Job, T, finished

slow = pytest.mark.slow

NEXT = "2026-06-04T06:00"
ARCHIVED = "renamed *.parquet"
STORING = f"{ARCHIVED} > executed insert into*days*"
POINTS = [
    "opening */booked-2.csv",
    "renaming *.parquet",
    f"{ARCHIVED} > {ARCHIVED}",
    STORING,
    f"{STORING} > committed",
    "renaming */out/runs/*",
    "renaming */out/index.xlsx",
    "renaming */out/index.html",
    "renamed */out/index.html",
    "renamed */out/index.html > committing",
]


def second_night(job):
    job.configure({"chunk_size": 500})
    job.sent(f"A,{T},1", f"B,{T},1")
    job.booked(f"A,{T},1")
    job.run()
    rows = [f"K{n},2026-06-03 10:00,{n}" for n in range(3000)]
    job.append("sent.csv", *rows)
    job.booked(f"B,{DAY} 23:00,1", *rows[1:], rows[-1], file="booked-2.csv")
    return job


def outcome_of(job):
    assert job.run(at=NEXT).status == 1
    files = [path.suffix for path in (job.folder / "state/archive").rglob("*") if path.is_file()]
    return job.figures(), job.list("findings", "id state", "--state", "all"), job.list("alerts", "id"), sorted(files)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return outcome_of(second_night(Job(tmp_path_factory.mktemp("undisturbed"))))


def interrupted(job, point, number, *arguments):
    return interruptions.interrupted(job, point, number, *arguments or ("run", "--as-of", NEXT))


def paused(job, point):
    process = interrupted(job, point, signal.SIGSTOP)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    return process


def resumed(process):
    process.send_signal(signal.SIGCONT)
    return finished(process)


@pytest.mark.parametrize("point", [f"{STORING} > committing", *(pytest.param(each, marks=slow) for each in POINTS)])
def test_kill_9(job, undisturbed, point):
    old_page, old_figures = second_night(job).page(), job.figures()
    assert finished(interrupted(job, point, signal.SIGKILL)).status == -9
    assert job.page() == old_page or (job.page().rstrip().endswith("</html>") and "K0" in job.page())
    assert job.figures() in (old_figures, undisturbed[0])
    assert job.list("runs", "id state") == [(1, "finished"), (2, "failed")]
    assert outcome_of(job) == undisturbed


@slow
def test_a_kill_while_the_first_ledger_is_created(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    finished(interrupted(job, "executed create table* > executed create table*", signal.SIGKILL))
    assert job.rows("days") == []
    assert job.run().status == 0


@slow
@pytest.mark.parametrize("point", [ARCHIVED, f"{ARCHIVED} > removing *.parquet"])
def test_a_kill_while_pruning(job, undisturbed, point):
    second_night(job).run(at=NEXT)
    pruning = interrupted(job, point, signal.SIGKILL, "prune", "--before", "2026-06-03", "--apply")
    assert finished(pruning).status == -9
    job.run("--from", DAY, at=NEXT)
    assert job.figures() == undisturbed[0]


@slow
@pytest.mark.parametrize("room", [0, 20_000, 40_000, 100_000])
def test_a_disk_that_takes_no_more(job, undisturbed, room):
    """A limit on the size of files fails writes as a full disk does, and needs no privileges."""
    old_page = second_night(job).page()
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    assert job.process("run", "--as-of", NEXT, env={"PYTHONDONTWRITEBYTECODE": "1"}, **limit).status == 3
    assert job.page() == old_page
    assert outcome_of(job) == undisturbed


@slow
def test_during_a_run_a_second_is_refused_and_a_reader_sees_the_old_state(job, undisturbed):
    old_figures = second_night(job).figures()
    first = paused(job, f"{STORING} > committing")
    try:
        second = job.process("run")
        assert second.status == 3, second.output
        assert "holds the lock" in second.output
        assert job.figures() == old_figures
        assert len(job.rows("trace", "B")) == 1
        assert (2, "running") in job.list("runs", "id state")
    finally:
        assert resumed(first).status == 1
    assert outcome_of(job) == undisturbed


@slow
def test_a_log_that_grows_while_it_is_read(job, undisturbed):
    log = second_night(job).folder / "sent.csv"
    whole = log.read_bytes()
    cut = whole.index(b"K2000,") + 9
    log.write_bytes(whole[:cut])
    process = paused(job, "opening */sent.csv > opening */sent.csv")  # its size is noted, and its lines unread
    with log.open("ab") as file:
        file.write(whole[cut:])
    assert resumed(process).status == 1
    assert outcome_of(job)[0] == undisturbed[0]


def test_a_restored_backup_catches_up(job, undisturbed):
    with tarfile.open(second_night(job).folder / "backup.tar", "w") as backup:
        backup.add(job.folder / "state", "state")
    job.run(at=NEXT)
    shutil.rmtree(job.folder / "state")
    with tarfile.open(job.folder / "backup.tar") as backup:
        backup.extractall(job.folder, filter="data")
    assert job.list("runs", "clock") == [f"{MORNING}:00+02:00"]
    assert outcome_of(job) == undisturbed
