"""The same question, put to other tools: `python rivals.py NAME` in a folder of logs prints its counts as JSON."""

import json
import sys

SENT, BOOKED = "sent-000.csv", "booked-000.csv"


def duckdb_query() -> dict[str, int]:
    """Daily rows and key findings from one query, with nothing checked or stored."""
    import duckdb

    side = """
        select key, min(time) as time, count(*) as records, sum(value) as value
        from read_csv('{}', columns = {{key: varchar, time: timestamptz, value: 'decimal(18, 2)'}}) group by key"""
    duckdb.sql("set enable_progress_bar = false")
    rows = duckdb.sql(f"""
        select
            case
                when sent.key is null then 'unexpected' when booked.key is null then 'missing'
                when booked.records > 1 then 'duplicate' when sent.value <> booked.value then 'value_mismatch'
            end as kind,
            case when kind is not null then key end,
            epoch_us(coalesce(sent.time, booked.time)) // 86400000000,
            count(sent.key), sum(booked.records), sum(sent.value), sum(booked.value)
        from ({side.format(SENT)}) sent full join ({side.format(BOOKED)}) booked using (key)
        group by all""").fetchall()
    kinds = [row[0] for row in rows]
    return {kind: kinds.count(kind) for kind in set(kinds) - {None}}


def datacompy_polars() -> dict[str, int]:
    import datacompy
    import polars

    sent, booked = (polars.read_csv(path, columns=["key", "value"]) for path in (SENT, BOOKED))
    comparison = datacompy.PolarsCompare(sent, booked, join_columns="key")
    surplus = comparison.df2_unq_rows["key"]
    duplicates = int(surplus.is_in(sent["key"].implode()).sum())
    return {
        "missing": len(comparison.df1_unq_rows),
        "unexpected": len(surplus) - duplicates,
        "duplicate": duplicates,
        "value_mismatch": len(comparison.all_mismatch()),
    }


def pyarrow_parse() -> None:
    """It only reads the files."""
    import pyarrow.csv

    for path in (SENT, BOOKED):
        pyarrow.csv.read_csv(path)


def archiving_only() -> None:
    """recon's floor: its imports, and each file hashed, parsed and written as Parquet. No check, match or report."""
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    import pyarrow.csv
    import pyarrow.parquet

    import recon.commands.run  # noqa: F401
    from recon.support.files import sha256_of

    def archive(name: str) -> None:
        sha256_of(Path(name))
        rows = pyarrow.csv.read_csv(name)
        pyarrow.parquet.write_table(rows, pyarrow.MockOutputStream(), use_dictionary=False, compression="lz4")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(archive, (SENT, BOOKED)))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
