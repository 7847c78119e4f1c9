"""Times whole processes, and compares their answers."""
import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float
    # What the command left in its folder.
    stored_megabytes: float


def once(command, limit=None):
    """Runs a command in an empty folder. Returns None if it takes longer than limit seconds."""
    # These two hold NumPy to a slow kernel on some machines.
    environment = {name: value for name, value in os.environ.items() if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        # GNU time reports the command's own peak; a child of this process would inherit ours.
        start = time.perf_counter()
        process = subprocess.Popen(["/usr/bin/time", "-f", "%U %S %M", *map(str, command)], cwd=folder, env=environment,
                                   stdout=output, stderr=errors, start_new_session=True)
        timer = threading.Timer(limit or 3600, os.killpg, (process.pid, 9))
        timer.start()
        try:
            status = process.wait()
        finally:
            timer.cancel()
        seconds = time.perf_counter() - start
        output.seek(0), errors.seek(0)
        if status == -9 and limit:
            return None
        if status:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        user, system, peak = map(float, errors.read().split()[-3:])
        return Timing(seconds, peak * 1024 / 1e6, output.read(), user + system, sum(entry.stat().st_size for entry in os.scandir(folder)) / 1e6)


def warm(command, limit=None):
    """Times the second of two runs. The first fills the file cache and, in a virtual machine, gets memory from the host."""
    once(command, limit)
    return once(command, limit)


def fastest(peers):
    """Times each peer once, cutting short any that is behind, and returns the best one's name."""
    best, least = None, None
    for name, command in peers.items():
        timing = warm(command, least)
        if timing and (not least or timing.seconds < least):
            best, least = name, timing.seconds
    return best


def median(command, repeats):
    timings = [warm(command), *(once(command) for _ in range(repeats - 1))]
    return Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings), timings[0].output,
                  statistics.median(t.processor_seconds for t in timings), timings[0].stored_megabytes)


def medians(commands, repeats):
    return [median(command, repeats) for command in commands]


def check_agreement(kindred, peer):
    """With groupings, Kindred prints the whole graph's run and then, as the peer does, a line for each."""
    answers = re.split(r"\n(?={)", peer)
    for ours, theirs in zip(kindred.splitlines()[-len(answers):], answers, strict=True):
        check_answer(json.loads(ours), json.loads(theirs))


def check_answer(ours, theirs):
    assert ours["input"]["edges"] == theirs["edges"], "the edge counts differ"
    if "theta" in theirs:
        # The peers have no initial nodes and break ties by row order, which moves θ a little.
        difference = abs(ours["historical"]["theta"]["value"] - theirs["theta"])
        assert difference < max(1e-4, 10 / theirs["edges"]), f"θ differs by {difference}"
        return
    for group in ours["groups"]:
        name = group["name"]
        assert group["degree"] == theirs["degree_totals"].get(name, 0), f"the degree of {name} differs"
        assert group["same_edges"] == theirs["matrix"].get(name, {}).get(name, 0), f"the edges inside {name} differ"
        histogram = [[entry["degree"], entry["nodes"]] for entry in group["degrees"]]
        assert histogram == theirs["degree_histogram"].get(name, []), f"the histogram of {name} differs"
