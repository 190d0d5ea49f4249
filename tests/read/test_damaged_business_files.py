"""MT940, DATEV and EDIFACT files that are cut, mutated or something else."""

from contextlib import suppress

import pytest
from business_files import bookings, interchange, message, read, statement
from harness import T
from hypothesis import given, settings
from hypothesis import strategies as st

from recon.errors import SourceError
from recon.sources.formats.business import Record, Unreadable
from recon.sources.formats.registry import business_format_of

FILES = {
    "mt940": statement(*(f":61:2606010601CR1,NTRFNONREF\n:86:166?20EREF+\n?21{key}" for key in "AB")).encode(),
    "datev": bookings('1,00;"S";;;0106;"A";0', '1,00;"S";;;0106;"B";0').encode("cp1252"),
    "edifact": b"UNA:+.? '"
    + interchange(*(message(key, "DTM+137:20260601:102", "UNS+S", "MOA+77:1") for key in "AB")).encode(),
}
MARKS = st.sampled_from([*(bytes([each]) for each in b"\r\n\0\xff'\"?+:;,09 "), b"UNA", b"UNB+", b":61:", b":20:"])
EDITS = st.lists(st.tuples(st.integers(0, 300), st.integers(0, 6), MARKS | st.binary(max_size=4)), max_size=4)
each_format = pytest.mark.parametrize("name", FILES)


@each_format
@settings(max_examples=200)
@given(edits=EDITS)
def test_a_mutated_file_gives_records_unreadable_entries_or_a_source_error(tmp_path, name, edits):
    data = FILES[name]
    for place, length, new in edits:
        at = place % len(data)
        data = data[:at] + new + data[at + length :]
    with suppress(SourceError):
        records = read(tmp_path, name, data)
        assert all(isinstance(each, Record | Unreadable) for each in records)
        assert all(1 <= each.line <= len(data.splitlines()) for each in records)
        if name == "mt940":
            assert len(records) >= data.count(b"\n:61:")


@pytest.mark.parametrize(("name", "end"), [("mt940", b"EUR0"), ("edifact", b"+7'")])
def test_a_file_that_is_cut_anywhere_never_looks_whole(tmp_path, name, end):
    for length in range(FILES[name].rindex(end) + len(end)):
        if FILES[name][:length].rstrip().endswith(b"UNT+6+1'"):
            continue  # between messages: an interchange without UNZ is accepted
        with suppress(SourceError):
            records = read(tmp_path, name, FILES[name][:length])
            assert any(isinstance(each, Unreadable) for each in records), length


@each_format
def test_a_file_of_another_kind_fails(tmp_path, name):
    assert business_format_of(FILES[name]) == name
    for other in [b"", b"key,time\nA,2026-06-01\n", *(FILES[each] for each in FILES if each != name)]:
        with pytest.raises(SourceError):
            read(tmp_path, name, other)


@each_format
def test_a_half_written_file_is_made_good_by_its_rest(job, name):
    job.configure(booked={"format": name, "key": None, "time": None, "value": None})
    job.sent(f"A,{T},1", f"B,{T},1")
    job.write("booked.txt", FILES[name][: FILES[name].rindex(b"B")])
    assert job.run().status != 0
    job.write("booked.txt", FILES[name])
    assert job.run().status == 0
    assert job.findings() == []
