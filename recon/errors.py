"""The expected ways in which work cannot go on. Bad data in a single line is a value, not an exception."""


class ReconError(Exception):
    """recon could not do what was asked. The message says why."""


class UsageError(ReconError):
    """The command or the configuration is wrong."""


class Busy(ReconError):
    """Another command is writing. The same request may succeed later."""
