version: 1
include: [own.kinds]
variables:
  total: [number, 1]
nodes:
  begin: {kind: on_start, then: {next: steps}}
  steps: {kind: sequence, then: {first: each, second: loop, third: wait.in, fourth: loud}}

  each: {kind: for, set: {count: 3}, then: {body: flip, done: solved}}
  flip: {kind: toggle, then: {on: index}}
  index: {kind: say, set: {label: "on "}, from: {value: each.index}}
  puzzle: {kind: puzzle, set: {a: 3}}
  solved: {kind: say, from: {value: puzzle}}

  total: {kind: get total}
  small: {kind: compare, set: {b: 20}, from: {a: total}}
  loop: {kind: while, from: {condition: small.less}, then: {body: grow, done: grown}}
  triple: {kind: multiply, set: {b: 3}, from: {a: total}}
  grow: {kind: set total, from: {value: triple}}
  grown: {kind: say, set: {label: "total "}, from: {value: total}}

  wait: {kind: delay, set: {seconds: 0.5}, then: {next: woke}}
  clock: {kind: clock}
  woke: {kind: say, set: {label: "woke "}, from: {value: clock.seconds}, then: {next: again}}
  again: {kind: sequence, then: {first: wait.in, second: first.in}}
  first: {kind: once, then: {next: tell}}
  tell: {kind: send, set: {name: ping, value: 7}, then: {next: whisper}}
  whisper: {kind: send_to, set: {name: ping, value: 8}, then: {next: aside}}
  aside: {kind: send_to, set: {node: A, name: ping, value: 9}}
  told: {kind: on_message, set: {name: ping}, then: {next: heard}}
  heard: {kind: say, set: {label: "heard "}, from: {value: told.value}}

  loud: {kind: shout, set: {word: "??/ \"*/\u2028", times: 2}, note: "*/ \\", then: {next: slide.in}}
  slide: {kind: tween, set: {seconds: 0.75}, then: {step: place, done: slid}}
  path: {kind: mix_vectors, set: {b: [3, 0, 0]}, from: {t: slide.amount}}
  place: {kind: set_position, set: {node: A}, from: {position: path}}
  slid: {kind: log, set: {text: slid}}
  near: {kind: on_near, set: {other: A, radius: 1.5}, then: {left: left}}
  left: {kind: log, set: {text: left}}
