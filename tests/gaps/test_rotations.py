"""Rotated logs, by hand and by the real logrotate."""

import subprocess

import pytest
from harness import DAY, T
from servers import program

NEXT = "2026-06-02 10:00"
EVENING = f"{DAY}T20:00"
MODES = ["create", "copytruncate", "create\ncompress", "copytruncate\ncompress", "create\ndateext"]
LOG = {"format": "text", "pattern": r"(?P<key>\w+),(?P<time>[^,]+),(?P<value>\d+)"}


@pytest.fixture
def logrotate(job):
    command = program("logrotate", "/usr/sbin")

    def rotate(mode):
        settings = job.write("rotation.conf", f'"{job.folder}/sent.log" {{\nrotate 5\n{mode}\n}}\n')
        settings.chmod(0o600)
        job.folder.chmod(0o700)
        subprocess.run([command, "--force", "--state", job.folder / "rotation.state", settings], check=True)

    return rotate


def lose_an_order_just_before_the_rotation(job, night, rotate):
    job.configure(sent=LOG | {"path": "sent.log"})
    job.write("sent.log", f"A,{T},1\n")
    job.booked(f"A,{T},1")
    night(at=EVENING)
    job.append("sent.log", f"LOST,{DAY} 21:00,1")
    rotate()
    job.append("sent.log", f"B,{NEXT},1")
    job.append("booked.csv", f"B,{NEXT},1")
    return night()


@pytest.mark.parametrize("mode", MODES)
def test_a_rotation_that_path_misses_is_a_gap_until_path_takes_it_in(job, read, logrotate, mode):
    night = lose_an_order_just_before_the_rotation(job, read, lambda: logrotate(mode))
    assert len(night.gaps) == 1
    assert 'Add "sent.log*" to `path`' in night.reasons

    job.configure(sent=LOG | {"path": "sent.log*"})
    night = read()
    assert night.is_calm, night
    assert night.rows["sent"] == 3


@pytest.mark.parametrize("mode", MODES)
def test_the_empty_log_after_a_rotation_is_calm(job, read, logrotate, mode):
    job.configure(sent=LOG | {"path": "sent.log*"})
    job.write("sent.log", f"A,{T},1\n")
    job.booked(f"A,{T},1")
    read(at=EVENING)
    logrotate(mode)
    night = read()
    assert night.is_calm, night
    assert night.rows["sent"] == 1


def test_the_gap_outlasts_the_rotated_file_and_the_loss_shows_once_that_is_read(job):
    log, rotated = job.folder / "sent.log", job.folder / "sent.log.1"
    lose_an_order_just_before_the_rotation(job, job.run, lambda: log.rename(rotated))
    backup = rotated.rename(job.folder / "backup")
    run = job.run()
    assert run.status == 3, run
    assert 'Add "sent.log*" to `path`' in run.output
    assert job.findings() == [(None, "gap")]

    backup.rename(rotated)
    job.configure(sent=LOG | {"path": "sent.log*"})
    job.run()
    assert job.findings() == [("LOST", "missing")]
    assert job.day("attempts") == 2


def test_a_rotation_with_nothing_unread_is_no_gap(job, read):
    job.configure(sent={"path": "sent.csv"})
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1", f"B,{NEXT},1")
    read(at=EVENING)
    (job.folder / "sent.csv").rename(job.folder / "sent.csv.1")
    job.sent(f"B,{NEXT},1")
    night = read()
    assert night.is_calm, night


def test_an_empty_rotation_of_a_csv_log_is_a_quiet_day(job, read):
    job.sent(f"A,{T},1", file="sent.csv.2")
    job.write("sent.csv.1", "")
    job.write("sent.csv", "")
    job.booked(f"A,{T},1")
    night = read()
    assert night.is_calm, night


def test_half_a_line_is_replaced_by_the_whole_one_in_the_rotation(job):
    job.write("sent.csv", f"key,time,value\nA,{T},12")
    job.booked(f"A,{T},1234")
    job.run(at=EVENING)
    job.sent(f"A,{T},1234", file="sent.csv.1")
    job.sent()
    run = job.run()
    assert run.status == 0, run
    assert job.day("attempts") == 1


def test_half_a_line_is_replaced_in_the_next_rolling_export(job, read):
    job.write("sent.csv", f"key,time,value\nOLD,{DAY} 08:00,1\nA,{T},12")
    job.booked(f"OLD,{DAY} 08:00,1", f"A,{T},1234")
    read(at=EVENING)
    job.sent(f"A,{T},1234")
    night = read()
    assert night.is_calm, night
    assert night.rows["sent"] == 2
