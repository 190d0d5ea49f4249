"""PostgreSQL's cells are the same, whether they come as text or by way of Python's objects."""

from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pytest

from recon.config.source import Source
from recon.sources.formats import database
from recon.sources.formats.batch import Request

ROWS = 300
MOMENT = "timestamptz '2026-10-24 20:00Z' + i * interval '200 s' + i % 3 * round(i / 7.0, i % 7) * interval '1 s'"
ODD = "(array['infinity', '-infinity', '0044-03-15 BC', '10000-01-01', '0001-01-01', '1880-01-01', '9999-12-31 23:59'])"
CELLS = [
    "repeat('ä ', i % 3)",
    "i::char(5)",
    "md5(i::text)::uuid",
    "(i - 150)::int2",
    "i * 9999999999999999",
    "round((i - 150) / 7e4, i % 30 - 3)",
    "(array['NaN', '1e-30', '-0.00', '1e40'])[i % 5]::numeric",
    "i / 4e0::float8",
    "i % 2 = 0",
    "array[i, 1.10]",
    "to_json(i)",
    "null::timestamptz",
    *(f"({MOMENT})::{kind}" for kind in ("date", "timestamp", "timestamptz")),
    *(f"coalesce({ODD}[i / 30], '2026-06-01')::{kind}" for kind in ("date", "timestamp", "timestamptz")),
]


def read(url, chunk_size):
    cells = ", ".join(f"case when i % 11 > 0 then {cell} end c{at}" for at, cell in enumerate(CELLS))
    query = f"select 1 unwanted, {cells} from generate_series(1, {ROWS}) i"
    source = Source.model_validate({"url": url, "query": query, "key": "c0", "time": "c1"})
    request, now = Request(source, [f"c{at}" for at in range(len(CELLS))], chunk_size), datetime.now(UTC)
    return [
        (batch.text(row), [name for name, marks in batch.typed.items() if marks[row].as_py()])
        for batch in database.read(request, Path(), now, now)
        for row in range(len(batch.lines))
    ]


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/St_Johns", "<+02>-02"])
def test_later_fetches_give_what_the_first_would(postgres, zone):
    url = f"{postgres.url}/postgres?options={quote(f'-c timezone={zone}')}"
    in_one_fetch = read(url, ROWS + 1)
    assert len(in_one_fetch) == ROWS
    for chunk_size in (13, 100):
        assert read(url, chunk_size) == in_one_fetch
