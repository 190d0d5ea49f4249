"""Lays the demo out, and runs the ordinary job on it: yesterday morning, and now."""

import shutil
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path

from recon.commands.decide import Choice, close, signed
from recon.commands.demo.logs import write_logs
from recon.commands.demo.traffic import ZONE, at, month_of_traffic
from recon.commands.run import Options, run
from recon.config.load import load
from recon.errors import UsageError
from recon.model.clock import instant_of
from recon.model.run import Filter
from recon.model.vocabulary import Kind
from recon.workspace import writing

_MARKER = ".recon-demo"


def run_demo(folder: Path) -> list[str]:
    _clear(folder)
    (folder / "recon.toml").write_text(files("recon.commands.demo").joinpath("recon.toml").read_text("utf-8"), "utf-8")
    config, now = load(folder / "recon.toml"), datetime.now(ZONE)
    traffic, yesterday = (
        month_of_traffic(now.date()),
        min(now - timedelta(days=1), at(now.date() - timedelta(days=1), 6)),
    )

    write_logs(folder, traffic, yesterday)
    run(config, Options(as_of=instant_of(yesterday)))
    with writing(config) as workspace:
        close(workspace, signed("demo", "The customer cancelled by phone"), Choice([], Filter(kind=Kind.REVERSED)))
        workspace.ledger.commit()

    write_logs(folder, traffic, now)
    *summary, report = run(config, Options()).lines
    return [
        *summary,
        f"The faults are planted. In {folder}, try `recon incidents`, `recon findings` and `recon queue`.",
        report,
    ]


def _clear(folder: Path) -> None:
    """Only ever removes what an earlier demo wrote."""
    if (folder / _MARKER).exists():
        for name in ("logs", "state", "out"):
            shutil.rmtree(folder / name, ignore_errors=True)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not empty. Name a new folder for the demo")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()
