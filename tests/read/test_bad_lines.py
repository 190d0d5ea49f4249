"""A line that cannot be read costs that line, and stays a finding until it is mended or closed."""

import pytest
from harness import DAY, Lines, T

GOOD = f"A,{T},1"
LATER = "C,2026-06-02 10:00,1"


def test_a_bad_line_costs_that_line_and_holds_its_key(job):
    job.sent(GOOD, f"B,{T},1")
    job.booked(GOOD, "", f"B,{T},1.234")
    run = job.run()
    assert run.status == 3, run.output
    assert "Set `decimal`" in run.output
    assert job.list("findings", "kind file line text") == [("unreadable", "booked.csv", 4, f"B,{T},1.234")]
    assert job.lines("booked") == Lines("partially_succeeded", total=2, processed=1, filtered=0, failed=1)
    day = job.day_row()
    assert day["status"] == "incomplete"
    assert day["pending"] == 1
    assert day["missing"] == 0
    assert job.rows("queue") == []


def test_mending_a_bad_line_heals_it(job):
    job.sent(GOOD, f"B,{T},1")
    job.booked(GOOD, "", f"B,{T},1.234")
    job.run()
    job.booked(GOOD, "", f"B,{T},1")
    run = job.run()
    assert run.status == 0, run.output
    assert job.list("findings", "kind state", "--state", "all") == [("unreadable", "healed")]
    assert job.day("booked") == 2


def test_mending_the_setting_heals_too(job):
    job.sent(GOOD, "B,01/06/2026 10:00,1")
    job.booked(GOOD, f"B,{T},1")
    run = job.run()
    assert "Set `time_format`" in run.output
    job.configure(sent={"derive": {"at": "replace(time, '01/06/2026', '2026-06-01')"}, "time": "at"})
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("attempts") == 2


def unreadable_line(job):
    """Gives the id of its finding."""
    job.sent(GOOD, f"B,{T},x")
    job.booked(GOOD)
    job.run()
    (finding,) = job.list("findings", "id")
    return finding


def test_rotating_and_then_deleting_heals_nothing_and_doubles_nothing(job):
    finding = unreadable_line(job)

    (job.folder / "sent.csv").rename(job.folder / "sent.csv.1")
    job.sent()
    run = job.run()
    assert run.status == 3, run.output
    assert job.list("findings", "id") == [finding]

    job.remove("sent.csv.1")
    run = job.run()
    assert run.status == 3, run.output
    assert job.list("findings", "id") == [finding]


def test_closing_a_bad_line_whose_file_is_gone_explains_its_day(job):
    finding = unreadable_line(job)
    job.sent()
    job.run()
    job.recon("close", finding, "--reason", "a test order")
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("status") == "explained"


def test_a_line_without_a_date_belongs_to_every_day_of_its_file(job):
    rows = GOOD, "B,2026-06-02 10:00,1"
    job.sent(*rows, "garbage")
    job.booked(*rows)
    job.run()
    assert job.list("days", "status") == ["idle", "incomplete", "incomplete"]


def test_an_unclosed_quote_costs_its_line_and_line_numbers_stay_true(job):
    job.sent(f'A,{T},1,"two\nlines"', f'B,{T},1,"never closed', f"C,{T},1,", f"D,{T},x,", more="note")
    job.booked(GOOD, f"C,{T},1")
    job.run()
    assert job.list("findings", "kind line") == [("unreadable", 4), ("unreadable", 6)]
    assert job.lines() == Lines("partially_succeeded", total=4, processed=2, filtered=0, failed=2)


def test_where_can_drop_a_footer(job):
    job.configure(sent={"where": "key <> 'Total'"})
    job.sent(GOOD, "Total,1")
    job.booked(GOOD)
    run = job.run()
    assert run.status == 0, run.output
    assert job.lines() == Lines("succeeded", total=2, processed=1, filtered=1, failed=0)


def test_samples_are_capped_and_counts_never(job):
    job.sent(GOOD, *(f"K{n},{T},bad{n}" for n in range(30_000)))
    job.booked(GOOD, *(f"K{n},{T},1" for n in range(30_000)))
    run = job.run()
    assert "30,000 of 30,001 lines unreadable" in run.output
    assert job.list("findings", "kind") == ["unreadable"] * 201
    day = job.day_row()
    assert day["pending"] == 30_000
    assert day["unexpected"] == 0


@pytest.mark.parametrize("layout", ["{good}\n{other}", "{other}\n{good}"], ids=["last line", "first line"])
def test_a_line_that_is_mended_and_then_rotated_heals(job, layout):
    job.configure(booked={"overlap": False})
    job.sent(GOOD, f"B,{T},1", LATER)
    job.booked(layout.format(good=GOOD, other=f"B,{T},x"))
    job.run()
    job.booked(layout.format(good=GOOD, other=f"B,{T},1"), file="booked.csv.1")
    job.booked(LATER)
    run = job.run()
    assert run.status == 0, run.output
    assert job.day("booked") == 2


def test_a_bad_line_does_not_heal_by_scrolling_out_of_a_rolling_export(job):
    job.sent(GOOD, f"B,{T},1")
    job.booked(GOOD, f"B,{T},x", f"B,{DAY} 12:00,1")
    job.run()
    job.booked(f"B,{DAY} 12:00,1")
    for _ in range(2):
        run = job.run()
        assert run.status == 3, run.output


@pytest.mark.parametrize("bad", [f"B,{DAY} 09:00,x", "C,never,1", "garbage"])
def test_a_first_line_that_rolls_out_is_not_mended_by_what_rolls_in(job, bad):
    job.sent(bad, GOOD)
    job.booked(GOOD, LATER)
    job.run()
    job.sent(GOOD, LATER)
    job.run()
    assert job.list("findings", "text") == [bad]


@pytest.mark.parametrize("file", ["sent.csv", "sent-2.csv"], ids=["place", "file"])
def test_a_closed_line_does_not_close_its_text_in_another(job, file):
    early = f"E,{DAY} 08:00,1"
    job.sent("garbage", early, GOOD)
    job.booked(early, GOOD)
    job.run()
    (closed,) = job.list("findings", "id")
    job.recon("close", closed, "--reason", "checked")
    job.sent(GOOD, LATER, "garbage", file=file)
    job.booked(early, GOOD, LATER)
    for _ in range(2):
        job.run()
        assert job.list("findings", "file line") == [(file, 4)]
    assert job.list("findings", "id", "--state", "closed") == [closed]


def test_a_line_that_moves_up_in_a_rolling_export_stays_one_finding(job):
    early = f"E,{DAY} 08:00,1"
    job.sent(early, GOOD, "garbage")
    job.booked(early, GOOD)
    job.run()
    (finding,) = job.list("findings", "id")
    job.sent(GOOD, "garbage", LATER)
    job.booked(early, GOOD, LATER)
    job.run()
    assert job.list("findings", "id line") == [(finding, 3)]


def test_a_dated_line_that_two_files_repeat_is_one_finding(job):
    job.sent(GOOD, f"B,{T},x")
    job.sent(f"B,{T},x", LATER, file="sent-2.csv")
    job.booked(GOOD, LATER)
    job.run()
    assert job.list("findings", "kind") == ["unreadable"]


@pytest.mark.parametrize(("mended", "other"), [(3, 5), (5, 3)])
def test_a_closed_line_that_is_mended_passes_its_closure_to_no_other(job, mended, other):
    rows = [GOOD, "garbage", LATER, "garbage"]
    job.sent(*rows)
    job.booked(GOOD, LATER)
    job.run()
    ids = dict(job.list("findings", "line id"))
    job.recon("close", ids[mended], "--reason", "checked")
    rows[mended - 2] = f"M,{T},1"
    job.sent(*rows)
    job.append("booked.csv", f"M,{T},1")
    for _ in range(2):
        job.run()
        assert job.list("findings", "line id") == [(other, ids[other])]


def test_a_closed_line_does_not_close_its_text_elsewhere_in_the_next_snapshot(job):
    early = f"E,{DAY} 08:00,1"
    job.configure(sent={"snapshot": True})
    job.sent("garbage", early, GOOD)
    job.booked(early, GOOD)
    job.run()
    job.recon("close", *job.list("findings", "id"), "--reason", "checked")
    job.sent(early, GOOD, "garbage")
    for _ in range(2):
        job.run()
        assert job.list("findings", "kind line") == [("unreadable", 4)]


def test_where_files_never_overlap_a_closed_dated_line_does_not_close_its_like_in_another(job):
    job.configure(sent={"overlap": False})
    job.sent(f"A,{T},1", f"X,{T},x")
    job.booked(f"A,{T},1", f"B,{T},1")
    job.run()
    job.recon("close", "--kind", "unreadable", "--reason", "a test order")
    job.sent(f"B,{T},1", f"X,{T},x", file="sent2.csv")
    job.run()
    assert job.list("findings", "kind file") == [("unreadable", "sent2.csv")]
