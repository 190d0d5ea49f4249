"""The archive's folder as a whole: its format, the ledger that it belongs to, how far that had got, and strays."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from recon.archive.catalog import run_of
from recon.errors import ReconError
from recon.support.files import publish_text

FORMAT = 3  # raise it when a column in schema.py is added or changes its meaning
_MARKER = "format.json"


@dataclass(frozen=True)
class _Marker:
    format: int  # no file in the archive is newer
    ledger: str
    ended_run: int = 0  # the newest that has ended in order


@dataclass(frozen=True)
class Progress:
    """How far the commands that write have got."""

    begun: int  # the id of the newest run
    ended: int  # and of the newest that is no longer running


@dataclass(frozen=True)
class Survey:
    """What the archive expects of its ledger."""

    root: Path
    ledger: str | None
    has_files: bool
    progress: Progress


def survey(root: Path) -> Survey:
    """A reader takes it before it opens the ledger, which a run may move on meanwhile."""
    names = [path.stem for path in root.rglob("*.parquet")]
    marker = _stored_marker(root)
    if marker and marker.format > FORMAT:
        raise ReconError(
            f"the archive in {root} has format {marker.format}, from a newer recon; this one knows {FORMAT}."
            " Upgrade recon"
        )
    begun = max((run_of(int(name)) for name in names if name.isdecimal()), default=0)
    return Survey(
        root, marker.ledger if marker else None, bool(names), Progress(begun, marker.ended_run if marker else 0)
    )


def require_fit(archive: Survey, ledger_id: str | None, ledger: Progress) -> None:
    """A run is in the ledger before it writes a file. So even a crash leaves no file of a run that is unknown."""
    if archive.ledger is None or archive.ledger != ledger_id:
        fault = "does not belong to this ledger, or its ledger is absent" if archive.has_files else None
    else:
        is_older = ledger.begun < archive.progress.begun or ledger.ended < archive.progress.ended
        fault = "is newer than the ledger, which may have been restored without it" if is_older else None
    if fault:
        raise ReconError(
            f"the archive in {archive.root} {fault}. Nothing was deleted. Put back the ledger that belongs to it. "
            "If you have changed `database`, change it back: `recon move-ledger URL` takes the ledger to another. "
            "If the ledger is lost, `recon run --accept-ledger` sets aside the archive files that this one does not "
            "know, and reads the logs again"
        )


def claim_archive(root: Path, ledger_id: str) -> None:
    """Comes before any file is written, so that an older recon never meets one that it would misread."""
    stored = _stored_marker(root)
    wanted = replace(stored, format=FORMAT) if stored and stored.ledger == ledger_id else _Marker(FORMAT, ledger_id)
    if stored != wanted:
        _store(root, wanted)


def note_ended(root: Path, ledger_id: str, run: int) -> None:
    """After its commit. Otherwise a ledger that was copied during the run would look like one after a crash."""
    _store(root, _Marker(FORMAT, ledger_id, run))


def _store(root: Path, marker: _Marker) -> None:
    publish_text(root / _MARKER, json.dumps(asdict(marker)) + "\n")


def _stored_marker(root: Path) -> _Marker | None:
    path = root / _MARKER
    try:
        stored = json.loads(path.read_text("utf-8"))
        return _Marker(int(stored["format"]), stored["ledger"], int(stored.get("ended_run", 0)))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise ReconError(f"{path} is damaged. Restore it from a backup") from None


def sweep(root: Path, listed: set[str]) -> None:
    """Removes what a crash left behind, and what later readings or compaction have replaced."""
    for path in [*root.glob("*/*/*.parquet"), *root.glob("*/*/.*.draft")]:
        if path.relative_to(root).as_posix() not in listed:
            path.unlink()
