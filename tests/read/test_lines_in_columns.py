"""JSON Lines and text logs give the same, whether their lines are read as columns or one by one."""

import json
import re
from random import Random

import pytest

from recon.config.source import Source
from recon.sources.formats import json_lines, text
from recon.sources.formats.batch import BatchBuilder, Request
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content

SCALARS = ['"A"', '""', '"ä, }"', r'"\"a\\"', r'"\u00e4\ud800\/"', '"\t"', '"12"', '"null"', "null", "true", "false"]
SCALARS += ["0", "-0.10", "1E+400", "12345678901234567890.123"]
NAMES = ["a", "a", "b", "A", "a.b", "ä", "0", "c"]
COLUMNS = ["a", "b", "c", "Ä", "a.b", "a.a", "b.c", "b.a.c", "c.a"]
DAMAGE = [*'\0"\\,:{}[] \t\r\x0b\x1c\ufeff0.e-ä', "NaN", r"\u12", ""]
PIECES = ["a", "b", "=", " ", ".", r"\d", r"\w", r"\s", r"\S", r"\W", "[^a]", "[a-c1]", "(?i:A)", "ä", "(?i:\u212a)"]
PIECES += ["K", "k", "[Ss]", "[Aa]", "ab"]
PLACES = ["^", "$", r"\b", r"\B", r"\Z", "(?=a)", ""]


@pytest.fixture
def both_ways(tmp_path, monkeypatch):
    """Compares them, and tells how many rows never were Python objects."""
    added, add = [], BatchBuilder.add
    monkeypatch.setattr(BatchBuilder, "add", lambda *given: (added.append(1), add(*given)))

    def read(request, fewest):
        for module in (json_lines, json_lines, text):
            monkeypatch.setattr(module, "FEWEST_LINES", fewest)
        added.clear()
        with Content(tmp_path / "log") as content:
            batches = list(read_file(content, request))
        rows = [row_of(batch, row) for batch in batches for row in range(len(batch.lines))]
        found = [batch.found for batch in batches if batch.found]
        return rows, sum(batch.skipped for batch in batches), found, batches[-1].resume_at

    def compare(random, data, columns, **settings):
        (tmp_path / "log").write_bytes(data)
        source = Source.model_construct(key=columns[:1], time=(), **settings)
        request = Request(source, columns, random.choice([8, 1000]), random.choice([0, 0, 3, 99]))
        slow, fast = read(request, 10**9), read(request, 1)
        assert fast == slow, settings
        return len(fast[0]) - len(added)

    return compare


def row_of(batch, row):
    cells = {name: column[row].as_py() for name, column in batch.columns.items()}
    typed = {name for name, marks in batch.typed.items() if marks[row].as_py()}
    faults = batch.ragged.get(row), batch.garbled.get(row)
    return batch.lines[row].as_py(), cells, typed, batch.text(row), faults, batch.unfinished


def json_value(shape, values, depth=0):
    kind = shape.random() if depth else 0
    if kind < 0.25 and depth < 3:
        names = shape.choices(NAMES, k=shape.randrange(7 - 2 * depth))
        members = (f"{json.dumps(name, ensure_ascii=False)}: {json_value(shape, values, depth + 1)}" for name in names)
        return "{" + ",".join(members) + "}"
    if kind < 0.35 and depth < 3:
        seed = shape.random()
        return "[" + " , ".join(json_value(Random(seed), values, depth + 1) for _ in range(values.randrange(3))) + "]"
    return values.choice(SCALARS)


def damaged(random, line):
    at = random.randrange(len(line) + 1)
    return line[:at] + random.choice(DAMAGE) + line[at + random.randrange(2) :] if random.random() < 0.3 else line


def test_json_lines(both_ways):
    in_columns = 0
    for seed in range(60):
        random = Random(seed)
        lines = [damaged(random, json_value(Random(seed * 3 + random.randrange(3)), random)) for _ in range(30)]
        columns = random.sample(COLUMNS + ["a.0", "b.*", "c.1.a"] * (seed % 2), random.choice([1, 2, 8]))
        in_columns += both_ways(random, random.choice(["\n", "\r\n"]).join(lines).encode(), columns, format="jsonl")
    assert in_columns > 300


def expression(random, depth=0):
    def piece():
        if random.random() < 0.1:
            return random.choice(PLACES)
        nested = depth < 2 and random.random() < 0.2
        atom = f"({expression(random, 2)}|{expression(random, depth + 1)})" if nested else random.choice(PIECES)
        return atom + random.choice(["", "", "+", "*", "?", "+?", "*?", "{,2}"])

    return "".join(piece() for _ in range(random.randrange(1, 3)))


def pattern(random):
    first, gap, second = (expression(random) for _ in range(3))
    form = random.choice(["^(?P<k>{}){}(?P<v>{})", "(?P<k>{})(?:{}(?P<v>{}))?", "(?P<k>{}){}|(?P<v>{})"])
    return re.compile(form.format(first, gap, second)).pattern


def test_text_logs(both_ways):
    in_columns = 0
    for seed in range(100):
        random = Random(seed)
        lines = [damaged(random, "".join(random.choices("aab1=K ", k=random.randrange(8)))) for _ in range(40)]
        data = random.choice(["\n", "\r\n"]).join(lines).encode().replace(b"e", b"\xe4")
        settings = {
            "pattern": [pattern(random), "b(?P<k>.)"][: random.choice([1, 2])],
            "select": random.choice([None, expression(random)]),
            "repeat": random.choice([None, True, False]),
        }
        in_columns += both_ways(random, data, ["k", "v"], format="text", **settings)
    assert in_columns > 300
