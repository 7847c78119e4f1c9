"""Historical theta for every grouping, from one read. usage: groupings_peer.py np|duckdb|polars EDGES NODES

Each column of NODES but id is a grouping. The library reads and joins once, and NumPy does each grouping's sums.
"""
import json
import sys

import numpy as np

import common
import np_peer


def with_numpy(edges, nodes):
    import pyarrow as pa
    import pyarrow.compute as pc

    nodes, edges = np_peer.read(nodes, None), np_peer.read(edges, ["src", "dst", "ts"])
    ids = nodes["id"]
    if pa.types.is_integer(ids.type) and np.array_equal(ids.to_numpy(), np.arange(len(ids))):
        s, d = edges["src"].to_numpy(), edges["dst"].to_numpy()
    else:
        s, d = np.split(pc.index_in(pa.chunked_array(edges["src"].chunks + edges["dst"].chunks), ids.combine_chunks()).to_numpy(), 2)
    return s, d, edges["ts"].to_numpy(), nodes


def with_duckdb(edges, nodes):
    import duckdb
    from duckdb_peer import source

    db = duckdb.connect()
    db.execute(f"SET enable_progress_bar = false; CREATE TABLE n AS FROM {source(nodes)}")
    db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
    e = db.execute(f"SELECT a.rowid::INT s, b.rowid::INT d, ts FROM {source(edges)} JOIN n a ON a.id = src JOIN n b ON b.id = dst").fetchnumpy()
    return e["s"], e["d"], e["ts"], db.table("n").to_arrow_table()


def with_polars(edges, nodes):
    from polars_peer import scan

    nodes = scan(nodes).collect()
    rows = nodes.lazy().select("id").with_row_index("i")
    e = (scan(edges).join(rows.select(src="id", s="i"), on="src", maintain_order="left")
         .join(rows.select(dst="id", d="i"), on="dst", maintain_order="left").select("s", "d", "ts").collect(engine="streaming"))
    return *(column.to_numpy() for column in e), nodes.to_arrow()


def main():
    import pyarrow.compute as pc

    library, edges, nodes = sys.argv[1:4]
    s, d, ts, nodes = {"np": with_numpy, "duckdb": with_duckdb, "polars": with_polars}[library](edges, nodes)
    if np.any(ts[1:] < ts[:-1]):
        order = np.argsort(ts, kind="stable")
        s, d = s[order], d[order]
    arrivals = np_peer.new_node_edges(s, d, len(nodes))
    for name in nodes.column_names[1:]:
        labels = pc.unique(nodes[name])
        group = pc.index_in(nodes[name], labels).to_numpy().astype(np.uint8)
        theta = common.solve_theta(*np_peer.share_bins(group[s], group[d], len(labels)))
        print(json.dumps({"edges": len(s), "new_node_edges": int(arrivals), "theta": float(theta)}))


if __name__ == "__main__":
    main()
