"""On the sent side, what undoes a record cancels it."""

from harness import T

HEAD = (
    '"EXTF";700;21;"Buchungsstapel";13;;;;;;1;1;20260101;4\r\n'
    "Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;Belegdatum;Belegfeld 1;Generalumkehr (GU)\r\n"
)
DATEV = {"path": "sent.datev", "format": "datev", "key": None, "time": None, "value": None}


def test_a_senders_reversal_cancels_its_record(job):
    job.configure(sent=DATEV)
    day = T[8:10] + T[5:7]
    rows = [f"5,00;S;{day};{key};{undone}\r\n" for key in ("STANDS", "NEVER-BOOKED") for undone in (0, 1)]
    job.write("sent.datev", HEAD + "".join(rows) + f"5,00;S;{day};KEPT;0\r\n")
    job.booked(f"STANDS,{T},5", f"KEPT,{T},5")
    job.run(at="2026-06-12T12:00")
    assert job.findings() == [("STANDS", "not_cancelled")]
    assert job.rows("queue") == []
    assert sum(job.list("days", "sent")) == 1
