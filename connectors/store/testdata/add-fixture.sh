#!/bin/sh
# Keeps a store written by this checkout, which every later version must open whole,
# and the schema and document format, which no later version may change.
set -eu
testdata=$(cd "$(dirname "$0")" && pwd)
cd "$testdata/../../.."
fixture=$testdata/schema-$(sed -n 's/^const Version = //p' schemas/tables_list.go).db.gz
if [ -e "$fixture" ]; then
    echo "$fixture exists, and a fixture never changes" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
go build -o "$work/kindred" ./cmd/kindred
cp -R examples/quickstart* "$work"
cd "$work"

# expect STATUS ARGUMENT... runs kindred and requires that exit status.
expect() {
    wanted=$1 status=0
    shift
    ./kindred "$@" -c quickstart.yaml >log 2>&1 || status=$?
    [ "$status" = "$wanted" ] || { cat log >&2; exit 1; }
}
expect 0 run --as-of 2024-06-28 --publish
expect 3 run --as-of 2024-06-29 --publish --set window.last=90d
expect 0 publish latest --accept
expect 3 run --as-of 2024-06-30 --publish --set edges.directed=true
expect 0 run --as-of 2024-06-30 --publish --set graph=plain --set groupings= --set nodes.group=community
expect 0 run --select snapshot
expect 1 run --set edges.source=missing
gzip -9n <kindred.db >"$fixture"
cd "$testdata/.."
go test . -release
