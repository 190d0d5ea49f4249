"""Runs a command and prints its exit status, seconds, CPU seconds, peak GiB and output as JSON.

It is a small process of its own because Linux starts a child's peak memory at its parent's.
"""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
process = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=False)
seconds = time.perf_counter() - start
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(
    json.dumps([process.returncode, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20, process.stdout])
)
