"""Fuzzes the project's own parsers with atheris: `python fuzz/run.py TARGET [libFuzzer options]`."""

import contextlib
import sys
import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import atheris
import pyarrow as pa

with atheris.instrument_imports(include=["recon"]):
    from recon.config.fields import format_pattern
    from recon.config.source import Source
    from recon.model import clock
    from recon.model.reasons import SourceError
    from recon.retry import rules
    from recon.sources.cells.times import TimeRules, parse_times
    from recon.sources.cells.values import parse_value, parse_values
    from recon.sources.formats.batch import Request
    from recon.sources.formats.registry import read_file
    from recon.sources.places.content import Content

BERLIN = ZoneInfo("Europe/Berlin")
NOW = 1_780_000_000 * 10**6


def times(data: bytes) -> None:
    """A format, then a time on each line. Each is read or reported, and whatever its neighbours are."""
    time_format, *texts = data.decode(errors="replace").split("\n")
    if time_format and not time_format.startswith("epoch"):
        try:
            format_pattern(time_format)
        except ValueError:
            return
    elif time_format not in ("", "epoch_s", "epoch_ms", "epoch_us"):
        return

    def read(texts: list[str]) -> list[int | None]:
        found = parse_times(pa.array(texts, pa.string()), None, TimeRules(BERLIN, BERLIN, time_format or None, NOW))
        pairs = zip(found.instant.to_pylist(), found.problem.to_pylist(), strict=True)
        return [None if problem else int(instant) for instant, problem in pairs]

    if texts := texts[:3]:
        assert read(texts) == [read([text])[0] for text in texts]


def values(data: bytes) -> None:
    """The path for whole columns agrees with the one for a single value."""
    if texts := data.decode(errors="replace").split("\n")[:3]:
        for mark, scale in ((None, 0), (",", 0), (".", 2)):
            amounts, _ = parse_values(pa.array(texts, pa.string()), None, mark, scale)
            for text, amount in zip(texts, amounts.to_pylist(), strict=True):
                single = parse_value(text.strip(), mark, scale) if text.strip() else None
                assert amount == (single if isinstance(single, Decimal) else None), text


def durations(data: bytes) -> None:
    text = data.decode(errors="replace")
    rules.retry_after(text, NOW)
    rules.error_in_words(text)
    with contextlib.suppress(ValueError):
        assert clock.parse_duration(text) >= 0


def _reader(name: str, columns: list[str], **settings: str) -> Callable[[bytes], None]:
    """A file is read or refused, and `chunk_size` changes nothing."""
    source = Source.model_validate({"path": name, "key": columns[0], "time": columns[1], **settings})

    def rows(path: Path, chunk_size: int) -> list[object] | None:
        found: list[object] = []
        try:
            with Content(path) as content:
                for batch in read_file(content, Request(source, columns, chunk_size)):
                    for row, line in enumerate(batch.lines.to_pylist()):
                        batch.text(row)
                        bad = row in batch.garbled or row in batch.ragged
                        found.append((line, bad or [batch.columns[column][row].as_py() for column in columns]))
        except SourceError:
            return None
        return found

    def target(data: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(data)
            assert rows(path, 1) == rows(path, 1000)

    return target


# Each target, and an input to start from.
TARGETS = {
    "times": (times, b"\n2026-06-01T09:15:00.5+02:00\n1.6.2026 9:15\nJun  1 09:15:00"),
    "formats": (times, b"%d/%m/%y %I:%M:%S.%f %p %z\n01/06/26 09:15:00.5 PM +0200"),
    "values": (values, b"1234.50\n(1.234,56 EUR)\n1.2345E+3"),
    "durations": (durations, b'{"type": "a", "title": "Sun, 06 Nov 1994 08:49:37 GMT", "detail": "15m"}'),
    "csv": (_reader("log.csv", ["k", "t"]), b'Title\n\nk;t;v\r\nA;"1\n2";3\nB;"x""y";4\n'),
    "json": (_reader("log.json", ["k.0", "a.t"], records="a.b"), b'{"a": [{"t": 1, "b": [{"k": ["A"]}, {}]}]}'),
    "jsonl": (_reader("log.jsonl", ["k.x", "t"], records="b"), b'{"t": 1.5, "b": [{"k": {"x": "A"}}]}\n{"b": null}\n'),
    "camt": (
        _reader("s.xml", ["reference", "date", "amount"], format="camt"),
        b"<BkToCstmrStmt><Stmt><StmtPgntn><PgNb>1</PgNb></StmtPgntn><Acct><Id><IBAN>A</IBAN></Id></Acct>"
        b"<Bal><Tp><Cd>OPBD</Cd></Tp><Amt>3</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-06-01</Dt></Dt></Bal>"
        b"<Bal><Tp><Cd>CLBD</Cd></Tp><Amt>0</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>"
        b"<TxsSummry><TtlNtries><NbOfNtries>1</NbOfNtries><Sum>3</Sum></TtlNtries></TxsSummry>"
        b"<Ntry><Amt>3</Amt><CdtDbtInd>DBIT</CdtDbtInd><NtryDtls><Btch><NbOfTxs>2</NbOfTxs><TtlAmt>3</TtlAmt></Btch>"
        b"<TxDtls><Amt>1</Amt></TxDtls><TxDtls/></NtryDtls></Ntry></Stmt></BkToCstmrStmt>",
    ),
    "pain": (
        _reader("o.xml", ["reference", "date", "amount"], format="pain"),
        b"<CstmrDrctDbtInitn><GrpHdr><NbOfTxs>1</NbOfTxs></GrpHdr><PmtInf><CtrlSum>1.0</CtrlSum>"
        b"<DrctDbtTxInf><InstdAmt>1</InstdAmt></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>",
    ),
    "text": (
        _reader("log", ["b.k", "t"], entry_start="^[>H]", context="^H(?P<t>.)", pattern=">(?P<b>.*)", json="b"),
        b'H1\n>{"k":\n "A"}\n>\n',
    ),
    "xml": (_reader("log.xml", ["k.@x", "a.t"], records="a.b"), b'<r><a><t>1</t><b><k x="A"/></b></a><a/></r>'),
    "mt940": (
        _reader("log.sta", ["reference", "date"], format="mt940"),
        b":20:X\n:60F:C260531EUR0,\n:61:2606010601CR1,NTRFNONREF\n:86:166?20EREF+A\n:62F:C260601EUR1,\n-",
    ),
    "datev": (
        _reader("log.csv", ["reference", "date"], format="datev"),
        b"EXTF;700;21;;;;;;;;;;20260101\nUmsatz;Soll/Haben-Kennzeichen;Belegdatum;Belegfeld 1\n1,00;S;0106;A\n",
    ),
    "edifact": (
        _reader("log.edi", ["reference", "date"], format="edifact"),
        b"UNA:+.? 'UNB+UNOC:3+A+B+260601:1000+7'UNG+++++G'UNH+1+INVOIC'BGM+380+A'DTM+137:20260601:203'UNS+S'"
        b"MOA+77:1'UNT+6+1'UNE+1+G'UNZ+1+7'",
    ),
}

if __name__ == "__main__":
    target, start = TARGETS[sys.argv[1]]
    corpus = Path(__file__).parent / ".corpus" / sys.argv[1]
    corpus.mkdir(parents=True, exist_ok=True)
    (corpus / "start").write_bytes(start)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", "-max_len=300", *sys.argv[2:]], target)
    atheris.Fuzz()
