import { defineScript, scene } from "vela";

const moving = scene.query({ transform: "write", velocity: "read" });

// Math.fround lets the compiler keep to single precision, and `| 0` drops checks for overflow.
function move(transforms: Float32Array, velocities: Float32Array, dt: number): void {
  const step = Math.fround(dt);
  for (let t = 0, v = 0, end = velocities.length; v < end; t = (t + 10) | 0, v = (v + 3) | 0) {
    transforms[t]! += Math.fround(velocities[v]! * step);
    transforms[t + 1]! += Math.fround(velocities[v + 1]! * step);
    transforms[t + 2]! += Math.fround(velocities[v + 2]! * step);
  }
}

export default defineScript({
  update: (_self, dt) =>
    moving.each((run) => move(run.floats("transform"), run.floats("velocity"), dt)),
});
