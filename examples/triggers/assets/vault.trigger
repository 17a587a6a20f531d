# Steer the ball onto the plate. The door rises, and falls again three seconds after the ball leaves.
version: 1
include: [vault.kinds]

variables:
  speed: [number, 5]
  visits: [number, 0]

nodes:
  # Steering
  update: {kind: on_update, at: [0, 0], then: {next: roll}}
  keys: {kind: steering, at: [240, 56], from: {speed: speed}}
  speed: {kind: get speed, at: [0, 120]}
  roll:
    kind: translate
    at: [480, 0]
    set: {node: Ball}
    from: {offset: keys}

  # The door
  plate:
    kind: on_near
    at: [0, 320]
    set: {node: Plate, other: Ball, radius: 1.2}
    then: {entered: press, left: wait.in}
  press:
    kind: sequence
    at: [240, 280]
    then: {first: wait.cancel, second: count, third: closing.cancel, fourth: opening.in}
  wait:
    kind: delay
    at: [240, 480]
    set: {seconds: 3}
    then: {next: closing.in}
  opening: {kind: tween, at: [480, 320], set: {seconds: 0.6}, then: {step: raise}}
  closing: {kind: tween, at: [480, 480], set: {seconds: 0.6}, then: {step: lower}}
  door: {kind: position, at: [480, 640], set: {node: Door}}
  rising:
    kind: mix_vectors
    at: [720, 400]
    note: From wherever it is, so that it never jumps.
    set: {b: [0, 3, -3]}
    from: {a: door.local, t: opening.amount}
  falling:
    kind: mix_vectors
    at: [720, 600]
    set: {b: [0, 0.5, -3]}
    from: {a: door.local, t: closing.amount}
  raise: {kind: set_position, at: [1040, 320], set: {node: Door}, from: {position: rising}}
  lower: {kind: set_position, at: [1040, 520], set: {node: Door}, from: {position: falling}}

  # Counting, and telling the game
  visits: {kind: get visits, at: [240, 200]}
  more: {kind: add, at: [480, 200], set: {b: 1}, from: {a: visits}}
  count: {kind: set visits, at: [720, 160], from: {value: more}, then: {next: tell}}
  tell: {kind: send, at: [1040, 160], set: {name: opened}, from: {value: visits}}
