"""One call of the command line. Once recon has started, its exit status is chosen here and nowhere else."""

import atexit
import gc
import os
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path

from recon.errors import ReconError, UsageError
from recon.model.vocabulary import Exit
from recon.support.text import first_line, without_secrets


def prepare_process() -> None:
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 (started with stdout closed)
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own pool keeps a tenth more memory
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that spin, and are never needed
    sys.meta_path.insert(0, _NoPandas())
    # Imports and big result sets make many objects and hardly any cycles; searching them costs a fifth of a run.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)


def exit_status(arguments: list[str]) -> int:
    from recon.cli.output import complain

    command_line = _command_line()
    try:
        if garbled := [each for each in arguments if each.encode(errors="replace").decode() != each]:
            raise UsageError(f"the argument {garbled[0]} is not UTF-8 text")
        command_line(arguments, prog_name="recon")
    except SystemExit as ending:
        return int(ending.code or 0)
    except UsageError as error:
        complain(without_secrets(error))
        return Exit.USAGE
    except (ReconError, OSError) as error:
        complain(without_secrets(error))
    except Exception as error:  # uncaught, it would exit 1, which means "findings"
        details = traceback.format_exc() if os.environ.get("RECON_DEBUG") else "RECON_DEBUG=1 shows where"
        complain(f"internal error: {type(error).__name__}: {first_line(error)}\n{without_secrets(details)}")
    return Exit.INCOMPLETE


@cache
def _command_line() -> Callable[..., object]:
    from typer.main import get_command

    from recon.cli import actions, browsing, running  # noqa: F401 (they register the commands)
    from recon.cli.app import app

    return get_command(app)


class _NoPandas:
    """pyarrow imports pandas if it can, which costs half a second. Only Spark needs it in a command."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas" and "pyspark" not in sys.modules:
            raise ModuleNotFoundError(name, name=name)
