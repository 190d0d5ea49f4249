"""Times whole processes side by side: `python benchmarks/run.py [SCENARIO ...]`. docs/performance.md has results."""

import compileall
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

from data import CONFIG, FIRST_DAY, RULES, write_config, write_crowded_logs, write_logs, write_rule_logs

HERE = Path(__file__).absolute().parent
sys.path.append(str(HERE.parent / "tests"))
from servers import postgres, spark_cluster  # noqa: E402

WORK = Path(os.environ.get("BENCH_DIR", HERE / ".work"))
REPEATS = int(os.environ.get("BENCH_REPEATS", "3"))
RIVAL_PYTHON = os.environ.get("BENCH_RIVAL_PYTHON", sys.executable)
LARGE = int(os.environ.get("BENCH_RECORDS", "20000000"))
RECON = [sys.executable, "-m", "recon"]
DAYS = 30


@dataclass
class Measure:
    seconds: float
    cpu_seconds: float
    gib: float
    output: str = ""


def once(command: list[str], folder: Path) -> Measure:
    measured = subprocess.check_output([sys.executable, HERE / "measure.py", *command], cwd=folder)
    status, seconds, cpu_seconds, gib, output = json.loads(measured)
    if status not in (0, 1):
        raise SystemExit(f"{command} failed: {output}")
    return Measure(seconds, cpu_seconds, gib, output)


def compare(title: str, contenders: dict[str, Callable[[], Measure]], repeats: int = REPEATS) -> dict[str, Measure]:
    """In turns, so that a noisy minute hits all alike."""
    rounds = [{name: measure() for name, measure in contenders.items()} for _ in range(repeats)]
    print(f"\n| {title} | Seconds | CPU seconds | Peak GiB |\n|---|--:|--:|--:|")
    results = {}
    for name in contenders:
        fields = ("seconds", "cpu_seconds", "gib")
        figures = [statistics.median(getattr(each[name], field) for each in rounds) for field in fields]
        results[name] = Measure(*figures, rounds[-1][name].output)
        print(f"| {name} | {' | '.join(f'{each:.2f}' for each in figures)} |", flush=True)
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


def rivals() -> None:
    labels = {"bare DuckDB query": "duckdb_query", "datacompy on Polars": "datacompy_polars"}
    against(5_000_000, labels | {"pyarrow, parsing only": "pyarrow_parse", "archiving only": "archiving_only"})


def nights() -> None:
    """Nobody closes the faults, so a longer history also has a longer report. The third one has as short a report."""
    contenders = {}
    for days, with_faults in ((30, 30), (300, 300), (300, 30)):
        folder = WORK / f"nights-{days}-{with_faults}"
        shutil.rmtree(folder, ignore_errors=True)
        for day in range(days):
            write_logs(folder, 50_000, range(day, day + 1), faults=day >= days - with_faults)
        first_run(folder, days)

        def night(folder: Path = folder, counter=iter(range(days, 1000))) -> Measure:  # noqa: B008
            day = next(counter)
            write_logs(folder, 50_000, range(day, day + 1))
            return run(folder, day + 1)

        night()  # the first builds the index of keys
        contenders[f"on top of {days} days, {with_faults} with faults"] = night
        contenders[f"its report alone, {days} and {with_faults}"] = lambda folder=folder: once(
            [*RECON, "report"], folder
        )
    compare("One night of 50,000 records a side", contenders)


def formats() -> None:
    contenders = {}
    for label, ending in (("CSV", "csv"), ("JSON Lines", "jsonl"), ("text log", "log")):
        contenders[label] = lambda folder=month(1_000_000, ending): first_run(folder)  # noqa: B008
    with postgres() as server:
        folder = _booked_in_postgres(server.new_database(), 1_000_000)
        compare("1,000,000 records a side", contenders | {"CSV against PostgreSQL": lambda: first_run(folder)})


def _booked_in_postgres(url: str, records: int) -> Path:
    import psycopg

    folder, logs = WORK / f"{records}-postgres", month(records)
    folder.mkdir(exist_ok=True)
    with psycopg.connect(url) as connection:
        connection.execute("create table booked (key text, time timestamptz, value numeric)")
        with connection.cursor().copy("copy booked from stdin (format csv, header)") as copy:
            copy.write((logs / "booked-000.csv").read_bytes())
    sides = {"sent": f'path = "{logs}/sent-000.csv"', "booked": f'url = "{url}"\nquery = "select * from booked"'}
    (folder / "recon.toml").write_text(CONFIG.format(top="", **sides))
    return folder


def outage() -> None:
    healthy, down = WORK / "healthy", WORK / "outage"
    write_logs(healthy, 1_000_000, range(1))
    write_logs(down, 1_000_000, range(1), outage=True)
    late = down / "booked-late.csv"

    def nothing_booked() -> Measure:
        late.unlink(missing_ok=True)
        return first_run(down, 1)

    def one_late_booking() -> Measure:
        late.write_text(f"key,time,value\nORD-0000000000,{FIRST_DAY}T23:00:00Z,0.01\n")
        return run(down, 1)

    contenders = {"healthy": lambda: first_run(healthy, 1), "nothing booked": nothing_booked}
    compare("One day of 1,000,000 messages", contenders | {"one late booking after that": one_late_booking})


def disk() -> None:
    folder = WORK / "disk"
    write_logs(folder, 10_000, range(1), outage=True)
    first_run(folder, 2)
    sizes = []
    for _ in range(2):
        run(folder, 2)
        files = {(stat.st_ino, stat.st_size) for path in folder.rglob("*") if path.is_file() for stat in [path.stat()]}
        sizes.append(sum(size for _, size in files))
    print(f"\nAn unchanged rerun with 10,000 open findings adds {(sizes[1] - sizes[0]) / 1e6:.2f} MB")


def files() -> None:
    one, many = WORK / "one-file", WORK / "many-files"
    write_logs(one, 5000, range(DAYS))
    many.mkdir(exist_ok=True)
    write_config(many)
    for side in ("sent", "booked"):
        header, *lines = (one / f"{side}-000.csv").read_text().splitlines(keepends=True)
        for number in range(1500):
            share = lines[number * len(lines) // 1500 : (number + 1) * len(lines) // 1500]
            (many / f"{side}-{number:04}.csv").write_text("".join([header, *share]))
    compare("150,000 records a side", {"in 2 files": lambda: first_run(one), "in 3,000 files": lambda: first_run(many)})


def interfaces() -> None:
    contenders = {}
    for count in (1, 100):
        folder = WORK / f"interfaces-{count}"
        write_logs(folder, 100, range(7))
        top, own = (folder / "recon.toml").read_text().split("[[interface]]")
        tables = (f"[[interface]]{own.replace('orders', f'orders {number}')}" for number in range(count))
        (folder / "recon.toml").write_text(top + "".join(tables))
        contenders[str(count)] = lambda folder=folder: first_run(folder, 7)
    compare("Interfaces, each with 700 records a side", contenders)


def rules() -> None:
    folders = {rule: WORK / f"rule-{rule}" for rule in RULES}
    for rule, folder in folders.items():
        write_rule_logs(folder, 1_000_000 // DAYS, range(DAYS), rule)
    compare("1,000,000 records a side", {rule: lambda f=folder: first_run(f) for rule, folder in folders.items()})


def large() -> None:
    folder = month(LARGE)
    compare(f"{LARGE:,} records a side", {"default settings": lambda: first_run(folder)}, repeats=1)


def memory() -> None:
    """With ten times the records, a run should take ten times as long, and no more memory."""
    contenders = {}
    for records in (3_000_000, 30_000_000):
        folder = month(records)
        write_config(folder, top='memory_limit = "250MB"')
        contenders[f"{records:,} records a side"] = lambda folder=folder: first_run(folder)
    compare("With a `memory_limit` of 250MB", contenders)


def crowded() -> None:
    """Three times the rows should take at most three times as long."""
    contenders = {}
    for rows in (20_000, 60_000):
        for shape in ("one key under latest", "one chain under sum"):
            folder = WORK / f"{shape}-{rows}"
            write_crowded_logs(folder, rows, is_chain="chain" in shape)
            contenders[f"{shape}, {rows:,} rows a side"] = lambda folder=folder: first_run(folder, 2)
    compare("Crowded keys", dict(sorted(contenders.items())))


def spark() -> None:
    """One round. CPU and memory are those of recon's own process: Spark's Java processes are not counted."""
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"  # for the driver
    with spark_cluster(worker_memory="4g") as cluster:
        settings = cluster.settings | {"executor.memory": "4g", "driver.memory": "2g"}
        table = ", ".join(f"{name} = {json.dumps(value)}" for name, value in settings.items())
        engines = {"DuckDB": "", "Spark, two workers": f'engine = "spark"\nspark = {{ {table} }}\n'}
        for rule in ("once", "fields", "sum", "latest"):
            _on_engines(rule, engines)


def _on_engines(rule: str, engines: dict[str, str]) -> None:
    folder, found = WORK / f"spark-{rule}", []
    write_rule_logs(folder, -(-LARGE // DAYS), range(DAYS), rule)
    config = (folder / "recon.toml").read_text()

    def on(top: str) -> Measure:
        (folder / "recon.toml").write_text(top + config)
        measure = first_run(folder)
        findings = json.loads(once([*RECON, "findings", "--format", "json"], folder).output)
        found.append(sorted((row["id"], row["kind"]) for row in findings))
        return measure

    contenders = {name: lambda top=top: on(top) for name, top in engines.items()}
    compare(f"{rule}, {LARGE:,} records a side", contenders, repeats=1)
    if any(each != found[0] for each in found):
        raise SystemExit(f"The engines' findings differ under {rule}")
    print(f"\nBoth have the same {len(found[0]):,} findings")
    shutil.rmtree(folder)  # a large volume fills the disk


SCENARIOS = {
    each.__name__: each
    for each in (rivals, formats, rules, nights, outage, disk, files, interfaces, memory, crowded, large, spark)
}

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(HERE.parent / "recon", quiet=1)  # as an installation does
    for scenario in sys.argv[1:] or SCENARIOS:
        SCENARIOS[scenario]()
