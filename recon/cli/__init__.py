"""The command line. This file imports next to nothing: it must load in a broken installation, on any Python."""

import sys

_OLDEST_PYTHON = (3, 11)
_INCOMPLETE = 3  # Python's own status would be 1, which means "findings"


def main() -> None:
    try:
        if sys.version_info < _OLDEST_PYTHON:
            raise RuntimeError("it needs Python {}.{} or later".format(*_OLDEST_PYTHON))
        from recon.cli.invocation import prepare_process

        prepare_process()
        status = invoke(sys.argv[1:])
    except Exception as error:
        advice = f"Install it again with its dependencies. This Python is {sys.executable}"
        print(f"recon cannot start: {type(error).__name__}: {error}. {advice}", file=sys.stderr)
        status = _INCOMPLETE
    sys.exit(status)


def invoke(arguments: "list[str]") -> int:
    from recon.cli.invocation import exit_status

    return exit_status(arguments)
