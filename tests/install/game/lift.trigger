version: 1
nodes:
  begin: {kind: on_start, then: {next: lift}}
  lift: {kind: translate, set: {offset: [0, 2, 0]}}
