"""The listings, and `recon trace`."""

from harness import DAY, T


def test_trace_shows_a_key_s_events_with_file_and_line(job):
    job.configure(booked={"key_strip_zeros": True})
    job.sent(f"7,{T},1", f"42,{T},1")
    job.booked(f"0042,{DAY} 10:01,1", f"042,{DAY} 10:02,1")
    job.run()
    assert job.list("trace", "side file line", "0042") == [
        ("booked", "booked.csv", 2),
        ("booked", "booked.csv", 3),
        ("sent", "sent.csv", 3),
    ]
    outcome = job.recon("trace", "42")
    assert "duplicate, open" in outcome.output


def test_listings_find_a_key_as_it_was_logged(job):
    job.configure(sent={"key_strip_zeros": True})
    job.sent(f"0042,{T},1")
    job.booked()
    job.run()
    assert job.list("findings", "key", "--key", "0042") == ["42"]
    assert job.list("queue", "key", "--key", "0042") == ["42"]
    trace = job.recon("trace", "0042")
    assert trace.output.count("missing, open") == 1, trace.output


def test_a_listing_refuses_a_backward_range(job):
    job.sent(f"A,{T},1")
    job.booked()
    job.run()
    outcome = job.recon("days", "--from", "2026-06-02", "--to", DAY)
    assert outcome.status == 2, outcome.output
