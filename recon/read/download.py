"""Downloads a source's logs, or runs its `fetch` command, before they are read."""

import shutil
from pathlib import Path

from recon.archive.archive import Archive
from recon.config.settings import Config, Interface
from recon.config.source import Source
from recon.model.clock import rfc3339, whole_seconds
from recon.model.keys import stable_id
from recon.model.vocabulary import Side
from recon.read.fingerprint import size_and_time
from recon.read.query import asked_window
from recon.read.source import OpenSource
from recon.read.task import ReadTask
from recon.sources.places.fetch import run_fetch
from recon.sources.places.mirror import refresh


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
        seen = {name: size_and_time(own) for file in source.known_files() for name, own in file.places.items() if own}
        stored = _mirror(task.config, task.interface, source.side, settings)
        refresh(settings, home, source.folder, source.stop, seen=seen, borrow_from=stored)


def remove_unused_mirrors(config: Config) -> None:
    used = {
        _mirror(config, interface, side, source)
        for interface in config.interface
        for side, source in interface.all_sources()
        if source.scheme
    }
    for folder in set(_mirrors(config).glob("*")) - used:
        shutil.rmtree(folder, ignore_errors=True)


def _mirrors(config: Config) -> Path:
    return config.resolve(config.state_dir) / ".mirror"  # hidden, or a local `**` would take it in


def _mirror(config: Config, interface: Interface, side: Side, source: Source) -> Path:
    return _mirrors(config) / stable_id(interface.name, interface.direction, side, source.name or "")
