"""The to-do list shows incidents: each with its cause, its picture and its command."""

import html
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness import T, interface

from recon.model.clock import DAY, HOUR, SECOND
from recon.model.incident import Incident, Pattern, Picture, Share, Timeline
from recon.model.message import NO_WORDS, as_instant
from recon.model.vocabulary import Kind
from recon.report.language import Language
from recon.report.pictures import drawing

BERLIN = ZoneInfo("Europe/Berlin")


def entries(job):
    todo = re.search('<section id="todo">.*?</section>', job.page(), re.DOTALL)[0]
    return re.findall("<article.*?</article>", todo, re.DOTALL)


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def traffic(job, lost, country=lambda n: "DE"):
    times = [datetime(2026, 6, 1) + timedelta(minutes=2 * n) for n in range(600)]
    job.sent(*(f"K{n},{at},1,{country(n)}" for n, at in enumerate(times)), more="country")
    job.booked(*(f"K{n},{at},1" for n, at in enumerate(times) if not lost(n)))


def test_two_outages_are_two_entries_and_the_running_one_comes_first(job):
    traffic(job, lambda n: 100 <= n < 140 or n >= 580)
    job.run()
    running, ended = entries(job)
    assert words(running).startswith("✕ 20 records were sent and not booked still going on Likely an outage")
    assert "still going on" not in ended
    assert "100% 40 of 40" in words(ended)
    assert "<svg" in ended
    command = re.search(r"recon (close --incident \w+)", ended)[1]
    job.recon(*command.split(), "--reason", "entered by hand")
    assert len(job.rows("findings")) == 20


def test_a_cell_in_a_cause_stays_text(job):
    job.configure(sent={"details": ["country"]})
    traffic(job, lambda n: n % 29 == 0, lambda n: "DE" if n % 29 else "`<i>{CH}`")
    job.run()
    (entry,) = entries(job)
    assert entry.count("<code>country</code> `&lt;i&gt;{CH}`") == 3


def test_a_key_rule_shows_both_spellings_in_german(job):
    job.configure({"language": "de"})
    job.sent(*(f"{4700 + n},{T},1" for n in range(9)))
    job.booked(*(f"00{4700 + n},{T},1" for n in range(9)))
    job.run()
    (entry,) = entries(job)
    assert "<mark>00</mark>470" in entry
    assert "Gesendet" in entry


@pytest.mark.parametrize(("other", "count"), [("sent.csv", 1), ("other/sent.csv", 2)])
def test_the_unreadable_lines_of_one_file_are_one_entry(job, other, count):
    job.configure({"interface": [interface(), interface(name="stock", sent={"path": other})]})
    for file in {"sent.csv", other}:
        job.sent(f"A,{T},1", "B,soon,1", file=file)
    job.booked(f"A,{T},1")
    job.run()
    listed = entries(job)
    assert [words(each)[:22] for each in listed] == ["? 1 line is unreadable"] * count
    assert "".join(listed).count("recon close --incident") == 2


def test_the_gaps_of_one_file_are_one_entry(job):
    job.configure({"interface": [interface(), interface(name="stock")]})
    rows = [f"K{day}-{n},2026-05-{day} 10:{n:02},1" for day in range(20, 32) for n in range(20)]
    job.sent(*rows)
    job.booked(*(row for row in rows if not row.startswith("K28")))
    job.run(at="2026-06-01T06:00")
    assert len(job.rows("findings", "--kind", "gap")) == 2
    (entry,) = entries(job)
    assert words(entry).startswith("? The logs have 1 gap 2 interfaces read the same file")


def drawn(**parts):
    names = {"id": "a", "interface_id": "b", "pattern": Pattern.OUTAGE, "kind": Kind.MISSING, "summary": NO_WORDS}
    return drawing(Language("en", BERLIN), Incident(**names, picture=Picture(**parts)))


@pytest.mark.parametrize("step", [SECOND, 60 * SECOND, 300 * SECOND, HOUR, 3 * HOUR, DAY, 7 * DAY])
def test_a_timeline_has_a_few_labels_and_shows_a_single_loss(step):
    start = as_instant(datetime(2026, 3, 28, 23, 50, tzinfo=BERLIN))  # before the clocks change
    picture = drawn(timeline=Timeline(start=start, step=step, hit=(1,) * 30, unharmed=(9000,) * 30))
    assert 2 <= len(picture.ticks) <= 6
    assert all(0 <= tick.place <= 100 for tick in picture.ticks)
    assert picture.ticks[0].day
    assert picture.columns[0].hit >= 3


def test_a_rate_is_rounded_to_none_or_all_only_if_it_is():
    shares = tuple(Share(NO_WORDS, hit, 1000) for hit in (0, 1, 999, 1000))
    assert [bar.percent for bar in drawn(shares=shares).bars] == ["0%", "<1%", ">99%", "100%"]
