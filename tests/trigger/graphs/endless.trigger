version: 1
nodes:
  update: {kind: on_update, then: {next: before}}
  before: {kind: log, set: {text: before}, then: {next: spin}}
  spin: {kind: while, set: {condition: true}, then: {done: never}}
  never: {kind: log, set: {text: never}}
