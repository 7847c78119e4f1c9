"""The programs around Kindred that some cases need: an S3 server, and the writers of table formats."""
import contextlib
import os
import socket
import subprocess
import tempfile
import time

WRITE_DELTA = """
import sys, deltalake, pyarrow.parquet
deltalake.write_deltalake(sys.argv[2], pyarrow.parquet.read_table(sys.argv[1]))
"""
WRITE_ICEBERG = """
import sys, pyarrow.parquet
from pyiceberg.catalog.sql import SqlCatalog
rows = pyarrow.parquet.read_table(sys.argv[1])
catalog = SqlCatalog("bench", uri="sqlite:///:memory:", warehouse=f"file://{sys.argv[2]}")
catalog.create_namespace("bench")
catalog.create_table("bench.edges", rows.schema, location=f"file://{sys.argv[2]}").append(rows)
"""


def program(folder, name, *packages):
    """A program from conda-forge, which the first call installs."""
    prefix = folder / packages[0].partition("=")[0]
    if not (prefix / "bin" / name).exists():
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages], check=True, stdout=subprocess.DEVNULL)
    return prefix / "bin" / name


def table(folder, kind, parquet):
    """A Delta or Iceberg table with a Parquet file's rows, as its own library writes it."""
    path = parquet.with_suffix(f".{kind}")
    if not path.exists():
        script, packages = {"delta": (WRITE_DELTA, ["deltalake=1.5.0", "pyarrow", "python=3.12"]),
                            "iceberg": (WRITE_ICEBERG, ["pyiceberg=0.11.1", "pyarrow", "sqlalchemy", "python=3.13"])}[kind]
        subprocess.run([program(folder, "python", *packages), "-c", script, parquet, path], check=True)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def s3(folder):
    """Starts SeaweedFS on the loopback interface, and yields a function that uploads a file and gives its URL."""
    from pyarrow import fs

    ports = {f"{part}.port{kind}": free_port() for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")}
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    os.environ.update(AWS_ENDPOINT_URL=endpoint, AWS_EC2_METADATA_DISABLED="true", AWS_REGION="us-east-1",
                      AWS_ACCESS_KEY_ID="bench-access-key", AWS_SECRET_ACCESS_KEY="bench-secret-key")
    command = [program(folder, "weed", "seaweedfs=4.18"), "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
               "-master.telemetry=false", "-s3.port.iceberg=0", "-volume.minFreeSpace=0", *(f"-{name}={port}" for name, port in ports.items())]
    with tempfile.TemporaryDirectory() as data, subprocess.Popen(command, cwd=data, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            store = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
            for _ in range(60):
                with contextlib.suppress(OSError):
                    store.create_dir("bench")
                    break
                time.sleep(1)

            def upload(path):
                fs.copy_files(str(path), f"bench/{path.name}", destination_filesystem=store)
                return f"s3://bench/{path.name}"

            yield upload
        finally:
            server.kill()
