# A simulated graph of 3,000 edges over six months, whose θ falls from 0.7 to 0.3
# on 1 May 2024. This command made it:
#
#   kindred simulate kpa --edges 3000 --theta 0.7 --q 0.3 --start 2024-01-01 --span 182d --change 2024-05-01=0.3 -o examples/quickstart
graph: quickstart
edges:
  from: quickstart/edges.csv
  source: src
  target: dst
  time: ts
nodes:
  from: quickstart/nodes.csv
  id: id
  group: group
