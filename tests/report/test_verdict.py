"""The verdict at the top of the report, and in the history."""

import re

from harness import T, interface, source

YESTERDAY = "2026-06-02 10:00"


def verdicts(job):
    """Of the report, and of its row in the history."""
    return re.search(r'class="verdict (\w+)', job.page())[1], re.search(r'"badge (\w+)', job.page("history.html"))[1]


def test_it_is_green_only_once_every_log_reaches_the_day(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    assert job.run().status == 0
    assert verdicts(job) == ("uncertain", "uncertain")
    job.append("sent.csv", f"B,{YESTERDAY},1")
    job.append("booked.csv", f"B,{YESTERDAY},1")
    job.run()
    assert verdicts(job) == ("ok", "ok")


def test_the_history_repeats_the_report_of_a_run_of_one_interface(job):
    job.configure({"interface": [interface(), interface(name="other", sent=[source("on")])]})
    job.sent(f"A,{YESTERDAY},1")
    job.booked(f"A,{YESTERDAY},1")
    job.sent(f"A,{YESTERDAY},1", f"LOST,{YESTERDAY},1", file="on.csv")
    job.run()
    assert job.run("--interface", "orders").status == 0
    assert verdicts(job) == ("difference", "difference")
