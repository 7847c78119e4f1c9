"""PyArrow + NumPy peer. usage: np_peer.py snapshot|history EDGES NODES [--exact]   (prints JSON)

Dense integer ids index an array directly; other ids go through Arrow's hash lookup.
The array functions are also used by the other peers once they have mapped ids to row numbers.
"""
import os
import sys

import numpy as np

import common

CHUNK = 1 << 16  # keeps the temporaries in cache


def chunks(n, size=CHUNK):
    return (slice(a, min(a + size, n)) for a in range(0, n, size))


def snapshot(s, d, gs, gd, node_group, groups):
    k = len(groups)
    matrix, degree = np.zeros(k * k, np.int64), np.zeros(len(node_group), np.int64)
    for c in chunks(len(s)):
        matrix += np.bincount(gs[c].astype(np.intp) * k + gd[c], minlength=k * k)
        np.add.at(degree, s[c], 1)
        np.add.at(degree, d[c], 1)
    hist = [(label, deg, n) for g, label in enumerate(groups)
            for deg, n in zip(*np.unique(degree[node_group == g], return_counts=True)) if deg]
    common.print_snapshot([(groups[i // k], groups[i % k], n) for i, n in enumerate(matrix) if n], hist)


def shares(gs, gd, k):
    """Yield P for the same-group edges after the first, a chunk at a time."""
    totals = np.zeros(k, np.int64)
    for c in chunks(len(gs)):
        a, b = gs[c], gd[c]
        running = np.empty((k, len(a)), np.int64)
        for g in range(k):
            step = np.add(a == g, b == g, dtype=np.int64)
            step[0] += totals[g]
            np.cumsum(step, out=running[g])
        totals = running[:, -1].copy()
        same = np.flatnonzero(a == b)
        if c.start == 0:
            same = same[same > 0]
        yield (running.ravel().take(a.take(same).astype(np.intp) * len(a) + same) - 2) / (2.0 * (same + c.start))


def share_bins(gs, gd, k):
    counts, sums = np.zeros(common.BINS + 1), np.zeros(common.BINS + 1)
    for p in shares(gs, gd, k):
        b = (p * common.BINS).astype(np.intp)
        counts += np.bincount(b, minlength=len(counts))
        sums += np.bincount(b, p, minlength=len(counts))
    used = counts > 0
    return int(np.count_nonzero(gs[1:] != gd[1:])), counts[used].tolist(), (sums[used] / counts[used]).tolist()


def new_node_edges(s, d, nodes):
    m = len(s)
    first = np.full(nodes, m, np.int64)
    for c in chunks(m):
        position = np.arange(c.start, c.stop)
        np.minimum.at(first, s[c], position)
        np.minimum.at(first, d[c], position)
    is_new = np.zeros(m + 1, bool)
    is_new[first] = True
    return np.count_nonzero(is_new[:m])


def history(s, d, gs, gd, nodes, k, exact=False):
    cross, counts, means = share_bins(gs, gd, k)
    if exact:
        from scipy.optimize import brentq
        x = 1 - np.concatenate(list(shares(gs, gd, k)))
        theta = brentq(lambda t: cross / t - (x / (1 - t * x)).sum(), 1e-9, 1 - 1e-9, xtol=1e-13)
    else:
        theta = common.solve_theta(cross, counts, means)
    common.print_history(len(s), new_node_edges(s, d, nodes), cross, theta)


def read(path, columns):
    from pyarrow import csv, parquet

    if os.path.isdir(path):
        return parquet.read_table(path, columns=columns)
    if path.endswith(".parquet"):
        return parquet.ParquetFile(path).read(columns=columns)
    return csv.read_csv(path, convert_options=csv.ConvertOptions(include_columns=columns))


def main():
    import pyarrow as pa
    import pyarrow.compute as pc

    task, edges, nodes = sys.argv[1:4]
    nodes = read(nodes, ["id", "group"])
    edges = read(edges, ["src", "dst"] + ["ts"] * (task == "history"))
    if common.MIRRORED:
        edges = edges.filter(pc.less(edges["src"], edges["dst"]))
    labels = pc.unique(nodes["group"]).sort()
    group = pc.index_in(nodes["group"], labels).to_numpy().astype(np.min_scalar_type(len(labels)))
    ids = nodes["id"]
    if pa.types.is_integer(ids.type) and np.array_equal(ids.to_numpy(), np.arange(len(ids))):
        s, d = edges["src"].to_numpy(), edges["dst"].to_numpy()
    else:
        both = pa.chunked_array(edges["src"].chunks + edges["dst"].chunks)
        s, d = np.split(pc.index_in(both, ids.combine_chunks()).to_numpy(), 2)
    if task == "snapshot":
        return snapshot(s, d, group[s], group[d], group, [str(x) for x in labels.to_pylist()])
    ts = edges["ts"].to_numpy()
    if np.any(ts[1:] < ts[:-1]):
        order = np.argsort(ts, kind="stable")
        s, d = s[order], d[order]
    history(s, d, group[s], group[d], len(group), len(labels), exact="--exact" in sys.argv)


if __name__ == "__main__":
    main()
