# Half a year of friendships in a made-up app. Members favour their own community, and more so from
# 1 May 2024. Device has no effect, but goes with community. The arm "explore" of an experiment
# halves the pull of community. This command makes the files again:
#
#   go run ./examples/quickstart/generate
graph: quickstart
edges: {from: quickstart/edges.csv, source: src, target: dst, time: ts}
nodes: {from: quickstart/nodes.csv, id: id}
groupings:
  - name: community
  - name: device
slices:
  - {name: arm, node: arm, baseline: control}
