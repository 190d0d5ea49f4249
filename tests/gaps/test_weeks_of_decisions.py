"""Weeks in which a table changes, and people close, pair, prune, change key rules and resend, in any order."""

import os
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from partners import Endpoint

SEEDS = range(int(os.environ.get("RECON_EXAMPLES", "1")))  # raise it for a long search
STEPS = 14
RULES = {
    "once": {},
    "sum": {"match": "sum"},
    "latest": {"match": "latest"},
    "reused keys": {"key_reuse_after": "300d"},
}
FATES = ["healthy"] * 6 + ["timed out", "lost", "twice", "other value", "mistyped", "cancelled", "not cancelled"]


class Weeks(Endpoint):
    """The traffic lies in the past, so that `recon resend` can go by the real clock. It is also the receiver."""

    def __init__(self, job, rule, dice):
        super().__init__()
        self.job, self.rule, self.dice = job, RULES[rule], dice
        self.has_states = rule == "latest"
        self.time = datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(days=STEPS + 4)
        self.strips_zeros = False
        self.values, self.days = {}, {}  # by key, without its zeros
        self.faults, self.healthy, self.closed, self.typos = set(), set(), set(), set()
        self.touched = set()  # by a person or in the table, so that one run over the final logs cannot know
        self.moved, self.pruned_before = Decimal(0), ""
        job.sent(more="status")
        self.sql("create table bookings(key, time, value, status)")

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.job.folder / "erp.db")) as database, database:
            return database.execute(statement, values).fetchall()

    def configure(self, job):
        keys = {"key_strip_zeros": self.strips_zeros, "status": "status"}
        statuses = {"cancelled": "storno"}
        table = {"url": f"sqlite:///{self.job.folder}/erp.db", "query": "select * from bookings where time >= :since"}
        job.configure(
            {"timezone": "UTC"},
            sent=keys | {"path": str(self.job.folder / "sent.csv"), "statuses": statuses, "payload": "value"},
            booked=keys | table | {"statuses": {"booked": "B", "reversal": "R"}},
            retry={"idempotent": True, "waits": ["0s"] * 3, "give_up_after": "90d"},
            resend={"url": self.url + "/{key}"},
            expect_traffic=False,
            **self.rule,
        )

    def tick(self):
        self.time += timedelta(seconds=20)
        return f"{self.time:%Y-%m-%d %H:%M:%S}"

    def send(self, key, status="200"):
        self.job.append("sent.csv", f"00{key},{self.tick()},{self.values[key]},{status}")

    def book(self, key, value, status="B", time=None):
        self.sql("insert into bookings values (?, ?, ?, ?)", f"00{key}", time or self.tick(), str(value), status)
        self.moved += value if status == "B" else -value

    def answer(self, call):
        key = call.path.lstrip("/0")
        assert key not in self.closed, "a message that a person closed was resent"
        self.book(key, self.values[key], time=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
        self.faults.discard(key)
        self.touched.add(key)
        return 201, "", {}

    def some(self, keys):
        """One whose events are not pruned, if there is any."""
        left = sorted(key for key in keys if self.days[key] >= self.pruned_before)
        return self.dice.sample(left, min(1, len(left)))

    # What can happen.

    def a_day_of_traffic(self):
        self.time = self.time.replace(hour=9, minute=0) + timedelta(days=1)
        for fate in self.dice.choices(FATES, k=9):
            key = str(7001 + 137 * len(self.values))
            value = self.values[key] = 100 + 3 * len(self.values)
            self.days[key] = str(self.time.date())
            self.send(key, "504" if fate == "timed out" else "200")
            booked = {"timed out": [], "lost": [], "twice": [value] * 2, "other value": [value + 1]}.get(fate, [value])
            for each in booked:
                self.book(f"{key}9" if fate == "mistyped" else key, each)
            if "cancelled" in fate:
                self.send(key, "storno")
            if fate == "cancelled":
                self.book(key, value, "R")
            is_harmless = fate in ("healthy", "cancelled") or (fate == "twice" and self.has_states)
            (self.healthy if is_harmless else self.faults).add(key)
            self.typos |= {key} if fate == "mistyped" else set()

    def rows_of(self, key):
        return self.sql("select value from bookings where key = ?", f"00{key}")

    def a_booking_is_deleted(self):
        for key in self.some(key for key in self.healthy - self.touched if len(self.rows_of(key)) == 1):
            self.sql("delete from bookings where key = ?", f"00{key}")
            self.healthy.remove(key)
            self.faults.add(key)
            self.touched.add(key)

    def a_value_is_corrected_in_place(self):
        for key in self.some(key for key in self.faults if self.rows_of(key) == [(str(self.values[key] + 1),)]):
            self.sql("update bookings set value = ? where key = ?", str(self.values[key]), f"00{key}")
            self.moved -= 1
            self.faults.remove(key)
            self.healthy.add(key)

    def a_person_closes(self):
        open_ids = {key.lstrip("0"): id_ for key, id_ in self.job.list("findings", "key id")}
        for key in self.some((self.faults - self.typos) & open_ids.keys()):
            assert self.job.recon("close", open_ids[key], "--reason", "entered by hand").status == 0
            self.closed.add(key)
            self.faults.remove(key)
            self.touched.add(key)

    def a_closed_loss_is_sent_anew_and_lost(self):
        for key in self.some(key for key in self.closed if not self.rows_of(key) and key not in self.faults):
            self.values[key] += 1000
            self.send(key)
            self.faults.add(key)

    def a_person_pairs(self):
        for key in self.some(() if self.has_states else self.typos):
            paired = self.job.recon("pair", f"00{key}", f"00{key}9", "--reason", "a typo")
            assert paired.status == 0, paired.output
            self.typos.remove(key)
            self.faults.remove(key)
            self.touched.add(key)

    def the_key_rule_changes(self):
        self.strips_zeros = not self.strips_zeros
        self.configure(self.job)
        if self.pruned_before and self.job.run(at=None).status == 3:
            # The query shows pruned rows again, and under other keys their fingerprints do not fit.
            assert all("which are pruned" in reason for reason in self.job.list("findings", "reason", "--kind", "gap"))
            self.job.recon("close", "--kind", "gap", "--reason", "the key rule has changed")

    def old_days_are_pruned(self):
        before = str((self.time - timedelta(days=2)).date())
        pruned = self.job.recon("prune", "--before", before, "--apply")
        assert pruned.status == 0, pruned.output
        self.pruned_before = before

    def recon_resends(self):
        assert self.job.recon("resend", "--apply").status in (0, 1)

    # What must hold.

    def check(self, story):
        run = self.job.run(at=None)
        blamed = {key.lstrip("0") for keys in self.job.list("findings", "key") for key in (keys or "gap").split(" + ")}
        assert run.status == (1 if blamed else 0), (story, run.output)
        assert self.faults <= blamed, story
        assert not self.healthy & blamed, story
        retried = {key.lstrip("0") for key in self.job.list("queue", "key", "--action", "retry")}
        assert not retried & self.closed, story
        if not self.has_states:
            assert sum(map(Decimal, self.job.list("days", "booked_value"))) == self.moved, story

    def untouched_findings(self, job):
        rows = job.list("findings", "key kind day sent_value booked_value")
        return sorted((key.lstrip("0"), *rest) for key, *rest in rows if key.lstrip("0") in self.faults - self.touched)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rule", RULES)
def test_no_fault_ends_green_and_no_healthy_key_is_blamed(job, twin, rule, seed):
    dice = random.Random(f"{rule} {seed}")
    with Weeks(job, rule, dice) as weeks:
        weeks.configure(job)
        events = [
            *(weeks.a_day_of_traffic, weeks.a_day_of_traffic, weeks.a_day_of_traffic, weeks.a_booking_is_deleted),
            *(weeks.a_value_is_corrected_in_place, weeks.a_person_closes, weeks.a_person_closes, weeks.a_person_pairs),
            *(weeks.a_closed_loss_is_sent_anew_and_lost, weeks.the_key_rule_changes, weeks.the_key_rule_changes),
            *(weeks.old_days_are_pruned, weeks.recon_resends, weeks.a_day_of_traffic),
        ]
        story = []
        for event in [weeks.a_day_of_traffic, weeks.a_day_of_traffic, *dice.sample(events, STEPS)]:
            event()
            story.append(event.__name__)
            weeks.check(story)
        weeks.configure(twin)
        twin.run(at=None)
        assert weeks.untouched_findings(twin) == weeks.untouched_findings(job), story
