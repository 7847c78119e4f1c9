"""Checks the peak memory of some runs against the formula in docs/performance.md."""
import json

import features
import measure
from inputs import Night

BASE, PER_NODE = 200e6, 64

# A name, the flags, and the bytes allowed for each edge.
CASES = [
    ("one grouping, historical", (*features.ONE, *features.HISTORICAL), 24),
    ("five groupings, historical", (*features.FIVE, *features.HISTORICAL), 36),
    ("default run, five groupings", features.FIVE, 64),
    ("the same with two slices, endings and `organic`", features.EVERYTHING, 64 + 2 + 8),
]


def run(bench):
    print("\n| Memory | MB | Formula (MB) |\n|---|--:|--:|")
    for name, flags, per_edge in CASES:
        if bench.wanted(name := f"Memory: {name}"):
            timing = measure.once(bench.run(*Night(bench.inputs, bench.options.edges).parquet(), *flags))
            size = json.loads(timing.output.splitlines()[0])["input"]
            allowed = (BASE + PER_NODE * size["nodes"] + per_edge * size["rows"]) / 1e6
            print(f"| {name} | {timing.megabytes:.0f} | {allowed:.0f} |", flush=True)
            assert timing.megabytes <= allowed, "the formula falls short"
