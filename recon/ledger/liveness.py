"""A command that was killed stays `running` in the ledger until the next one takes the lock."""

import os
import socket

from recon.model.run import Run
from recon.model.vocabulary import RunState


def current_state(run: Run) -> RunState:
    if run.state is RunState.RUNNING and run.host == socket.gethostname():
        try:
            os.kill(run.pid, 0)
        except ProcessLookupError:
            return RunState.FAILED
        except PermissionError:
            pass  # alive, under another user
    return run.state
