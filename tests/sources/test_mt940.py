"""MT940 and MT942."""

import pytest

from recon.config.source import Source
from recon.model.chains import breaks
from recon.model.control import Check, Link
from recon.sources.formats import mt940
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Record, Unreadable
from recon.sources.places.content import Content

ENTRY = ":61:260601C1,NTRF"


def statement(*lines, opening="F:C260531EUR0,", closing="F:C260601EUR1,", account="1/2"):
    return "\n".join([":20:X", f":25:{account}", ":28C:1", f":60{opening}", *lines, f":62{closing}", "-", ""])


def report(*lines, floor="0,"):
    return "\n".join([":20:Y", ":25:1/2", ":28C:1", f":34F:EUR{floor}", ":13D:2606011200+0200", *lines, ""])


@pytest.fixture
def parse(tmp_path):
    def parsed(data):
        (path := tmp_path / "file").write_bytes(data if isinstance(data, bytes) else data.encode())
        with Content(path) as content:
            return list(mt940.records(content, Request(Source(path="file", format="mt940"), ["reference"], 100)))

    return parsed


def shown(found, columns="reference"):
    """The line of an unreadable entry, and the cells of a record."""
    return [
        each.line if isinstance(each, Unreadable) else "|".join(each.cells()[name] for name in columns.split())
        for each in found
        if isinstance(each, Record | Unreadable)
    ]


def faults(found):
    links = [each for each in found if isinstance(each, Link)]
    chains = ([each for each in links if each.chain == chain] for chain in {each.chain for each in links})
    broken = [f"{before.closing} to {after.opening}" for chain in chains for before, after in breaks(chain)]
    return [str(each.fault) for each in found if isinstance(each, Check) and each.fault] + broken


@pytest.mark.parametrize(
    ("lines", "reference"),
    [
        (f"{ENTRY}NONREF\n:86:166?00Gutschrift?20ER\nEF+RE-2026?2\n1-0001?22SVWZ+Danke?32Name", "RE-2026-0001"),
        (f"{ENTRY}NONREF\n:86:159?20EREF+RE 1?21MTLG:Grund", "RE 1"),
        (f"{ENTRY}EREF//9\n/TRCD/00100/\n:86:/EREF/2026/\n17//CNTP/NL1/B/Name///REMI/USTD//x/", "2026/17"),
        (f"{ENTRY}OWN-1//BANK\n:86:166?20EREF+NOTPROVIDED", "OWN-1"),
        (f"{ENTRY}KREF+\n:86:191?20KREF+BATCH-1?21SVWZ+x", "BATCH-1"),
        (f"{ENTRY}LONGER-THAN-SIXTEEN-1//BANK", "LONGER-THAN-SIXTEEN-1"),
        (f"{ENTRY}NONREF          Name", ""),
        (f"{ENTRY}NL00TEST0000000002\na name", "NL00TEST0000000002"),
        (f"{ENTRY}\n:86:/EREF/A/DBNM/Name/REMI/x", "A"),
        (":61:2606010601CR\n1,N062NONREF\n:\n86:166?20EREF+A", "A"),
        (f"{ENTRY}\n:86:/EREF/A\n/PY/x", "A"),
        (f"{ENTRY}\n:86:/NAME/A/ACME/EREF/2026/INV/17//OB/x", "2026/INV/17"),
    ],
)
def test_the_reference(parse, lines, reference):
    assert shown(parse(statement(lines))) == [reference]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("2512310102DR12,5NTRFA", "2026-01-02|-12.5|booked|NTRF|A"),
        ("2601021231C300,NTRFA", "2025-12-31|300|booked|NTRF|A"),
        ("2602300302RCR1,NTRFA", "2026-03-02|-1|reversal|NTRF|A"),
        ("2602280230C1,NTRFA", "2026-02-28|1|booked|NTRF|A"),
        ("260601RD1,NTRFA", "2026-06-01|1|reversal|NTRF|A"),
        ("260601    C12.50NTRFA", "2026-06-01|12.50|booked|NTRF|A"),
        ("260601C500 NTRFA", "2026-06-01|500|booked|NTRF|A"),
        ("260601C000000000001,00NOV A", "2026-06-01|1.00|booked|NOV|A"),
        ("260601DF1,S   A", "2026-06-01|-1|booked|S|A"),
        ("260601C1,MCI0NONREF", "2026-06-01|1|booked|MCI0|"),
        ("260601C1,NONREF", "2026-06-01|1|booked||"),
        ("260601C1,INV1001//B", "2026-06-01|1|booked||INV1001"),
        ("260601C1,NL00TEST0000000002", "2026-06-01|1|booked||NL00TEST0000000002"),
        ("260601C1.234,50NTRFA", 5),
        ("260601C1 234,50NTRFA", 5),
        ("261301C1,NTRFA", 5),
        ("2606011301C1,NTRFA", 5),
    ],
)
def test_the_statement_line(parse, line, cells):
    found = parse(statement(f":61:{line}", f"{ENTRY}B"))
    assert shown(found, "date amount state code reference") == [cells, "2026-06-01|1|booked|NTRF|B"]


@pytest.mark.parametrize(
    ("rest", "state"),
    [
        ("NRTIA", "reversal"),
        ("NTRFA\n:86:/RTRN/MS03//EREF/A", "reversal"),
        ("NTRFA\n:86:/EREF/A/RT\nRN/MS03", "reversal"),
        *((f"NMSCA\n:86:{code}?00x", "reversal") for code in (108, 109, 110, 159, 160, 181, 184)),
        *((f"NMSCA\n:86:{text}", "booked") for text in ("166?00x", "111?00x", "109~00x", "109 Main Street")),
    ],
)
def test_returns(parse, rest, state):
    assert shown(parse(statement(f":61:260601D1,{rest}")), "state") == [state]


def test_only_a_full_subfield_goes_on_in_the_next(parse):
    details = ":86:166?20SVWZ+Rechnung RE-1001?2101.06.2026 und Rechnung RE-?221002?32Ann?33Example"
    assert shown(parse(statement(ENTRY, details)), "text party") == [
        "SVWZ+Rechnung RE-1001 01.06.2026 und Rechnung RE-1002|Ann Example"
    ]


@pytest.mark.parametrize("line", [":20:11", ":21:11", ":25:11", ":28:11", ":13:11", ":60:1", ":61:x", ":62:1", "-"])
def test_a_wrapped_line_is_no_tag(parse, line):
    found = parse(statement(f"{ENTRY}A", ":86:T13", line, f"{ENTRY}B", closing="F:C260601EUR2,"))
    assert shown(found, "account statement text") == [f"1/2|1|T13 {line}", "1/2|1|"]
    assert not faults(found)


def test_at_signs_end_lines_only_where_the_head_has_them(parse):
    data = statement(f"{ENTRY}A", ":86:a").replace("\n", "@@")
    assert mt940.recognises(data.encode())
    assert shown(parse(data), "reference text") == ["A|a"]
    assert shown(parse(statement(ENTRY, ":86:a@@b")), "text") == ["a@@b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_swift_blocks_and_encodings(parse, encoding):
    wrapped = "{1:F01X}{2:O940X}{4:\n" + statement(f"{ENTRY}A", ":86:Grüße").rstrip() + "}{5:{CHK:1}}"
    found = parse((wrapped * 2).replace("\n", "\r\n").encode(encoding))
    assert [(each.line, each.text) for each in found if isinstance(each, Record)] == [(6, "Grüße"), (14, "Grüße")]


def test_a_statement_that_breaks_off_costs_its_last_entry(parse):
    cut = statement(f"{ENTRY}A", f"{ENTRY}B").partition(":62F:")[0]
    found = parse(cut + statement(f"{ENTRY}C") + cut)
    assert shown(found) == ["A", 6, "C", "A", 19]
    assert faults(found) == ["it breaks off without a closing balance `:62F:`"] * 2


@pytest.mark.parametrize("rest", [f"{ENTRY}B", "{1:F01X}{4:", ":2"])
def test_what_is_left_of_another_statement_is_unreadable(parse, rest):
    assert shown(parse(statement(f"{ENTRY}A") + rest)) == ["A", 8]


@pytest.mark.parametrize("data", [statement(f"{ENTRY}A", ":86:a"), report(f"{ENTRY}A", ":86:a", ":90C:1EUR1,")])
def test_a_file_that_is_cut_anywhere_never_looks_whole(parse, data):
    for length in range(len(":20:"), data.rindex("1,")):
        found = parse(data[:length])
        assert faults(found) or any(isinstance(each, Unreadable) for each in found), length


PAGES = [
    statement(f"{ENTRY}A", closing="M:C260601EUR1,"),
    statement(":61:260601D3,NTRFB", opening="M:C260601EUR1,", closing="M:D260601EUR2,"),
    statement(":61:260601RD2,NTRFB", opening="M:D260601EUR2,", closing="F:C2606010,"),
    statement(opening="F:C260601EUR0,", closing="F:C260602EUR0,"),
]


def test_pages_accounts_and_repeats_are_no_fault(parse):
    other = statement(account="3/4", opening="F:C000000EUR7,", closing="F:C260601EUR7,")
    dollars = statement(opening="F:C260531USD9,", closing="F:C260601USD9,")
    found = parse("".join([PAGES[0], other, dollars, *PAGES[1:], *PAGES]))
    assert not faults(found)
    assert shown(found, "state") == ["booked", "booked", "reversal", *["ignored"] * 3]


def test_a_lost_entry_or_page_shows(parse):
    assert faults(parse(statement(f"{ENTRY}A", closing="F:C260601EUR3,"))) == [
        "the closing balance is stated as 3.00, but the records give 1.00"
    ]
    assert faults(parse(statement(closing="F:C260531EUR0,") + PAGES[0] + PAGES[2])) == ["1 to -2"]


@pytest.mark.parametrize(
    ("end", "floor", "said"),
    [
        (":90D:0EUR0,\n:90C:1EUR1,", "0,", []),
        (":90C:2EUR6,\n:86:note\n-", "0", []),
        ("-", "0,", []),
        (":90D:3EUR0,30", "0,50", []),
        (":90C:1EUR1,\n:90D:1EUR4,", "0,", ["count in `:90D:` is stated as 1, but", "stated as 4.00, but"]),
        (":90C:2EUR9,", "0,50", ["sum in `:90C:` is stated as 9.00, but the records give 6.00"]),
    ],
)
def test_an_interim_report_and_its_totals(parse, end, floor, said):
    data = report(":61:260601EC5,NTRFB", f"{ENTRY}A", ":86:a", end, floor=floor)
    assert mt940.recognises(data.encode())
    found = parse(data)
    assert shown(found, "reference state currency text") == ["B|waiting|EUR|", "A|booked|EUR|a"]
    assert all(words in fault for words, fault in zip(said, faults(found), strict=True))


def test_equal_entries_on_two_pages_are_two(parse):
    second = statement(f"{ENTRY}A//1", opening="M:C260601EUR1,", closing="F:C260601EUR2,")
    found = parse(statement(f"{ENTRY}A//1", closing="M:C260601EUR1,") + second)
    assert shown(found, "state") == ["booked"] * 2
    assert len(set(shown(found, "booking"))) == 2


@pytest.mark.parametrize(("entry", "second"), [("A//1", "ignored"), ("A", "booked")])
def test_only_the_bank_s_reference_shows_that_a_report_repeats_another(parse, entry, second):
    assert shown(parse(report(ENTRY + entry, "-") * 2), "state") == ["booked", second]


def test_an_entry_counts_once_and_an_absent_statement_is_a_gap(job):
    def of_day(day, *entries):
        opening, closing = f"F:C2605{day - 1}EUR{2 * day},", f"F:C2605{day}EUR{2 * day + 2},"
        return statement(*entries, opening=opening, closing=closing)

    keys = {27: ("A//1", "B//2"), 28: ("C//1", "D"), 29: ("E//1", "F//1")}
    entries = {day: [f":61:2605{day}C1,NTRF{key}" for key in own] for day, own in keys.items()}
    job.configure(booked={"format": "mt940", "key": None, "time": None, "value": None})
    job.sent(*(f"{key[0]},2026-05-{day},1" for day, own in keys.items() for key in own))
    job.write("booked27", of_day(27, *entries[27]) * 2)
    job.write("booked27-942", report(*entries[27], ":90C:2EUR2,"))
    job.write("booked29-942", report(entries[29][1], "-"))
    job.write("booked29", of_day(29, *entries[29]))
    result = job.run()
    assert result.status == 3
    assert "1/2 EUR closes with 56.00" in result.output
    job.write("booked28", report(*entries[28], "-") + of_day(28, *entries[28]))
    assert job.run().status == 0


def gaps(job, **files):
    job.configure(booked={"format": "mt940", "key": None, "time": None, "value": None})
    job.sent()
    for name, text in files.items():
        job.write(f"{name}.sta", text)
    job.run()
    return [row["reason"] for row in job.rows("findings") if row["kind"] == "gap"]


def test_a_lost_last_page_is_a_gap_until_it_arrives(job):
    (gap,) = gaps(job, booked1=PAGES[0] + PAGES[1])
    assert "a page that did not arrive" in gap
    assert gaps(job, booked2=PAGES[2]) == []


@pytest.mark.parametrize("name", ["booked1", "booked2"])
def test_a_statement_that_comes_again_without_an_entry_is_a_gap(job, name):
    assert gaps(job, booked1=statement(f"{ENTRY}A//1", f"{ENTRY}B//2", closing="F:C260601EUR2,")) == []
    following = statement(opening="F:C260601EUR1,", closing="F:C260602EUR1,")
    (gap,) = gaps(job, **{name: statement(f"{ENTRY}A//1")}, booked3=following)
    assert "closes with 2.00 on 2026-06-01" in gap
    assert "closes with 1.00" in gap


def test_a_statement_that_comes_again_with_a_further_entry_is_no_gap(job):
    longer = statement(f"{ENTRY}A//1", f"{ENTRY}B//2", closing="F:C260601EUR2,")
    following = statement(opening="F:C260601EUR2,", closing="F:C260602EUR2,")
    assert gaps(job, booked1=statement(f"{ENTRY}A//1"), booked2=longer, booked3=following) == []


def test_a_second_statement_of_the_day_may_open_like_the_first(job):
    swept = statement(f"{ENTRY}A//1", ":61:260601D1,NTRFB//2", closing="F:C260601EUR0,")
    following = statement(opening="F:C260601EUR1,", closing="F:C260602EUR1,")
    assert gaps(job, booked1=swept + statement(f"{ENTRY}C//3") + following) == []
