"""Files that overlap repeat an event. Once new settings have changed it in one, its old form goes from the others."""

from recon.archive.archive import Selection
from recon.archive.catalog import Presence
from recon.read.history.comparison import ROW, SAME_ROW
from recon.read.source import OpenSource, ReadResult


def withdraw_repeats(source: OpenSource, result: ReadResult) -> ReadResult:
    """After all files are read. A file that had the row more often than it was read again keeps it."""
    outdated = [each for each in source.event_sets() if each.rules_hash != source.rules_hash]
    if not (outdated and result.read_again) or source.settings.overlap is False:
        return ReadResult()
    archive, duck = source.archive, source.duck
    read_again = Selection([path for each in result.read_again for path in each.paths])

    def counted(events: Selection) -> str:
        return f"(select {ROW}, portion, count(*) as copies from {events.sql} group by all)"

    duck.run(
        f"create or replace temp table repeats as select old.* from {counted(archive.select(outdated))} old"
        f" semi join {counted(read_again)} new on {SAME_ROW} and old.copies <= new.copies"
        " where old.instant is not null"
    )
    affected = {portion for (portion,) in duck.run("select distinct portion from repeats")}
    changed = [each for each in outdated if each.id in affected]
    for each in changed:
        for presence, join in ((each.presence, "anti"), (Presence.WITHDRAWN, "semi")):
            rows = duck.batches(
                f"select old.* from {archive.select([each]).sql} old"
                f" {join} join repeats new on {SAME_ROW} and old.portion = new.portion order by instant"
            )
            source.catalog.put(*archive.copy(each, presence, rows))
    source.catalog.drop(changed)
    return ReadResult(changed_sets=changed)
