"""Writing files so that a reader, or a crash, finds the old one or the new one and nothing in between."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def draft_of(path: Path) -> Path:
    # A fixed name: writers share one lock, and the next one overwrites what a crash left.
    return path.with_name(f".{path.name}.draft")


def publish(draft: Path, path: Path) -> None:
    sync_to_disk(draft)
    draft.replace(path)
    sync_to_disk(path.parent)


@contextmanager
def published(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which then takes the place of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        yield draft
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def publish_text(path: Path, text: str) -> None:
    with published(path) as draft:
        draft.write_text(text, "utf-8")


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def sync_to_disk(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
