import re

from harness import T


def test_the_newest_files_are_shown_first_whatever_their_names(job):
    for name, day in (("sent.csv", 5), ("sent-31.05.csv", 1), ("sent-01.06.csv", 2), ("sent-02.06.csv", 3)):
        job.write(name, f"key,time,value\nA,{T},5\n", written=f"2026-06-0{day}T05:00")
    job.booked()
    shown = re.findall(r"(\S+) \(one of 4 files\)", job.recon("preview").output)
    assert shown == ["sent.csv", "sent-02.06.csv", "sent-01.06.csv"]
