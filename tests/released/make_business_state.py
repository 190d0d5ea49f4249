"""Has release 0.2.0 write the state of business_story.py. Run it as make_state.py, and never with other code."""

import json
import os
import tarfile
import tempfile
from pathlib import Path

from business_story import BEFORE, CASES, FINDINGS, STATE, interface, mt940, write
from make_state import ReleasedJob, without_owner


def tell(job):
    interfaces = [interface(case, side, name) for case, (side, name, _) in CASES.items()]
    interfaces.append(interface("balances", "booked", "mt940"))
    job.configure({"interface": interfaces})
    for case in CASES:
        write(job, case, "a", BEFORE)
    job.sent("OLD,2026-06-02 10:00,1", file="balances/own-02.csv")
    for day in ("02", "03", "04"):
        job.write(f"balances/partner-{day}", mt940([day]))
    job.set_clock("2026-06-05T06:00")
    for log in job.folder.glob("*/*"):
        os.utime(log, (job.clock, job.clock))
    job.do("run", status=1)
    for case, (_, name, _) in CASES.items():
        if name in ("mt940", "camt"):
            keyless = job.rows("findings", "--interface", case, "--kind", "no_key")
            first, _, paid = sorted(keyless, key=lambda row: row["line"])
            job.do("close", first["id"], "--reason", "interest")
            job.do("pair", job.id_of("findings", interface=case, key="PAID"), paid["id"], "--reason", "by its text")
    job.do("run", status=1)
    job.configure({"interface": [each for each in interfaces if each["name"].endswith("pruned")]})
    job.do("prune", "--before", "2026-06-03", "--apply")
    job.configure({"interface": interfaces})
    STATE.parent.mkdir(exist_ok=True)
    FINDINGS.write_text(json.dumps(job.list("findings", "interface id kind state", "--state", "all")) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tell(ReleasedJob(Path(folder)))
        with tarfile.open(STATE, "w:xz") as archive:
            for path in sorted(Path(folder).iterdir()):
                if path.name != "out":
                    archive.add(path, path.name, filter=without_owner)
