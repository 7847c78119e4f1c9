"""Writes the fixtures beside this script. Needs DuckDB, PyArrow, Polars and pandas.

Every file but int128 has 40 rows. Row i has src = 7i mod 11, dst = "n" + (i mod 5), null
if i mod 9 = 4, and ts = 2024-03-01 00:00:00 UTC + i hours + 0.25 s.
"""
import datetime
import os

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))
rows = range(40)
start = datetime.datetime(2024, 3, 1, 0, 0, 0, 250000)
table = pa.table({
    "tags": [[{"k": i}] * (i % 3) for i in rows],
    "src": [7 * i % 11 for i in rows],
    "dst": [None if i % 9 == 4 else f"n{i % 5}" for i in rows],
    "ts": [start + datetime.timedelta(hours=i) for i in rows],
})


def arrow(name, src=pa.int64(), **options):
    typed = table.set_column(1, "src", table["src"].cast(src))
    pq.write_table(typed, f"{name}.parquet", store_schema=False, write_statistics=False, **options)


arrow("pyarrow", row_group_size=25, write_page_checksum=True)
arrow("pyarrow-int96", pa.decimal128(38, 2), use_deprecated_int96_timestamps=True, compression="gzip")
arrow("pyarrow-delta", pa.uint32(), use_dictionary=False, data_page_version="2.0", compression="lz4",
      column_encoding={"src": "DELTA_BINARY_PACKED", "dst": "DELTA_BYTE_ARRAY", "ts": "BYTE_STREAM_SPLIT"})
arrow("pyarrow-v1", pa.float32(), version="1.0", coerce_timestamps="ms", compression="brotli")
polars.from_arrow(table).write_parquet("polars.parquet")
polars.DataFrame({
    "src": polars.Series([7, -7, 2**100, -2**127], dtype=polars.Int128),
    "dst": polars.Series([7, None, 2**64, 2**128 - 1], dtype=polars.UInt128),
}).write_parquet("int128.parquet")
duckdb.register("edges", table)
duckdb.sql("COPY edges TO 'duckdb.parquet'")
duckdb.sql("""COPY (SELECT src::DECIMAL(9, 3) AS src, dst, ts::TIMESTAMP_NS AS ts FROM edges)
              TO 'duckdb-v2.parquet' (PARQUET_VERSION v2, COMPRESSION zstd, DICTIONARY_SIZE_LIMIT 0)""")

frame = table.select(["src", "dst"]).to_pandas().astype({"src": "float64", "dst": "category"})
frame.set_axis(["a", "b"], axis=1).set_axis([i * i for i in rows]).to_parquet("pandas-index.parquet")
frame.set_axis(pandas.RangeIndex(100, 20, -2, name="id")).to_parquet("pandas-range.parquet")
