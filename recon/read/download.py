"""Downloads a source's logs, or runs its `fetch` command, before they are read."""

import shutil
from pathlib import Path

from recon.archive.archive import Archive
from recon.archive.state_dir import make_state_dir
from recon.config.settings import Config, Interface
from recon.config.source import Source
from recon.model.clock import rfc3339, whole_seconds
from recon.model.event import split_at_zip
from recon.model.keys import stable_id
from recon.model.vocabulary import Side
from recon.read.failures import dismissed_files
from recon.read.fingerprint import size_and_time
from recon.read.query import asked_window
from recon.read.source import OpenSource
from recon.read.task import ReadTask
from recon.sources.places.downloads import Downloads, remove_strays
from recon.sources.places.fetch import run_fetch
from recon.sources.places.mirror import refresh

_DOWNLOADS = ".fetched"


def folder_of(task: ReadTask, side: Side, source: Source, archive: Archive) -> Path:
    """Where the names of a source's files start."""
    if not source.scheme:
        return task.config.file.parent
    return archive.scratch_file().with_suffix("") if archive.dry else _mirror(task.config, task.interface, side, source)


def download(source: OpenSource) -> None:
    """After a SourceError, whatever is on this machine is stale or half fetched, and must not be read."""
    task, settings, home = source.task, source.settings, source.task.config.file.parent
    if settings.fetch:
        asked, zone = asked_window(source), source.mapping.time_rules.zone
        bounds = {"RECON_SINCE": asked.since, "RECON_UNTIL": asked.until}
        window = {name: str(rfc3339(whole_seconds(instant), zone)) for name, instant in bounds.items()}
        run_fetch(settings, home, window, source.stop)
    if settings.scheme:
        stored = _mirror(task.config, task.interface, source.side, settings)
        downloads = downloads_of(task.config, task.interface, source.side, settings)
        seen, afresh = _seen(source), task.reread
        refresh(settings, home, source.folder, downloads, source.stop, seen=seen, borrow_from=stored, afresh=afresh)


def _seen(source: OpenSource) -> dict[str, tuple[int, int]]:
    """The size and time of each file that the last stored run has read to its end, or a person has withdrawn."""
    failed = {split_at_zip(name)[0] for file in source.failed_files() for name in file.places}
    places = (each for file in (*source.known_files(), *dismissed_files(source)) for each in file.places.items())
    return {name: size_and_time(own) for name, own in places if own and split_at_zip(name)[0] not in failed}


def downloads_of(config: Config, interface: Interface, side: Side, source: Source) -> Downloads:
    """They are kept by a preview and a dry run too."""
    return Downloads(make_state_dir(config) / _DOWNLOADS, source, _mirror(config, interface, side, source).name)


def remove_unused_mirrors(config: Config) -> None:
    used = {
        _mirror(config, interface, side, source)
        for interface in config.interface
        for side, source in interface.all_sources()
        if source.scheme
    }
    for folder in set(_mirrors(config).glob("*")) - used:
        shutil.rmtree(folder, ignore_errors=True)
    remove_strays(config.resolve(config.state_dir) / _DOWNLOADS, [each.name for each in used])


def _mirrors(config: Config) -> Path:
    return config.resolve(config.state_dir) / ".mirror"  # hidden, or a local `**` would take it in


def _mirror(config: Config, interface: Interface, side: Side, source: Source) -> Path:
    return _mirrors(config) / stable_id(interface.name, interface.direction, side, source.name or "")
