"""Patterns of file names, and the folders that they cannot see into."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path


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
