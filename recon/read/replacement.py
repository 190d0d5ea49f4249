"""A new reading takes the place of a file's old one. What only the old one had is kept or withdrawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from recon.archive.archive import Selection
from recon.archive.catalog import GONE, EventSet, LogFile, Presence, WrittenEvents, instant_span
from recon.model.vocabulary import Side
from recon.read.counterparts import BAD, UNDATED, back_again, displaced_lines, mended, read_again
from recon.read.file_changes import ROW, SAME_ROW
from recon.read.first_release import is_respelled
from recon.read.scan import Scan, event_sets_of
from recon.read.source import Loss, OpenSource, ReadResult, Rereading, Window, combined
from recon.support.duck import literal

_KEY_IS_BACK = "key in (select key from new_events where key is not null)"


@dataclass(frozen=True)
class Replacement:
    source: OpenSource
    file: LogFile
    scan: Scan
    same_bytes: bool = False  # the old content is still there, byte for byte
    window: Window | None = None  # of a query
    former: Sequence[WrittenEvents] = ()  # the query's present rows, as release 0.1.0 spelled them: first_release.py

    def carry_out(self) -> ReadResult:
        catalog = self.source.catalog
        last, vanished = catalog.last_reading(self.file), catalog.of_file(self.file, *GONE)
        new = event_sets_of(self.scan, self.file, self.source)
        if not (last or vanished):
            catalog.add_events(new)
            return ReadResult(changed_sets=new)
        if last and self.source.settings.id:
            new = self._with_inherited_runs(new, last)
        self._view("new_events", new)
        self._view("last_events", last)
        self.source.duck.run(f"""
            create or replace temp view added_events as
            select new.*
            from (select *, row_number() over (partition by {ROW} order by line) as nth from new_events) new
            left join (select {ROW}, count(*) as copies from last_events group by all) old on {SAME_ROW}
            where new.nth > coalesce(old.copies, 0)""")
        results = (
            [self._differences(last), self._review(last, is_last=True)] if last else [ReadResult(changed_sets=new)]
        )
        results += [self._review([each], is_last=False) for each in vanished if self._may_change(each)]
        catalog.add_events(new)
        return combined([*results, ReadResult(rereadings=[Rereading(self.file.id, last, self.window or Window())])])

    @property
    def _replaces_all(self) -> bool:
        return self.source.task.reread or bool(self.source.settings.snapshot)

    def _view(self, name: str, events: Sequence[WrittenEvents]) -> None:
        self.source.duck.run(f"create or replace temp view {name} as from {self.source.archive.select(events).sql}")

    def _with_inherited_runs(self, new: list[EventSet], last: list[EventSet]) -> list[EventSet]:
        """Among versions of one time the later run's stands, so a row that was there before keeps its run."""
        archive, copies = self.source.archive, []
        self._view("old_events", last)
        for each in new:
            rows = self.source.duck.batches(
                f"select new.* replace (coalesce(old.run, new.run) as run) from {archive.select([each]).sql} new"
                f" left join (select {ROW}, min(run) as run from old_events group by all) old on {SAME_ROW}"
                " order by new.instant"
            )
            copies += archive.copy(each, each.presence, rows)
        return copies

    def _differences(self, last: list[EventSet]) -> ReadResult:
        self._view("old_events", last)
        both = "select *, 1 as sign from new_events union all select *, -1 from old_events"
        # Besides its identity, all that a finding or a queued message takes from a row.
        return self._changed(
            f"(select {ROW}, day, line, vagueness, written_key from ({both}) group by all having sum(sign) <> 0)"
        )

    def _changed(self, relation: str) -> ReadResult:
        path = self.source.archive.scratch_file()
        self.source.duck.run(f"copy (select key, document, correlation, day from {relation}) to {literal(path)}")
        return ReadResult(changed_events=[Selection([path])])

    def _may_change(self, vanished: EventSet) -> bool:
        first, last = (self.window or Window()).certain
        covered = (vanished.last_instant or 0) >= first and (vanished.first_instant or 0) <= last
        new_rules = vanished.rules_hash != self.source.rules_hash
        return bool(vanished.bad_rows or (self.former and new_rules)) or (covered and (self._replaces_all or new_rules))

    def _review(self, old: list[EventSet], is_last: bool) -> ReadResult:
        duck, catalog = self.source.duck, self.source.catalog
        self._view("old_events", old)
        # Every copy of a row is taken, so that the kept set tells how often it stood in its reading.
        duck.run(f"""
            create or replace temp table lost as
            with new as (select {ROW}, count(*) as copies from new_events group by all),
            fewer as (
                select old.*, 1 - coalesce(new.copies, 0) / old.copies as share
                from (select {ROW}, count(*) as copies from old_events group by all) old
                left join new on {SAME_ROW}
                where old.copies > coalesce(new.copies, 0)
            )
            select old.*, new.share from old_events old join fewer new on {SAME_ROW}""")
        if is_last and not self.same_bytes and any(each.bad_rows for each in old):
            # A line without a date is known by its place: the same text elsewhere is another line.
            duck.run(f"delete from lost where {UNDATED}")
            duck.run(f"insert into lost select *, 1 from old_events where line in ({displaced_lines('old_events')})")
        goes = "false"
        if duck.one("select count(*) from lost"):
            taken_back = f"({self._goes(old[0], is_last)}) and {self._is_not_spared(is_last)}"
            goes = f"case when {BAD} then {self._is_mended(old[0], is_last)} else {taken_back} end"
        duck.run(f"create or replace temp table judged as select *, coalesce({goes}, false) as goes from lost")
        going, withdrawn = duck.run(f"select count(*), sum(share) filter (not {BAD}) from judged where goes")[0]
        if not is_last and not going:
            return ReadResult()
        parts = []
        kept = Presence.VANISHED if is_last else old[0].presence
        for presence, condition in ((kept, "not goes"), (Presence.WITHDRAWN, "goes")):
            rows = duck.batches(f"select * exclude (share, goes) from judged where {condition} order by instant")
            parts += self.source.archive.copy(old[0], presence, rows)
        catalog.replace_events(old, parts)
        result = ReadResult(withdrawn=round(withdrawn or 0), read_again=self._read_again(old[0]) if going else ())
        return combined([result, self._losses() if is_last else self._changed("old_events")])

    def _read_again(self, old: EventSet) -> list[Selection]:
        """The old form of the events that new settings have changed."""
        if old.rules_hash == self.source.rules_hash or (self._replaces_all and not self.same_bytes):
            return []
        path = self.source.archive.scratch_file()
        self.source.duck.run(f"copy (select * exclude (share, goes) from judged where goes) to {literal(path)}")
        return [Selection([path])]

    def _goes(self, old: EventSet, is_last: bool) -> str:
        """An SQL condition: which of the old reading's events the new one takes back."""
        new_rules = old.rules_hash != self.source.rules_hash
        if self.same_bytes and is_last and not (new_rules and self.scan.error):
            return "true"
        if self.scan.error:
            return "false"
        reasons = []
        if self._replaces_all:
            reasons.append(self._in_window())
            # Near the window's edge, a row may just have dropped out of it.
            reasons.append("exists (from new_events new where new.key = lost.key and new.instant = lost.instant)")
        if new_rules:
            first, last = self.window.certain if self.window else instant_span(self.scan.events) or (0, 0)
            covered = f"lost.instant between {first} and {last}"
            reasons.append(read_again(self.source.duck, covered) if is_last else back_again())
        if new_rules and self.former:
            reasons.append(is_respelled(self.source.archive.select(self.former)))
        return " or ".join(reasons) or "false"

    def _is_not_spared(self, is_last: bool) -> str:
        """An SQL condition. A reading leaves out the other keys of pruned days, so there absence says nothing."""
        before = self.source.task.pruned_before
        if before is None:
            return "true"
        line_is_back = f"{self.same_bytes and is_last} and line in (select line from new_events)"
        return f"(day >= '{before}' or key is null or {_KEY_IS_BACK} or {line_is_back})"

    def _is_mended(self, old: EventSet, is_last: bool) -> str:
        """An SQL condition: which unreadable lines were mended, rather than rotated away."""
        if self.same_bytes and is_last:
            return "true"
        if not self.scan.reached_end:
            return "false"
        # A row without a time may have left a query's window.
        undated_too = self.source.task.reread or self.window in (None, Window())
        replaced = f"{self._replaces_all} and coalesce({self._in_window()}, {undated_too})"
        return f"({replaced} or {mended(is_last=is_last, new_rules=old.rules_hash != self.source.rules_hash)})"

    def _in_window(self) -> str:
        first, last = (self.window or Window()).certain
        return f"instant between {first} and {last}"

    def _losses(self) -> ReadResult:
        if self.source.side is Side.BOOKED or self.source.settings.snapshot is False:
            return ReadResult()  # departures.py decides, or the settings have
        # A status that moved on in place is no loss.
        moved_on = f"(document is not null or outcome in ('waiting', 'failed')) and {_KEY_IS_BACK}"
        losses = f"judged where not goes and not {BAD} and {self._in_window()} and not coalesce({moved_on}, false)"
        if self.scan.error or not self.source.duck.one(f"select count(*) from {losses}"):
            return ReadResult()
        loss = Loss(self.file.id, f"lost_by_{self.file.id}")
        self.source.duck.run(f"create or replace temp table {loss.table} as from {losses}")
        return ReadResult(losses=[loss])


def withdraw_repeats(source: OpenSource, result: ReadResult) -> ReadResult:
    """Files that overlap repeat an event. Once new settings have changed it in one, its old form goes from the others.

    It comes after all files are read. A file that had the row more often than it was read again keeps it.
    """
    outdated = [each for each in source.event_sets() if each.rules_hash != source.rules_hash]
    if not (outdated and result.read_again) or source.settings.overlap is False:
        return ReadResult()
    archive, duck = source.archive, source.duck
    newly_read = Selection([path for each in result.read_again for path in each.paths])

    def counted(events: Selection) -> str:
        return f"(select {ROW}, portion, count(*) as copies from {events.sql} group by all)"

    duck.run(
        f"create or replace temp table repeats as select old.* from {counted(archive.select(outdated))} old"
        f" semi join {counted(newly_read)} new on {SAME_ROW} and old.copies <= new.copies"
        " where old.instant is not null"
    )
    return withdraw_rows(source, outdated)


def withdraw_rows(source: OpenSource, outdated: Sequence[EventSet]) -> ReadResult:
    """Those that the table `repeats` has, with their `portion`."""
    archive, duck = source.archive, source.duck
    affected = {set_id for (set_id,) in duck.run("select distinct portion from repeats")}
    changed = [each for each in outdated if each.id in affected]
    parts = []
    for each in changed:
        for presence, join in ((each.presence, "anti"), (Presence.WITHDRAWN, "semi")):
            rows = duck.batches(
                f"select old.* from {archive.select([each]).sql} old"
                f" {join} join repeats new on {SAME_ROW} and old.portion = new.portion order by instant"
            )
            parts += archive.copy(each, presence, rows)
    source.catalog.replace_events(changed, parts)
    return ReadResult(changed_sets=changed)
