#!/bin/sh
# Writes tables.zip. It takes a Python that has deltalake, and one that has PyIceberg with SQLAlchemy.
set -eu
cd "$(dirname "$0")"
trap 'rm -rf lake' EXIT
"$1" -B make_delta.py
"$2" -B make_iceberg.py
"$2" -c 'import shutil; shutil.make_archive("tables", "zip", "lake")'
