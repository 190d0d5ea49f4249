"""The quick ways to read give what the plain ones give."""

import io
import random
import re

import numpy as np
import pyarrow as pa
import pytest

from recon.config.source import Source
from recon.errors import SourceError
from recon.sources.cells.columns import fits_shape, flags, is_ascii, longest, trimmed
from recon.sources.formats import delimited
from recon.sources.formats.batch import Request
from recon.sources.formats.delimited import PlainLines, PlainReader, cut
from recon.sources.formats.lines import blocks
from recon.sources.places.content import Content
from recon.support.arrays import is_among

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


def test_plain_lines_are_read_in_columns_as_csv_reads_them(tmp_path, monkeypatch):
    chance, path = random.Random(1), tmp_path / "x.csv"
    for _ in range(150):
        path.write_bytes(some_csv(chance).encode())
        asked = request(chance.choice([2, 7, 1000]), quote=chance.choice(['"', '"', ""]))
        quick = all_read(path, asked)
        with monkeypatch.context() as patch:
            patch.setattr(PlainReader, "read", lambda _, block: PlainLines(block, np.zeros(0, int), {}))
            assert quick == all_read(path, asked), path.read_bytes()


@pytest.mark.parametrize("at_once", [5, 2**20])
def test_unquoted_lines_are_cut_as_split_cuts_them(monkeypatch, at_once):
    monkeypatch.setattr("recon.sources.formats.delimited._BYTES_AT_ONCE", at_once)
    chance = random.Random(2)
    for _ in range(300):
        delimiter, width = chance.choice(",;\t|"), chance.randint(1, 6)
        widths = [width + chance.choice([0] * 30 + [1, -1]) or 1 for _ in range(chance.randint(1, 8))]
        rows = [chance.choices(["", "a", " é", "12.5"], k=count) for count in widths]
        data = "".join(delimiter.join(row) + chance.choice(["\n", "\r\n"]) for row in rows).encode()
        cells = cut(data, len(rows), delimiter, width, range(width))
        found = cells and [list(row) for row in zip(*(cells[at].to_pylist() for at in range(width)), strict=True)]
        assert found == (rows if set(widths) == {width} else None), data


def test_words_are_found_with_and_without_a_dictionary():
    chance = random.Random(3)
    for _ in range(100):
        words = chance.choices(chance.sample(["ok", "failed", "booked", None], chance.randint(1, 4)), k=5)
        plain = pa.array(words, pa.string())
        for column in (plain, plain.dictionary_encode()):
            assert is_among(column, ["ok", "booked"]).tolist() == [word in ("ok", "booked") for word in words]


def test_only_the_odd_records_of_a_block_go_through_csv(tmp_path, monkeypatch):
    path, slow = tmp_path / "x.csv", []
    path.write_text('key,time,note\na,1,x\nb,1,"two\nlines"\n" c",1,x\nd,1,x\n')
    monkeypatch.setattr(delimited._Table, "_add", lambda _, builder, cells, number, lines: slow.append(number))
    assert [row[0] for row in all_read(path, request(1000))[0]] == [2, 6]
    assert slow == [3, 5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_blocks_hold_the_lines_that_python_decodes(tmp_path, encoding):
    chance, path = random.Random(2), tmp_path / "x.csv"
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
    chance, pattern = random.Random(3), r"^\d[./:]\d$"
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
