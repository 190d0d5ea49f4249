"""The archive's folder as a whole: its format, the ledger that it belongs to, and strays."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from recon.errors import ReconError
from recon.support.files import publish_text

FORMAT = 1  # raise it with every new column in schema.py
_MARKER = "format.json"


@dataclass(frozen=True)
class _Marker:
    format: int  # no file in the archive is newer
    ledger: str


def check_archive(root: Path, ledger_id: str) -> None:
    marker = _stored_marker(root)
    if marker and marker.format > FORMAT:
        raise ReconError(
            f"the archive in {root} has format {marker.format}, from a newer recon; this one knows {FORMAT}"
        )
    if not (marker and marker.ledger == ledger_id) and any(root.rglob("*.parquet")):
        raise ReconError(
            f"the archive in {root} does not belong to this ledger. Restore the two together, "
            "or move the archive away to start afresh"
        )


def claim_archive(root: Path, ledger_id: str) -> None:
    """Comes before any file is written, so that an older recon never meets one that it would misread."""
    wanted = _Marker(FORMAT, ledger_id)
    if _stored_marker(root) != wanted:
        publish_text(root / _MARKER, json.dumps(asdict(wanted)) + "\n")


def _stored_marker(root: Path) -> _Marker | None:
    path = root / _MARKER
    try:
        stored = json.loads(path.read_text("utf-8"))
        return _Marker(int(stored["format"]), stored["ledger"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise ReconError(f"{path} is damaged. Restore it from a backup") from None


def sweep(root: Path, listed: set[str]) -> None:
    """Removes what a crash left behind, and what later readings or compaction have replaced."""
    for path in [*root.glob("*/*/*.parquet"), *root.glob("*/*/.*.draft")]:
        if path.relative_to(root).as_posix() not in listed:
            path.unlink()
