"""The archive's folder as a whole: its format, the ledger that it belongs to, and strays."""

import json
from pathlib import Path

from recon.errors import ReconError
from recon.support.files import publish_text

FORMAT = 1
_MARKER = "format.json"


def check_archive(root: Path, ledger_id: str, create: bool) -> None:
    marker = root / _MARKER
    try:
        stored = json.loads(marker.read_text("utf-8"))
        version, owner = int(stored["format"]), stored["ledger"]
    except FileNotFoundError:
        version, owner = FORMAT, None
    except (ValueError, KeyError, TypeError):
        raise ReconError(f"{marker} is damaged. Restore it from a backup") from None
    if version > FORMAT:
        raise ReconError(f"the archive in {root} has format {version}, from a newer recon; this one knows {FORMAT}")
    if owner != ledger_id and any(root.rglob("*.parquet")):
        raise ReconError(
            f"the archive in {root} does not belong to this ledger. Restore the two together, "
            "or move the archive away to start afresh"
        )
    if owner != ledger_id and create:
        publish_text(marker, json.dumps({"format": FORMAT, "ledger": ledger_id}) + "\n")


def sweep(root: Path, listed: set[str]) -> None:
    """Removes what a crash left behind, and what later readings or compaction have replaced."""
    for path in [*root.glob("*/*/*.parquet"), *root.glob("*/*/.*.draft")]:
        if path.relative_to(root).as_posix() not in listed:
            path.unlink()
