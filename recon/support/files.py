"""Finding files, and writing them so that a crash leaves the old one or the new one."""

import glob
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def draft_of(path: Path) -> Path:
    # A fixed name: writers share one lock, and the next one overwrites what a crash left.
    return path.with_name(f".{path.name}.draft")


def remove_drafts(folder: Path) -> None:
    """For files whose names are not used again. It takes the writers' lock."""
    for draft in folder.glob(draft_of(Path("*")).name):
        draft.unlink(missing_ok=True)


def publish(draft: Path, path: Path) -> None:
    """A reader, or a crash, finds the old file or the new one and nothing in between."""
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


def is_wild(part: str) -> bool:
    return glob.escape(part) != part


def matches(pattern: str, folder: Path) -> list[str]:
    return glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207


def closed_on_the_way(pattern: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Those on the pattern's way that cannot be looked into, and why. A glob takes them for empty."""
    parts = Path(pattern).parts
    for depth, part in enumerate(parts):
        # `**` also looks into every folder that it finds.
        way = parts[: depth + 1] if part == "**" else parts[:depth]
        for name in matches(f"{Path(*way)}/", folder):
            try:
                if is_wild(part):
                    os.scandir(folder / name).close()
                else:
                    (folder / name / part).stat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                if Path(name).name != "lost+found":  # at the top of a volume, and only ever open to root
                    yield str(Path(name) if is_wild(part) else Path(name, part)), str(error.strerror)
