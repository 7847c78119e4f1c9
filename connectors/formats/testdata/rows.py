"""The rows of the tables in tables.zip.

Edge i, for i below 300, has src = 7i mod 41, dst = (i * i + 3) mod 41, ts = 2024-03-01
00:00:00 UTC + i hours, and origin = ORIGINS[i mod 3]. A wrong row has a src of 1000 or more.
"""
import datetime

import pyarrow as pa

ORIGINS = ["search", "a/b c%20", None]
START = datetime.datetime(2024, 3, 1, tzinfo=datetime.timezone.utc)


def edges(numbers, wrong=(), source="src"):
    """The edges of these numbers, with a wrong row before each of those in wrong."""
    rows = [(i, src) for i in numbers for src in [1000 + i] * (i in wrong) + [7 * i % 41]]
    return pa.table({
        source: [src for _, src in rows],
        "dst": [(i * i + 3) % 41 for i, _ in rows],
        "ts": pa.array([START + datetime.timedelta(hours=i) for i, _ in rows], pa.timestamp("us", "UTC")),
        "origin": [ORIGINS[i % 3] for i, _ in rows],
    })
