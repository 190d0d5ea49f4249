"""What a run shows only on a terminal."""

import os
import pty
from contextlib import suppress

from harness import T


def test_a_terminal_shows_progress(job):
    job.sent(f"A,{T},1")
    job.booked(f"A,{T},1")
    screen, terminal = pty.openpty()
    process = job.start("run", stdout=terminal, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how a terminal ends
        while data := os.read(screen, 4096):
            shown += data
    assert process.wait() == 0, shown
    assert b".csv" in shown
    assert b"bytes" in shown
