"""Times whole processes side by side: `python benchmarks/run.py [SCENARIO ...]`. docs/performance.md has results."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from data import CONFIG, FIRST_DAY, write_config, write_logs, write_rule_logs

HERE = Path(__file__).absolute().parent
sys.path.append(str(HERE.parent / "tests"))
from servers import postgres  # noqa: E402

WORK = Path(os.environ.get("BENCH_DIR", HERE / ".work"))
REPEATS = int(os.environ.get("BENCH_REPEATS", "3"))
RIVAL_PYTHON = os.environ.get("BENCH_RIVAL_PYTHON", sys.executable)
RECON = [sys.executable, "-m", "recon"]
DAYS = 30


@dataclass
class Measure:
    seconds: float
    gib: float
    output: str = ""


def once(command: list[str], folder: Path) -> Measure:
    measured = subprocess.check_output([sys.executable, HERE / "measure.py", *command], cwd=folder)
    status, seconds, gib, output = json.loads(measured)
    if status not in (0, 1):
        raise SystemExit(f"{command} failed: {output}")
    return Measure(seconds, gib, output)


def compare(title: str, contenders: dict[str, Callable[[], Measure]]) -> dict[str, Measure]:
    """In turns, so that a noisy minute hits all alike."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(REPEATS)]
    print(f"\n| {title} | Seconds | Peak GiB |\n|---|--:|--:|")
    results = {}
    for name in contenders:
        seconds, gib = (
            statistics.median(getattr(each[name], field) for each in rounds) for field in ("seconds", "gib")
        )
        results[name] = Measure(seconds, gib, rounds[-1][name].output)
        print(f"| {name} | {seconds:.2f} | {gib:.2f} |", flush=True)
    return results


def run(folder: Path, days: int = DAYS) -> Measure:
    morning = date.fromisoformat(FIRST_DAY) + timedelta(days=days)
    return once([*RECON, "run", "--as-of", f"{morning}T06:00:00Z"], folder)


def first_run(folder: Path, days: int = DAYS) -> Measure:
    for name in ("state", "out"):
        shutil.rmtree(folder / name, ignore_errors=True)
    return run(folder, days)


def month(records: int, ending: str = "csv") -> Path:
    folder = WORK / f"{records}-{ending}"
    if not folder.exists():
        write_logs(folder, -(-records // DAYS), range(DAYS), ending)
    write_config(folder, ending)
    return folder


def against(records: int, rivals: dict[str, str]) -> None:
    folder = month(records)
    contenders = {"recon": lambda: first_run(folder), "recon again, nothing new": lambda: run(folder)}
    for label, name in rivals.items():
        python = RIVAL_PYTHON if name == "datacompy_polars" else sys.executable
        contenders[label] = lambda python=python, name=name: once([python, str(HERE / "rivals.py"), name], folder)
    results = compare(f"{records:,} records a side", contenders)
    found = Counter(row["kind"] for row in json.loads(once([*RECON, "findings", "--format", "json"], folder).output))
    for label in rivals:
        if (counts := json.loads(results[label].output)) not in (None, found):
            raise SystemExit(f"{label} found {counts}, recon {found}")
    print(f"\nAll found the same: {dict(found)}")


def million() -> None:
    against(1_000_000, {"bare DuckDB query": "duckdb_query"})


def rivals() -> None:
    labels = ("bare DuckDB query", "datacompy on Polars", "pandas merge", "pyarrow, parsing only")
    against(
        5_000_000, dict(zip(labels, ("duckdb_query", "datacompy_polars", "pandas_merge", "pyarrow_parse"), strict=True))
    )


def memory() -> None:
    folder = month(20_000_000)
    compare("20,000,000 records a side", {"recon": lambda: first_run(folder)})


def nights() -> None:
    contenders = {}
    for days in (30, 300):
        folder = WORK / f"nights-{days}"
        shutil.rmtree(folder, ignore_errors=True)
        for day in range(days):
            write_logs(folder, 50_000, range(day, day + 1))
        first_run(folder, days)

        def night(folder: Path = folder, counter=iter(range(days, 1000))) -> Measure:  # noqa: B008
            day = next(counter)
            write_logs(folder, 50_000, range(day, day + 1))
            return run(folder, day + 1)

        contenders[f"on top of {days} days"] = night
    compare("One night of 50,000 records a side", contenders)


def formats() -> None:
    sizes, contenders = (100_000, 1_000_000), {}
    with postgres() as server:
        for records in sizes:
            for label, ending in (("CSV", "csv"), ("JSON Lines", "jsonl"), ("text log", "log")):
                contenders[f"{label}, {records:,}"] = lambda folder=month(records, ending): first_run(folder)  # noqa: B008
            folder = _in_postgres(server.new_database(), records)
            contenders[f"PostgreSQL, {records:,}"] = lambda folder=folder: first_run(folder)
        compare("Records a side", contenders)


def _in_postgres(url: str, records: int) -> Path:
    import psycopg

    folder = WORK / f"{records}-postgres"
    folder.mkdir(exist_ok=True)
    with psycopg.connect(url) as connection:
        for side in ("sent", "booked"):
            connection.execute(f"create table {side} (key text, time timestamptz, value numeric)")
            with connection.cursor().copy(f"copy {side} from stdin (format csv, header)") as copy:
                copy.write((month(records) / f"{side}-000.csv").read_bytes())
    sides = {side: f'url = "{url}"\nquery = "select * from {side}"' for side in ("sent", "booked")}
    (folder / "recon.toml").write_text(CONFIG.format(top="", **sides))
    return folder


def outage() -> None:
    folders = {"healthy": WORK / "healthy", "nothing booked": WORK / "outage"}
    for name, folder in folders.items():
        write_logs(folder, 1_000_000, range(1), outage=name != "healthy")
    compare(
        "One day of 1,000,000 messages", {name: lambda f=folder: first_run(f, 1) for name, folder in folders.items()}
    )


def rules() -> None:
    folders = {rule: WORK / f"rule-{rule}" for rule in ("once", "fields", "sum", "latest")}
    for rule, folder in folders.items():
        write_rule_logs(folder, 1_000_000 // DAYS, range(DAYS), rule)
    compare("1,000,000 records a side", {rule: lambda f=folder: first_run(f) for rule, folder in folders.items()})


def small() -> None:
    folder = month(5000)
    with postgres() as server:

        def fresh() -> Measure:
            write_config(folder, top=f'database = "{server.new_database()}"')
            return first_run(folder)

        contenders = {
            "10,000 lines, new ledger on PostgreSQL": fresh,
            "recon --help": lambda: once([*RECON, "--help"], folder),
        }
        compare("Small jobs", contenders)


def chunks() -> None:
    folder = month(2_000_000)

    def with_size(size: int) -> Measure:
        write_config(folder, top=f"chunk_size = {size}")
        return first_run(folder)

    sizes = (1000, 10_000, 30_000, 100_000, 200_000)
    compare("chunk_size, 2,000,000 records a side", {f"{size:,}": lambda size=size: with_size(size) for size in sizes})


def spark() -> None:
    folder = month(1_000_000)

    def on(top: str) -> Measure:
        write_config(folder, top=top)
        return first_run(folder)

    settings = 'engine = "spark"\n[spark]\nmaster = "local[2]"\ndriver.memory = "4g"\ndriver.host = "127.0.0.1"'
    compare("1,000,000 records a side", {"DuckDB": lambda: on(""), "Spark, local[2]": lambda: on(settings)})


SCENARIOS = {
    each.__name__: each for each in (million, rivals, memory, nights, formats, outage, rules, small, chunks, spark)
}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for scenario in sys.argv[1:] or SCENARIOS:
        SCENARIOS[scenario]()
