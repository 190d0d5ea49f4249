"""Counts the unedited drafts of `recon init` that find exactly the planted faults: `python benchmarks/drafts.py`."""

import argparse
import io
import json
import re
from collections import Counter, defaultdict
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from pairs import Pair, write_pair

from recon.cli import invoke
from recon.report.verdict import Verdict

RIGHT, CHECKED, UNCHECKED, NO_DRAFT = GRADES = ("right", "wrong, CHECK", "wrong, no CHECK", "no draft")
# A CHECK on one of these warns of no wrong finding.
HARMLESS = {"name", "direction", "owner", "deputy", "deadline", "details", "max_age"}


def recon(*arguments: str) -> tuple[int, str]:
    screen = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with redirect_stdout(screen), redirect_stderr(screen):
        status = invoke(list(arguments))
    return status, screen.buffer.getvalue().decode().strip()


def has_check(draft: str) -> bool:
    """A CHECK on a line of its own belongs to the setting below it, unless a blank line parts them."""
    marked = False
    for line in draft.splitlines():
        marked = bool(line.strip()) and (marked or "CHECK" in line)
        if setting := re.match(r"[#\s]*([\w.]+) *=", line):
            if marked and setting[1] not in HARMLESS:
                return True
            marked = False
    return False


def what_is_wrong(pair: Pair) -> str | None:
    status, output = recon("run", "--as-of", pair.as_of.isoformat())
    if status == 2:
        return f"the run was refused: {output}"
    _, listing = recon("findings", "--format", "json")
    found = Counter(((row["key"] or "").lstrip("0"), row["kind"]) for row in json.loads(listing))
    overlooked, invented = Counter(pair.faults) - found, found - Counter(pair.faults)
    if overlooked or invented:
        kinds = [dict(Counter(kind for _, kind in each.elements())) for each in (overlooked, invented)]
        return f"overlooked {kinds[0]}, invented {kinds[1]}"
    return None if status == 1 else f"the run ended with status {status}: {output}"


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {toml(each)}" for name, each in value.items()) + "}"
    return json.dumps(value)


def graded(pair: Pair, reference: bool) -> tuple[str, str | None]:
    """In the pair's folder."""
    draft = Path("recon.toml")
    if reference:
        interface = {"name": "pair", "direction": "a->b"} | pair.reference
        draft.write_text(f'timezone = "{pair.zone}"\ninterface = [{toml(interface)}]\n', "utf-8")
    else:
        encoding = pair.reference["sent"].get("encoding") or pair.reference["booked"].get("encoding")
        options = ["--encoding", encoding] if encoding else []
        _, output = recon("init", *pair.samples, "--timezone", pair.zone, *options)
        if not draft.exists():
            return NO_DRAFT, output
    if reason := what_is_wrong(pair):
        return CHECKED if has_check(draft.read_text("utf-8")) else UNCHECKED, reason
    return RIGHT, None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="?", type=int, default=100, metavar="N")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave each pair and its draft in a new DIR/SEED")
    parser.add_argument("--reference", action="store_true", help="test the pairs: run hand-written settings instead")
    options = parser.parse_args()

    by_shape: defaultdict[str, Counter[str]] = defaultdict(Counter)
    total: Counter[str] = Counter()
    with TemporaryDirectory() as scratch, patch("recon.report.publish._write", return_value=Verdict.OK):
        for seed in range(options.first, options.first + options.pairs):
            folder = (options.keep or Path(scratch)).absolute() / str(seed)
            if folder.exists():
                parser.error(f"{folder} exists. Remove it, or keep the pairs elsewhere")
            folder.mkdir(parents=True)
            pair = write_pair(seed, folder)
            with chdir(folder):
                grade, reason = graded(pair, options.reference)
            for counts in (total, *(by_shape[shape] for shape in pair.shapes)):
                counts[grade] += 1
            if reason:
                print(f"seed {seed}, {' -> '.join(pair.shapes)}: {grade}: {' '.join(reason.split())[:300]}", flush=True)

    print(f"\n{'':20}" + "".join(f"{grade:>17}" for grade in GRADES))
    for name, counts in [*sorted(by_shape.items()), ("all pairs", total)]:
        print(f"{name:20}" + "".join(f"{counts[grade]:17}" for grade in GRADES))
    print(f"\n{total[RIGHT]} of {total.total()} find the planted faults and no other.")


if __name__ == "__main__":
    main()
