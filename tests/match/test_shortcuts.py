"""The short queries of sql/shortcuts give the rows of those that they stand in for."""

import random
import shutil
from collections import Counter

from test_planted_faults import FAULTS, HARMLESS, NIGHTS, configure, traffic, write

from recon.match import engine, shortcuts
from recon.match.sql import sql_file


def test_each_shortcut_that_is_taken_gives_the_rows_of_the_long_query(job, monkeypatch):
    taken = Counter()

    def compared(asked, fetch):
        query = shortcuts.shortest(asked, fetch)
        is_short = query != asked
        taken[asked, is_short] += 1
        if is_short:
            short, long = fetch(query), fetch(asked)
            long = long.select(short.column_names)
            assert short.schema == long.schema
            assert sorted(map(str, short.to_pylist())) == sorted(map(str, long.to_pylist()))
        return query

    monkeypatch.setattr(engine, "shortest", compared)
    dice = random.Random(1)
    easy = [fate for fate in FAULTS + HARMLESS if fate not in ("duplicate", "corrected", "reversed", "no_key")]
    configure(job)
    for fates in (easy, [*easy, "no_key"], FAULTS + HARMLESS):
        sent, booked, planted = traffic(dice, dice.choices(fates, k=100))
        shutil.rmtree(job.folder / "state", ignore_errors=True)
        write(job, "sent.csv", sent)
        write(job, "booked.csv", booked)
        job.run(at=NIGHTS[-1].isoformat())
        assert job.findings() == planted
    job.append("sent.csv", "K1,no time,1,200,€")
    write(job, "sent-again.csv", sent[:50])
    job.run(at=NIGHTS[-1].isoformat())
    assert all(taken[sql_file(file), is_short] for file in shortcuts.SHORTENED for is_short in (True, False))
