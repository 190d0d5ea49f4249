"""What all business formats share, and DATEV and EDIFACT."""

import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from harness import DAY, T
from hypothesis import given, settings
from hypothesis import strategies as st

from recon.config.source import Source
from recon.model.control import Check
from recon.model.reasons import SourceError
from recon.sources.formats import datev, edifact, mt940
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Record, Unreadable
from recon.sources.formats.registry import business_format_of
from recon.sources.places.content import Content

MODULES = {"mt940": mt940, "datev": datev, "edifact": edifact}


def statement(*lines):
    return "\n".join([":20:X", ":25:1/2", ":28C:1", ":60F:D260531EUR2,", *lines, ":62F:C260601EUR0,", "-", ""])


def bookings(*rows, fiscal_year="20250701"):
    head = f'"EXTF";700;21;"Buchungsstapel";13;;;;;;1;1;{fiscal_year};4'
    names = "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;BU-Schlüssel;Belegdatum;Belegfeld 1"
    return "\r\n".join([head, f"{names};Generalumkehr (GU)", *rows, ""])


def message(key, *segments):
    body = ["UNH+1+INVOIC:D:96A:UN", f"BGM+380+{key}+9", *segments]
    return "".join(f"{segment}'" for segment in [*body, f"UNT+{len(body) + 1}+1"])


def interchange(*messages):
    return "\n".join(["UNB+UNOC:3+A+B+260601:1000+7'", *messages, f"UNZ+{len(messages)}+7'"])


def read(folder, name, data):
    path = folder / "file"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    with Content(path) as content:
        entries = MODULES[name].records(content, Request(Source(path="file", format=name), ["reference"], 100))
        return [each for each in entries if isinstance(each, Record | Unreadable)]


def shown(records, columns):
    """The line of an unreadable entry, and the cells of a record."""
    return [
        each.line if isinstance(each, Unreadable) else " ".join(each.cells()[name] for name in columns.split())
        for each in records
    ]


# What they share, shown on pain.

PAIN = {"format": "pain", "key": None, "time": None, "value": None}


def order(*payments):
    body = "".join(
        f'<DrctDbtTxInf><PmtId><EndToEndId>{key}</EndToEndId></PmtId><InstdAmt Ccy="EUR">{amount}</InstdAmt>'
        f"<RmtInf><Ustrd>Invoice RE-{key}</Ustrd></RmtInf></DrctDbtTxInf>\n"
        for key, amount in payments
    )
    header = f"<GrpHdr><CreDtTm>{DAY}T10:00:00</CreDtTm></GrpHdr>"
    return f"<Document><CstmrDrctDbtInitn>{header}<PmtInf>\n{body}</PmtInf></CstmrDrctDbtInitn></Document>"


@pytest.mark.parametrize(("side", "other", "kind"), [("sent", "booked", "missing"), ("booked", "sent", "unexpected")])
def test_path_and_format_are_enough_on_either_side(job, side, other, kind):
    job.configure(**{side: PAIN})
    job.write(f"{side}.xml", order(("A", "1.250"), ("B", "2"), ("NOTPROVIDED", "3")))
    job.sent(f"A,{T},1.25", file=f"{other}.csv")
    job.run()
    assert job.findings() == [("B", kind), (None, "no_key")]


def test_own_settings_come_first(job):
    own = {
        "key": "text",
        "key_pattern": r"RE-(\w+)",
        "where": "reference <> 'B'",
        "derive": {"twice": "2 * amount::int"},
    }
    job.configure(booked=PAIN | own | {"value": "twice", "statuses": {"ignored": "waiting"}})
    job.write("booked.xml", order(("A", "1"), ("B", "2"), ("NONREF", "3")))
    job.sent(f"A,{T},2")
    job.run()
    assert job.findings() == [(None, "no_key")]


def test_an_unknown_column_is_refused_with_those_that_exist(job):
    job.configure(sent=PAIN | {"type": "kind"})
    job.write("sent.xml", order(("A", "1")))
    job.booked(f"A,{T},1")
    assert "no column `kind`. It has: reference, date, amount" in job.run().output


def test_a_format_is_recognised_by_its_start():
    assert business_format_of(order().encode()) == business_format_of(order().encode("utf-16")) == "pain"
    assert business_format_of(b"key,payload\nA,<CstmrDrctDbtInitn>") is None


# DATEV.


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("119,00;S;;;3012;A;", "2025-12-30 119.00 EUR booked"),
        ("1.059,5;H;USD;;106;A;0", "2026-06-01 -1059.5 USD booked"),
        ("5;S;;;0107;A;G", "2025-07-01 -5 EUR reversal"),
        ("5;H;;23;3006;A;", "2026-06-30 5 EUR reversal"),
        *((f"5;S;;{key};0106;A;", "2026-06-01 -5 EUR reversal") for key in ("20", "39", "61", "70", "80", "0023")),
        *((f"5;S;;{key};0106;A;", "2026-06-01 5 EUR booked") for key in ("2", "03", "19", "40", "51", "94", "231")),
        ("5;S;;;2902;A;", 3),
        ("12.50;S;;;0106;A;", 3),
        ("1.250;S;;;0106;A;", 3),
        ("5;;;;0106;A;", 3),
        ("5;S;;;0106;A", 3),
    ],
)
def test_a_row(tmp_path, row, cells):
    assert shown(read(tmp_path, "datev", bookings(row)), "date amount currency state") == [cells]


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_batch_that_a_spreadsheet_has_saved(tmp_path, delimiter):
    amounts = ['"50,00"', "1190.5", '"1,190.50"', '"1.190,50"', "7", '"1,190"', "1.190"]
    rows = [f"{amount};S;;;106;A;" for amount in amounts]
    text = bookings(*rows, ";;;;;;", "1;S;;80;106;A;").replace(";", delimiter).replace('"EXTF"', "EXTF")
    data = text.encode("mac-roman")
    assert business_format_of(data) == "datev"
    assert shown(read(tmp_path, "datev", data), "amount") == ["50.00", "1190.5", "1190.50", "1190.50", "7", 8, 9, "-1"]


def test_the_datev_recipe_books_each_invoice_once_and_no_payment(job):
    recipe = (Path(__file__).parents[2] / "docs/recipes.md").read_text().partition("## A DATEV batch")[2]
    booked = tomllib.loads(recipe.split("```toml")[1].partition("```")[0])["interface"]["booked"]
    job.configure(booked={"key": None, "time": None, "value": None} | booked)
    rows = [
        *("119;S;10001;8400;;PAID", "116,62;H;10001;1200;;PAID", "2,38;S;8736;10001;;PAID"),
        *("119;S;10001;8400;;RATES", "107;H;8300;10001;;RATES", "50;S;8400;10001;;CREDIT", "119;S;1200;10001;;LOST"),
        *("119;H;8400;10001;;UNDONE", "107;H;8300;10001;;UNDONE", "119;H;8400;10001;20;UNDONE"),
        *("107;H;8300;10001;20;UNDONE", "119;S;10001;8400;;TWICE", "119;S;10001;8400;;TWICE", "9;H;70001;3400;;BOUGHT"),
    ]
    names = "Umsatz;Soll/Haben-Kennzeichen;Konto;Gegenkonto (ohne BU-Schlüssel);BU-Schlüssel;Belegfeld 1;Belegdatum"
    job.write("EXTF_1.csv", "\n".join([bookings().splitlines()[0], names, *(f"{row};0106" for row in rows), ""]))
    values = {"PAID": 119, "RATES": 226, "CREDIT": -50, "LOST": 119, "UNDONE": 226, "TWICE": 119}
    job.sent(*(f"{key},{T},{value}" for key, value in values.items()))
    job.run()
    assert job.findings() == [("LOST", "missing"), ("TWICE", "value_mismatch"), ("UNDONE", "reversed")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_encodings(tmp_path, encoding):
    assert shown(read(tmp_path, "datev", bookings("1;S;;;0106;Ü€;").encode(encoding)), "reference") == ["Ü€"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (bookings().replace(";21;", ";16;"), "no Buchungsstapel"),
        (bookings(fiscal_year=""), "field 13"),
        (bookings() * 2, "line 3 begins a second batch"),
    ],
    ids=["accounts", "no year", "two batches"],
)
def test_a_file_whose_rows_would_be_misread_fails(tmp_path, text, why):
    with pytest.raises(SourceError, match=why):
        read(tmp_path, "datev", text)


def test_the_files_own_columns_can_be_named(job):
    job.configure(
        booked={"format": "datev", "key": None, "time": None, "value": None, "where": "\"BU-Schlüssel\" = '3'"}
    )
    job.write("booked.csv", bookings("1;S;;3;0106;A;", "1;S;;9;0106;B;"), "cp1252")
    job.sent(f"A,{T},1")
    assert job.run().status == 0


# EDIFACT.

EDIFACT = {"format": "edifact", "key": None, "time": None, "value": None}


@pytest.mark.parametrize(
    ("segments", "cells"),
    [
        ("DTM+137:20260530:102 CUX+2:EUR LIN+1 MOA+77:1 UNS+S MOA+79:8 MOA+77:9,520", "2026-05-30 9.520 EUR"),
        ("DTM+137:202605300000:102 UNS+S MOA+9:-5:USD TAX+7 MOA+86:1", "2026-05-30 -5 USD"),
        ("DTM+137:202605302200?+00:303", "2026-05-30T22:00:00+00:00  "),
        ("LIN+1 DTM+137:20200101:102", "2026-06-01T10:00:00  "),
        ("UNS+S MOA+79:100 MOA+176:19 MOA+388:119 MOA+9:19", "2026-06-01T10:00:00 119 "),
        *((f"DTM+137:{each}", "2026-05-30  ") for each in ("20260530:204", "260530:102", "260530:201")),
        *(
            (f"DTM+137:{each}", "2026-05-30T09:00:00  ")
            for each in ("202605300900:204", "2026053009:203", "2605300900:203")
        ),
        *((empty, "2026-06-01T10:00:00  ") for empty in ("DTM+137::102", "DTM+137", "DTM")),
        *((f"DTM+137:{each}", 2) for each in ("202605:102", "2026053:102", "2026:102")),
        ("DTM+137:20260231:102", 2),
        ("UNS+S MOA+77:1.000,00", 2),
    ],
)
def test_date_and_total(tmp_path, segments, cells):
    records = read(tmp_path, "edifact", interchange(message("A", *segments.split())))
    assert shown(records, "date amount currency") == [cells]


def test_each_interchange_has_its_own_separators(tmp_path):
    usual = interchange(message("A?+?'??"))
    other = "UNA|*,# ~" + usual.translate(str.maketrans(":+?'", "|*#~"))
    assert shown(read(tmp_path, "edifact", other + usual), "reference") == ["A*~#", "A+'?"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("width", [7, 8, 80])
def test_lines_may_be_wrapped_anywhere(tmp_path, encoding, width):
    data = ("UNA:+.? '" + interchange(*[message("Ü?'1")] * 9)).replace("\n", "").encode(encoding)
    wrapped = b"\r\n".join(data[at : at + width] for at in range(0, len(data), width))
    assert shown(read(tmp_path, "edifact", wrapped), "reference") == ["Ü'1"] * 9


def test_lines_are_counted_through_a_long_file(tmp_path):
    records = read(tmp_path, "edifact", interchange(*map(message, range(1500))).replace("\n", "\r\n"))
    assert [(each.line, each.reference) for each in records] == [(at + 2, str(at)) for at in range(1500)]


@pytest.mark.parametrize(("old", "new"), [("UNT+3+1'", ""), ("UNT+3", "UNT+4"), ("UNT+3+1", "UNT+3+2"), ("BGM", "?")])
def test_a_bad_message_costs_only_itself(tmp_path, old, new):
    text = interchange(message("A"), message("B").replace(old, new), message("C"))
    assert shown(read(tmp_path, "edifact", text), "reference") == ["A", 3, "C"]


@pytest.mark.parametrize(
    ("end", "why"),
    [
        ("UNT+417+1", "segments in UNT is stated as 417, but the records give 3"),
        ("UNT++1", "stated as '', but the records give 3"),
        ("UNT+003+2", "UNT has the reference '2', but what it ends began as '1'"),
    ],
)
def test_a_message_that_miscounts_itself_gives_both_figures(tmp_path, end, why):
    (entry,) = read(tmp_path, "edifact", interchange(message("A").replace("UNT+3+1", end)))
    assert why in str(entry.reason)


def group(reference, *messages):
    return f"UNG+INVOIC+A+B+260601:1000+{reference}'{''.join(messages)}UNE+{len(messages)}+{reference}'"


def checks(folder, text, **settings):
    (path := folder / "file").write_text(text)
    with Content(path) as content:
        request = Request(Source(path="file", format="edifact", **settings), ["reference"], 100)
        return [each for each in edifact.records(content, request) if isinstance(each, Check)]


GROUPED = interchange(group("G", message("A"), message("B")), group("H", message("C")))


@pytest.mark.parametrize(
    ("old", "new", "part", "why"),
    [
        ("UNE+2", "UNE+5", "UNB 7, UNG G", "messages in UNE is stated as 5, but the records give 2"),
        ("UNE+2+G", "UNE+2+X", "UNB 7, UNG G", "reference 'X', but what it ends began as 'G'"),
        ("UNE+2+G'", "", "UNB 7, UNG G", "breaks off without UNE"),
        ("UNE+1+H'", "", "UNB 7, UNG H", "breaks off without UNE"),
        ("UNZ+2", "UNZ+3", "UNB 7", "groups in UNZ is stated as 3, but the records give 2"),
        ("UNZ+2+7", "UNZ+2+8", "UNB 7", "reference '8', but what it ends began as '7'"),
        ("UNZ+2+7'", "", "UNB 7", "breaks off without UNZ"),
        ("UNZ+2+7'", interchange(), "UNB 7", "breaks off without UNZ"),
        ("UNZ+2+7'", "UNZ+2+7'UNZ+1+8'", "UNZ 8", "the UNB before it is missing"),
    ],
)
def test_an_envelope_that_disagrees_is_named_and_its_messages_count(tmp_path, old, new, part, why):
    text = GROUPED.replace(old, new)
    (check,) = [each for each in checks(tmp_path, text) if each.fault]
    assert check.part == part and why in str(check.fault)
    assert shown(read(tmp_path, "edifact", text), "reference transmission") == ["A A/7/1", "B A/7/1#2", "C A/7/1#3"]


def test_trailer_false_forgives_only_an_absent_unz_and_proves_nothing(tmp_path):
    assert [each.fault for each in checks(tmp_path, GROUPED)] == [None] * 3
    assert checks(tmp_path, GROUPED.partition("UNZ")[0], trailer=False) == []
    for text in (GROUPED.replace("UNZ+2", "UNZ+3"), GROUPED.partition("UNG")[0]):
        assert [bool(each.fault) for each in checks(tmp_path, text, trailer=False)] == [True]


@pytest.mark.parametrize(
    ("name", "trailer", "why"),
    [
        ("csv", False, "`trailer = false` is for"),
        ("edifact", "(?P<count>1)", "not edifact"),
        ("edifact", True, "or false"),
    ],
)
def test_a_trailer_that_cannot_apply_is_refused(name, trailer, why):
    with pytest.raises(ValueError, match=why):
        Source(path="file", key="k", time="t", format=name, trailer=trailer)


def test_unz_tells_of_a_lost_message(job):
    job.configure(sent=EDIFACT)
    job.write("sent.edi", interchange(message("A"), message("B")).replace(message("B"), ""))
    job.booked(f"A,{T},")
    assert job.run().status == 3
    assert "UNZ is stated as 2, but the records give 1" in job.rows("findings", "--kind", "gap")[0]["reason"]


def test_an_order_without_unz_is_a_gap_until_trailer_is_false(job):
    job.configure(sent=EDIFACT, booked={"value": None})
    job.write("sent.edi", interchange(message("A")).partition("UNZ")[0])
    job.booked(f"A,{T},")
    assert job.run().status == 3
    assert (job.lines().processed, job.lines().failed) == (1, 0)
    job.configure(sent=EDIFACT | {"trailer": False}, booked={"value": None})
    assert job.run().status == 0


@pytest.mark.parametrize(
    ("indicator", "function", "state"),
    [
        *(("", "9", "booked"), ("0", "", "booked"), ("", "1", "reversal"), ("", "17", "reversal")),
        *(("", "53", "ignored"), ("1", "9", "ignored"), ("5", "1", "ignored")),
    ],
)
def test_cancellations_and_tests(tmp_path, indicator, function, state):
    text = interchange(message("A")).replace("1000+7", f"1000+7++++++{indicator}").replace("A+9", f"A+{function}")
    assert shown(read(tmp_path, "edifact", text + interchange(message("B"))), "state") == [state, "booked"]


@pytest.mark.parametrize(
    ("match", "findings"),
    [("once", [("TWICE", "duplicate"), ("UNDONE", "reversed")]), ("latest", [("UNDONE", "reversed")])],
)
def test_a_transmission_counts_once_and_a_cancellation_undoes_another(job, match, findings):
    job.configure(match=match, booked=EDIFACT | {"path": "*.edi"})
    once, twice, undone = (message(key, "UNS+S", "MOA+77:5") for key in ("ONCE", "TWICE", "UNDONE"))
    first = interchange(once, twice, undone)
    job.write("a.edi", first)
    job.write("b.edi", first + interchange(twice, undone.replace("+9'", "+17'")).replace("+7'", "+8'"))
    job.sent(*(f"{key},{T},5" for key in ("ONCE", "TWICE", "UNDONE")))
    job.run()
    assert job.findings() == findings


def test_a_credit_note_is_made_negative_and_a_cancellation_reverses(job):
    job.configure(booked=EDIFACT | {"negative_when": "document_code = '381'"})
    credit, invoice = (message(key, "UNS+S", "MOA+77:5") for key in "AB")
    job.write("booked.edi", interchange(credit.replace("380", "381"), invoice, invoice.replace("B+9", "B+1")))
    job.sent(f"A,{T},-5", f"B,{T},5")
    job.run()
    assert job.findings() == [("B", "reversed")]


# Files that are cut, mutated or something else.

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
@pytest.mark.slow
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
            assert len(records) >= data.count(b"\n:61:2606")


@pytest.mark.parametrize(("name", "end"), [("edifact", b"+7'")])
def test_a_file_that_is_cut_anywhere_never_looks_whole(tmp_path, name, end):
    for length in range(FILES[name].rindex(end) + len(end)):
        with suppress(SourceError):
            if name == "edifact" and any(each.fault for each in checks(tmp_path, FILES[name][:length].decode())):
                continue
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
