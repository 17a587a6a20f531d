version: 1
include: [own.kinds]
nodes:
  begin: {kind: on_start, then: {next: make}}
  make: {kind: spawn, set: {name: Made, position: [1, 2, 3]}, then: {next: hang}}
  hang: {kind: set_parent, set: {parent: A}, from: {node: make}, then: {next: hurt}}
  health: {kind: field, set: {component: health, field: points}}
  less: {kind: subtract, set: {b: 2.4}, from: {a: health}}
  hurt: {kind: set_field, set: {component: health, field: points}, from: {value: less}, then: {next: hurts}}
  hurts: {kind: say, set: {label: "health "}, from: {value: health}, then: {next: aim}}
  aim: {kind: cast, set: {origin: [0, 0, 9]}, then: {hit: hit}}
  what: {kind: about, from: {node: aim}}
  hit: {kind: log, from: {text: what.name}, then: {next: found}}
  child: {kind: about, set: {node: A/Made}}
  found: {kind: log, from: {text: child.name}, then: {next: end}}
  end: {kind: destroy, from: {node: make}, then: {next: check}}
  made: {kind: about, from: {node: make}}
  check: {kind: branch, from: {condition: made.exists}, then: {no: move}}
  move: {kind: translate, from: {node: make}, then: {next: never}}
  never: {kind: log, set: {text: never}}
