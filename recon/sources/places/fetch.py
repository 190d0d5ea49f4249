"""Runs the program that brings a source's logs."""

import os
import re
import signal
import subprocess
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from recon.config.source import Source
from recon.model.message import Message
from recon.model.reasons import SourceError, about, system_reason
from recon.sources.places.deadline import Deadline
from recon.support.text import printable, redacted, remember_secret, shortened, without_secrets

_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASS|CREDENTIAL|(?:^|_)(?:(?:API)?KEY|AUTH)$", re.IGNORECASE)
_LONGEST_LINE = 2**16
_SHOWN = 300


def run_fetch(source: Source, folder: Path, window: Mapping[str, str], stop: Event) -> None:
    """`window` is added to its environment."""
    assert source.fetch
    deadline, program = Deadline(source.timeout, stop), source.fetch[0]
    try:
        process = subprocess.Popen(
            source.fetch,
            cwd=folder,
            env={**os.environ, **window},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # so that its children can be ended with it
        )
    except OSError as error:
        start, blank, _ = program.partition(" ")  # a whole command line may hold a password
        raise SourceError(
            Message(
                "`fetch` cannot start {name}: {why}. Give the program and each argument on its own, as in fetch ="
                ' ["python3", "fetch.py"]',
                name=start + (blank and " …"),
                why=system_reason(error),
            )
        ) from None
    last: deque[bytes] = deque(maxlen=1)
    listener = Thread(target=_listen, args=(process, last), daemon=True)
    listener.start()
    try:
        while listener.is_alive():
            listener.join(deadline.next_wait(Message.verbatim(f"`fetch` ({program})")))
    except BaseException:  # the time is up, or the run is interrupted
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        raise
    if status := process.returncode:
        ending = (
            Message("exit status {count:d}", count=status) if status > 0 else Message("signal {count:d}", count=-status)
        )
        if last:
            ending = about(ending, Message.verbatim(_shown(last[0], source)))
        raise SourceError(
            Message(
                "`fetch` ({name}) ended with {why}. Run it by hand in {folder} to see why",
                name=program,
                why=ending,
                folder=str(folder),
            )
        )


def _listen(process: subprocess.Popen[bytes], last: deque[bytes]) -> None:
    """Until the program has ended, and its children too, which may still be writing a log."""
    assert process.stderr
    with process.stderr as stream:
        while line := stream.readline(_LONGEST_LINE):
            if line.strip():
                last.append(line)
    process.wait()


def _shown(line: bytes, source: Source) -> str:
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name):
            for part in value.splitlines():  # only one line is shown
                remember_secret(part.strip())
    text = redacted(without_secrets(line.decode(errors="replace").strip()), source.redact)
    return shortened(printable(text or ""), _SHOWN)
