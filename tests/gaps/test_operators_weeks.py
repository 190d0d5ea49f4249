"""Weeks of mishaps, in any order. No loss may hide, and no healthy key may be blamed.

For a long search: RECON_EXAMPLES=200 .venv/bin/python -m pytest tests/gaps/test_operators_weeks.py
"""

import os
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from deliveries import STYLES
from harness import Job
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

ONE_DAY = timedelta(days=1)
ORDERS_A_DAY = 11
LONG_SEARCH = int(os.environ.get("RECON_EXAMPLES", "0"))

sides = st.sampled_from(["sent", "booked"])
mishaps = st.sampled_from([None, None, "absent", "broken"])
HARMLESS = [{"key_ignore_case": True}, {"currency": "currency"}, {"where": "key <> 'TEST'"}, {"name": "renamed"}]


class OperatorsWeeks(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(prefix="weeks-"))
        self.job, self.state = Job(self.folder / "job"), self.folder / "job/state"
        self.today = date(2026, 6, 1)
        self.losses = {}  # key: day
        self.undelivered = []  # side and day
        self.extra = {"sent": {}, "booked": {}}
        self.directions = ["shop->erp"]
        self.backup = None

    def teardown(self):
        shutil.rmtree(self.folder)

    @initialize(sent=st.sampled_from(STYLES), booked=st.sampled_from(STYLES))
    def three_good_nights(self, sent, booked):
        """Before them, recon cannot know that the interface is busy."""
        self.deliveries = {"sent": sent(self.job, "sent"), "booked": booked(self.job, "booked")}
        self.configure()
        for _ in range(3):
            self.pass_a_day(loses=False, mishaps={})
            assert self.run().status == 0

    @rule(loses=st.booleans(), sent=mishaps, booked=mishaps)
    def night(self, loses, sent, booked):
        self.pass_a_day(loses, {"sent": sent, "booked": booked})
        self.run()

    @rule(loses=st.booleans())
    def missed_night(self, loses):
        self.pass_a_day(loses, {})

    @precondition(lambda self: self.undelivered)
    @rule()
    def late_delivery(self):
        side, day = self.undelivered.pop(0)
        self.deliveries[side].deliver_late(day, self.today - ONE_DAY)
        self.run()

    @rule(side=sides)
    def old_logs_expire(self, side):
        self.deliveries[side].expire(self.today - ONE_DAY)

    @rule(side=sides, change=st.sampled_from(HARMLESS))
    def change_a_setting(self, side, change):
        self.extra[side] |= change
        self.configure()

    @rule()
    def rename(self):
        self.directions.append(f"shop->erp{len(self.directions)}")
        self.configure()
        self.run()

    @rule(days_kept=st.integers(1, 3))
    def prune(self, days_kept):
        self.job.recon("prune", "--before", self.today - days_kept * ONE_DAY, "--apply")  # it may refuse
        self.run()

    @rule()
    def back_up(self):
        self.backup = Path(shutil.copytree(self.state, tempfile.mkdtemp(dir=self.folder), dirs_exist_ok=True))
        self.backed_up_directions = list(self.directions)

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        shutil.rmtree(self.state)
        shutil.copytree(self.backup, self.state)
        self.directions = list(self.backed_up_directions)
        self.configure()
        self.run()

    @precondition(lambda self: self.backup and self.backed_up_directions == self.directions)
    @rule(undoes_it=st.booleans())
    def restore_only_the_ledger(self, undoes_it):
        newest = Path(shutil.copytree(self.state, tempfile.mkdtemp(dir=self.folder), dirs_exist_ok=True))
        self.take_ledger_from(self.backup)
        if "--accept-ledger" in self.job.run(at=self.morning).output:
            assert self.archive_files() == self.archive_files(newest)
            if undoes_it:
                self.take_ledger_from(newest)
            else:
                self.job.run("--accept-ledger", at=self.morning)
        self.run()

    @rule(which=st.integers(0, 20))
    def lose_an_archive_file(self, which):
        files = self.archive_files()
        (self.state / files[which % len(files)]).unlink()
        self.run()

    @property
    def morning(self):
        return f"{self.today}T04:30"

    def archive_files(self, state=None):
        state = state or self.state
        return sorted(path.relative_to(state) for path in state.glob("archive/*/*/*.parquet"))

    def take_ledger_from(self, state):
        self.job.remove("state/*.*")
        for path in state.glob("*.*"):
            shutil.copy(path, self.state)

    def configure(self):
        *earlier, direction = self.directions
        formerly = {"name": "orders", "direction": earlier[-1]} if earlier else None
        sources = {side: delivery.settings | self.extra[side] for side, delivery in self.deliveries.items()}
        self.job.configure(grace="6h", direction=direction, formerly=formerly, **sources)

    def pass_a_day(self, loses, mishaps):
        day, self.today = self.today, self.today + ONE_DAY
        lines = [f"K{day:%m%d}-{number},{day} {8 + number:02}:00,{number},EUR" for number in range(ORDERS_A_DAY)]
        sent, booked = (delivery.records for delivery in self.deliveries.values())
        sent[day] = [*lines, f"LATE{day:%m%d},{day} 23:59,1,EUR"]
        booked[day] = [*booked.get(day, []), *lines]
        booked[self.today] = [f"LATE{day:%m%d},{self.today} 00:01,1,EUR"]
        if loses:
            sent[day].insert(0, f"LOST{day:%m%d},{day} 07:00,1,EUR")
            self.losses[f"LOST{day:%m%d}"] = day
        for side, delivery in self.deliveries.items():
            if not mishaps.get(side) or self.never_seen_on_that_weekday(side, day):
                delivery.deliver(day)
                continue
            self.undelivered.append((side, day))
            if mishaps[side] == "broken":
                delivery.break_down(day)

    def never_seen_on_that_weekday(self, side, day):
        """Then recon cannot know that anything is due."""
        first = min(self.deliveries[side].records)
        return day - first >= 7 * ONE_DAY and (side, first + (day - first) % (7 * ONE_DAY)) in self.undelivered

    def run(self):
        outcome = self.job.run(at=self.morning)
        findings = self.job.list("findings", "key kind")
        incomplete = {day for day, status in self.job.list("days", "day status") if status == "incomplete"}
        for key, day in self.losses.items():
            assert (key, "missing") in findings or str(day) in incomplete, f"{key} is hidden: {outcome!r}"
            assert outcome.status != 0, outcome
        blamed = [(key, kind) for key, kind in findings if key and (key not in self.losses or kind != "missing")]
        assert not blamed, outcome
        return outcome


def play(weeks, steps):
    # A step takes up to a second, so shrinking would take hours.
    how = settings(max_examples=weeks, stateful_step_count=steps, derandomize=not LONG_SEARCH, phases=[Phase.generate])
    run_state_machine_as_test(OperatorsWeeks, settings=how)


def test_two_short_weeks():
    play(weeks=2, steps=4)


@pytest.mark.slow
def test_many_weeks():
    play(weeks=LONG_SEARCH or 4, steps=16 if LONG_SEARCH else 8)
