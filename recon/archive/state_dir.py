"""A new `state_dir` is closed to other users: it holds what the logs hold."""

from pathlib import Path

from recon.config.settings import Config

_CLOSED, _PASSABLE = 0o700, 0o711
_FOLDERS = ("archive", "set-aside", ".mirror", ".fetched")


def make_state_dir(config: Config) -> Path:
    """One that exists stays as its owner has set it."""
    folder, is_passed = config.resolve(config.state_dir), has_readers_inside(config)
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        folder.mkdir(_PASSABLE if is_passed else _CLOSED)
    except FileExistsError:
        return folder
    if is_passed:  # then each part is closed instead
        for name in _FOLDERS:
            (folder / name).mkdir(_CLOSED, exist_ok=True)
        if not config.database:
            (folder / "ledger.sqlite").touch(0o600)
    return folder


def has_readers_inside(config: Config) -> bool:
    """Whether other users must pass through it, to the reports or the metrics file."""
    folder = config.resolve(config.state_dir).resolve()
    shown = filter(None, (config.report_dir, config.metrics_file))
    return any(config.resolve(each).resolve().is_relative_to(folder) for each in shown)
