"""Writes these tables with PyIceberg 0.11.1, in the folder lake, as if it were s3://lake.

iceberg    all edges, after a renaming, a rewrite and position deletes; its first snapshot has edges 0 to 99.
           Its manifests are not compressed, so that tests can edit them
imported   format version 1, with edges 0 to 99 in a file that has no field ids, and a column added since
upserted   edges 0 to 99, and an equality delete
"""
import os
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.io.pyarrow import PyArrowFileIO
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat, ManifestContent, ManifestEntry, ManifestEntryStatus, ManifestWriterV2
from pyiceberg.table.snapshots import Operation
from pyiceberg.table.update.snapshot import _FastAppendFiles
from pyiceberg.types import StringType

from rows import edges


def local(uri):
    return os.path.abspath(uri.removeprefix("s3://"))


PyArrowFileIO.parse_location = staticmethod(lambda uri, *_: ("file", "", local(uri)))


class DeleteManifest(ManifestWriterV2):
    def content(self):
        return ManifestContent.DELETES

    @property
    def _meta(self):
        return {**super()._meta, "content": "deletes"}


def commit_deletes(table, deletes, content, **fields):
    """PyIceberg deletes by rewriting files, so this commits (partition, rows) as Spark or Flink would."""
    class AddDeletes(_FastAppendFiles):
        def _manifests(self):
            output = table.io.new_output(f"{table.location()}/metadata/{uuid.uuid4()}-m0.avro")
            with DeleteManifest(table.spec(), table.schema(), output, self.snapshot_id, "null") as writer:
                for partition, rows in deletes:
                    uri = f"{table.location()}/data/{uuid.uuid4()}-deletes.parquet"
                    pq.write_table(rows, local(uri), compression="zstd")
                    file = DataFile.from_args(content=content, file_path=uri, file_format=FileFormat.PARQUET, partition=partition,
                                              record_count=len(rows), file_size_in_bytes=os.path.getsize(local(uri)), **fields)
                    writer.add(ManifestEntry.from_args(status=ManifestEntryStatus.ADDED, snapshot_id=self.snapshot_id, data_file=file))
            return [writer.to_manifest_file(), *self._existing_manifests()]

    with table.transaction() as transaction:
        AddDeletes(Operation.DELETE, transaction, table.io).commit()


def numbered(name, kind, field_id):
    return pa.field(name, kind, False, {"PARQUET:field_id": str(field_id)})


catalog = SqlCatalog("test", uri="sqlite:///:memory:", warehouse="s3://lake", **{"py-io-impl": "pyiceberg.io.pyarrow.PyArrowFileIO"})
catalog.create_namespace("social")


def create(name, rows, **properties):
    return catalog.create_table(f"social.{name}", rows.schema, location=f"s3://lake/{name}", properties=properties)


first = edges(range(100), source="who")
table = create("iceberg", first, **{"write.avro.compression-codec": "null"})
table.append(first)
table.update_schema().rename_column("who", "src").commit()
table.update_spec().add_identity("origin").commit()
table.append(edges(range(100, 200), wrong=range(0, 300, 7)))
table.delete("src >= 1000")
table.append(edges(range(200, 300), wrong=range(0, 300, 5)))
positions = pa.schema([numbered("file_path", pa.string(), 2147483546), numbered("pos", pa.int64(), 2147483545)])
deletes = []
for task in table.scan().plan_files():
    sources = pq.ParquetFile(local(task.file.file_path)).read().column(0).to_pylist()
    if wrong := [at for at, src in enumerate(sources) if src >= 1000]:
        deletes.append((task.file.partition, pa.table([[task.file.file_path] * len(wrong), wrong], positions)))
commit_deletes(table, deletes, DataFileContent.POSITION_DELETES)
assert len(deletes) == 3 and table.scan().to_arrow().num_rows == 300

table = create("imported", first, **{"format-version": "1"})
pq.write_table(first, "lake/imported/old.parquet")
table.add_files(["s3://lake/imported/old.parquet"])
table.update_schema().rename_column("who", "src").add_column("note", StringType()).commit()

table = create("upserted", edges(range(100)))
table.append(edges(range(100)))
partition = next(iter(table.scan().plan_files())).file.partition
commit_deletes(table, [(partition, pa.table([[7]], pa.schema([numbered("src", pa.int64(), 1)])))], DataFileContent.EQUALITY_DELETES, equality_ids=[1])
