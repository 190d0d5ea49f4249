"""What `recon init` finds by agreement, and what it must not hide."""

import gzip
import json
import sqlite3
import tomllib
from datetime import datetime, timedelta

import pytest
from harness import DAY

from recon.commands.init.sample import Place
from recon.commands.init.tables import url_setting
from recon.model.vocabulary import Side

ALL = range(40)
BOOKED = [n for n in ALL if n != 17]
LOST = [("SO-5017", "missing")]


def key(n):
    return f"SO-{5000 + n}"


def at(n, second=0):
    return f"{DAY} 09:{n + 10}:{second:02}"


def total(n):
    return f"{n * 7 + 3}.90"


def table(header, row, numbers=ALL):
    return "\n".join([header, *map(row, numbers)]) + "\n"


SHOP = table("order,at,total", lambda n: f"{key(n)},{at(n)},{total(n)}")
ERP = table("ref,at,total", lambda n: f"{key(n)},{at(n, 30)},{total(n)}", BOOKED)


def init(job, files, *names):
    job.remove("recon.toml")
    for name, content in files.items():
        job.write(name, content)
    outcome = job.recon("init", *(names or files), "--timezone", "Europe/Berlin")
    assert outcome.status == 0, outcome.output
    return outcome.output


def findings(job):
    job.run()
    return job.findings()


def marked(output):
    return {line.partition(" =")[0] for line in output.splitlines() if "# CHECK" in line} - {"max_age"}


def test_misleading_columns_are_passed_over_and_what_is_proved_is_not_marked(job):
    sent = table("id,customer,order,at,total", lambda n: f"{n + 1},{700 + n % 9},{key(n)},{at(n)}+02:00,{total(n)}")
    booked = table(
        "id,customer,text,at,cents",
        lambda n: f"{BOOKED.index(n) + 1},{700 + n % 9},Paid {key(n)} thanks,{DAY} 07:{n + 10}:30,{n * 700 + 390}",
        BOOKED,
    )
    output = init(job, {"a.csv": sent, "b.csv": booked})
    assert 'timezone = "UTC"' in output
    assert "39 of 40 keys match, 39 with their values." in output
    assert marked(output) == set()
    assert findings(job) == LOST


def test_rivals_and_ambiguous_dates_are_marked(job):
    rows = table("ref,day,net,gross", lambda n: f"{key(n)},01/06/2026,{n + 1}.10,{total(n)}")
    output = init(job, {"a.csv": rows, "b.csv": rows})
    assert 'value = "gross"' in output
    assert marked(output) == {"value", "time_format"}


def test_a_value_that_agrees_with_nothing_is_left_out(job):
    output = init(job, {"a.csv": SHOP, "b.csv": ERP.replace(".90", ".15")})
    assert "# value" in marked(output)
    assert findings(job) == LOST


@pytest.mark.parametrize(
    ("header", "cells"),
    [("Debit,Credit", ("{},-", "-,{}")), ("Umsatz,S/H", ("{},S", "{},H"))],
)
def test_signs_are_taken_from_where_they_stand(job, header, cells):
    sent = table("order,at,total", lambda n: f"{key(n)},{at(n)},{'' if n % 3 else '-'}{total(n)}")
    booked = table(f"ref,day,{header}", lambda n: f"{key(n)},{DAY},{cells[bool(n % 3)].format(total(n))}", BOOKED)
    assert "39 with their values" in init(job, {"a.csv": sent, "b.csv": booked})
    assert findings(job) == LOST


def test_a_text_log_and_a_table(job):
    log = "".join(
        f"{at(n)},120 DEBUG [pool-{n % 3}] loading order {key(n)}\n"
        f"{at(n, 2)},481 INFO  [pool-{n % 3}] exported order {key(n)} for customer {n % 9}, total {total(n)} EUR\n"
        for n in ALL
    )
    erp = sqlite3.connect(job.folder / "erp.db")
    erp.execute('create table orders(doc integer primary key, "order", created, gross)')
    erp.executemany("insert into orders values (null, ?, ?, ?)", [(key(n), at(n, 40), total(n)) for n in BOOKED])
    erp.commit()
    erp.close()
    output = init(job, {"shop.log": log}, "shop.log", "sqlite:///erp.db#orders")
    assert "select = 'exported order |" in output
    assert "where created >= :since" in output
    assert 'id = "doc"' in output
    assert findings(job) == LOST


@pytest.mark.parametrize(("level", "ending"), [("ERROR", "failed: timeout"), ("NOTICE", "declined")])
@pytest.mark.parametrize("in_sample", [True, False])
def test_an_order_whose_attempts_all_failed_is_lost(job, in_sample, level, ending):
    log = "".join(
        f"{at(n)} DEBUG loading order {key(n)}\n{at(n, 2)} INFO push order {key(n)} total={total(n)} ok: HTTP 200\n"
        for n in ALL
    )
    failure = f"{at(3)} {level} push order {key(777)} {ending}\n"
    booked = "order,created,gross\n" + "".join(f"{key(n)},{at(n, 40)},{total(n)}\n" for n in BOOKED)
    init(job, {"shop.log": log + failure * in_sample, "erp.csv": booked})
    job.write("shop.log", log + failure)
    assert sorted(findings(job)) == sorted([*LOST, (key(777), "missing")])


def test_nested_records_and_other_kinds_of_line(job):
    orders = "".join(f'<Order no="{key(n)}"><At>{at(n)}</At><Sum cur="EUR">{total(n)}</Sum></Order>' for n in ALL)
    lines = [{"ts": at(0), "msg": "started"}] * 2
    for n in BOOKED:
        lines.append({"ts": at(n, 9), "msg": "checked", "order": {"id": key(n)}})
        lines.append({"ts": at(n, 9), "msg": "stored", "order": {"id": key(n), "sum": total(n)}})
    booked = "".join(json.dumps(line) + "\n" for line in lines)
    output = init(job, {"a.xml": f"<Export><Orders>{orders}</Orders></Export>", "b.log": booked})
    assert "where" in marked(output)
    assert findings(job) == LOST


def test_lines_of_one_record_add_up(job):
    sent = table("order,line,at,sum", lambda n: f"{key(n)},1,{at(n)},{n * 7}.40\n{key(n)},2,{at(n)},3.50")
    assert 'parts = "line"' in init(job, {"a.csv": sent, "b.csv": ERP})
    assert findings(job) == LOST


@pytest.mark.parametrize("prefix", ["SO", "CH"])
def test_no_where_hides_a_lost_segment(job, prefix):
    lost = "".join(f"{prefix}-{6000 + n},{at(n)},{total(n)},CH\n" for n in range(8))
    sent = table("order,at,total,country", lambda n: f"{key(n)},{at(n)},{total(n)},DE", BOOKED) + lost
    assert "# where" in marked(init(job, {"a.csv": sent, "b.csv": ERP}))
    assert [kind for _, kind in findings(job)] == ["missing"] * 8


@pytest.mark.parametrize("doubled", [12, 30])
def test_nothing_hides_a_replay(job, doubled):
    booked = table("ref,at,total,via", lambda n: f"{key(n)},{at(n, 30)},{total(n)},online")
    booked += "".join(f"{key(n)},{at(45)},{total(n)},batch\n" for n in range(doubled))
    assert f"{doubled} booked more than once" in init(job, {"a.csv": SHOP, "b.csv": booked})
    assert [kind for _, kind in findings(job)] == ["duplicate"] * doubled


def test_a_where_that_drops_rows_without_a_key_is_marked(job):
    sent = table("order,at,cents,via,user", lambda n: f"{key(n)},{at(n)},{n * 700 + 390},web,u{n}")
    sent += f",{at(3)},1200,phone,\n,{at(4)},1700,phone,\n"
    assert "where" in marked(init(job, {"a.csv": sent, "b.csv": ERP}))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("b.csv", "ref,at,total,by\n", "{},{},{},Jörg\n"),
        ("b.log", "", "{1} INFO Jörg booked {0} total {2}\n"),
        ("b.jsonl", "", '{{"ref": "{}", "at": "{}", "total": {}, "by": "Jörg"}}\n'),
    ],
)
def test_an_encoding_is_asked_for_and_serves_the_sample_that_needs_it(job, encoding, name, header, row):
    job.remove("recon.toml")
    job.write("a.csv", SHOP)
    booked = header + "".join(row.format(key(n), at(n, 30), total(n)) for n in BOOKED)
    (job.folder / name).write_text(booked, encoding)
    refused = job.recon("init", "a.csv", name)
    assert refused.status == 2
    assert "--encoding" in refused.output
    output = init(job, {}, "a.csv", name, "--encoding", encoding)
    assert output.count("encoding =") == 1
    assert "39 of 40 keys match, 39 with their values." in output


@pytest.mark.slow
@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_large_files_in_opposite_orders_meet(job, names):
    start = datetime.fromisoformat(f"{DAY} 00:00")
    rows = [f"{key(n)},{start + timedelta(seconds=n)},{total(n)}" for n in range(30_000)]
    files = {"a.csv": table("order,at,total", str, rows[::-1]), "b.csv": table("ref,at,total", str, rows)}
    output = init(job, files, *names)
    assert "keys match" in output
    assert "agree so little" not in output


def test_samples_without_a_shared_key_are_shown(job):
    job.remove("recon.toml")
    job.write("a.csv", SHOP)
    job.write("b.csv", table("ref,at,total", lambda n: f"X{90000 + n},{at(n)},{total(n)}"))
    outcome = job.recon("init", "a.csv", "b.csv")
    assert outcome.status == 2
    assert "share no keys" in outcome.output
    assert "order = SO-5000" in outcome.output
    assert "ref = X90000" in outcome.output
    assert not (job.folder / "recon.toml").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.log", "sqlite:///a.db#sent"])
def test_a_large_side_is_read_from_where_the_other_begins(job, name):
    start = datetime.fromisoformat(f"{DAY} 00:00")
    rows = [(key(n), str(start + timedelta(seconds=n)), total(n)) for n in range(60_000)]
    text = table("order,at,total", ",".join, rows)
    job.write("a.csv", text)
    (job.folder / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    job.write("a.log", "".join("{1} INFO sent order {0}, total {2}\n".format(*row) for row in rows))
    shop = sqlite3.connect(job.folder / "a.db")
    shop.execute("create table sent(ref, at, total)")
    shop.executemany("insert into sent values (?, ?, ?)", rows)
    shop.commit()
    shop.close()
    output = init(job, {"b.csv": table("ref,at,total", ",".join, rows[50_000:50_090])}, name, "b.csv")
    assert "90 of 90 keys match, 90 with their values, in a part of the samples" in output


@pytest.mark.parametrize(
    "url",
    ["postgresql://recon:{}@db/erp", "mysql://recon:{}@db:3306/erp?charset=utf8", "postgresql://db/erp?password={}"],
)
def test_a_password_becomes_a_variable(tmp_path, url):
    assert url_setting(Place("", url=url.format("s3:cr#t")), Side.BOOKED, tmp_path).value == url.format(
        "${BOOKED_PASSWORD}"
    )
    assert url_setting(Place("", url=url.format("${OWN}")), Side.BOOKED, tmp_path).value == url.format("${OWN}")


@pytest.mark.parametrize(
    "url",
    [
        "nodriver://recon:s3cret@/erp#orders",
        "nodriver://recon:s3cret#x@/erp",
        "x:s3cret@y",
        "Server=x;Pwd=s3cret#orders",
        "nodriver:///erp;password=s3cret#orders",
        "sqlite:///none.db?password=x#s3cret",
    ],
)
def test_no_error_shows_a_password(job, url):
    job.remove("recon.toml")
    job.write("a.csv", SHOP)
    outcome = job.recon("init", "a.csv", url)
    assert outcome.status == 2
    assert "s3cret" not in outcome.output


def test_the_glob_takes_in_the_next_statement(job):
    init(job, {"a.csv": SHOP, "statement_0041.csv": ERP})
    (interface,) = tomllib.loads((job.folder / "recon.toml").read_text())["interface"]
    assert interface["booked"]["path"] == "statement_*.csv"


@pytest.mark.parametrize("kind", ["postgres", "mariadb"])
def test_tables_on_a_server(job, monkeypatch, kind, postgres, mariadb):
    server = postgres if kind == "postgres" else mariadb
    url = server.new_database()
    rows = ", ".join(f"({n + 1}, '{key(n)}', '{at(n, 30)}', {total(n)})" for n in BOOKED)
    create = "create table orders (doc int primary key, ref text, created timestamp, gross decimal(9, 2))"
    server.execute(create, f"insert into orders values {rows}", url=url)
    monkeypatch.setenv("BOOKED_PASSWORD", "s3cret")
    output = init(job, {"a.csv": SHOP}, "a.csv", f"{url.replace('admin@', 'admin:s3cret@')}#orders")
    assert "39 of 40 keys match, 39 with their values." in output
    assert "s3cret" not in output + (job.folder / "recon.toml").read_text()
    assert findings(job) == LOST
