"""The files that a source's `path` names on this machine."""

import glob
from pathlib import Path

from recon.config.source import Source


def matching_files(source: Source, folder: Path) -> list[str]:
    """Names as the globs spell them, in order."""
    names = {
        name
        for pattern in source.path or ()
        for name in glob.glob(str(Path(pattern).expanduser()), root_dir=folder, recursive=True)  # noqa: PTH207
        if _may_be_log(folder / name)
    }
    return sorted(names)


def _may_be_log(path: Path) -> bool:
    # A dangling link stays, so that it fails the source. `~$` begins Excel's lock files.
    return (path.is_file() or not path.exists()) and not path.name.startswith("~$")
