"""Gives the release a fixed clock and a neutral host name while make_state.py runs it.

`resend`, `notify` and the decisions have no --as-of, and the stored state must lie in the past.
"""

import os
import socket
import time

time.time_ns = lambda: int(os.environ["STAND_IN_CLOCK"]) * 10**9
socket.gethostname = lambda: "example"
