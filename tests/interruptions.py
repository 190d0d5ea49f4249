"""A command as a real process that is signalled at a chosen point."""

import sys

# Runs the command, and signals itself before or after the n-th call of a function.
_INTERRUPTED = """
import itertools, os, pkgutil, sys
from recon.cli import main
place, when, nth, number = os.environ["INTERRUPT"].split()
owner, _, name = place.rpartition(".")
owner, calls = pkgutil.resolve_name(owner), itertools.count(1)
original = getattr(owner, name)
def interrupted(*arguments, **options):
    due = next(calls) == int(nth)
    if due and when == "before":
        os.kill(os.getpid(), int(number))
    result = original(*arguments, **options)
    if due and when == "after":
        os.kill(os.getpid(), int(number))
    return result
setattr(owner, name, interrupted)
main()
"""


def interrupted(job, point, number, *arguments, prelude=""):
    """`point` is such as "recon.ledger.catalog.save after 1". `prelude` is code to run first."""
    command = [sys.executable, "-c", prelude + _INTERRUPTED]
    return job.start(*arguments, command=command, env={"INTERRUPT": f"{point} {number}"})
