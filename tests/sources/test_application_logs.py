"""Entries of several lines, several records in an entry, headers, and JSON in a column."""

import json
import random
import sqlite3
from contextlib import closing
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import DAY, T
from hypothesis import given
from hypothesis import strategies as st
from reading import batches, events, rows

from recon.config.source import Source
from recon.model.keys import stable_id
from recon.model.reasons import SourceError
from recon.sources.formats.batch import LONGEST_LINE

BATCHES = {
    "entry_start": r"^(\d+|HDR) ",
    "context": r"^HDR (?P<time>\S+)",
    "select": "->|<-",
    "pattern": ["-> (?P<body>.*)", r"<- (?P<status>\d+)"],
    "json": "body",
    "records": "body.orders",
}
PAIRS = {"context": r"^HDR (?P<time>\S+)", "pattern": r"(?P<key>[A-Z]\d)=(?P<value>\d+)"}
BODY = '{"shop": "x", "orders": [{"key": "A", "value": 1.234}, {"key": "B", "value": 2}]}'


def test_a_batch_is_its_orders_and_an_answer_is_one_record(job):
    log = job.write("a.log", 'HDR d\n1 -> {"orders": [\n{"key": "A"},\n\n{"key": "B"}]}\n2 noise\n more\n3 <- 200\n')
    read = batches(log, BATCHES, ("key", "time", "status"))
    assert rows(read) == [(2, ["A", "d", ""]), (2, ["B", "d", ""]), (8, ["", "d", "200"])]
    assert sum(batch.skipped for batch in read) == 2


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('{"orders": [', "`body` is not JSON"),
        ("{}", "`records` leads to nothing"),
        ('{"orders": [1]}', "no JSON object"),
        ("[" * 5000, "nesting"),
    ],
    ids=["broken", "no path", "no object", "deep"],
)
def test_a_body_without_its_records_is_unreadable(job, body, reason):
    ((_, found),) = rows(batches(job.write("a.log", f"HDR d\n1 -> {body}\n"), BATCHES))
    assert reason in found


def test_an_empty_batch_is_filtered(job):
    read = batches(job.write("a.log", 'HDR d\n1 -> {"orders": []}\n'), BATCHES)
    assert (rows(read), sum(batch.skipped for batch in read)) == ([], 2)


@pytest.mark.parametrize(("repeat", "keys"), [(True, ["A1", "A2"]), (False, ["A1"])])
def test_repeat_says_which_matches_count(job, repeat, keys):
    log = job.write("a.log", "HDR d\nA1=1 A2=2\n")
    assert rows(batches(log, PAIRS | {"repeat": repeat})) == [(2, [key, "d"]) for key in keys]


@pytest.mark.parametrize("settings", [{}, {"key": "order", "derive": {"order": "lower(key)"}}])
def test_without_repeat_only_different_keys_are_unreadable(job, settings):
    same, different = rows(batches(job.write("a.log", "HDR d\nA1=1 A1=2\nA1=1 A2=2\n"), PAIRS | settings))
    assert same == (2, ["A1", "d"])
    assert "`repeat = true`" in different[1]


def test_a_record_above_the_first_header_is_unreadable(job):
    assert rows(batches(job.write("a.log", "A1=1\n"), PAIRS)) == [(1, "no line above it matches `context`")]


def test_an_endless_entry_is_refused_by_name(job):
    log = job.write("a.log", "HDR d\n1 ->\n" + ("x" * (LONGEST_LINE // 4) + "\n") * 4)
    with pytest.raises(SourceError, match=r"begins in line 2 .* 16 MiB. Check `entry_start`"):
        batches(log, BATCHES)


def test_a_single_pattern_keeps_its_stored_hash():
    settings = {"key": ["k"], "pattern": "(?P<k>.)", "time": ["t"]}
    assert Source(path="a", **settings).rules_hash() == stable_id(json.dumps(settings))


@pytest.mark.parametrize("kind", ["csv", "jsonl", "json", "xml", "xlsx", "parquet"])
def test_json_in_a_column_of_any_format(job, kind):
    row, path = {"time": T, "body": BODY}, job.folder / f"sent.{kind}"
    settings = {"json": "body", "records": "body.orders", "where": "\"body.shop\" = 'x'"}
    if kind == "csv":
        path.write_text(f"Title\ntime\tbody\n{T}\t{BODY}\n")
    elif kind == "xml":
        path.write_text(f"<log><row><time>{T}</time><body>{BODY}</body></row></log>")
        settings = {"json": "body", "records": "row", "key": "body.orders.0.key", "value": "body.orders.0.value"}
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(list(row))
        book.active.append(list(row.values()))
        book.save(path)
    elif kind == "parquet":
        pq.write_table(pa.Table.from_pylist([row]), path)
    else:
        path.write_text(json.dumps([row] if kind == "json" else row) + "\n")
    expected = [("A", Decimal("1.234")), ("B", 2)]
    assert events(path, settings, "key value")[0] == (expected[:1] if kind == "xml" else expected)


def test_json_in_a_column_of_a_database(job):
    with closing(sqlite3.connect(job.folder / "sent.db")) as database, database:
        database.execute("create table log as select ? as time, ? as body", (T, BODY))
    inside = {"json": "body", "records": "body.orders", "where": "\"body.shop\" = 'x'"}
    job.configure(sent={"url": "sqlite:///sent.db", "query": "select * from log"} | inside)
    job.booked(f"B,{T},2")
    assert job.run().status == 1
    assert job.day("sent sent_value") == (2, "3.234")


def random_log(chance):
    """Its text, and the records in it."""
    text, records = "", []
    for number in range(chance.randint(2, 8)):
        if not number or chance.random() < 0.3:
            header = f"2026-06-01T0{number}:00:00Z"
            text += f"HDR {header}\n"
        keys = [f"K{number}-{at}" for at in range(chance.randint(1, 3))]
        records += [(text.count("\n") + 1, [key, header]) for key in keys]
        body = json.dumps({"orders": [{"key": key} for key in keys]}, indent=chance.choice([None, 1]))
        text += f"{number} -> {body}\n" + chance.choice(["", "\n", "9 noise\n  trace\n"])
    return text.replace("\n", chance.choice(["\n", "\r\n"])), records


@pytest.mark.parametrize("seed", range(40))
def test_no_cut_by_a_chunk_or_a_run_changes_the_records(job, seed):
    chance = random.Random(seed)
    text, expected = random_log(chance)
    settled, after_line = [], 0
    for cut in [*sorted(chance.sample(range(1, len(text)), 6)), len(text)]:
        read = batches(job.write("a.log", text[:cut]), BATCHES, chunk_size=chance.randint(1, 9), after_line=after_line)
        settled += rows(batch for batch in read if not batch.unfinished)
        after_line = read[-1].resume_at
    assert settled + rows(batch for batch in read if batch.unfinished) == expected


@pytest.mark.parametrize("seed", range(40))
def test_a_rotation_loses_nothing_in_silence_and_doubles_nothing(job, seed):
    chance = random.Random(seed)
    text, expected = random_log(chance)
    cut = chance.randrange(1, len(text))
    parts = job.write("a.log.1", text[:cut]), job.write("a.log", text[cut:])
    found = [cells for part in parts for _, cells in rows(batches(part, BATCHES, ["key"], chance.randint(1, 9)))]
    keys = [cells[0] for cells in found if isinstance(cells, list)]
    assert len(keys) == len(set(keys))
    assert keys == [key for _, (key, _) in expected] or any(isinstance(cells, str) for cells in found)


def test_a_growing_log_ends_as_if_it_were_read_once(job):
    text = f'HDR {DAY}\n1 -> {{"orders": [\n{{"key": "A"}},\n{{"key": "B"}}]}}\n2 -> {{"orders": [{{"key": "C"}}]}}\n'
    job.configure({"chunk_size": 1}, sent=BATCHES | {"value": None})
    job.booked(f"A,{T},1", f"B,{T},1", f"C,{T},1")
    for cut in (text.index('{"key": "B"'), text.index("2 ->"), len(text) - 5, len(text)):
        job.write("sent.log", text[:cut])
        result = job.run()
    assert result.status == 0, result
    assert job.day("sent attempts") == (3, 3)
    assert job.lines() == ("succeeded", 4, 3, 1, 0)


PIECES = [b"HDR d", b"1 -> ", b"2 <- 200", b'{"orders": [', b'{"key": "\\ud800"}', b"]}", b"A1=1", b"\n", b"\r"]


@pytest.mark.parametrize("settings", [BATCHES, PAIRS | {"repeat": True}, PAIRS | {"entry_start": "^A"}])
@given(pieces=st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=30))
def test_any_bytes_are_read_or_refused_whatever_the_chunk_size(tmp_path_factory, settings, pieces):
    log = tmp_path_factory.getbasetemp() / "any.log"
    log.write_bytes(b"".join(pieces))

    def outcome(chunk_size):
        try:
            read = batches(log, settings, chunk_size=chunk_size)
        except SourceError as error:
            return str(error)
        return rows(read), sum(batch.skipped for batch in read)

    assert outcome(1) == outcome(1000)
