Creator "igraph version 1.0.1 Mon Jan  4 14:35:12 2027"
Version 1
graph
[
  directed 1
  node
  [
    id 0
    name "ann"
    team "red"
    staff 1
    age 31
  ]
  node
  [
    id 1
    name "b&amp;b"
    team "red"
    staff 1
    age 17
  ]
  node
  [
    id 2
    name "Åse"
    team "blue"
    staff 0
  ]
  node
  [
    id 3
    name "7"
    team "blue"
    staff 0
    age 64
  ]
  node
  [
    id 4
    name "d &quot;x&quot;"
    team "red"
    staff 1
    age 20
  ]
  edge
  [
    source 1
    target 0
    time 1700000001
  ]
  edge
  [
    source 2
    target 0
    time 1700000002
  ]
  edge
  [
    source 3
    target 2
    time 1700000003
  ]
  edge
  [
    source 1
    target 0
    time 1700000004
  ]
]
