"""An archive file that is damaged or missing."""

from contextlib import suppress
from dataclasses import replace

from recon.archive.archive import Archive
from recon.archive.catalog import LogFile, Presence
from recon.read.history.sighting import sight
from recon.read.places.content import Content
from recon.read.places.local import matching_files
from recon.read.task import ReadTask

_RESTORE = "Restore it from a backup. Failing that, `recon run --reread` rebuilds it from the files still present"


def damage_errors(archive: Archive) -> list[str]:
    faults, catalog = archive.damaged(), archive.catalog
    if not faults:
        return []
    names = sorted({catalog.files[each.file_id].name for each in catalog.counted() if each.segment in faults})
    advice = f"{_RESTORE}, and `recon withdraw` gives up the others. It held events of {', '.join(names[:10])}"
    return [*faults.values(), advice]


def give_up_what_can_be_read_again(task: ReadTask, archive: Archive) -> None:
    catalog, faults = archive.catalog, archive.damaged(thorough=True)
    damaged = [each for each in catalog.counted() if each.segment in faults]
    present = _still_present(task, [catalog.files[each] for each in {each.file_id for each in damaged}])
    for each in damaged:
        file = catalog.files[each.file_id]
        if file.is_query or file.id in present:
            catalog.put(replace(each, presence=Presence.WITHDRAWN), replace(file, whole=False))


def _still_present(task: ReadTask, files: list[LogFile]) -> set[int]:
    """By content: the next log under a rotated one's name cannot rebuild it."""
    folder, present = task.config.file.parent, set[int]()
    for side, source in task.interface.all_sources():
        own = [file for file in files if file.side == side]
        for name in matching_files(source, folder) if own and source.path else ():
            with suppress(OSError), Content(folder / name) as content:
                present |= sight(content, name, own).prefixes
            present |= {file.id for file in own if source.snapshot and name in file.places}
    return present
