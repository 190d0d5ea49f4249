"""Lines give the same, whether they are read as columns or one by one."""

import io
import json
import re
from random import Random

import pyarrow as pa
import pyarrow.csv
import pytest

from recon.config.source import Source
from recon.model.reasons import SourceError
from recon.sources.cells.columns import fits_shape, flags, is_ascii, longest, trimmed
from recon.sources.formats import delimited, json_lines, text
from recon.sources.formats.batch import BatchBuilder, Request
from recon.sources.formats.lines import blocks
from recon.sources.formats.registry import read_file
from recon.sources.places.content import Content
from recon.support.arrays import is_among

# CSV.

ODD_CELLS = ["", " ", " a", "a ", '" a"', '"a,b"', '"a\nb"', '"a\nk,1,x\nb"', '"a""b"', '"a', 'a"', ' "a"', "\0", "é"]
ODD_CELLS += ["\ufeffa", "\xa0", "\x1c", "a,b", '""', "key", "time"]
ODD_LINES = ["", ",,", " , , ", "key,time,note", "\ufeffkey,time,note", '"key", time,note', "Total,3"]


def request(chunk_size, **settings):
    return Request(Source(path="x.csv", key="key", time="time", **settings), ["key", "time"], chunk_size)


def some_csv(chance):
    odd, ends = chance.choice([0.02, 0.2]), chance.choice([["\n"], ["\r\n"], ["\n"] * 20 + ["\r"]])
    lines = ["key,time,note"]
    for number in range(chance.randrange(30)):
        cells = [chance.choice(ODD_CELLS) if chance.random() < odd else cell for cell in (f"k{number}", "1", "x")]
        lines.append(chance.choice(ODD_LINES) if chance.random() < odd else ",".join(cells))
    return "".join(line + chance.choice(ends) for line in lines) + chance.choice(["", "z,1,x", 'z,1,"x'])


def all_read(path, asked):
    rows, skipped = [], 0
    with Content(path) as content:
        for batch in delimited.read(content, asked):
            skipped += batch.skipped
            for row, line in enumerate(batch.lines.to_pylist()):
                cells = [column[row].as_py() for column in batch.columns.values()]
                faults = batch.ragged.get(row), batch.garbled.get(row)
                rows.append((line, cells, batch.text(row), faults, batch.unfinished))
    return rows, skipped, batch.resume_at


def refuse(*_):
    raise pa.ArrowInvalid


def test_plain_lines_are_read_in_columns_as_csv_reads_them(tmp_path, monkeypatch):
    chance, path = Random(1), tmp_path / "x.csv"
    for _ in range(150):
        path.write_bytes(some_csv(chance).encode())
        asked = request(chance.choice([2, 7, 1000]), quote=chance.choice(['"', '"', ""]))
        quick = all_read(path, asked)
        with monkeypatch.context() as patch:
            patch.setattr(pyarrow.csv, "read_csv", refuse)
            assert quick == all_read(path, asked), path.read_bytes()


def test_odd_records_leave_the_others_of_their_block_to_pyarrow(tmp_path, monkeypatch):
    path, one_by_one = tmp_path / "x.csv", []
    path.write_text('key,time,note\na,1,x\nb,1,"two\nlines"\n" c",1,x\nd,1,x\n')
    monkeypatch.setattr(BatchBuilder, "add", lambda _, cells, line, *rest: one_by_one.append(line))
    assert [row[0] for row in all_read(path, request(1000))[0]] == [2, 6]
    assert one_by_one == [3, 5]


def test_words_are_found_with_and_without_a_dictionary():
    chance = Random(3)
    for _ in range(100):
        words = chance.choices(chance.sample(["ok", "failed", "booked", None], chance.randint(1, 4)), k=5)
        plain = pa.array(words, pa.string())
        for column in (plain, plain.dictionary_encode()):
            assert is_among(column, ["ok", "booked"]).tolist() == [word in ("ok", "booked") for word in words]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_blocks_hold_the_lines_that_python_decodes(tmp_path, encoding):
    chance, path = Random(2), tmp_path / "x.csv"
    for _ in range(100):
        text = "".join(chance.choices(["a", "é", "€", "\n", "\r", "\r\n"], k=chance.randrange(200)))
        path.write_bytes(text.encode(chance.choice(["utf-8", "utf-8-sig"]) if encoding == "utf-8" else encoding))
        with Content(path) as content:
            found = list(blocks(content, request(chance.choice([1, 3, 1000]), encoding=encoding)))
        numbered = [pair for block in found for pair in enumerate(block.lines(), block.first)]
        assert numbered == list(enumerate(io.StringIO(text, newline=""), 1))
        assert sum(block.count for block in found) == len(numbered)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_wrong_byte_is_found_on_its_line(tmp_path, encoding):
    path = tmp_path / "x.csv"
    path.write_bytes("é\n".encode(encoding) * 40 + b"a\x81\nb\n")
    with Content(path) as content:
        kept = list(blocks(content, request(1, encoding=encoding), keep_miscoded=True))
        assert [line for block in kept for line in block.miscoded] == [41]
        with pytest.raises(SourceError, match="line 41 is not"):
            list(blocks(content, request(1, encoding=encoding)))


def test_a_columns_bytes_tell_what_its_cells_would():
    chance, pattern = Random(3), r"^\d[./:]\d$"
    for _ in range(300):
        pool = chance.sample(["1.2", "9:0", "3/4", "1.23", ".1", "1", "", " 1.2", "1.2\xa0", "é", "a.b", None], 3)
        cells = chance.choices(pool, k=chance.randrange(6))
        column = pa.array(["x ", *cells, "é"])[1:-1]
        assert list(fits_shape(column, pattern)) == [bool(re.search(pattern, cell or "")) for cell in cells]
        assert trimmed(column).to_pylist() == [cell and cell.strip() for cell in cells]
        assert is_ascii(column) == all(cell.isascii() for cell in cells if cell)
        assert longest(column) == max((len(cell.encode()) for cell in cells if cell), default=0)
        marks = [cell < "2" if cell else None for cell in cells]
        assert list(flags(pa.array([True, *marks, True])[1:-1])) == list(map(bool, marks))


# JSON Lines and text logs.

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
        for module in (json_lines, text):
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
