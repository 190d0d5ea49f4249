"""A new reading takes the place of a file's old one. What only the old one had is kept or withdrawn."""

from dataclasses import dataclass

from recon.archive.catalog import LogFile, Portion, Standing, instant_span
from recon.archive.schema import IDENTITY
from recon.model.clock import DAY, FOREVER
from recon.read.history.context import SourceIntake
from recon.read.history.reading import Pass
from recon.support.duck import literal

FIELDS = ", ".join([*IDENTITY, "text"])
SAME_EVENT = " and ".join(f"old.{name} is not distinct from new.{name}" for name in [*IDENTITY, "text"])

_BAD = "outcome = 'unreadable'"
_KEY_IS_BACK = "key in (select key from new_events where key is not null)"
_KEY_HAS_NEW_ROW = "key in (select key from added_events where key is not null)"


@dataclass(frozen=True)
class Window:
    """The times that a query was asked for, with a day's margin on both ends."""

    since: int = -FOREVER
    until: int = FOREVER

    @property
    def certain(self) -> tuple[int, int]:
        return self.since + DAY, self.until - DAY


class Review:
    def __init__(self, source: SourceIntake, file: LogFile, done: Pass, grown: bool, window: Window | None) -> None:
        self._source, self._file, self._done, self._window = source, file, done, window
        self._grown = grown  # the old content is still there, byte for byte
        self._duck, self._store = source.duck, source.store
        self._replacing = source.intake.reread or source.source.snapshot

    def carry_out(self) -> None:
        last = self._source.catalog.of_file(self._file, Standing.CURRENT, Standing.TAIL)
        kept = self._source.catalog.of_file(self._file, Standing.KEPT)
        if last and self._source.source.id:
            self._inherit_runs(last)
        self._view("new_events", self._done.portions)
        added = f"select {FIELDS} from new_events except all select {FIELDS} from {self._store.select(last).sql}"
        has_bad_lines = any(portion.bad_rows for portion in last + kept)
        self._duck.run(f"create or replace temp view added_events as from ({added}) where {has_bad_lines}")
        if last:
            self._note_changes(last)
            self._review(last, is_last=True)
        else:
            self._source.intake.changed_portions += self._done.portions
        for portion in filter(self._may_change, kept):
            self._review([portion], is_last=False)

    def _view(self, name: str, portions: list[Portion]) -> None:
        self._duck.run(f"create or replace temp view {name} as from {self._store.select(portions).sql}")

    def _inherit_runs(self, last: list[Portion]) -> None:
        """Among versions of one time the later run's stands, so a row that was there before keeps its run."""
        self._view("old_events", last)
        fresh, self._done.portions = self._done.portions, []
        for portion in fresh:
            rows = self._duck.batches(
                f"select new.* replace (coalesce(old.run, new.run) as run) from {self._store.select([portion]).sql} new"
                f" left join (select {FIELDS}, min(run) as run from old_events group by all) old on {SAME_EVENT}"
                " order by new.instant"
            )
            self._done.portions += self._store.copy(self._source.side, portion, portion.standing, rows)

    def _note_changes(self, last: list[Portion]) -> None:
        self._view("old_events", last)
        columns = f"{FIELDS}, day, line"
        self._note_keys(
            f"(select {columns} from (select *, 1 as sign from new_events union all select *, -1 from old_events)"
            " group by all having sum(sign) <> 0)"
        )

    def _note_keys(self, relation: str) -> None:
        path = self._store.scratch_file()
        self._duck.run(f"copy (select key, document, day from {relation}) to {literal(path)}")
        self._source.intake.changed_keys.append(path)

    def _may_change(self, kept: Portion) -> bool:
        first, last = self._window.certain if self._window else Window().certain
        covered = (kept.last_instant or 0) >= first and (kept.first_instant or 0) <= last
        return bool(kept.bad_rows) or (covered and (self._replacing or kept.description != self._source.description))

    def _review(self, old: list[Portion], is_last: bool) -> None:
        duck, side = self._duck, self._source.side
        self._view("old_events", old)
        # Every copy of a row is taken, so that the kept portion tells how often it stood in its reading.
        duck.run(f"""
            create or replace temp table lost as
            with new as (select {FIELDS}, count(*) as copies from new_events group by all),
            fewer as (
                select old.*, 1 - coalesce(new.copies, 0) / old.copies as share
                from (select {FIELDS}, count(*) as copies from old_events group by all) old
                left join new on {SAME_EVENT}
                where old.copies > coalesce(new.copies, 0)
            )
            select old.*, new.share from old_events old join fewer new on {SAME_EVENT}""")
        goes = f"case when {_BAD} then {self._heals(old[0], is_last)} else {self._goes(old[0], is_last)} end"
        duck.run(f"create or replace temp table judged as select *, coalesce({goes}, false) as goes from lost")
        going, withdrawn = duck.run(f"select count(*), sum(share) filter (not {_BAD}) from judged where goes")[0]
        if not is_last and not going:
            return
        self._source.result.withdrawn += round(withdrawn or 0)
        self._source.catalog.drop(old)
        for standing, condition in ((Standing.KEPT, "not goes"), (Standing.WITHDRAWN, "goes")):
            rows = duck.batches(f"select * exclude (share, goes) from judged where {condition} order by instant")
            self._source.catalog.add(self._store.copy(side, old[0], standing, rows))
        if is_last:
            self._note_losses()
        else:
            self._note_keys("old_events")

    def _goes(self, old: Portion, is_last: bool) -> str:
        """An SQL condition: which of the old reading's events the new one takes back."""
        redescribed = old.description != self._source.description
        if self._grown and is_last and not (redescribed and self._done.error):
            return "true"
        if self._done.error or not (self._replacing or redescribed):
            return "false"
        # What had vanished before cannot be read under a new description, so its absence says nothing.
        absence_counts = self._replacing or is_last
        if self._window:
            # Near the window's edge, a row may just have dropped out of it.
            rewritten = "exists (from new_events new where new.key = lost.key and new.instant = lost.instant)"
            moved = f"{redescribed} and instant >= {self._window.since} and {_KEY_IS_BACK}"
            return f"({absence_counts} and {self._in_window()} or {rewritten} or {moved})"
        if self._replacing:
            return "true"
        first, last = instant_span(self._done.portions) or (0, 0)
        return f"({absence_counts} and instant between {first} and {last} or {_KEY_IS_BACK})"

    def _heals(self, old: Portion, is_last: bool) -> str:
        """An SQL condition: which unreadable lines were mended, rather than rotated away."""
        if self._grown and is_last:
            return "true"
        if not self._done.reached_end:
            return "false"
        inside = f"coalesce({self._in_window()}, true)"
        mended = f"{is_last} and not exists (from lost where not {_BAD} and {self._in_window()})"
        return f"({_KEY_HAS_NEW_ROW} or {inside} and ({self._replacing} or {mended}) or {self._goes(old, is_last)})"

    def _in_window(self) -> str:
        first, last = (self._window or Window()).certain
        return f"instant between {first} and {last}"

    def _note_losses(self) -> None:
        # A status that moved on in place is no loss.
        moved_on = f"(document is not null or outcome in ('waiting', 'failed')) and {_KEY_IS_BACK}"
        losses = f"judged where not goes and not {_BAD} and {self._in_window()} and not coalesce({moved_on}, false)"
        if not self._done.error and self._duck.one(f"select count(*) from {losses}"):
            path = self._store.scratch_file()
            self._duck.run(f"copy (from {losses}) to {literal(path)}")
            self._source.losses.append((self._file, path))
