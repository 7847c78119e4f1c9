graph [
  directed 1
  multigraph 1
  title "made up"
  node [
    id 0
    label "ann"
    team "red"
    staff 1
    age 31.0
  ]
  node [
    id 1
    label "b&#38;b"
    team "red"
    staff 1
    age 17.0
  ]
  node [
    id 2
    label "&#197;se"
    team "blue"
    staff 0
  ]
  node [
    id 3
    label "7"
    team "blue"
    staff 0
    age 64.0
  ]
  node [
    id 4
    label "d &#34;x&#34;"
    team "red"
    staff 1
    age 20.0
  ]
  edge [
    source 1
    target 0
    key 0
    time 1700000001
  ]
  edge [
    source 1
    target 0
    key 1
    time 1700000004
  ]
  edge [
    source 2
    target 0
    key 0
    time 1700000002
  ]
  edge [
    source 3
    target 2
    key 0
    time 1700000003
  ]
]
