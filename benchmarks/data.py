"""Logs for the benchmarks: the same on every call, with 0.1 % faults."""

from pathlib import Path

import duckdb

duckdb.sql("set enable_progress_bar = false")

FIRST_DAY = "2025-06-01"
CONFIG = """timezone = "UTC"
{top}
[[interface]]
name = "orders"
direction = "shop->erp"
[interface.sent]
{sent}
key = "key"
time = "time"
value = "value"
[interface.booked]
{booked}
key = "key"
time = "time"
value = "value"
"""
_FIELDS = 'fields = { quantity = "qty", city = "city", zip = "zip" }'
# The settings of the interface, of the sent side and of the booked side.
RULES = {
    "once": ("", "", ""),
    "fields": ('compare.quantity.as = "number"', _FIELDS, _FIELDS),
    "sum": ('match = "sum"', "", ""),
    "latest": ('match = "latest"', "", ""),
    "reuse": ('key_reuse_after = "90d"', "", ""),
    "groups": ("", "", "key_pattern = '(\\S+)'\nseveral_keys = true"),
    "answers": ("", 'correlation = "request"\nstatus = "status"', ""),
}
_OPTIONS = {"csv": "header", "jsonl": "format json", "log": "header false, delimiter ' '"}
_PATTERN = r"pattern = '^(?P<key>\S+) (?P<time>\S+) (?P<value>\S+)'"


def logs(per_day: int, days: range, faults: bool = True) -> dict[str, str]:
    """Each side as a query. Of every 4000 messages one is lost, one doubled, one changed and one has a stray twin."""
    dice = "i * 2654435761 % 1000003 % 4000" if faults else "-1"
    base = f"""
        select
            i, 'ORD-' || lpad(i::varchar, 10, '0') as key,
            timestamp '{FIRST_DAY}' + to_seconds(i * 86400 // {per_day}) as sent_at,
            ((i * 7919 % 99991 + 1) * 0.01)::decimal(12, 2) as value, {dice} as dice
        from range({days.start * per_day}, {days.stop * per_day}) numbers(i)"""
    stamp = "strftime({}, '%Y-%m-%dT%H:%M:%SZ') as time"
    booked_at = stamp.format("sent_at + to_seconds(1 + i % 50)")
    return {
        "sent": f"select key, {stamp.format('sent_at')}, value from ({base})",
        "booked": f"""
            select key, {booked_at}, value + (dice = 1)::int as value from ({base}) where dice <> 0
            union all select key, {booked_at}, value from ({base}) where dice = 2
            union all select 'X' || key, {booked_at}, value from ({base}) where dice = 3""",
    }


def write_logs(
    folder: Path, per_day: int, days: range, ending: str = "csv", outage: bool = False, faults: bool = True
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for side, query in logs(per_day, days, faults).items():
        kept = "limit 0" if outage and side == "booked" else ""
        path = folder / f"{side}-{days.start:03}.{ending}"
        duckdb.sql(f"copy (from ({query}) {kept}) to '{path}' ({_OPTIONS[ending]})")
    write_config(folder, ending)


def write_config(folder: Path, ending: str = "csv", top: str = "") -> None:
    sides = {side: f'path = "{side}-*.{ending}"\n{_PATTERN if ending == "log" else ""}' for side in ("sent", "booked")}
    (folder / "recon.toml").write_text(CONFIG.format(top=top, **sides))


def write_rule_logs(folder: Path, per_day: int, days: range, rule: str) -> None:
    """As many records a side as the plain logs have, shaped as the rule expects them."""
    sent, booked = logs(per_day, days).values()
    number = "right(key, 10)::bigint"
    if rule == "fields":
        more = f"{number} % 7 + 1 as qty, 'City ' || {number} % 900 as city, 10000 + {number} % 80000 as zip"
        sent, booked = (f"select *, {more} from ({side})" for side in (sent, booked))
    elif rule == "sum":  # every other payment comes in two pieces
        pieces = f"unnest(case when {number} % 2 = 0 then [value] else [1, value - 1] end) as value"
        booked = f"select key, time, {pieces} from ({booked})"
    elif rule == "latest":  # ten updates of each article
        articles = per_day * len(days) // 10
        sent, booked = (
            f"select 'ART-' || {number} % {articles} as key, time, value from ({s})" for s in (sent, booked)
        )
    elif rule == "groups":  # one booking for five messages
        batch = f"select string_agg(key, ' ') as key, max(time) as time, sum(value) as value from ({booked})"
        booked = f"{batch} group by {number} // 5 order by 2"
    elif rule == "answers":  # a request and its answer are two lines
        rows = "unnest([key, null]) as key, time, value, unnest([null, 200]) as status, key as request"
        sent = f"select {rows} from ({sent})"
    folder.mkdir(parents=True, exist_ok=True)
    for side, query in (("sent", sent), ("booked", booked)):
        duckdb.sql(f"copy ({query}) to '{folder}/{side}.csv' (header)")
    _write_rule_config(folder, *RULES[rule])


def _write_rule_config(folder: Path, own: str, of_sent: str, of_booked: str) -> None:
    config = CONFIG.format(top="", sent=f'path = "sent.csv"\n{of_sent}', booked=f'path = "booked.csv"\n{of_booked}')
    (folder / "recon.toml").write_text(config.replace("[interface.sent]", f"{own}\n[interface.sent]"))


def write_crowded_logs(folder: Path, rows: int, is_chain: bool) -> None:
    """All rows have one date. They are of one key, or each booking names two keys, and so all make one group."""
    folder.mkdir(parents=True, exist_ok=True)
    sent = [f"K{number if is_chain else 0},{FIRST_DAY},{number + 1}" for number in range(rows)]
    booked = [f"K{number} K{number + 1},{FIRST_DAY},1" for number in range(rows - 1)] if is_chain else sent[1:]
    for side, lines in (("sent", sent), ("booked", booked)):
        (folder / f"{side}.csv").write_text("\n".join(["key,time,value", *lines, ""]))
    of_booked = RULES["groups"][2] if is_chain else ""
    _write_rule_config(folder, RULES["sum" if is_chain else "latest"][0], "", of_booked)
