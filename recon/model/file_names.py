"""What the ending of a file's name says about its packing, and its beginning about its place."""

import re
from pathlib import PurePath

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
SCHEMES = ("sftp", "s3")


def scheme_of(name: str) -> str:
    """Nothing for a file of this machine."""
    found = re.match(r"([a-zA-Z][\w+]+)://", name)
    return found[1] if found else ""


def spelled(name: str) -> str:
    """A URL again, after a Path has made one slash of its two."""
    return re.sub(rf"^({'|'.join(SCHEMES)}):/(?!/)", r"\1://", name)


def compression_of(name: str) -> str:
    """Its ending in lower case, or nothing."""
    ending = PurePath(name).suffix.lower()
    return ending if ending in COMPRESSIONS else ""


def unpacked_name(name: str) -> str:
    return name[: len(name) - len(compression_of(name))]


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def split_at_zip(name: str) -> tuple[str, str]:
    """`in/a.zip` and `b.csv` for `in/a.zip/b.csv`. The second is empty for a name or pattern that leads into no zip."""
    parts = name.split("/")
    depth = next((at for at, part in enumerate(parts, 1) if is_zip(part)), len(parts))
    return "/".join(parts[:depth]), "/".join(parts[depth:])
