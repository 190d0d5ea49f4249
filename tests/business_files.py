"""Small MT940, DATEV and EDIFACT files, and what a format's module makes of them."""

from recon.config.source import Source
from recon.sources.formats import datev, edifact, mt940
from recon.sources.formats.batch import Request
from recon.sources.formats.business import Unreadable
from recon.sources.places.content import Content

MODULES = {"mt940": mt940, "datev": datev, "edifact": edifact}


def statement(*lines):
    return "\n".join([":20:X", ":25:1/2", ":28C:1", ":60F:C260531EUR0,", *lines, ":62F:C260601EUR0,", "-", ""])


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
        return list(MODULES[name].records(content, Request(Source(path="file", format=name), ["reference"], 100)))


def shown(records, columns):
    """The line of an unreadable entry, and the cells of a record."""
    return [
        each.line if isinstance(each, Unreadable) else " ".join(each.cells()[name] for name in columns.split())
        for each in records
    ]
