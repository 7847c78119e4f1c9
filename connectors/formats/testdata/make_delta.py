"""Writes lake/delta with deltalake 1.5.0. Version 0 has edges 0 to 99, and the latest has all."""
from deltalake import DeltaTable, write_deltalake

from rows import edges

path = "lake/delta"
write_deltalake(path, edges(range(100)), partition_by=["origin"])
write_deltalake(path, edges(range(100, 200), wrong=range(0, 300, 7)), mode="append")
DeltaTable(path).create_checkpoint()
DeltaTable(path).delete("src >= 1000")
write_deltalake(path, edges(range(200, 300)), mode="append")
assert DeltaTable(path).to_pyarrow_table().num_rows == 300
