"""Checks the peak memory of some runs against the formula in docs/performance.md."""
import itertools
import json

import features
import measure
from inputs import Night

PER_NODE = 64

# A name, the flags, the fixed megabytes, and the bytes for each edge.
CASES = [
    ("one grouping, historical", (*features.ONE, *features.HISTORICAL), 200, 24),
    ("the same with weights", (*features.ONE, *features.HISTORICAL, "--set", "edges.weight=messages"), 200, 24 + 24),
    ("five groupings, historical", (*features.FIVE, *features.HISTORICAL), 200, 36),
    ("default run, five groupings", features.FIVE, 330, 64),
    ("the same with two slices, endings and `organic`", features.EVERYTHING, 330, 64 + 8 + 8 + 2 * 2),
]


def run(bench):
    print("\n| Memory | Edges | MB | Formula (MB) |\n|---|--:|--:|--:|")
    for edges, (name, flags, fixed, per_edge) in itertools.product((bench.options.edges // 10, bench.options.edges), CASES):
        if bench.wanted(f"Memory: {name}"):
            timing = measure.once(bench.run(*Night(bench.inputs, edges).parquet(), *flags))
            nodes = json.loads(timing.output.splitlines()[0])["input"]["nodes"]
            allowed = fixed + (PER_NODE * nodes + per_edge * edges) / 1e6
            print(f"| {name} | {edges:,} | {timing.megabytes:.0f} | {allowed:.0f} |", flush=True)
            assert timing.megabytes <= allowed, "the formula falls short"
