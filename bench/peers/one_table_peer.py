"""The snapshot from a CSV of edges alone. usage: one_table_peer.py duckdb|polars|np EDGES [--labelled]   (prints JSON)

With --labelled, the columns src_group and dst_group hold the labels; without, all nodes are one group.
The NumPy version assumes ids 0..n.
"""
import sys

import common

LABELLED = "--labelled" in sys.argv


def duckdb(path):
    import duckdb
    from duckdb_peer import source

    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    gs, gd = ("src_group", "dst_group") if LABELLED else ("'all'", "'all'")
    db.execute(f"""CREATE TABLE a AS SELECT coalesce(src, dst) id, gs, gd, count(*) c, src IS NOT NULL AS is_source
                   FROM (SELECT src, dst, {gs} gs, {gd} gd FROM {source(path)})
                   GROUP BY GROUPING SETS ((src, gs, gd), (dst, gd))""")
    common.print_snapshot(
        db.execute("SELECT gs, gd, sum(c) FROM a WHERE is_source GROUP BY ALL").fetchall(),
        db.execute("""SELECT g, d, count(*) FROM (SELECT id, coalesce(gs, gd) g, sum(c)::BIGINT d FROM a GROUP BY ALL)
                      GROUP BY ALL""").fetchall())


def polars(path):
    import polars as pl

    edges = pl.scan_csv(path, schema_overrides={"src_group": pl.Categorical, "dst_group": pl.Categorical} if LABELLED else None)
    edges = edges.drop("ts").collect(engine="streaming").lazy()
    if not LABELLED:
        edges = edges.with_columns(src_group=pl.lit("all"), dst_group=pl.lit("all"))
    ends = pl.concat([edges.select(id="src", g="src_group"), edges.select(id="dst", g="dst_group")])
    histogram = ends.group_by("id").agg(pl.col("g").first(), d=pl.len()).group_by("g", "d").len()
    common.print_snapshot(edges.group_by("src_group", "dst_group").len().collect(engine="streaming").rows(),
                          histogram.collect(engine="streaming").rows())


def np(path):
    import numpy as np
    import pyarrow.compute as pc
    import np_peer

    edges = np_peer.read(path, ["src", "dst"] + ["src_group", "dst_group"] * LABELLED)
    s, d = edges["src"].to_numpy(), edges["dst"].to_numpy()
    nodes = max(s.max(), d.max()) + 1
    if not LABELLED:
        degree = np.bincount(s, minlength=nodes) + np.bincount(d, minlength=nodes)
        histogram = [("all", k, n) for k, n in zip(*np.unique(degree, return_counts=True)) if k]
        return common.print_snapshot([("all", "all", len(s))], histogram)
    labels = pc.unique(edges["src_group"]).sort()
    gs, gd = (pc.index_in(edges[column], labels).to_numpy() for column in ("src_group", "dst_group"))
    group = np.zeros(nodes, np.int16)
    group[s], group[d] = gs, gd
    np_peer.snapshot(s, d, gs, gd, group, labels.to_pylist())


if __name__ == "__main__":
    {"duckdb": duckdb, "polars": polars, "np": np}[sys.argv[1]](sys.argv[2])
