"""Compressed files, zips, NULs, stray bytes and stray quotes."""

import bz2
import io
import lzma
import zipfile

import pytest
from harness import T
from reading import events

from recon.model.event import LineCounts
from recon.model.reasons import SourceError
from recon.sources.places.content import zstd

HEADER = "key,time,value\n"
PACKERS = {"bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
TEXT_LOG = {"select": "übergeben", "pattern": r"^(?P<time>.{16}) übergeben (?P<key>\w+) (?P<value>\d+)"}


def table(*keys):
    return HEADER + "".join(f"{key},{T},1\n" for key in keys)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def encrypted(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


@pytest.mark.parametrize("ending", PACKERS)
def test_a_damaged_second_stream_fails_the_file_and_keeps_the_first(job, ending):
    first, second = (PACKERS[ending](text.encode()) for text in (table("A"), f"B,{T},1\n"))
    job.booked(f"A,{T},1", f"B,{T},1")
    for rest in (b"?" + second[1:], second[:8]):
        job.write(f"sent.csv.1.{ending}", first + rest)
        outcome = job.run()
        assert outcome.status == 3 and "breaks off" in outcome.output
        assert job.day("sent") == 1
    job.write(f"sent.csv.1.{ending}", first + second)
    assert job.run().status == 0


def test_a_zip_is_a_folder(job):
    job.write("sent.zip", zipped({"a.csv": table("A"), "in/b.csv": table("B"), "__MACOSX/._a.csv": "\0", "in/": ""}))
    job.write("sent-copy.csv", table("A"))
    job.booked(f"A,{T},1")
    assert "sent.zip/in/b.csv" in job.recon("preview").output
    assert job.run().status == 1
    assert job.findings() == [("B", "missing")]
    assert "sent.zip/in/b.csv" in job.recon("trace", "B").output
    before = job.figures()
    job.run()
    assert job.figures() == before


@pytest.mark.parametrize(("name", "left"), [("sent.zip/b.csv", 2), ("sent.zip", 1)])
def test_a_zip_or_one_member_is_withdrawn(job, name, left):
    job.write("sent.zip", zipped({"a.csv": table("A"), "b.csv": table("B")}))
    job.sent(f"C,{T},1")
    job.booked(f"C,{T},1")
    job.run()
    assert job.recon("withdraw", name, "--reason", "a test export").status == 0
    job.run()
    assert job.day("sent") == left


def test_path_picks_members(job):
    job.configure(sent={"path": "*.zip/*.csv"})
    job.write("sent.zip", zipped({"a.csv": table("A"), "readme.pdf": "%PDF"}))
    job.booked(f"A,{T},1")
    assert job.run().status == 0
    job.configure(sent={"path": "*.zip"})
    assert "sent.zip/readme.pdf" in job.run().output


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (zipped({}), "sent.zip: the zip holds no file"),
        (zipped({"a.csv": table("A")})[:-30], "sent.zip: the zip is damaged"),
        (encrypted(zipped({"a.csv": table("A")})), "sent.zip/a.csv: it is encrypted"),
    ],
    ids=["empty", "damaged", "encrypted"],
)
def test_a_bad_zip_fails_by_name_until_it_is_mended(job, data, says):
    job.write("sent.zip", data)
    job.booked(f"A,{T},1")
    outcome = job.run()
    assert outcome.status == 3 and says in " ".join(outcome.output.split()) and "encoding" not in outcome.output
    job.write("sent.zip", zipped({"a.csv": table("A")}))
    assert job.run().status == 0


def test_nuls_and_stray_bytes_cost_a_text_log_their_own_lines(job):
    good, miscoded = f"{T} übergeben A 1\n".encode(), f"{T} übergeben B 1\n".encode("cp1252")
    file = job.write("sent.log", bytes(20 * 2**20) + good + b"junk \xff\n" + b"hole \0\n" + miscoded)
    assert events(file, TEXT_LOG)[1] == LineCounts(processed=1, filtered=1, failed=2)


def test_a_file_of_nuls_is_no_empty_log(job):
    with pytest.raises(SourceError, match="NUL"):
        events(job.write("sent.log", bytes(4096)), TEXT_LOG)


@pytest.mark.parametrize(
    ("notes", "settings", "read", "unreadable"),
    [
        (['"Best mug', "Plate", 'Monitor 27"'], {}, 2, 1),
        (['"Best mug', 'Monitor 27"'], {}, 1, 1),
        (['"Best mug', "Plate", 'Monitor 27"'], {"quote": ""}, 3, 0),
        (['"Main" X1', '"a "big", red one"'], {}, 1, 1),
        (['"Mill Lane 1\nHull, East Riding, England, UK"'], {}, 1, 0),
        (["a\0b", "c"], {}, 1, 1),
    ],
)
def test_quotes_and_nuls_in_a_csv(job, notes, settings, read, unreadable):
    _, counts = events(job.sent(*(f"K{at},{T},1,{note}" for at, note in enumerate(notes)), more="note"), settings)
    assert (counts.processed, counts.failed) == (read, unreadable)


@pytest.mark.parametrize(("name", "form"), [("sent.jsonl", "{}\n"), ("sent.json", "[{}]")])
def test_a_hole_inside_a_json_string_is_not_read_over(job, name, form):
    job.write(name, form.format(f'{{"key": "A", "note": "x\0\0y", "time": "{T}", "value": 1}}'))
    job.booked(f"A,{T},1")
    outcome = job.run()
    assert outcome.status != 0 and "NUL" in outcome.output
